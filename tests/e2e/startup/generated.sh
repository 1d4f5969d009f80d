#!/bin/bash
# A few generated registrars for each processor. `make check-registrars` runs many.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

"$top/tests/differential/registrars" 1-6
for target in aarch64 arm riscv64; do "$top/tests/differential/registrars" --target $target 1-2; done
# A list's node that looks like an array, and a hash of 32 bits that looks like text.
"$top/tests/differential/registrars" --target arm 5058 5082
# A record that starts with its text, a key buffer in a new table, and a singleton with nothing to construct.
"$top/tests/differential/registrars" 2257 2323 2173
# Operators in an array, a singleton made under the registrar's own flag, and an inline function under LTO.
"$top/tests/differential/registrars" --target arm 6062 6063 6138
# A deque whose constructor made the room, a library that exports part of libgcov, and a deque that starts like a hash table.
"$top/tests/differential/registrars" --target riscv64 6123 6171 8365
# Lambdas that are named by the class that they make, the second entry of a deque, and a view after a count.
"$top/tests/differential/registrars" 3046 3258 3080 3412 3324
# Two objects in a new deque, a string that was made empty, operators in a row, and a list's node of a tree's size.
"$top/tests/differential/registrars" --target arm 7103 7163 7298 7367
# Bare names from main, in an intrusive list and in a deque; types as keys; code that nothing can call.
"$top/tests/differential/registrars" 4086 4197 4350 4204 4002
# A queued function that leaves a text in the result's register.
"$top/tests/differential/registrars" --target arm 9163
# The only entry of a hash table, and a registry that clang does not align.
"$top/tests/differential/registrars" 11579 11976
# Literals beside a struct or type information, a key copied inline, a sorted vector that shifts, two bare names
# from main, a list whose link comes last, libc++'s deque, and a hash that reads as letters.
"$top/tests/differential/registrars" 15037 16645 15288 11497 15317 15171 11550 16178 17993 17804
# Bare names in a table, nameless entries in a library's container, and a list that starts the heap.
"$top/tests/differential/registrars" 21293 21940 21010 21415
