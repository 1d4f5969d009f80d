# The program and a -Bsymbolic library each hold the registry of a static library.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_list; driver uart
  c -fPIC list.c; c -fPIC uart.c; c main.c
  ar rc libcore.a list.o; shared uart uart.o libcore.a -Wl,-Bsymbolic
}
link=(gcc main.o libcore.a -Wl,--no-as-needed -luart "${beside[@]}")
intended=(uart)
rules=(split-registry)
fixable=no
