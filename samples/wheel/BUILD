load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

# Stands in for a Python wheel such as TensorFlow's: two stripped, versioned shared libraries.
genrule(
    name = "unpack",
    srcs = [
        "direct_session.cc",
        "framework.cc",
        "session.h",
    ],
    outs = [
        "libframework.so.2",
        "libsession.so.2",
    ],
    cmd = """
        build() { g++ -O2 -s -shared -fPIC -Wl,-soname,$${1##*/} -o "$$@"; }
        build $(location libframework.so.2) $(location framework.cc)
        build $(location libsession.so.2) $(location direct_session.cc) $(location libframework.so.2)
    """,
)

# The program uses no symbol of libsession.so.2, so it is left out and its factory with it. The
# linkopts are the usual attempt at a cure. They keep nothing, and break the link.
cc_library(
    name = "runtime",
    srcs = [
        "libframework.so.2",
        "libsession.so.2",
    ],
    hdrs = ["session.h"],
    linkopts = ["-Wl,--whole-archive"],
)

cc_binary(
    name = "app",
    srcs = ["main.cc"],
    deps = [":runtime"],
)
