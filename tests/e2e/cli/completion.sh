#!/bin/bash
# The bash and zsh completions offer what the program accepts.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

needs zsh
# shellcheck source=integrations/completion/regaudit
source "$top/integrations/completion/regaudit"

# offers WANTED WORD...: completing the last word gives WANTED.
offers() {
  local wanted=$1
  shift
  COMP_WORDS=(regaudit "$@") COMP_CWORD=$# COMPREPLY=()
  _regaudit
  [ "${COMPREPLY[*]}" = "$wanted" ] || fail "'$*' offers '${COMPREPLY[*]}', not '$wanted'"
}

offers link li
offers '--expect --expect-file' link --exp
offers '' scan --exp
offers 'text json sarif html' link --format ''
offers 'text json' why --format ''
offers 'text json markdown' diff --format ''
offers --anchor keep --an
offers warning link --fail-on = w

cat >type.zsh <<'EOF'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell $'regaudit li\t--fail\tw\t--form\tsa\t\C-aecho typed '
zpty -w shell exit
zpty -r shell
EOF
TERM=dumb timeout 60 zsh type.zsh "$top/integrations/completion" >typed
has typed 'typed regaudit link --fail-on=warning --format=sarif'
