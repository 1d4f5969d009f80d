"""Brings the regaudit program into the build, as @regaudit_tool.

The program is an input of every audit, so a new version of it runs the audits again, and a remote
worker receives it like any other file.
"""

_BUILD = """
load("{settings}", "words_flag")

package(default_visibility = ["//visibility:public"])

exports_files(["bin/regaudit"])

filegroup(
    name = "libraries",
    srcs = glob(["lib/regaudit/*"], allow_empty = True),
)

# Only a repository rule is told the version.
words_flag(
    name = "bazel_version",
    build_setting_default = ["{version}"],
)
"""

def _find_program(ctx):
    named = ctx.os.environ.get("REGAUDIT")
    if not named:
        return ctx.which("regaudit") or fail(
            "regaudit is not on PATH; name it with --repo_env=REGAUDIT=/path/to/regaudit",
        )
    if not named.startswith("/") or not ctx.path(named).exists:
        fail("REGAUDIT must be the absolute path of the regaudit program, not '%s'" % named)
    return ctx.path(named)

def _bring(ctx, file, name):
    # Bazel 7's sandbox has a /tmp of its own, where a link to the real one leads nowhere.
    if str(file).startswith("/tmp/"):
        ctx.file(name, ctx.read(file), executable = True, legacy_utf8 = False)
    else:
        ctx.symlink(file, name)

def _regaudit_tool_impl(ctx):
    program = _find_program(ctx).realpath
    _bring(ctx, program, "bin/regaudit")

    # A bundle keeps the libraries that a worker may lack here.
    libraries = ctx.path("%s/lib/regaudit" % program.dirname.dirname)
    for library in libraries.readdir() if libraries.exists else []:
        _bring(ctx, library, "lib/regaudit/" + library.basename)
    ctx.file("BUILD", _BUILD.format(settings = Label("//private:settings.bzl"), version = native.bazel_version))

_regaudit_tool = repository_rule(
    implementation = _regaudit_tool_impl,
    environ = ["PATH", "REGAUDIT"],
    local = True,
)

def regaudit_setup():
    """Call this in WORKSPACE, after declaring the repository `regaudit`."""
    _regaudit_tool(name = "regaudit_tool")
