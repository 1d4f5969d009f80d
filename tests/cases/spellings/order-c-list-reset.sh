# A constructor function empties the list after a driver has joined it.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_list; driver uart
  echo '__attribute__((constructor)) static void reset(void) { *(void *volatile *)&head = 0; }' >>list.c
  c list.c; c uart.c; c main.c
}
link=(gcc main.o uart.o list.o "${beside[@]}")
intended=(uart)
rules=(init-order)
