# Nothing refers to add.o or mul.o, so the linker leaves them in the archive.
CXXFLAGS = -O2 -g

app: main.o libkernels.a
	$(AUDIT) $(CXX) main.o -L. -lkernels -o $@

libkernels.a: registry.o add.o mul.o
	$(AR) rcs $@ $^
