// The entry point for libFuzzer. FUZZ_TARGET names the target.
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FuzzTarget *target;
  if (!target)
    target = target_prepare(getenv("FUZZ_TARGET"));
  target_run(target, (Bytes){data, size});
  return 0;
}
