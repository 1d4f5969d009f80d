"""Declares @regaudit_tool under bzlmod."""

load(":tool.bzl", "regaudit_setup")

tool = module_extension(implementation = lambda _: regaudit_setup())
