#include "session.h"

namespace {

class DirectSessionFactory : public SessionFactory {};

struct Registrar {
  Registrar() {
    SessionFactory::Register("DIRECT_SESSION", new DirectSessionFactory);
  }
} registrar;

} // namespace
