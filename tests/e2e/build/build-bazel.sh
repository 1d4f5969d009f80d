#!/bin/bash
# The Bazel samples: the audit fails, the printed fix is applied, and the factories are there.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
cd samples
start_bazel
audit=(build --config=regaudit)

mend_kernels() {
  builds 1 bazel "${audit[@]}" "$@" //kernels:app
  has "$log" '"Mul"'
  has "$log" "buildozer 'set alwayslink True' //kernels:kernels"
  apply_buildozer
  builds 0 bazel "${audit[@]}" "$@" //kernels:app
  prints 'Mul(6, 7) = 42' bazel-bin/kernels/app
}

audits_run() { grep -c '"mnemonic": "RegAudit"' "$scratch/actions.json" || true; }

builds 3 bazel test --test_output=errors //kernels:app_has_its_kernels
has "$log" 'error: '
has "$log" '"Add"'

# Without the aspect: `regaudit build` and `why` ask Bazel for the links.
builds 0 bazel build //kernels:app
bazel_on_path
run 1 regaudit build --fail-on warning kernels
has stdout "buildozer 'set alwayslink True' //kernels:kernels"
run 1 regaudit why Mul bazel-bin/kernels/app
has stdout "buildozer 'set alwayslink True' //kernels:kernels"

# A test with a module, which loads only once the host exports the registry.
write_host >plugins/host.c
cat >plugins/BUILD <<'B'
load("@regaudit//:defs.bzl", "regaudit_test")
cc_binary(name = "host", srcs = ["host.c", "codec.c", "codec.h"])
cc_binary(name = "flac.so", srcs = ["flac.c", "codec.h"], linkshared = True)
regaudit_test(name = "loads", target = ":host", modules = [":flac.so"], expect = ["flac"])
B
builds 3 bazel test --test_output=errors //plugins:loads
has "$log" unloadable-module
apply_buildozer
builds 0 bazel test --test_output=errors //plugins:loads //plugins:host //plugins:flac.so
prints 'flac: lossless' bazel-bin/plugins/host bazel-bin/plugins/flac.so

# The level, and a baseline, let the build pass.
builds 0 bazel "${audit[@]}" --@regaudit//:fail_on=never //kernels:app
report=bazel-bin/kernels/app.regaudit.json
json_is $report '[.findings[] | [.names[0], .owner]]' '[["Add","//kernels:kernels"],["Mul","//kernels:kernels"]]'
json_is $report '[.registrations[].kept]' '[false,false]'
builds 0 regaudit report --write-baseline accepted $report
echo 'exports_files(["accepted"])' >BUILD
builds 0 bazel "${audit[@]}" --@regaudit//:baseline=//:accepted //kernels:app
json_is $report '[.findings[].suppressed]' '[true,true]'

mend_kernels --execution_log_json_file="$scratch/actions.json"
[ "$(audits_run)" = 1 ] || fail "the mended build ran $(audits_run) audits"
builds 0 bazel "${audit[@]}" --execution_log_json_file="$scratch/actions.json" //kernels:app
[ "$(audits_run)" = 0 ] || fail "a second build ran an audit again"
builds 0 bazel test //kernels:app_has_its_kernels

# A wheel's libraries in a cc_library, with --whole-archive in its linkopts.
builds 1 bazel "${audit[@]}" //wheel:app
has "$log" 'Bazel puts linkopts after every library'
has "$log" "buildozer 'remove linkopts -Wl,--whole-archive' //wheel:runtime"
has "$log" DIRECT_SESSION
has "$log" 'alwayslink does nothing for a shared library'
apply_buildozer
builds 0 bazel "${audit[@]}" //wheel:app
prints DIRECT_SESSION bazel-bin/wheel/app

[ "$bazel_version" -ge 7 ] || { echo "needs Bazel 7 for bzlmod"; exit 77; }

# The same under bzlmod, with a bundle of regaudit that is not on PATH. It lies outside the
# scratch folder, which is the only part of /tmp that the sandbox shows.
bundle=$(mktemp -d)
trap 'rm -rf "$bundle"; stop_bazel' EXIT
builds 0 make -C "${REGAUDIT%/*}" bundle BUNDLE="$bundle/regaudit"
cp "$top/samples/kernels/BUILD" kernels/
mend_kernels --config=bzlmod --repo_env=REGAUDIT="$bundle/regaudit/bin/regaudit"
builds 0 bazel aquery --config={regaudit,bzlmod} --repo_env=REGAUDIT="$bundle/regaudit/bin/regaudit" //kernels:app
has "$log" lib/regaudit/libZydis
