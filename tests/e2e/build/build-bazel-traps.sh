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

# From here on, one small library is lost in each way that a build can reach or make a binary.
mkdir reach
cp plugins/{codec.h,codec.c,flac.c,main.c} reach
cat >reach/defs.bzl <<'B'
def plugin(name):
    native.cc_library(name = name + "_impl", srcs = ["flac.c"], deps = [":codec"])

def _mapped(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.run(
        executable = "/usr/bin/gcc",
        arguments = [ctx.actions.args().add("-o", output).add_all(ctx.files.srcs)],
        inputs = ctx.files.srcs,
        outputs = [output],
        mnemonic = "CppLink",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

# Bazel 7 maps no path of its own link action, but does map those of one written in Starlark.
cc_binary = rule(_mapped, attrs = {"srcs": attr.label_list(allow_files = True)})
B
cat >reach/BUILD <<'B'
load(":defs.bzl", "plugin", starlark_binary = "cc_binary")
cc_library(name = "codec", srcs = ["codec.c"], hdrs = ["codec.h"])
plugin(name = "made")
[cc_library(name = name, srcs = ["flac.c"], deps = [":codec"]) for name in ["listed"]]
cc_library(name = "plain", srcs = ["flac.c"], deps = [":codec"])

cc_binary(name = "tool", srcs = ["main.c"], deps = [":made_impl", ":codec"])
cc_binary(name = "data", srcs = ["main.c"], deps = [":listed", ":codec"])
cc_binary(name = "grouped", srcs = ["main.c"], deps = [":plain", ":codec"])
genrule(name = "generated", outs = ["empty"], tools = [":tool"], cmd = "touch $@")
cc_library(name = "with_data", data = [":data"])
filegroup(name = "everything", srcs = [":empty", ":with_data", ":grouped.stripped"])

cc_test(name = "split", srcs = ["main.c"], deps = [":plain", ":codec"], features = ["dynamic_link_test_srcs"])
genrule(name = "objects", srcs = ["main.c", "codec.c", "flac.c", "codec.h"], outs = ["main.o", "libflac.a"],
        cmd = "gcc -O1 -c reach/*.c && mv main.o $(RULEDIR) && ar rcs $(location libflac.a) flac.o codec.o")
starlark_binary(name = "mapped", srcs = ["main.o", "libflac.a"])
B
builds 1 bazel build --config=regaudit //reach:{everything,split}
has "$log" '//reach:made_impl is made by the macro plugin of :defs.bzl, which is called in reach/BUILD'
has "$log" 'give //reach:made_impl alwayslink = True'
has "$log" '//reach:listed is made by a comprehension'
json_is bazel-bin/reach/split.regaudit.json '.output | split("/") | last' '"split"'
printed "$log" 'buildozer ' >edits
has edits "buildozer 'set alwayslink True' //reach:plain"
lacks edits made_impl
lacks edits listed

[ "$bazel_version" -ge 7 ] || { echo "needs Bazel 7 for path mapping and ThinLTO"; exit 77; }

builds 1 bazel build --config=regaudit //reach:mapped --experimental_output_paths=strip \
  --modify_execution_info='.*=+supports-path-mapping'
has "$log" '"flac" is never registered'
lacks "$log" incomplete-audit

needs clang-19 ld.lld-19
thin=(build --config=regaudit --repo_env=CC=clang-19 --features=thin_lto --linkopt=-fuse-ld=lld //reach:grouped)
builds 1 bazel "${thin[@]}"
has "$log" '"flac" is never registered'
apply_buildozer
builds 0 bazel "${thin[@]}"
prints 'flac: lossless' bazel-bin/reach/grouped
