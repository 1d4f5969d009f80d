# -u keeps a DLL that stands on GNU ld's line. On lld's it does nothing.
build() {
  echo 'static int (*table[4])(void); static const char *names[4]; static int count;
    void add(const char *name, int (*run)(void)) { names[count] = name; table[count++] = run; }
    int run_all(void) { int sum = 0; for (int i = 0; i < count; i++) sum += table[i]() + *names[i]; return sum; }' > core.c
  echo 'void add(const char *, int (*)(void)); static int run(void) { return 2; } int opus_version(void) { return 1; }
    __attribute__((constructor)) static void enrol(void) { add("opus", run); }' > opus.c
  echo 'int run_all(void); int main(void) { return run_all(); }' > main.c
  x86_64-w64-mingw32-gcc -O2 -shared core.c -o core.dll
  x86_64-w64-mingw32-gcc -O2 -shared opus.c core.dll -o opus.dll
  x86_64-w64-mingw32-gcc -O2 -c main.c
}
link=(clang-19 --target=x86_64-w64-mingw32 -fuse-ld=lld main.o "-Wl,-u,opus_version" opus.dll core.dll -o app.exe)
intended=(opus)
rules=(ineffective-flag dropped-library)
needs=(clang-19 lld-link-19 x86_64-w64-mingw32-gcc)
observe() { x86_64-w64-mingw32-objdump -p app.exe | sed -n 's/.*DLL Name: \(.*\)\.dll/\1/p'; }
