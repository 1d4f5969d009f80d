# Under ARC, a shared instance is made by alloc and init, and a superclass has the method that
# registers. The member Prefs only talks to a class of the system's, and so registers nothing.
arch=x86_64 macos=13.0
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > hub.h <<'C'
@interface NSObject
+ (Class)class;
+ (instancetype)alloc;
- (instancetype)init;
@end
@interface NSUserDefaults : NSObject
+ (NSUserDefaults *)standardUserDefaults;
- (void)setObject:(id)value forKey:(id)key;
@end
@interface Table : NSObject { Class handlers[8]; id paths[8]; int count; }
- (void)route:(id)path to:(Class)handler;
@end
@interface Hub : Table
+ (Hub *)shared;
@end
C
  unit() { printf '%s\n' '#include "hub.h"' "${@:2}" > "$1.m"; }
  unit main 'int main(void) { return [Hub shared] != 0; }'
  unit Hub '@implementation Table' \
    '- (void)route:(id)path to:(Class)handler { paths[count] = path; handlers[count++] = handler; }' '@end' \
    'static Hub *instance;' '@implementation Hub' '- (instancetype)init { return [super init]; }' \
    '+ (Hub *)shared { if (!instance) instance = [[self alloc] init]; return instance; }' '@end'
  unit Wallet '@interface Wallet : NSObject @end @implementation Wallet - (int)start { return 1; } @end' \
    '__attribute__((constructor)) static void add(void) { [[Hub shared] route:@"Wallet" to:[Wallet class]]; }'
  unit Prefs '__attribute__((constructor)) static void set(void) {' \
    '[[NSUserDefaults standardUserDefaults] setObject:@"dark" forKey:@"theme"]; }'
  compile -fobjc-arc *.m
  archive libmodules.a Hub.o Prefs.o Wallet.o
}
link=("${lld[@]}" main.o -lmodules -lSystem -undefined dynamic_lookup -o app)
intended=(Wallet)
observe() { symbols '-\[\(.*\) start\]'; }
needs=("${apple_tools[@]}")
