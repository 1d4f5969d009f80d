"""Learns how a target is linked, and what the targets below it say about their own linking.

All of it comes from the rules' actions and attributes. CcInfo is not used, because no one way to
name it works on every version of Bazel.
"""

load(":action.bzl", "bitcode_of", "find_link")

# Two aspects may meet on one target, and so each has a provider of its own with these fields.
LINK_FIELDS = {
    "link": "The argv, env, inputs and output of its link, or None if it is no binary.",
    "targets": "A depset of structs for it and its dependencies; see _describe().",
    "bitcode": "A depset of pairs; see bitcode_of().",
}

_LINKED_ATTRIBUTES = ["deps", "implementation_deps", "dynamic_deps", "roots"]
_LIBRARY_ATTRIBUTES = ["static_library", "pic_static_library", "shared_library", "interface_library"]

def repository(label):
    return label.repo_name if hasattr(label, "repo_name") else label.workspace_name

def label_text(label):
    """Spells a label as a BUILD file of the main repository would."""
    return str(label) if repository(label) else "//%s:%s" % (label.package, label.name)

def _targets_in(ctx, names):
    found = []
    for name in names:
        value = getattr(ctx.rule.attr, name, None)
        if type(value) == "dict":
            value = value.keys() + value.values()
        found += [item for item in (value if type(value) == "list" else [value]) if type(item) == "Target"]
    return found

def _files_in(ctx, name):
    return [file for target in _targets_in(ctx, [name]) for file in target[DefaultInfo].files.to_list()]

def _is_library(file):
    return file.extension in ["a", "lo", "so", "dylib", "lib"] or ".so." in file.basename

def _libraries_in(ctx, attributes):
    """Each library that those attributes name, with the entry that names it."""
    found = []
    for source in _targets_in(ctx, attributes):
        local = repository(source.label) == repository(ctx.label) and source.label.package == ctx.label.package
        entry = source.label.name if local else label_text(source.label)
        found += [(file, entry) for file in source[DefaultInfo].files.to_list() if _is_library(file)]
    return tuple(found)

def _macro(ctx):
    """The macro that made the target. rules_cc wraps each rule in one of the rule's own name."""
    macro = getattr(ctx.rule.attr, "generator_function", "")
    is_wrapper = macro == ctx.rule.kind and ctx.rule.attr.generator_name == ctx.label.name
    return "" if is_wrapper else macro

def _describe(ctx):
    attr = ctx.rule.attr
    flags = getattr(attr, "linkopts", None) or getattr(attr, "user_link_flags", None)
    return struct(
        name = label_text(ctx.label),
        kind = ctx.rule.kind,
        defined_in = ctx.build_file_path,
        macro = _macro(ctx),
        alwayslink = bool(attr.alwayslink) if hasattr(attr, "alwayslink") else None,
        link_flags = tuple(flags) if type(flags) == "list" else (),
        deps = tuple([label_text(dep.label) for dep in _targets_in(ctx, _LINKED_ATTRIBUTES)]),
        tree_sources = any([file.is_directory for file in _files_in(ctx, "srcs")]),
        in_srcs = _libraries_in(ctx, ["srcs"]),
        imported = _libraries_in(ctx, _LIBRARY_ATTRIBUTES),
    )

def dependencies(ctx):
    """Every target that the rule names, with the name of the attribute."""
    return [(name, target) for name in dir(ctx.rule.attr) for target in _targets_in(ctx, [name])]

def describe_link(target, ctx, provider):
    """The LINK_FIELDS of a target, for an aspect that follows all attributes and gives `provider`."""
    below = [dep[provider].targets for dep in _targets_in(ctx, _LINKED_ATTRIBUTES) if provider in dep]
    bitcode = depset(
        bitcode_of(target, ctx),
        transitive = [dep[provider].bitcode for _, dep in dependencies(ctx) if provider in dep],
    )
    return {
        "link": find_link(target, ctx, bitcode),
        "targets": depset([_describe(ctx)], transitive = below),
        "bitcode": bitcode,
    }
