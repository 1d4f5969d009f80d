#include "session.h"

#include <map>

static std::map<std::string, SessionFactory *> &Factories() {
  static std::map<std::string, SessionFactory *> factories;
  return factories;
}

void SessionFactory::Register(const std::string &name, SessionFactory *factory) {
  Factories()[name] = factory;
}

std::string SessionFactory::Choose() {
  return Factories().empty() ? "No session factory registered" : Factories().begin()->first;
}
