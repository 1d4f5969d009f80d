# Healthy: whichever message starts first has protobuf set itself up, and list what to destroy at exit.
build() {
  cat >main.cc <<'C'
#include <google/protobuf/descriptor.h>
#include <cstdio>
int main() {
  if (google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName("google.protobuf.Duration"))
    std::puts("Duration");
}
C
  g++ -c main.cc
}
link=(g++ main.o '-Wl,--whole-archive' -l:libprotobuf.a '-Wl,--no-whole-archive' -lz -o app)
intended=(Duration)
