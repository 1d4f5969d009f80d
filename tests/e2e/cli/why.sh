#!/bin/bash
# why answers for a name that is kept, lost or missing, and for a symbol, a member or an archive.
source "$(dirname "$0")/../../lib/base.sh"
source "$top/tests/lib/registries.sh"

write_list
for name in uart spi i2c can; do driver $name; done
echo 'int spi_speed(void) { return 1; }' >>spi.c
echo 'int uart_speed(void) { return 1; }' >>uart.c
echo 'int spi_speed(void); int f(void) { return spi_speed() + puts("modem"); }' >>main.c
c -g -fPIC list.c uart.c spi.c i2c.c can.c main.c
ar rc libdrivers.a uart.o spi.o list.o
ar rc libcan.a can.o
shared i2c i2c.o
line=(gcc main.o -L. -ldrivers '-Wl,--as-needed' -li2c -o app)

run 0 regaudit why spi -- "${line[@]}"
has stdout 'kept in ./libdrivers.a(spi.o), at spi.c:4'
has stdout 'because main.o refers to spi_speed'
lacks stdout uart
[ ! -e app ] || fail 'why linked'

# The fix is for the name that was asked about, and leaves the other loss alone.
run 1 regaudit why uart --format json -- "${line[@]}"
json_is stdout '[.status, .places[0].member, .findings[0].fix.replace]' '["lost","uart.o",["-ldrivers"]]'
json_is stdout '.findings | length' 1
run 1 regaudit why i2c --format json -- "${line[@]}"
json_is stdout '.findings[0].fix.replace' '["-li2c"]'

run 1 regaudit why can -- "${line[@]}"
has stdout './libcan.a registers it, but is not on the line'
run 1 regaudit why uarts -- "${line[@]}"
has stdout 'nearest on this line: "uart"'
run 1 regaudit why modem --format json -- "${line[@]}"
json_is stdout '[.status, .fixed_command]' '["missing",null]'

answers() {
  run "$1" regaudit why "$2" --format json -- "${line[@]}"
  json_is stdout '.subject + " " + .status' "\"$3\""
}
answers 0 driver_add 'symbol kept'
answers 1 uart_speed 'symbol lost'
json_is stdout '.fixed_command != null' true
answers 0 head 'symbol kept'
answers 1 uart.o 'member lost'
answers 0 'libdrivers.a(spi.o)' 'member kept'
answers 0 libdrivers.a 'member kept'
answers 1 libi2c.so 'member lost'

# A name that goes into a registry which is then wiped is as good as lost.
echo '__attribute__((constructor)) static void reset(void) { head = 0; }' >>list.c
c list.c
run 1 regaudit why can -- gcc main.o can.o spi.o list.o
has stdout '"can" is registered too early'
run 1 regaudit link --dry-run --fail-on warning -- gcc main.o can.o spi.o list.o
has stderr '2 registrations in 2 files come too early, because list.o constructs head only afterwards'

run 1 regaudit why can -- gcc main.o absent.o
has stdout 'is not registered by any input that could be read'
run 2 regaudit why can -- gcc -c main.c
has stderr 'links nothing'
run 2 regaudit why '' -- "${line[@]}"
