#!/bin/bash
# An option that only the linker's --help knows passes if the output bears the simulation out.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels
mkdir vendor
cat >vendor/ld <<'S'
#!/bin/bash
[ "$1" != --help ] || exec echo 'Options:
  -V, --[no-]vendor-quirk Work around it
  --vendor-map FILE           Write a map
  --vendor-keep               Keep everything
  --icf=<mode>'
words=()
while [ $# != 0 ]; do
  case $1 in
    --vendor-map) shift ;;
    --vendor-keep) words+=(--whole-archive libkernels.a --no-whole-archive) ;;
    --*vendor-* | --icf=*) ;;
    *) words+=("$1") ;;
  esac
  shift
done
exec ld.bfd "${words[@]}"
S
chmod +x vendor/ld

vendor=(-Bvendor '-Wl,--no-vendor-quirk,--vendor-map,app.map,--icf=all')
run 0 regaudit link --fail-on warning --format json -- "${healthy[@]}" "${vendor[@]}"
json_is stderr '[.findings[] | [.severity, .file]] | sort' '[["note","--no-vendor-quirk"],["note","--vendor-map"]]'
run 0 regaudit link -- "${losing[@]}" "${vendor[@]}"
has stderr '[dropped-member]'
lacks stderr incomplete-audit

run 0 regaudit link -- "${losing[@]}" -Bvendor -Wl,--vendor-keep
has stderr 'the output is not as simulated'
run 0 regaudit link --dry-run -- "${healthy[@]}" "${vendor[@]}"
has stderr '--no-vendor-quirk is not modelled'
run 0 regaudit link -- "${healthy[@]}" -Bvendor -Wl,--vendor-secret
has stderr 'this option is unknown'
