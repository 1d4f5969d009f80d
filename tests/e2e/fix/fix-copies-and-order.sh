#!/bin/bash
# Doubled registrations lose a copy, and early ones move behind their registry.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"

unit alpha 'PLUGIN(alpha) int alpha(void) { return 0; }'
unit beta 'PLUGIN(beta)'
unit user 'int alpha(void); int main(void) { plugin_list(); return alpha(); }'
ar rcs libbeta.a beta.o
mends beta -- gcc main.o registry.o -Wl,--whole-archive libbeta.a libbeta.a -Wl,--no-whole-archive -o app
fixed_is 'gcc main.o registry.o -Wl,--whole-archive libbeta.a -Wl,--no-whole-archive -o app'

# The program has the archive's copy, and one of its libraries brings the shared one.
gcc -shared registry.o -o libregistry.so
gcc -shared alpha.o -L. -lregistry -o libalpha.so
ar rcs libalpha.a alpha.o
gcc -shared beta.o -L. -Wl,--no-as-needed,-rpath,. -lalpha -lregistry -o libbeta.so
mends 'alpha beta' -- gcc user.o libalpha.a -L. -Wl,--no-as-needed,-rpath,. -lbeta -lregistry -o app
fixed_is 'gcc user.o -lalpha -L. -Wl,--no-as-needed,-rpath,. -lbeta -lregistry -o app'

# Neither copy can go where each holds a name of its own.
unit left 'PLUGIN(both) PLUGIN(left)'
unit right 'PLUGIN(both) PLUGIN(right)'
audit -- gcc main.o registry.o left.o right.o -o app
loud_rules_are '["duplicate-registration"]'
json_is report.json .fixed_command null

cat >names.h <<'C'
struct Names { Names(); void Add(const char *, int (*)()); const char *names[8]; int (*makers[8])(); int count; };
extern Names names;
C
cat >names.cc <<'C'
#include "names.h"
extern "C" int puts(const char *);
Names::Names() : count(puts == nullptr) {}
void Names::Add(const char *name, int (*make)()) { makers[count] = make; names[count++] = name; }
Names names;
int main() { for (int i = 0; i < names.count; i++) if (names.makers[i]()) puts(names.names[i]); }
C
printf '%s\n' '#include "names.h"' 'static int done = (names.Add("early", [] { return 1; }), 0);' >early.cc
g++ -w -c names.cc early.cc
mends early -- g++ early.o names.o -o app
fixed_is 'g++ names.o early.o -o app'
mends early -- g++ -w early.cc names.cc -o app
fixed_is 'g++ -w names.cc early.cc -o app'

# Linked whole where it stands, the archive would run too early.
ar rcs libearly.a early.o
mends early -- g++ libearly.a names.o -o app
fixed_is 'g++ names.o -o app -Wl,--push-state,--whole-archive libearly.a -Wl,--pop-state'

# Both are members, and the program happens to ask for the registry by a weak symbol.
sed 's/^int main()/__attribute__((weak)) void list()/' names.cc >listed.cc
echo 'void list(); int anchor(); int main() { anchor(); list(); }' >caller.cc
echo 'int anchor() { return 0; }' | cat early.cc - >anchored.cc
g++ -w -c listed.cc caller.cc anchored.cc
ar rcs libfront.a anchored.o
ar rcs libnames.a listed.o
mends early -- g++ caller.o libfront.a libnames.a -o app
json_is report.json '.fixed_command | join(" ") | contains("_Z4listv")' false
