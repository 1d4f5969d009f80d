# A library fills and reads a hidden copy, and the program another.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur; slot crop
  sed 's/int main()/__attribute__((visibility("default"))) void show()/' main.cc >show.cc
  sed -i 's/int main() {/void show();\n& show();/' main.cc
  cxx -fPIC -fvisibility=hidden blur.cc; cxx -fPIC -fvisibility=hidden show.cc; cxx crop.cc; cxx main.cc
  shared blur blur.o show.o
}
link=(g++ main.o crop.o -lblur "${beside[@]}")
intended=(blur crop)
