#!/bin/bash
# why, scan and --expect give on Windows files what they give on ELF.
# shellcheck source=tests/lib/windows.sh
source "$(dirname "$0")/../../lib/windows.sh"

unit alpha 'PLUGIN(alpha) int alpha_version(void) { return 1; }'
unit beta 'PLUGIN(beta)'
llvm-lib /out:plugins.lib alpha.obj beta.obj
line=(lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj registry.obj plugins.lib /INCLUDE:alpha_version)

run 0 regaudit why plugin-alpha -- "${line[@]}"
has stdout alpha_version
run 1 regaudit why plugin-beta -- "${line[@]}"
has stdout '/WHOLEARCHIVE:plugins.lib'

run 1 regaudit link --expect plugin-beta -- "${line[@]}"
has stderr 'error'
[ ! -e app.exe ] || fail 'the output of a failed audit stays'
run 1 regaudit link --expect plugin-gamma -- "${line[@]}" /WHOLEARCHIVE:plugins.lib
has stderr '[missing-registration]'
run 0 regaudit link --expect plugin-beta -- "${line[@]}" /WHOLEARCHIVE:plugins.lib
is_empty stderr

lld-link-19 /dll /noentry /out:plugins.dll alpha.obj beta.obj registry.obj /export:plugin_register
lld-link-19 /entry:main /debug:dwarf /out:app.exe main.obj alpha.obj beta.obj registry.obj
for file in plugins.dll app.exe; do
  run 0 regaudit scan --format json "$file"
  json_is stdout '[.registrations[].names[]] | sort' '["plugin-alpha","plugin-beta"]'
done

# Other machines. libbfd reads the first, and cannot read the second.
for target in i686-pc-windows-msvc aarch64-pc-windows-msvc; do
  unit gamma 'PLUGIN(gamma)'
  llvm-lib /out:gamma.lib gamma.obj
  run 0 regaudit scan --format json gamma.lib
  json_is stdout '[.registrations[].names[]]' '["plugin-gamma"]'
done

# What is damaged is never taken for clean.
head -c 200 beta.obj >cut.obj
audit -- "${line[@]}" cut.obj
json_is report.json '[.findings[] | select(.rule == "incomplete-audit") | .file]' '["cut.obj"]'
