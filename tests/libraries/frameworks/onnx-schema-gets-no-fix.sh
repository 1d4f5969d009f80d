# An ONNX operator stays in an archive, and accepts the same tensor type as one that is linked.
build() {
  cat >main.cc <<'C'
#include <onnx/defs/schema.h>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (onnx::OpSchemaRegistry::Schema(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <onnx/defs/schema.h>
using namespace onnx;
ONNX_OPERATOR_SCHEMA($name).SetDoc("Scales its input.").Input(0, "X", "The input", "T").Output(0, "Y", "The output", "T")
    .TypeConstraint("T", {"tensor(float)"}, "Floats only").TypeAndShapeInferenceFunction([](InferenceContext &c) { c.getOutputType(0); });
C
  done
  g++ -w -fPIC -DONNX_ML=1 -DONNX_NAMESPACE=onnx -c main.cc
  g++ -w -fPIC -O2 -DONNX_ML=1 -DONNX_NAMESPACE=onnx -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lonnx -lonnx_proto -lprotobuf -o app)
intended=(Alpha Beta)
