# Unused members whose initializers only call Windows: they set up a lock, look a function up by its name, and install
# a handler. The system is no registry of the program's.
build() {
  cat > system.h <<'C'
#define API __declspec(dllimport)
API void InitializeCriticalSection(void *), *GetModuleHandleA(const char *), *GetProcAddress(void *, const char *);
API int SetConsoleCtrlHandler(int (*)(unsigned), int), WSAStartup(short, void *),
  SetPropA(void *, const char *, int (*)(unsigned));
C
  unit() { printf '%s\n' '#include "system.h"' "${@:2}" > "$1.c"; }
  unit lock 'static void *lock[5]; __attribute__((constructor)) static void init(void) { InitializeCriticalSection(lock); }'
  unit clock 'static void *precise; void *clock_function(void) { return precise; }' \
    '__attribute__((constructor)) static void init(void) { precise = GetProcAddress(GetModuleHandleA("kernel32"), "GetTickCount64"); }'
  unit console 'static int stop(unsigned event) { return event == 2; }' \
    '__attribute__((constructor)) static void init(void) { SetConsoleCtrlHandler(stop, 1); SetPropA(0, "handler", stop); }'
  unit network 'static char data[512]; __attribute__((constructor)) static void init(void) { WSAStartup(0x202, data); }'
  unit main 'int main(int count, char **words) {' \
    'return WSAStartup(0x202, words) + SetConsoleCtrlHandler(0, count) + SetPropA(0, *words, 0) + !GetProcAddress(0, *words); }'
  x86_64-w64-mingw32-gcc -O2 -c ./*.c
  x86_64-w64-mingw32-ar rcs libportable.a lock.o clock.o console.o network.o
}
link=(x86_64-w64-mingw32-gcc main.o -L. -lportable -lws2_32 -luser32 -lkernel32 -o app.exe)
needs=(x86_64-w64-mingw32-gcc)
observe() { :; }
