# glog logs a line, with its options in gflags.
build() {
  cat >main.cc <<'C'
#include <glog/logging.h>
int main(int, char **v) { google::InitGoogleLogging(v[0]); FLAGS_logtostderr = true; LOG(INFO) << "hello"; }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lglog -lgflags -Wl,-Bdynamic -lunwind -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
