// Exceptions and run-time types: prints which handlers and destructors run.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

struct Noisy {
  const char *name;
  ~Noisy() {
    std::printf("~%s\n", name);
  }
};

struct Left {
  int left = 1;
  virtual ~Left() = default;
};

struct Right {
  int right = 2;
  virtual ~Right() = default;
};

struct Both : Left, virtual Right {
  Noisy noisy{"Both"};
};

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// It has more arguments than there are registers for them.
__attribute__((noinline)) void fail(int kind, long a, long b, long c, long d, long e, long f,
                                    long g, long h) {
  const Noisy noisy{"fail"};
  static Both &both = *new Both;
  switch (kind) {
  case 0:
    throw static_cast<int>(a + b + c + d + e + f + g + h);
  case 1:
    throw "text";
  case 2:
    throw Both();
  case 3:
    throw &both;
  case 4:
    throw Failure(std::string("its message"));
  case 5:
    std::vector<int>(1).at(static_cast<size_t>(b)) = 0;
    break;
  case 6:
    std::puts(std::string("a").substr(static_cast<size_t>(c)).c_str());
    break;
  default:
    throw 1.5;
  }
}

static void pass_on(int kind) {
  const Noisy noisy{"pass_on"};
  try {
    fail(kind, 1, 2, 3, 4, 5, 6, 7, 8);
  } catch (const Failure &) {
    std::puts("again");
    throw;
  }
}

static void catch_each(int kind) {
  try {
    pass_on(kind);
  } catch (int number) {
    std::printf("int %d\n", number);
  } catch (const char *text) {
    std::printf("text %s\n", text);
  } catch (const Right &object) {
    std::printf("object %d\n", object.right);
  } catch (const Right *pointer) {
    std::printf("pointer %d\n", pointer->right);
  } catch (const std::logic_error &error) {
    std::printf("logic error %s\n", typeid(error).name());
  } catch (const std::exception &error) {
    std::printf("error %s\n", error.what());
  } catch (...) {
    std::printf("something else in round %d\n", kind);
  }
}

static void keep_for_later() {
  std::exception_ptr kept;
  try {
    pass_on(2);
  } catch (...) {
    kept = std::current_exception();
  }
  try {
    std::rethrow_exception(kept);
  } catch (Left &left) {
    std::printf("%d %d\n", dynamic_cast<Right &>(left).right, !dynamic_cast<Failure *>(&left));
  }
}

int main() {
  for (int kind = 0; kind < 8; kind++)
    catch_each(kind);
  keep_for_later();
  std::printf("%s %s\n", typeid(int).name(), typeid(const char *).name());
}
