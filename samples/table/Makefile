# Since version 13, lld does not count __start_commands as a use of the section, so --gc-sections
# collects the whole table.
CFLAGS = -O2 -g

app: main.o status.o
	$(AUDIT) $(CC) -fuse-ld=lld -Wl,--gc-sections main.o status.o -o $@
