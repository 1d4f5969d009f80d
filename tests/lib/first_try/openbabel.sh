# shellcheck shell=bash disable=SC2034
# An operation of Open Babel is a global object, whose base class enters it in a map.
compiler=g++ options=(-O2 -I/usr/include/openbabel3) libraries=(-lopenbabel) loss=archive

plugin() {
  cat <<C
#include <openbabel/op.h>
#include <cstdio>
using namespace OpenBabel;
namespace {
struct Operation : OBOp {
  Operation(const char *id) : OBOp(id, false) {}
  const char *Description() override { return "An operation for a test"; }
  bool WorksWith(OBBase *) const override { return true; }
  bool Do(OBBase *, const char *, OpMap *, OBConversion *) override { printf("%d", $2); return true; }
} operation("$1");
}
C
}

lookup() {
  cat <<'C'
#include <openbabel/op.h>
static void lookup(const char *name) {
  if (auto *operation = OpenBabel::OBOp::FindType(name)) operation->Do(nullptr);
}
C
}
