load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@regaudit//:defs.bzl", "regaudit_test")

cc_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
)

cc_library(
    name = "kernels",
    srcs = [
        "add.cc",
        "mul.cc",
    ],
    deps = [":registry"],
)

cc_binary(
    name = "app",
    srcs = ["main.cc"],
    deps = [
        ":kernels",
        ":registry",
    ],
)

regaudit_test(
    name = "app_has_its_kernels",
    expect = [
        "Add",
        "Mul",
    ],
    target = ":app",
)
