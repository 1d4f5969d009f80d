"""The action that audits one link."""

load(":action.bzl", "configurations")
load(":link.bzl", "label_text")
load(":settings.bzl", "SettingInfo")

AUDIT_ATTRIBUTES = {
    "_program": attr.label(default = Label("@regaudit_tool//:bin/regaudit"), allow_single_file = True),
    "_libraries": attr.label(default = Label("@regaudit_tool//:libraries")),
    "_bazel_version": attr.label(default = Label("@regaudit_tool//:bazel_version")),
    "_baseline": attr.label(default = Label("//:baseline"), allow_files = True),
    "_fail_on": attr.label(default = Label("//:fail_on")),
    "_options": attr.label(default = Label("//:options")),
}

# If path mapping is forced on this action too, its files lie in bazel-out/cfg.
_UNMAP = """
[ ! -d bazel-out/cfg ] || for name in %s; do [ -e bazel-out/$name ] || ln -s cfg bazel-out/$name; done
"""

# regaudit names a saved report itself, but an action must declare its outputs.
_SAVE_REPORT = """
output=$1 program=$2
shift 2
"$program" link --dry-run --output-dir "$output.d" "$@"
status=$?
[ ! -d "$output.d" ] || { mv "$output.d"/*.json "$output" && rmdir "$output.d"; } || exit
exit $status
"""

# The last line of the output is the exit status.
_SAVE_VERDICT = """
output=$1 program=$2
shift 2
"$program" link --dry-run "$@" >"$output" 2>&1
echo $? >>"$output"
"""

def _facts(target, links):
    facts = {"kind": target.kind, "link_flags": target.link_flags, "deps": target.deps, "prebuilt": {}}
    facts["defined_in"] = target.defined_in
    if target.macro:
        facts["macro"] = target.macro
    if target.alwayslink != None:
        facts["alwayslink"] = target.alwayslink
    if target.tree_sources:
        facts["tree_sources"] = True
    for file, entry in target.in_srcs:
        # A shared library is linked through a symbolic link that the target makes.
        for path in [file.path] + links.get((target.name, file.basename), []):
            facts["prebuilt"][path] = entry
    return facts

def _owners(ctx, info, inputs):
    """The contents of an owners file."""
    files, links = {}, {}
    for file in inputs + [info.link.output]:
        if not file.is_source:
            files[file.path] = label_text(file.owner)
            links.setdefault((files[file.path], file.basename), []).append(file.path)
    targets = info.targets.to_list()
    for target in targets:
        files.update({file.path: target.name for file, _ in target.in_srcs + target.imported})
    return json.encode({
        "schema": 1,
        "build_system": "bazel",
        "build_system_version": ctx.attr._bazel_version[SettingInfo].value[0],
        "files": files,
        "targets": {target.name: _facts(target, links) for target in targets},
    })

def _escape(word):
    for special in ["\\", " ", "\t", "'", "\""]:
        word = word.replace(special, "\\" + special)
    return word or "''"

def _escape_file(file):
    return _escape(file.path)

def _response_file(ctx, words, inputs):
    """The link's arguments. A folder of objects is listed when the file is written."""
    folders = {file.path: file for file in inputs if file.is_directory}
    contents = ctx.actions.args().set_param_file_format("multiline")
    for word in words:
        if word in folders:
            contents.add_all([folders[word]], map_each = _escape_file)
        else:
            contents.add(_escape(word))
    return contents

def _write(ctx, suffix, contents):
    file = ctx.actions.declare_file(ctx.label.name + ".regaudit." + suffix)
    ctx.actions.write(file, contents)
    return file

def _audit(ctx, info, script, suffix, options, extra_inputs):
    inputs = info.link.inputs.to_list()
    owners = _write(ctx, "owners", _owners(ctx, info, inputs))
    arguments = _write(ctx, "args", _response_file(ctx, info.link.argv[1:], inputs))
    output = ctx.actions.declare_file(ctx.label.name + ".regaudit." + suffix)
    baseline = ctx.files._baseline
    if len(baseline) > 1:
        fail("the baseline must be one file, not %d" % len(baseline))
    ctx.actions.run_shell(
        command = _UNMAP % " ".join(configurations(inputs + baseline + extra_inputs + [output])) + script,
        arguments = [output.path, ctx.file._program.path, "--owners", owners.path] +
                    ["--fail-on", ctx.attr._fail_on[SettingInfo].value] +
                    ["--baseline=" + file.path for file in baseline] +
                    ctx.attr._options[SettingInfo].value + options +
                    ["--", info.link.argv[0], "@" + arguments.path],
        inputs = depset(
            [owners, arguments, ctx.file._program] + ctx.files._libraries + baseline + extra_inputs,
            transitive = [info.link.inputs],
        ),
        outputs = [output],
        env = info.link.env,
        use_default_shell_env = True,
        mnemonic = "RegAudit",
        progress_message = "Auditing the link of %s" % label_text(info.link.output.owner),
    )
    return output

def audit_to_report(ctx, info):
    """Returns the JSON report of an action that fails on findings."""
    return _audit(ctx, info, _SAVE_REPORT, "json", [], [])

def audit_to_verdict(ctx, info, options, inputs):
    """Returns the text report and exit status of an action that does not fail."""
    return _audit(ctx, info, _SAVE_VERDICT, "txt", options, inputs)
