# shellcheck shell=bash disable=SC2034
# OpenFst finds the reader of a transducer by the name that its class returns.
compiler=clang++ options=(-O1 -std=c++17) libraries=(-lfst) loss=archive

plugin() {
  cat <<C
#include <fst/register.h>
#include <fst/vector-fst.h>
#include <cstdio>
using fst::StdArc;
namespace {
template <class Arc> struct Custom : fst::VectorFst<Arc> {
  using fst::VectorFst<Arc>::VectorFst;
  const std::string &Type() const override { static const auto *type = new std::string("$1"); return *type; }
  static Custom *Read(std::istream &, const fst::FstReadOptions &) { printf("%d", $2); return nullptr; }
};
}
REGISTER_FST(Custom, StdArc);
C
}

lookup() {
  cat <<'C'
#include <fst/fst.h>
#include <fst/register.h>
static void lookup(const char *name) {
  if (auto read = fst::FstRegister<fst::StdArc>::GetRegister()->GetReader(name)) read(std::cin, fst::FstReadOptions());
}
C
}
