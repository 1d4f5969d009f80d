#!/bin/bash
# A static PIE is audited like any program. mold 2 takes a line whose last mode is -Bstatic for a
# static link, even after --pop-state; the program cannot start, which is never passed off as clean.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc jq readelf "$MOLD2"

cat >main.c <<'END'
static const char *names[4];
static int count;
void add_plugin(const char *name) { names[count++] = name; }
int main(void) { return count > 0 && names[0][0] == 'z' ? 0 : 3; }
END
cat >zip.c <<'END'
void add_plugin(const char *name);
__attribute__((constructor)) static void start(void) { add_plugin("zip"); }
END
gcc -fPIE -c main.c zip.c
ar rcs libzip.a zip.o

run 0 regaudit link --format json --output out.json -- gcc -static-pie main.o -L. -lzip -o app
json_is out.json '[.findings[] | select(.severity != "note") | [.rule, .names]]' \
  '[["dropped-member",["zip"]]]'
run 3 ./app
mapfile -t fixed < <(jq -r '.fixed_command[]' out.json)
run 0 regaudit link -- "${fixed[@]}"
is_empty stderr
run 0 ./app

mkdir mold2
ln -s "$MOLD2" mold2/ld
popped=(gcc -Bmold2 main.o -L. '-Wl,--push-state,-Bstatic,--whole-archive' -lzip '-Wl,--pop-state')
run 0 regaudit link -- "${popped[@]}" -o app
has stderr 'no -Bdynamic follows the last -Bstatic'
readelf -l app >segments
lacks segments INTERP
run 0 regaudit link -- "${popped[@]}" -Wl,-Bdynamic -o app
is_empty stderr
run 0 ./app

# What a static program's C++ library sets up for itself is no registration.
echo '#include <iostream>
int main() { std::cout << 1; }' | g++ -static -xc++ - -o streams
run 0 regaudit check --fail-on warning streams
run 0 regaudit scan --format json streams
json_is stdout .registrations '[]'
