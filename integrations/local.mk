bazeldir = $(pkgdatadir)/bazel
dist_bazel_DATA = integrations/bazel/BUILD integrations/bazel/MODULE.bazel
dist_bazel_DATA += integrations/bazel/WORKSPACE integrations/bazel/aspect.bzl
dist_bazel_DATA += integrations/bazel/defs.bzl integrations/bazel/extension.bzl
dist_bazel_DATA += integrations/bazel/tool.bzl
bazelprivatedir = $(bazeldir)/private
dist_bazelprivate_DATA = integrations/bazel/private/BUILD integrations/bazel/private/audit.bzl
dist_bazelprivate_DATA += integrations/bazel/private/action.bzl integrations/bazel/private/link.bzl
dist_bazelprivate_DATA += integrations/bazel/private/settings.bzl

cmakedir = $(pkgdatadir)/cmake
dist_cmake_DATA = integrations/cmake/audit-all.cmake integrations/cmake/owners.cmake
dist_cmake_DATA += integrations/cmake/keep.cmake integrations/cmake/regaudit-config.cmake
dist_cmake_DATA += integrations/cmake/modules.cmake
cmake_DATA = integrations/cmake/regaudit-config-version.cmake

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = integrations/completion/regaudit
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = integrations/completion/_regaudit

# `make bundle`: a folder that can be moved to a machine that has only the C library. The search
# path is DT_RPATH, since DT_RUNPATH would not serve the libraries' own dependencies.
EXTRA_PROGRAMS += regaudit-relocatable
regaudit_relocatable_SOURCES = $(regaudit_SOURCES)
regaudit_relocatable_LDADD = $(regaudit_LDADD)
regaudit_relocatable_LDFLAGS = -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/regaudit'
EXTRA_DIST += integrations/make-bundle
CLEANFILES += regaudit-relocatable$(EXEEXT)
BUNDLE = regaudit-bundle

bundle: regaudit-relocatable$(EXEEXT)
	$(AM_V_GEN)$(top_srcdir)/integrations/make-bundle regaudit-relocatable$(EXEEXT) '$(BUNDLE)'

clean-local:
	rm -rf regaudit-bundle

.PHONY: bundle
