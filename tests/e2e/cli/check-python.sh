#!/bin/bash
# `regaudit check python3 --load ...` on Python's own extension modules, and on two that clash.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs python3 g++

python=$(python3 -c 'import sys; print(sys.executable)')
mapfile -t own < <(python3 -c '
import _ctypes, _decimal, _ssl
for module in _ctypes, _decimal, _ssl: print("--load=" + module.__file__)')
run 0 regaudit check --fail-on warning "$python" "${own[@]}"
is_empty stderr
run 1 regaudit check --fail-on warning /bin/true "${own[0]}"
has stderr unloadable-module

# Each embeds the framework, whose table GCC makes unique in the process.
cat >ops.cc <<'C'
#include <cstdio>
#include <map>
#include <string>
extern "C" int Py_IsInitialized();
inline std::map<std::string, int (*)()> &ops() { static std::map<std::string, int (*)()> all; return all; }
static int relu() { return Py_IsInitialized(); }
static const bool added = ops().emplace("relu", relu).second || std::puts("clash");
C
g++ -O2 -fPIC -c ops.cc
echo '{ local: *; };' >hidden
for module in a b; do
  g++ -s -shared ops.o -o $module.so
  g++ -s -shared ops.o -Wl,--version-script=hidden -o private-$module.so
done
opens() { python3 -c 'import ctypes, sys; [ctypes.CDLL(path) for path in sys.argv[1:]]' "$@"; }
[ "$(opens ./a.so ./b.so)" = clash ] || fail 'they do not clash'
run 1 regaudit check --fail-on warning "$python" --load a.so --load b.so
has stderr '"relu"'
has stderr duplicate-registration
has stderr 'link b.so with a version script'
[ -z "$(opens ./a.so ./private-b.so)" ] || fail 'the advice does not help'
[ -z "$(opens ./private-a.so ./private-b.so)" ] || fail 'private copies clash'
run 0 regaudit check --fail-on warning "$python" --load private-a.so --load private-b.so

# Each holds one registrar for a framework that they share.
echo '#include <cstdio>
#include <map>
#include <string>
static std::map<std::string, int (*)()> all;
bool add(const char *name, int (*run)()) { return all.emplace(name, run).second || std::puts("clash"); }' >core.cc
echo 'bool add(const char *, int (*)()); static const bool added = add("relu", [] { return 1; });' >relu.cc
g++ -O2 -fPIC -shared core.cc -o libcore.so
g++ -O2 -fPIC -shared relu.cc ./libcore.so -o c.so
cp c.so d.so
[ "$(opens ./c.so ./d.so)" = clash ] || fail 'they do not clash'
run 1 regaudit check --fail-on warning "$python" --load c.so --load d.so
has stderr 'move the registrar out of both modules'

# A version manager's shim is looked through, and not run.
mkdir -p .pyenv/{shims,versions/{1,2}/bin} project/below
printf '#!/bin/sh\ntouch "%s/ran"\n' "$scratch" >.pyenv/shims/python3
chmod +x .pyenv/shims/python3
for version in 1 2; do ln -s "$python" .pyenv/versions/$version/bin/python3; done
unset PYENV_VERSION
audited() {
  PATH=$scratch/.pyenv/shims:$PATH run 0 regaudit check --format json python3
  json_is stdout ".output | endswith(\"$1\")" true
}
echo 1 >.pyenv/version
audited versions/1/bin/python3
PYENV_VERSION=3:2 audited versions/2/bin/python3
printf '2\r\n' >project/.python-version
(cd project/below && audited versions/2/bin/python3)
PYENV_VERSION=system audited /bin/python3
[ ! -e ran ] || fail 'the shim was run'
