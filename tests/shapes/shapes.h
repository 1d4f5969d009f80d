// Registries in the shapes that real libraries give them. Each can print the names that it holds.
#include <cstdio>
#include <cstring>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

struct Base {
  virtual ~Base() = default;
  virtual int run() = 0;
};
using Make = Base *(*)();
template <class T> Base *make() {
  return new T;
}

// A singleton with an out-of-line method
class Singleton {
public:
  static Singleton &global();
  bool add(const std::string &name, std::function<Base *()> factory);
  bool has(const std::string &name);
  std::map<std::string, std::function<Base *()>> entries;
};

// Free functions over hidden containers
void add_hashed(std::string name, std::unique_ptr<Base> instance);
void add_locked(const char *name, const char *description, Make factory);
void add_copied(const char *name, Make factory);
void add_name(const char *name);
void log_line(const char *text);

// An intrusive list
struct Node {
  Node(const char *name, Make factory);
  const char *name;
  Make factory;
  Node *next;
};

// A list that is all inline
struct InlineNode {
  InlineNode(const char *name, Make factory) : name(name), factory(factory), next(head) {
    head = this;
  }
  const char *name;
  Make factory;
  InlineNode *next;
  static InlineNode *head;
};

// A template that is all inline
template <class T> struct Factory {
  static std::unordered_map<std::string, T *(*)()> &table() {
    static std::unordered_map<std::string, T *(*)()> entries;
    return entries;
  }
  template <class Derived> struct Add {
    explicit Add(const std::string &name) {
      table()[name] = []() -> T * { return new Derived; };
    }
  };
};

// A builder, and an entry that is filled in after it is added
struct Builder {
  explicit Builder(std::string name);
  Builder &input(const std::string &port);
  Builder &maker(Make factory);
  std::vector<std::string> ports;
  std::string name;
  Make factory = nullptr;
};
struct Receiver {
  Receiver(const Builder &builder); // NOLINT(google-explicit-constructor)
};
struct Entry {
  Entry &describe(const char *text);
  Entry &body(Make factory);
  std::string name, description;
  Make factory;
};
Entry &add_entry(const char *name);

// C structs, alone and in arrays
struct Driver {
  int version;
  const char *name;
  const char *description;
  Make factory;
};
void add_driver(const Driver *driver);
void add_drivers(const Driver *drivers, size_t count);

// A list of pairs, passed by value
void add_pairs(std::vector<std::pair<const char *, Make>> pairs);

// A base class that registers whatever derives from it
struct Plugin {
  Plugin();
  virtual const char *name() const = 0;
};

// Behind an interface
struct Catalogue {
  virtual void add(const char *name, Make factory) = 0;
};
Catalogue *catalogue();
