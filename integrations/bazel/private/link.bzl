"""Learns how a target is linked, and what the targets below it say about their own linking.

All of it comes from the rules' actions and attributes. CcInfo is not used, because no one way to
name it works on every version of Bazel.
"""

LinkInfo = provider(
    "A target's link.",
    fields = {
        "link": "The argv, env, inputs and output of its link, or None if it is no binary.",
        "targets": "A depset of structs for it and its dependencies; see _describe().",
    },
)

LINKED_ATTRIBUTES = ["deps", "implementation_deps", "dynamic_deps", "roots"]

_BINARY_KINDS = ["cc_binary", "cc_test", "cc_shared_library"]
_LIBRARY_ATTRIBUTES = ["static_library", "pic_static_library", "shared_library", "interface_library"]

def _repository(label):
    return label.repo_name if hasattr(label, "repo_name") else label.workspace_name

def label_text(label):
    """Spells a label as a BUILD file of the main repository would."""
    return str(label) if _repository(label) else "//%s:%s" % (label.package, label.name)

def _targets_in(ctx, names):
    found = []
    for name in names:
        value = getattr(ctx.rule.attr, name, None)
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
        local = _repository(source.label) == _repository(ctx.label) and source.label.package == ctx.label.package
        entry = source.label.name if local else label_text(source.label)
        found += [(file, entry) for file in source[DefaultInfo].files.to_list() if _is_library(file)]
    return tuple(found)

def _describe(ctx):
    attr = ctx.rule.attr
    flags = getattr(attr, "linkopts", None) or getattr(attr, "user_link_flags", None)
    return struct(
        name = label_text(ctx.label),
        kind = ctx.rule.kind,
        alwayslink = bool(attr.alwayslink) if hasattr(attr, "alwayslink") else None,
        link_flags = tuple(flags) if type(flags) == "list" else (),
        deps = tuple([label_text(dep.label) for dep in _targets_in(ctx, LINKED_ATTRIBUTES)]),
        tree_sources = any([file.is_directory for file in _files_in(ctx, "srcs")]),
        in_srcs = _libraries_in(ctx, ["srcs"]),
        imported = _libraries_in(ctx, _LIBRARY_ATTRIBUTES),
    )

def _find_link(target, ctx):
    links = [action for action in target.actions if action.mnemonic == "CppLink"]
    if ctx.rule.kind not in _BINARY_KINDS or not links:
        return None
    action = links[0]
    output = action.outputs.to_list()[0]

    # Bazel 6 and older give the expanded arguments and also the file that holds them.
    own_file = "@%s-2.params" % output.path
    argv = [word for word in action.argv if word != own_file]
    return struct(argv = argv, env = action.env, inputs = action.inputs, output = output)

def link_info(target, ctx):
    """The LinkInfo of a target, for an aspect that follows LINKED_ATTRIBUTES."""
    below = [dep[LinkInfo].targets for dep in _targets_in(ctx, LINKED_ATTRIBUTES) if LinkInfo in dep]
    return LinkInfo(link = _find_link(target, ctx), targets = depset([_describe(ctx)], transitive = below))
