#!/bin/bash
# A loss that is accepted for one tool stays a finding in the server.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"

unit gpu 'PLUGIN(gpu)'
ar rcs libgpu.a gpu.o
link_to() { run "$1" regaudit link --dry-run --fail-on warning "${@:3}" -- gcc main.o registry.o libgpu.a -o "$2"; }

link_to 0 bin/tool --write-baseline accepted --per-output
has accepted '# regaudit baseline version 2'
[ "$(tail -n 2 accepted)" = $'[tool]\ndropped-member libgpu.a gpu.o gpu' ] || fail "$(cat accepted)"
link_to 0 tool --baseline accepted
link_to 1 server --baseline accepted --output-dir audits
link_to 1 tool --output-dir audits
run 1 regaudit report --fail-on warning --baseline accepted audits
has stdout '1 warning in 1 of them; 1 accepted'

# A file that has sections gets its new entries in sections, and keeps its comments.
printf '\xef\xbb\xbf# Tools need no GPU.\r\n[tool-*] # all\r\ndropped-member libgpu.a * *\r\n' >edited
link_to 0 tool-a --baseline edited
link_to 0 tool-a --write-baseline edited
link_to 0 'a [b]' --write-baseline edited
cmp edited - <<'TEXT'
# regaudit baseline version 2

[a \[b\]]
dropped-member libgpu.a gpu.o gpu

# Tools need no GPU.
[tool-*] # all
dropped-member libgpu.a * *
TEXT
link_to 0 'a [b]' --baseline edited
link_to 1 'a b' --baseline edited

# A section ends with its file.
echo 'dropped-member libgpu.a * *' >common
link_to 0 server --baseline edited --baseline common

run 0 regaudit report --write-baseline plain audits
has plain '# regaudit baseline version 1'
[ "$(grep -c gpu.o plain)" = 1 ] || fail "$(cat plain)"
run 0 regaudit report --write-baseline each --per-output audits
[ "$(grep '^\[' each | xargs)" = '[server] [tool]' ] || fail "$(cat each)"
