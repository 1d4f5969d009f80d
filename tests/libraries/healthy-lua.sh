# Lua runs a line, with LTO and section collection under lld.
build() {
  cat >main.c <<'C'
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
int main(void) { lua_State *l = luaL_newstate(); luaL_openlibs(l); return luaL_dostring(l, "print(1)"); }
C
  clang -O1 -flto -c main.c
}
link=(clang -flto -fuse-ld=lld -Wl,--gc-sections main.o -Wl,-Bstatic -llua5.4 -Wl,-Bdynamic -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
