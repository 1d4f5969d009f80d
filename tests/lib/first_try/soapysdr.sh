# shellcheck shell=bash disable=SC2034
# SoapySDR finds the driver of a radio by name.
compiler=g++ options=(-O2) libraries=(-lSoapySDR) loss=as-needed

plugin() {
  cat <<C
#include <SoapySDR/Registry.hpp>
#include <cstdio>
static SoapySDR::KwargsList find(const SoapySDR::Kwargs &) { printf("%d", $2); return {}; }
static SoapySDR::Device *make(const SoapySDR::Kwargs &) { return nullptr; }
static SoapySDR::Registry registration("$1", &find, &make, SOAPY_SDR_ABI_VERSION);
C
}

lookup() {
  cat <<'C'
#include <SoapySDR/Registry.hpp>
static void lookup(const char *name) {
  auto drivers = SoapySDR::Registry::listFindFunctions();
  if (drivers.count(name)) drivers[name]({});
}
C
}
