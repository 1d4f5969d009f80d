"""Finds the action that decides what a binary holds, and restates it so that it can be replayed."""

_BINARY_KINDS = ["cc_binary", "cc_test", "cc_shared_library"]
_OUTPUT_ROOT = "bazel-out/"
_MAPPED_ROOT = "bazel-out/cfg/"
_SUMMARY_SUFFIX = ".indexing.o"

def _outputs(target, mnemonic):
    return [(action, file) for action in target.actions if action.mnemonic == mnemonic for file in action.outputs.to_list()]

def _final_link(target):
    """The action and its output. Under dynamic_link_test_srcs, a test first links a library."""
    links = _outputs(target, "CppLink")
    products = target[DefaultInfo].files.to_list()
    for wanted in [[target[DefaultInfo].files_to_run.executable], products]:
        for action, file in links:
            if file in wanted:
                return action, file
    return links[-1] if links else (None, None)

def configurations(files):
    """The folders of bazel-out that hold those files."""
    return {file.path.split("/")[1]: None for file in files if file.path.startswith(_OUTPUT_ROOT)}.keys()

def _unmap(argv, files):
    """Under path mapping an action's words say bazel-out/cfg, whatever the configuration."""
    if not any([_MAPPED_ROOT in word for word in argv]):
        return argv
    known = {path: None for file in files for path in [file.path, file.dirname]}
    roots = [_OUTPUT_ROOT + name + "/" for name in configurations(files)]
    words = []
    for word in argv:
        parts = word.split(_MAPPED_ROOT)
        word = parts[0]
        for part in parts[1:]:
            word += ([root for root in roots if root + part.split(",")[0] in known] + roots)[0] + part
        words.append(word)
    return words

def _words(action, output):
    argv = _unmap(action.argv, [output] + action.inputs.to_list())

    # Bazel 6 and older give the expanded arguments and also the file that holds them.
    own_files = ["@%s-%s.params" % (output.path, name) for name in ["2", "lto-index"]]
    return [word for word in argv if word not in own_files]

def bitcode_of(target, ctx):
    """Under ThinLTO, each summary that the target compiles, with the object that it sums up."""
    if not hasattr(ctx.rule.attr, "srcs"):
        return []
    files = {file.path: file for _, file in _outputs(target, "CppCompile")}
    return [
        (file, files.get(path[:-len(_SUMMARY_SUFFIX)] + ".o", file))
        for path, file in files.items()
        if path.endswith(_SUMMARY_SUFFIX)
    ]

def _as_full_link(indexing, output, bitcode):
    """ThinLTO's indexing step picks the members, and the final link sees only those.

    It reads summaries without code, so the objects take their places.
    """
    objects = dict(bitcode.to_list())
    paths = {summary.path: file.path for summary, file in objects.items()}
    argv = [
        paths.get(word, word)
        for word in _words(indexing, output)
        if not (word.startswith("-Wl,") and ("thinlto-" in word or "obj-path=" in word))
    ]
    inputs = depset([objects.get(file, file) for file in indexing.inputs.to_list()])
    return struct(argv = argv + ["-o", output.path], env = indexing.env, inputs = inputs, output = output)

def find_link(target, ctx, bitcode):
    """The argv, env, inputs and output of the target's link, or None if it is no binary."""
    action, output = _final_link(target) if ctx.rule.kind in _BINARY_KINDS else (None, None)
    if not action:
        return None
    for indexing, file in _outputs(target, "CppLTOIndexing"):
        if file.path == output.path + "-lto-final.params":
            return _as_full_link(indexing, output, bitcode)
    return struct(argv = _words(action, output), env = action.env, inputs = action.inputs, output = output)
