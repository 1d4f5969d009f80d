// The interface of libframework.so.2. The factories themselves are in other libraries.
#pragma once

#include <string>

class SessionFactory {
public:
  virtual ~SessionFactory() = default;
  static void Register(const std::string &name, SessionFactory *factory);

  // The name of a factory that can make a session, or an error message.
  static std::string Choose();
};
