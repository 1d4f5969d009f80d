# shellcheck shell=bash
# Says where `./bootstrap check` keeps the test tools that Debian lacks. Sourced by every test.
export REGAUDIT_TOOLS=${REGAUDIT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/regaudit-case-tools}
export MOLD2=${MOLD2:-$REGAUDIT_TOOLS/mold2/bin/mold}
export TF_PREFIX=${TF_PREFIX:-$REGAUDIT_TOOLS/tensorflow}
export LIBCXX_PREFIX=${LIBCXX_PREFIX:-$REGAUDIT_TOOLS/libcxx}
export PATH=$REGAUDIT_TOOLS/bin:$PATH
