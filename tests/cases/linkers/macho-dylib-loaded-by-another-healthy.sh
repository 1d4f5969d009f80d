# -dead_strip_dylibs drops a plugin from the program, but a library that is kept needs it.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin vault
  echo 'int session_open(void) { return 0; }' > session.c
  echo 'int plugin_count(void), session_open(void); int main(void) { return plugin_count() + session_open(); }' > main.c
  compile *.c
  dylib registry registry.o
  dylib vault vault.o -lregistry
  dylib session session.o -lvault
}
link=("${ld64[@]}" main.o -lvault -lsession -lregistry -lSystem -rpath @loader_path -dead_strip_dylibs -o app)
intended=(vault)
images() { echo app; llvm-objdump --macho --dylibs-used app libsession.dylib | sed -n 's|.*@rpath/\([^ ]*\) .*|\1|p' | sort -u; }
observe() { registered; }
needs=("${apple_tools[@]}")
