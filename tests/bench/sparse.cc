// An IR reader. On the line of large.cc, nearly every member is dropped.
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
int main(int, char **argv) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  return argv[1] && !llvm::parseIRFile(argv[1], error, context);
}
