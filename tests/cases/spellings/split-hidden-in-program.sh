# The program hides its copy of a static library, so a plugin fills the copy in the shared one.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_list; driver uart
  c -fPIC list.c -o pic.o; c -fvisibility=hidden list.c; c -fPIC uart.c; c main.c
  shared core pic.o; shared uart uart.o -L. -lcore -Wl,-rpath,"$PWD"
}
link=(gcc main.o list.o -Wl,--no-as-needed -luart "${beside[@]}")
intended=(uart)
rules=(split-registry)
fixable=no
