# The program sends a message that only a category implements. No symbol refers to a category.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  printf '%s\n' '@interface NSString @end' '@interface NSString (Escaping) - (int)escapedLength; @end' > escaping.h
  printf '%s\n' '#include "escaping.h"' 'int main(void) { return [@"a b" escapedLength]; }' > main.m
  printf '%s\n' '#include "escaping.h"' '@implementation NSString (Escaping) - (int)escapedLength { return 5; } @end' > escaping.m
  compile *.m
  archive libtext.a escaping.o
}
link=("${lld[@]}" main.o -ltext -lSystem -o app)
intended=(Escaping)
observe() { symbols '-\[NSString(\(.*\)) escapedLength\]'; }
needs=("${apple_tools[@]}")
