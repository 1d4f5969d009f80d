# C code puts a pointer in .CRT$XCU by hand. It is a COMDAT that nothing refers to, so /OPT:REF, the default, removes it.
build() {
  cat > main.c <<'C'
static const char *names[16];
static int count;
void hook_register(const char *name) { names[count++] = name; }
int main(void) { return count ? *names[0] : 0; }
C
  cat > hook.c <<'C'
void hook_register(const char *name);
#pragma section(".CRT$XCU", read)
static void enrol(void) { hook_register("hook_tracing"); }
__declspec(selectany) __declspec(allocate(".CRT$XCU")) void (*const tracing_initializer)(void) = enrol;
C
  clang-19 --target=x86_64-pc-windows-msvc -O2 -ffunction-sections -c main.c hook.c
}
link=(lld-link-19 /entry:main /subsystem:console /out:app.exe main.o hook.o)
intended=(hook_tracing)
rules=(dropped-section)
needs=(clang-19 lld-link-19)
observe() { grep -ao 'hook_[a-z]*' app.exe; }
