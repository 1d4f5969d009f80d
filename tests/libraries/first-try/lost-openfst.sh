# The link leaves a plug-in out.
# shellcheck source=tests/lib/first_try.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../lib/first_try.sh"
trial openfst lost
