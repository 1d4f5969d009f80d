// The registries, and a main that prints every name in them.
#include "shapes.h"

Singleton &Singleton::global() {
  static auto *instance = new Singleton;
  return *instance;
}

bool Singleton::add(const std::string &name, std::function<Base *()> factory) {
  return entries.emplace(name, std::move(factory)).second;
}

bool Singleton::has(const std::string &name) {
  return entries.find(name) != entries.end();
}

template <class T> static T &store() {
  static T container;
  return container;
}

using Hashed = std::unordered_map<std::string, std::unique_ptr<Base>>;
void add_hashed(std::string name, std::unique_ptr<Base> instance) {
  store<Hashed>()[std::move(name)] = std::move(instance);
}

using Locked = std::vector<std::pair<std::string, Make>>;
void add_locked(const char *name, const char *, Make factory) {
  const std::lock_guard<std::mutex> lock(store<std::mutex>());
  store<Locked>().emplace_back(name, factory);
}

static struct {
  char name[32];
  Make factory;
} copied[8];
static int copied_count;
void add_copied(const char *name, Make factory) {
  std::snprintf(copied[copied_count].name, sizeof copied[0].name, "%s", name);
  copied[copied_count++].factory = factory;
}

void add_name(const char *name) {
  store<std::list<std::string>>().push_back(name);
}

void log_line(const char *text) {
  static int lines;
  std::fprintf(stderr, "%d %s\n", ++lines, text);
}

static Node *nodes;
Node::Node(const char *name, Make factory) : name(name), factory(factory), next(nodes) {
  nodes = this;
}

InlineNode *InlineNode::head;

Builder::Builder(std::string name) : name(std::move(name)) {}

Builder &Builder::input(const std::string &port) {
  ports.push_back(port);
  return *this;
}

Builder &Builder::maker(Make given) {
  factory = given;
  return *this;
}

Receiver::Receiver(const Builder &builder) {
  store<std::vector<Builder>>().push_back(builder);
}

Entry &Entry::describe(const char *text) {
  description = text;
  return *this;
}

Entry &Entry::body(Make given) {
  factory = given;
  return *this;
}

Entry &add_entry(const char *name) {
  auto *entry = new Entry{name, "", nullptr};
  store<std::vector<Entry *>>().push_back(entry);
  return *entry;
}

void add_driver(const Driver *driver) {
  store<std::vector<const Driver *>>().push_back(driver);
}

void add_drivers(const Driver *drivers, size_t count) {
  for (size_t i = 0; i < count; i++)
    add_driver(&drivers[i]);
}

void add_pairs(std::vector<std::pair<const char *, Make>> pairs) {
  for (const auto &pair : pairs)
    add_copied(pair.first, pair.second);
}

Plugin::Plugin() {
  store<std::vector<Plugin *>>().push_back(this);
}

struct MapCatalogue : Catalogue {
  void add(const char *name, Make factory) override {
    entries[name] = factory;
  }
  std::map<std::string, Make> entries;
};

Catalogue *catalogue() {
  return &store<MapCatalogue>();
}

template <class Pairs> static void print_keys(const Pairs &pairs) {
  for (const auto &pair : pairs)
    std::puts(pair.first.c_str());
}

int main() {
  print_keys(Singleton::global().entries);
  print_keys(store<Hashed>());
  print_keys(store<Locked>());
  print_keys(Factory<Base>::table());
  print_keys(store<MapCatalogue>().entries);
  for (int i = 0; i < copied_count; i++)
    std::puts(copied[i].name);
  for (const std::string &name : store<std::list<std::string>>())
    std::puts(name.c_str());
  for (const Node *node = nodes; node; node = node->next)
    std::puts(node->name);
  for (const InlineNode *node = InlineNode::head; node; node = node->next)
    std::puts(node->name);
  for (const Builder &builder : store<std::vector<Builder>>())
    std::puts(builder.name.c_str());
  for (const Entry *entry : store<std::vector<Entry *>>())
    std::puts(entry->name.c_str());
  for (const Driver *driver : store<std::vector<const Driver *>>())
    std::puts(driver->name);
  for (const Plugin *plugin : store<std::vector<Plugin *>>())
    std::puts(plugin->name());
}
