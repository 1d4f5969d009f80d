#!/bin/bash
# Each interpreted form of AArch64, ARM and RISC-V does in the emulator what it does under qemu.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs qemu-{aarch64,arm,riscv32,riscv64} {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-gcc

"$top/tests/differential/instructions" --emulate "${REGAUDIT%/*}/tests/differential/emulate" \
  --processor={aarch64,arm,thumb,riscv32,riscv64}
