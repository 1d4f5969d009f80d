# shellcheck shell=bash disable=SC2034
# RTTR calls a function by name, through reflection.
compiler=g++ options=(-O1) libraries=(-lrttr_core) loss=archive

plugin() {
  cat <<C
#include <rttr/registration>
#include <cstdio>
static void answer() { printf("%d", $2); }
RTTR_REGISTRATION { rttr::registration::method("$1", &answer); }
C
}

lookup() {
  cat <<'C'
#include <rttr/type>
static void lookup(const char *name) {
  auto method = rttr::type::get_global_method(name);
  if (method) method.invoke({});
}
C
}
