# A portable build hands --whole-archive to lld-link, through clang, for ARM64. The linker only warns of it.
build() {
  cat > backend.h <<'C'
void backend_register(const char *name, int (*create)(void));
#define BACKEND(id) static int create(void) { return sizeof #id; } \
  __attribute__((constructor)) static void enrol(void) { backend_register("backend_" #id, create); }
C
  unit() { printf '%s\n' '#include "backend.h"' "${@:2}" > "$1.c"; }
  unit main 'struct { const char *name; int (*create)(void); } table[16]; int count;' \
    'void backend_register(const char *name, int (*create)(void)) { table[count].name = name; table[count++].create = create; }' \
    'int main(void) { return count; }'
  unit vulkan 'BACKEND(vulkan)'
  unit direct 'BACKEND(direct)'
  clang-19 --target=aarch64-pc-windows-msvc -O2 -c ./*.c
  llvm-lib /out:backends.lib vulkan.o direct.o
}
link=(clang-19 --target=aarch64-pc-windows-msvc -fuse-ld=lld -nostdlib main.o "-Wl,--whole-archive" backends.lib
  "-Wl,--no-whole-archive,/entry:main" -o app.exe)
intended=(backend_vulkan backend_direct)
rules=(ineffective-flag dropped-member)
needs=(clang-19 llvm-lib lld-link-19)
observe() { grep -ao 'backend_[a-z]*' app.exe; }
