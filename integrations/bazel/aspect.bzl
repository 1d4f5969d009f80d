"""Audits the link of every cc_binary, cc_test and cc_shared_library:

    bazel build //... --aspects=@regaudit//:aspect.bzl%regaudit
"""

load("//private:audit.bzl", "AUDIT_ATTRIBUTES", "audit_to_report")
load("//private:link.bzl", "LINKED_ATTRIBUTES", "link_info")

def _regaudit_impl(target, ctx):
    info = link_info(target, ctx)
    if not info.link or "no-regaudit" in ctx.rule.attr.tags:
        return [info]
    report = depset([audit_to_report(ctx, info)])
    return [info, OutputGroupInfo(regaudit = report, _validation = report)]

regaudit = aspect(
    implementation = _regaudit_impl,
    attr_aspects = LINKED_ATTRIBUTES,
    attrs = AUDIT_ATTRIBUTES,
)
