# Both drivers are lost. spi.o stays in its archive, since nothing refers to it. uart.o is linked,
# but flash.ld has no KEEP around the table, so --gc-sections takes its entry.
CC = arm-none-eabi-gcc
AR = arm-none-eabi-ar
CFLAGS = -mcpu=cortex-m3 -mthumb -Os -g -ffreestanding -ffunction-sections -fdata-sections

app.elf: startup.o main.o uart.o libdrivers.a flash.ld
	$(AUDIT) $(CC) $(CFLAGS) -nostdlib -T flash.ld -Wl,--gc-sections startup.o main.o uart.o libdrivers.a -o $@

libdrivers.a: spi.o
	$(AR) rcs $@ $^

.PHONY: run
run: app.elf
	qemu-system-arm -M lm3s6965evb -display none -nic none -semihosting -kernel app.elf
