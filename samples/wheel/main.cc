#include "session.h"

#include <cstdio>

int main() {
  std::puts(SessionFactory::Choose().c_str());
}
