# A plugin dylib and the program each link the static registry. With Apple's two-level namespace the
# dylib binds to its own copy, although both are exported.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  echo 'int plugin_run(int index) { return plugins[index].create(); }' >> registry.c
  echo 'int plugin_run(int); int main(void) { return plugin_run(0); }' > main.c
  plugin raw
  compile *.c
  archive libcore.a registry.o
  dylib raw raw.o libcore.a
}
link=("${ld64[@]}" main.o libcore.a -lraw -lSystem -o app)
intended=(raw)
rules=(split-registry)
# The plugin is seen only if the program has no registry of its own.
observe() { llvm-nm --defined-only app | grep -q _plugins || registered; }
needs=("${apple_tools[@]}")
