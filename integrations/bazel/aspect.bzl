"""Audits the link of every cc_binary, cc_test and cc_shared_library that a build asks for or needs:

    bazel build //... --aspects=@regaudit//:aspect.bzl%regaudit
"""

load("//private:audit.bzl", "AUDIT_ATTRIBUTES", "audit_to_report")
load("//private:link.bzl", "LINK_FIELDS", "dependencies", "describe_link", "repository")
load("//private:settings.bzl", "SettingInfo")

_AuditInfo = provider(
    "A target's link, and the audits at and below it.",
    fields = dict(LINK_FIELDS, reports = "A depset of JSON reports."),
)

def _reports_below(ctx):
    # A rule's private attributes name tools of its own, most of which a build never needs.
    return [
        dep[_AuditInfo].reports
        for name, dep in dependencies(ctx)
        if _AuditInfo in dep and not (name.startswith("_") and repository(dep.label))
    ]

def _groups(target, ctx, reports):
    # Before 7, it is an error if a target and an aspect both have validations.
    is_taken = OutputGroupInfo in target and hasattr(target[OutputGroupInfo], "_validation")
    if is_taken and ctx.attr._bazel_version[SettingInfo].value[0][:2] in ["", "4.", "5.", "6."]:
        return OutputGroupInfo(regaudit = reports)
    return OutputGroupInfo(regaudit = reports, _validation = reports)

def _regaudit_impl(target, ctx):
    fields = describe_link(target, ctx, _AuditInfo)
    is_audited = fields["link"] and "no-regaudit" not in ctx.rule.attr.tags
    own = [audit_to_report(ctx, struct(**fields))] if is_audited else []
    reports = depset(own, transitive = _reports_below(ctx))
    return [_AuditInfo(reports = reports, **fields)] + ([_groups(target, ctx, reports)] if reports else [])

regaudit = aspect(
    implementation = _regaudit_impl,
    attr_aspects = ["*"],
    attrs = AUDIT_ATTRIBUTES,
    apply_to_generating_rules = True,
)
