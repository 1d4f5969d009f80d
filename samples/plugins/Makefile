# The program uses no symbol of libflac.so, so --as-needed leaves the library out. Many
# distributions' compilers pass that flag without being asked.
CFLAGS = -O2 -g -fPIC

app: main.o libcodec.so libflac.so
	$(AUDIT) $(CC) main.o -L. -Wl,--as-needed -lflac -lcodec -Wl,-rpath,'$$ORIGIN' -o $@

libcodec.so: codec.o
	$(CC) -shared codec.o -o $@

libflac.so: flac.o libcodec.so
	$(CC) -shared flac.o -L. -lcodec -o $@
