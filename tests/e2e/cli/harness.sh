#!/bin/bash
# The test harness fails a test that checks nothing.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

for line in 'lacks absent text' 'is_empty absent' 'exit 0'; do
  printf 'source %q\n%s\n' "$top/tests/lib/base.sh" "$line" >script
  run 1 bash script
  has stderr 'FAILED at line 2'
done

# judged STATUS NAME PRINTED: a case that intends Add, and whose program prints that.
judged() {
  echo "build() { :; }; link=(true); intended=(Add); observe() { echo $3; }" >"$2.sh"
  run "$1" "$top/tests/run" --truth "./$2.sh"
}
judged 0 dropped Mul
judged 0 healthy Add
judged 1 dropped Add
has stdout 'loses nothing'
judged 1 healthy Mul
has stdout 'is called healthy'
