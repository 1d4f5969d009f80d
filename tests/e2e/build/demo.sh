#!/bin/bash
# The demo shows the lost kernels, then the mended program.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs g++
builds 0 samples/demo
has "$log" '0 kernels registered'
has "$log" dropped-member
has "$log" 'Mul(6, 7) = 42'
