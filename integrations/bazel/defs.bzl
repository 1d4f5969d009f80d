"""regaudit_test: a test that a binary will register what it must."""

load("//private:audit.bzl", "AUDIT_ATTRIBUTES", "audit_to_verdict")
load("//private:link.bzl", "LINK_FIELDS", "describe_link", "label_text")

_LinkInfo = provider("A target's link.", fields = LINK_FIELDS)

_REPLAY = """#!/bin/sh
sed '$d' {verdict}
exit "$(tail -n 1 {verdict})"
"""

def _link_aspect_impl(target, ctx):
    return [_LinkInfo(**describe_link(target, ctx, _LinkInfo))]

_link_aspect = aspect(implementation = _link_aspect_impl, attr_aspects = ["*"])

def _module_file(module):
    """Of what a target makes, the library that dlopen would be given."""
    files = [file for file in module[DefaultInfo].files.to_list() if file.extension == "so" or ".so." in file.basename]
    if len(files) != 1:
        fail("the module %s must be one shared library, not %d" % (label_text(module.label), len(files)))
    return files[0]

def _regaudit_test_impl(ctx):
    target = ctx.attr.target
    if _LinkInfo not in target or not target[_LinkInfo].link:
        fail("%s is not a cc_binary, cc_test or cc_shared_library" % label_text(target.label))
    options = ["--expect=" + name for name in ctx.attr.expect]
    options += ["--expect-file=" + file.path for file in ctx.files.expect_files]
    inputs = list(ctx.files.expect_files)
    for option, modules in [("--load-global=", ctx.attr.global_modules), ("--load=", ctx.attr.modules)]:
        for module in modules:
            options.append(option + _module_file(module).path)

            # The libraries that a module needs are among its runfiles.
            runfiles = module[DefaultInfo].default_runfiles
            inputs += [_module_file(module)] + (runfiles.files.to_list() if runfiles else [])

    # The link's paths hold only in the build's own folder, so the test replays a build action.
    verdict = audit_to_verdict(ctx, target[_LinkInfo], options, inputs)
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    quoted = "'%s'" % verdict.short_path.replace("'", "'\\''")
    ctx.actions.write(script, _REPLAY.format(verdict = quoted), is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([verdict]))]

regaudit_test = rule(
    implementation = _regaudit_test_impl,
    doc = "Fails if the link of `target` has findings, or will not register an expected name.",
    attrs = dict(
        AUDIT_ATTRIBUTES,
        target = attr.label(mandatory = True, aspects = [_link_aspect], doc = "The binary."),
        expect = attr.string_list(doc = "Names that must be registered."),
        expect_files = attr.label_list(allow_files = True, doc = "Files of such names, one a line."),
        global_modules = attr.label_list(allow_files = True, doc = "What it opens first, with RTLD_GLOBAL."),
        modules = attr.label_list(allow_files = True, doc = "What it then opens with RTLD_LOCAL, in order."),
    ),
    test = True,
)
