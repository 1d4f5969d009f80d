# shellcheck shell=bash disable=SC2034
# OpenVDB makes the metadata of a file by the name of its type.
compiler=g++ options=(-O1 -std=c++17) libraries=(-lopenvdb) loss=as-needed

plugin() {
  cat <<C
#include <openvdb/Metadata.h>
#include <cstdio>
static openvdb::Metadata::Ptr create() { printf("%d", $2); return nullptr; }
static struct Registration { Registration() { openvdb::Metadata::registerType("$1", create); } } registration;
C
}

lookup() {
  cat <<'C'
#include <openvdb/Metadata.h>
static void lookup(const char *name) {
  if (openvdb::Metadata::isRegisteredType(name)) openvdb::Metadata::createMetadata(name);
}
C
}
