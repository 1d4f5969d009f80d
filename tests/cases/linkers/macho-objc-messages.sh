# Constructors that register a class: with a C function, a class method and a shared instance.
arch=arm64 macos=13.0
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > bridge.h <<'C'
@interface NSObject
+ (Class)class;
+ (id)new;
@end
@interface Bridge : NSObject { Class handlers[8]; id paths[8]; int count; }
+ (Bridge *)shared;
+ (void)addModule:(Class)module;
- (void)route:(id)path to:(Class)handler;
@end
void register_module(Class module);
#define MODULE(id, ...) @interface id : NSObject @end @implementation id - (int)start { return sizeof #id; } @end \
  __attribute__((constructor)) static void register_##id(void) { __VA_ARGS__; }
C
  unit() { printf '%s\n' '#include "bridge.h"' "${@:2}" > "$1.m"; }
  unit main 'int main(void) { return [Bridge shared] != 0; }'
  unit Bridge 'Class modules[8]; static int used; static Bridge *instance;' \
    'void register_module(Class module) { modules[used++] = module; }' '@implementation Bridge' \
    '+ (Bridge *)shared { if (!instance) instance = [self new]; return instance; }' \
    '+ (void)addModule:(Class)module { modules[used++] = module; }' \
    '- (void)route:(id)path to:(Class)handler { paths[count] = path; handlers[count++] = handler; }' '@end'
  unit Compass 'MODULE(Compass, register_module([Compass class]))'
  unit Torch 'MODULE(Torch, [Bridge addModule:[Torch class]])'
  unit Wallet 'MODULE(Wallet, [[Bridge shared] route:@"Wallet" to:[Wallet class]])'
  compile *.m
  archive libmodules.a Bridge.o Compass.o Torch.o Wallet.o
}
link=("${lld[@]}" main.o -lmodules -lSystem -o app)
intended=(Compass Torch Wallet)
observe() { symbols '-\[\(.*\) start\]'; }
needs=("${apple_tools[@]}")
