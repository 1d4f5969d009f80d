# Caffe's "Unknown layer type": each layer registers a float and a double creator in a templated registry.
# The program names one layer class directly, so the registry is partly filled.
build() {
  cat > layer.h <<'C'
#include <map>
#include <string>
template <class T> struct Layer { virtual ~Layer() {} virtual T Forward(T) = 0; };
template <class T> struct Layers {
  typedef std::map<std::string, Layer<T> *(*)()> Table;
  static Table &table() { static Table *t = new Table; return *t; }
  static void Add(const std::string &type, Layer<T> *(*make)()) { table()[type] = make; }
};
template <class T> struct Enrol { Enrol(const std::string &type, Layer<T> *(*make)()) { Layers<T>::Add(type, make); } };
#define DECLARE(N) template <class T> struct N##Layer : Layer<T> { T Forward(T) override; };
DECLARE(MemoryData) DECLARE(Convolution) DECLARE(Pooling)
#define DEFINE(N) \
  template <class T> T N##Layer<T>::Forward(T x) { return x + x; } \
  template struct N##Layer<float>; template struct N##Layer<double>; \
  template <class T> Layer<T> *Make##N() { return new N##Layer<T>; } \
  static Enrol<float> enrol_f(#N, Make##N<float>); static Enrol<double> enrol_d(#N, Make##N<double>);
C
  n=0
  for layer in MemoryData Convolution Pooling; do
    n=$((n + 1))
    printf '#include "layer.h"\nDEFINE(%s)\n' $layer > layer$n.cc
  done
  cat > main.cc <<'C'
#include "layer.h"
#include <cstdio>
int main() {
  MemoryDataLayer<float> input;
  for (auto &l : Layers<float>::table()) std::puts(l.first.c_str());
  return input.Forward(0);
}
C
  g++ -O2 -fPIC -c layer?.cc main.cc
  ar rcs libnet.a layer?.o
}
link=(g++ main.o -L. -lnet -o app)
intended=(MemoryData Convolution Pooling)
