#!/bin/bash
# A split registry is mended where an option or an input of this line is what splits it.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"

unit alpha 'PLUGIN(alpha)'
ar rcs libregistry.a registry.o
gcc -shared registry.o -o libregistry.so
gcc -shared alpha.o -L. -lregistry -o libalpha.so
keep=-Wl,--no-as-needed,-rpath,.

# The program hides its own copy, so the plugin fills that of the shared library.
mends alpha -- gcc main.o libregistry.a -Wl,--exclude-libs,ALL -L. $keep -lalpha -o app
loud_rules_are '["split-registry"]'
fixed_is "gcc main.o libregistry.a -L. $keep -lalpha -o app"

echo '{ local: *; };' >hide.map
mends alpha -- gcc main.o libregistry.a -Wl,--version-script=hide.map -L. $keep -lalpha -o app
fixed_is "gcc main.o -lregistry -Wl,--version-script=hide.map -L. $keep -lalpha -o app"
