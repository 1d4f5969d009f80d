load("//private:settings.bzl", "level_flag", "words_flag")

package(default_visibility = ["//visibility:public"])

# --@regaudit//:fail_on=error|warning|never
level_flag(
    name = "fail_on",
    build_setting_default = "warning",
)

# --@regaudit//:baseline=//:regaudit.baseline
label_flag(
    name = "baseline",
    build_setting_default = ":no_baseline",
)

filegroup(name = "no_baseline")

# --@regaudit//:options=--cpu=x86-64-v2,-v
words_flag(
    name = "options",
    build_setting_default = [],
)
