# OpenCV layers that register themselves with its macro.
build() {
  cat >main.cc <<'C'
#include <cstdio>
#include <opencv2/dnn/layer.hpp>
int main() {
  for (auto name : {"Alpha", "Beta"})
    if (cv::dnn::LayerFactory::isLayerRegistered(name)) puts(name);
}
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <opencv2/dnn/layer.details.hpp>
using namespace cv;
struct ${name}Layer : dnn::Layer { static Ptr<Layer> create(dnn::LayerParams &) { return makePtr<${name}Layer>(); } };
CV_DNN_REGISTER_LAYER_FUNC_STATIC($name, ${name}Layer::create)
C
  done
  g++ -O1 -I/usr/include/opencv4 -c main.cc Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lopencv_dnn -lopencv_core -o app)
intended=(Alpha Beta)
