#!/bin/bash
# A signal reaches the linker behind its driver, and leaves no child or temporary file.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

ulimit -c 0
mkdir tmp slow
export TMPDIR=$PWD/tmp
cat >slow/ld <<'EOF'
#!/bin/bash
[[ " $* " == *" main.o "* ]] || exec ld "$@"
echo $$ >linker.pid
exec sleep 100
EOF
chmod +x slow/ld
fake_driver hanging 'echo $$ >asked.pid; exec sleep 100' :

# Started from Python, since a shell's background job ignores SIGINT.
cat >start.py <<'EOF'
import pathlib, signal, subprocess, sys
for number in signal.SIGINT, signal.SIGHUP, signal.SIGQUIT:
    signal.signal(number, signal.SIG_DFL)
wrapper = subprocess.Popen(sys.argv[1:])
pathlib.Path("wrapper.pid").write_text(str(wrapper.pid))
print(signal.Signals(-wrapper.wait()).name)
EOF

for signal in INT TERM HUP QUIT; do
  rm -f ./*.pid
  python3 start.py regaudit link -- hanging/gcc -Bslow main.o -o app >ending &
  await test -s linker.pid -a -s asked.pid -a -s wrapper.pid
  kill -"$signal" "$(cat wrapper.pid)"
  wait
  has ending "SIG$signal"
  has_ended "$(cat linker.pid)" || fail "the linker outlived $signal"
  await has_ended "$(cat asked.pid)"
  [ $signal != QUIT ] || rm -f tmp/cc* # gcc leaves its own files then
  [ -z "$(ls tmp)" ] || fail "temporary files are left: $(ls tmp)"
done

fake_driver crashing : 'kill -USR1 $$'
run 0 python3 start.py regaudit link -- crashing/gcc main.o -o app
has stdout SIGUSR1
