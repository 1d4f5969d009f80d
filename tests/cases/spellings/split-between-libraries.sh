# Two libraries hide their copies. One fills its own, and the program asks the other.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur
  sed 's/int main()/__attribute__((visibility("default"))) void show()/' main.cc >show.cc
  echo 'void show(); int main() { show(); }' >main.cc
  cxx -fPIC -fvisibility=hidden blur.cc; cxx -fPIC -fvisibility=hidden show.cc; cxx main.cc
  shared blur blur.o; shared show show.o
}
link=(g++ main.o -Wl,--no-as-needed -lblur -lshow "${beside[@]}")
intended=(blur)
rules=(split-registry)
fixable=no
