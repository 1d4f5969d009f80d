# Classes that register themselves in +load, by a call and by a message, without -ObjC.
arch=arm64 macos=13.0
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  cat > router.h <<'C'
#include "registry.h"
@interface NSObject
+ (Class)class;
@end
@interface Router : NSObject
+ (void)addRoute:(id)path handler:(Class)handler;
+ (int)count;
@end
C
  unit() { printf '%s\n' '#include "router.h"' "${@:2}" > "$1.m"; }
  rm main.c
  unit main 'int main(void) { return plugin_count() + [Router count]; }'
  unit Router 'static struct { id path; Class handler; } routes[8]; static int count;' '@implementation Router' \
    '+ (void)addRoute:(id)path handler:(Class)handler { routes[count].path = path; routes[count++].handler = handler; }' \
    '+ (int)count { return routes[count - 1].handler != 0; }' '@end'
  unit Camera 'static int create(void) { return 1; }' '@interface Camera : NSObject @end' \
    '@implementation Camera + (void)load { plugin_register("Camera", create); } @end'
  unit Settings '@interface Settings : NSObject @end' \
    '@implementation Settings + (void)load { [Router addRoute:@"Settings" handler:self]; } - (int)show { return 2; } @end'
  compile *.c *.m
  archive libscreens.a Camera.o Router.o Settings.o registry.o
}
link=("${ld64[@]}" main.o -lscreens -lSystem -dead_strip -o app)
intended=(Camera Settings)
observe() { symbols '+\[\(.*\) load\]'; }
needs=("${apple_tools[@]}")
