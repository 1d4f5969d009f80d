# The link keeps both plug-ins.
# shellcheck source=tests/lib/first_try.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../lib/first_try.sh"
trial wvstreams healthy
