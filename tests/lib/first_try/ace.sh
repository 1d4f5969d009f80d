# shellcheck shell=bash disable=SC2034
# ACE's service configurator starts static services by name.
compiler=g++ options=(-Os) libraries=(-lACE) loss=as-needed

plugin() {
  cat <<C
#include <ace/Service_Config.h>
#include <ace/Service_Object.h>
#include <cstdio>
struct Service$2 : ACE_Service_Object { Service$2() { printf("%d", $2); } };
ACE_FACTORY_DEFINE(ACE_Local_Service, Service$2)
ACE_STATIC_SVC_DEFINE(Service$2, ACE_TEXT("$1"), ACE_SVC_OBJ_T, &ACE_SVC_NAME(Service$2),
                      ACE_Service_Type::DELETE_THIS | ACE_Service_Type::DELETE_OBJ, 0)
ACE_STATIC_SVC_REQUIRE(Service$2)
C
}

lookup() {
  cat <<'C'
#include <ace/Service_Config.h>
static void lookup(const char *name) {
  ACE_Static_Svc_Descriptor *service = nullptr;
  if (ACE_Service_Config::current()->find_static_svc_descriptor(name, &service) == 0) service->alloc_(nullptr);
}
C
}
