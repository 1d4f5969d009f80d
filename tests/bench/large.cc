// A C compiler with every target: a program of 137 MB.
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/TargetSelect.h"
// Debian ships no static Polly, yet the code generator refers to it.
struct PluginInfo {
  unsigned api;
  const char *name, *version;
  void (*attach)(void *);
};
PluginInfo getPollyPluginInfo() {
  return {1, "", "", [](void *) {}};
}
int main() {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  return !clang::tooling::runToolOnCode(std::make_unique<clang::EmitLLVMOnlyAction>(), "int x;");
}
