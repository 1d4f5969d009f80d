# A shared library registers one of the program's names, with other code.
# shellcheck source=tests/lib/first_try.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../lib/first_try.sh"
trial ace doubled
