# Cap'n Proto builds a message, with its other libraries on the line.
build() {
  cat >main.cc <<'C'
#include <capnp/message.h>
#include <capnp/schema.capnp.h>
int main() { capnp::MallocMessageBuilder m; m.initRoot<capnp::schema::Node>().setId(1); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lcapnp-rpc -lcapnp-json -lcapnp -lkj-http -lkj-async -lkj -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
