# Nothing refers to add.o or mul.o, so the linker leaves them in the archive.
CXXFLAGS = -O2 -g

app: main.o libkernels.a
	$(AUDIT) $(CXX) main.o -L. -lkernels -o $@

libkernels.a: registry.o add.o mul.o
	$(AR) rcs $@ $^

# The stand-in needs no flag.
kept: main.o dist/libkernels.a
	$(CXX) main.o -Ldist -lkernels -o $@

dist/libkernels.a: libkernels.a
	@mkdir -p dist
	regaudit keep $< -o $@
