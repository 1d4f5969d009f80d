#!/bin/bash
# Where alwayslink silently does nothing, the printed fix is one that works.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
cd samples
rm -r wheel
mkdir traps
cp kernels/{*.cc,*.h} traps
g++ -O2 -fPIC -c traps/add.cc
ar rcs traps/libprebuilt.a add.o
cp traps/{libprebuilt,libimported}.a
cp traps/{libprebuilt,libordered}.a
echo 'int unused;' >traps/unused.cc
cat >traps/tree.bzl <<'B'
def _tree(ctx):
    folder = ctx.actions.declare_directory("generated.cc")
    ctx.actions.run_shell(
        inputs = [ctx.file.src],
        outputs = [folder],
        command = "sed 's|registry.h|traps/&|' %s > %s/add.cc" % (ctx.file.src.path, folder.path),
    )
    return [DefaultInfo(files = depset([folder]))]

tree = rule(_tree, attrs = {"src": attr.label(allow_single_file = True)})
B
cat >traps/BUILD <<'B'
load(":tree.bzl", "tree")
cc_library(name = "registry", srcs = ["registry.cc"], hdrs = ["registry.h"])

cc_library(name = "inner", srcs = ["add.cc"], deps = [":registry"])
cc_library(name = "outer", srcs = ["unused.cc"], deps = [":inner"], alwayslink = True)
cc_binary(name = "below_alwayslink", srcs = ["main.cc"], deps = [":outer", ":registry"])

cc_library(name = "wrapper", srcs = ["libprebuilt.a"], deps = [":registry"], alwayslink = True)
cc_binary(name = "in_srcs", srcs = ["main.cc"], deps = [":wrapper", ":registry"])

cc_library(name = "ordered", srcs = ["libordered.a"], deps = [":registry"])
cc_binary(name = "with_gold", srcs = ["main.cc"], deps = [":ordered", ":registry"], linkopts = ["-fuse-ld=gold"])

cc_import(name = "imported", static_library = "libimported.a")
cc_binary(name = "in_import", srcs = ["main.cc"], deps = [":imported", ":registry"])

cc_library(name = "archived", srcs = ["add.cc"], deps = [":registry"], features = ["-supports_start_end_lib"])
cc_binary(name = "in_archive", srcs = ["main.cc"], deps = [":archived", ":registry"], features = ["-supports_start_end_lib"])

cc_library(name = "dynamic", srcs = ["add.cc"], deps = [":registry"], alwayslink = True)
cc_test(name = "as_needed", srcs = ["main.cc"], deps = [":dynamic", ":registry"])

tree(name = "tree", src = "add.cc")
cc_library(name = "generated", srcs = [":tree"], deps = [":registry"])
cc_binary(name = "in_tree", srcs = ["main.cc"], deps = [":generated", ":registry"])

cc_library(name = "ignored", srcs = ["mul.cc"], deps = [":registry"])
cc_binary(name = "tagged", srcs = ["main.cc"], deps = [":ignored", ":registry"], tags = ["no-regaudit"])
B
programs=(below_alwayslink in_srcs with_gold in_import in_archive as_needed in_tree)
start_bazel
if [ "$bazel_version" -ge 7 ]; then
  cat >>traps/BUILD <<'B'
cc_library(name = "indirect", srcs = ["mul.cc"], deps = [":registry"])
cc_library(name = "direct", srcs = ["add.cc"], deps = [":indirect", ":registry"])
cc_shared_library(name = "shared", deps = [":direct"])
B
fi

builds 1 bazel build --config=regaudit //traps:all
has "$log" "//traps:outer has it, but it does not reach that target's deps"
has "$log" 'alwayslink does nothing for a prebuilt archive in srcs'
has "$log" "buildozer 'set linkstatic True' //traps:as_needed"
[ "$bazel_version" -lt 7 ] || has "$log" "buildozer 'set alwayslink True' //traps:indirect"
lacks "$log" //traps:ignored
lacks "$log" incomplete-audit
apply_buildozer

builds 0 bazel build --config=regaudit //traps:all
for program in "${programs[@]}"; do
  prints 'Add(6, 7) = 13' "bazel-bin/traps/$program"
done
