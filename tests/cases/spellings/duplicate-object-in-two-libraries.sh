# One object was put into two shared libraries, and the program loads both.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_list; driver uart
  c -fPIC list.c; c -fPIC uart.c; c main.c
  shared core list.o; shared one uart.o; shared two uart.o
}
link=(gcc main.o -Wl,--no-as-needed -lone -ltwo -lcore "${beside[@]}")
intended=(uart)
rules=(duplicate-registration)
