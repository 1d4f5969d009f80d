# libnl's kinds of link register themselves, and unregister at exit.
build() {
  cat >main.c <<'C'
#include <netlink/route/link.h>
extern void *rtnl_link_info_ops_lookup(const char *);
int main(void) {
  rtnl_link_alloc();
  if (rtnl_link_info_ops_lookup("dummy")) puts("dummy");
  if (rtnl_link_info_ops_lookup("ifb")) puts("ifb");
}
C
  gcc -O1 -I/usr/include/libnl3 -c main.c
}
link=(gcc main.o -l:libnl-route-3.a -l:libnl-3.a -o app)
intended=(dummy ifb)
