# shellcheck shell=bash disable=SC2034
# Helpers for tests of Apple links. There is no SDK, so sources are freestanding and the system is
# one stub; and nothing can run, so tests look at what the output holds.
arch=${arch:-x86_64}
macos=${macos:-11.0}
platform=(-arch "$arch" -platform_version macos "$macos" "$macos" -Z -L. -F.)
ld64=(x86_64-apple-darwin13.4.0-ld "${platform[@]}")
lld=(ld64.lld-19 "${platform[@]}")
apple_tools=(clang-19 llvm-ar llvm-nm llvm-objdump llvm-lipo-14 "${ld64[0]}" "${lld[0]}")

compile() { clang-19 "--target=$arch-apple-macos$macos" -O2 -Wno-objc-root-class -c "$@"; }
archive() { llvm-ar --format=darwin rcs "$@"; }

# dylib NAME INPUT...: links libNAME.dylib.
dylib() { "${lld[@]}" -dylib -install_name "@rpath/lib$1.dylib" "${@:2}" -lSystem -o "lib$1.dylib"; }

write_system() {
  cat > libSystem.tbd <<'TBD'
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ dyld_stub_binder, ___cxa_atexit, ___cxa_guard_acquire, ___cxa_guard_release, __Znwm, __ZdlPv,
               __ZdlPvm, ___cxa_pure_virtual, ___stack_chk_fail, ___stack_chk_guard, _getsectiondata,
               __objc_empty_cache, _objc_msgSend, _objc_opt_class, ___CFConstantStringClassReference ]
    objc-classes: [ NSObject, NSString ]
...
TBD
}

# A registry in C, and main.c. Then `plugin NAME [LINE...]` writes NAME.c, which registers "NAME".
write_registry() {
  write_system
  cat > registry.h <<'C'
void plugin_register(const char *name, int (*create)(void));
int plugin_count(void);
#define PLUGIN(id) static int create_##id(void) { return sizeof #id; } \
  __attribute__((constructor)) static void register_##id(void) { plugin_register(#id, create_##id); }
C
  cat > registry.c <<'C'
#include "registry.h"
struct { const char *name; int (*create)(void); } plugins[16];
static int count;
void plugin_register(const char *name, int (*create)(void)) {
  plugins[count].name = name;
  plugins[count++].create = create;
}
int plugin_count(void) { return count; }
C
  printf '%s\n' '#include "registry.h"' 'int main(void) { return plugin_count(); }' > main.c
}
plugin() { printf '%s\n' '#include "registry.h"' "PLUGIN($1)" "${@:2}" > "$1.c"; }

# The program, and the libraries of this folder that it names.
images() {
  echo app
  llvm-objdump --macho --dylibs-used app | sed -n 's|.*@rpath/\([^ ]*\) .*|\1|p'
}

# symbols PATTERN: what the group of a sed pattern matches, in each symbol of those images.
symbols() { images | xargs llvm-nm --defined-only --just-symbol-name | sed -n "s/^$1\$/\\1/p"; }

# No linker strips an initializer, so each one in the symbol table runs.
registered() { symbols '_register_\(.*\)'; }

# For scripts in tests/e2e. audit [OPTION...] -- COMMAND...: a dry run into report.json.
audit() { run 0 regaudit link --dry-run --fail-on never --format json --output report.json "$@"; }

# fix_is JSON: what the first fix of report.json replaces, and with what.
fix_is() { json_is report.json '[.findings[].fix | select(.) | [.replace, .with]][0]' "$1"; }
