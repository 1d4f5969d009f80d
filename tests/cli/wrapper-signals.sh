#!/bin/bash
# A signal reaches the linker behind its driver, and leaves no child or temporary file.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/kernels.sh
source "$top/tests/kernels.sh"
make_kernels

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

set -m # or else a background job ignores SIGINT
for signal in INT TERM HUP; do
  rm -f linker.pid asked.pid
  (
    trap : INT
    regaudit link -- hanging/gcc -Bslow main.o -o app &
    echo $! >wrapper.pid
    wait $! || echo $? >status
  ) 2>/dev/null &
  await test -s linker.pid -a -s asked.pid -a -s wrapper.pid
  kill -"$signal" "$(cat wrapper.pid)"
  wait
  [ "$(cat status)" = $((128 + $(kill -l "$signal"))) ] || fail "$signal gave $(cat status)"
  has_ended "$(cat linker.pid)" || fail "the linker outlived $signal"
  await has_ended "$(cat asked.pid)"
  [ -z "$(ls tmp)" ] || fail "temporary files are left: $(ls tmp)"
done
set +m

fake_driver crashing : 'kill -USR1 $$'
run 0 python3 -c 'import signal, subprocess, sys
assert subprocess.call(sys.argv[1:]) == -signal.SIGUSR1' regaudit link -- crashing/gcc main.o -o app
