# All of MinGW's runtime, linked statically and with garbage collection, loses nothing worth a word.
build() {
  cat > main.cc <<'C'
#include <iostream>
#include <thread>
thread_local std::string greeting = "hello";
int main() { std::thread([] { std::cout << greeting << 1.5 << std::endl; }).join(); }
C
  x86_64-w64-mingw32-g++ -O1 -ffunction-sections -fdata-sections -c main.cc
}
link=(x86_64-w64-mingw32-g++ -static "-Wl,--gc-sections" main.o -lws2_32 -lole32 -luuid -o app.exe)
needs=(x86_64-w64-mingw32-g++)
observe() { :; }
