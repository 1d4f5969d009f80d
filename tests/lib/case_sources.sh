# shellcheck shell=bash
# Sources that several cases have in common. Each function writes one file in the current folder.

write_c_table() {
  cat > table.c <<'C'
#include <stdio.h>
static struct { const char *name; int (*make)(void); } table[16];
static int count;
void codec_add(const char *name, int (*make)(void)) { table[count].name = name; table[count++].make = make; }
int main(void) { for (int i = 0; i < count; i++) if (table[i].make()) puts(table[i].name); }
C
}

write_qemu_style_main() {
  cat >main.c <<'C'
#include "common.h"
#include <stdio.h>
#include <stdlib.h>
static struct step { void (*run)(void); struct step *next; } *steps[4];
void queue_step(void (*run)(void), int phase) { struct step *s = malloc(sizeof *s); *s = (struct step){run, steps[phase]}; steps[phase] = s; }
static const struct type *types[16]; static int count;
void add_type(const struct type *type) { types[count++] = type; }
int main(void) { for (struct step *s = steps[2]; s; s = s->next) s->run(); for (int i = 0; i < count; i++) puts(types[i]->name); }
C
}

write_envoy_style_header() {
  cat > reg.h <<'C'
#include <absl/container/flat_hash_map.h>
#include <absl/strings/string_view.h>
#include <memory>
#include <stdexcept>
#include <string>
struct Untyped { virtual ~Untyped() = default; virtual std::string name() const = 0; virtual std::string category() const = 0; };
struct FilterFactory : Untyped { std::string category() const override { return "proxy.filters.http"; } virtual int build(int) = 0; };
struct View { virtual ~View() = default; virtual size_t count() const = 0; };
struct Categories {
  static absl::flat_hash_map<std::string, View *> &all() { static auto *m = new absl::flat_hash_map<std::string, View *>; return *m; }
};
template <class B> struct Table {
  static absl::flat_hash_map<std::string, B *> &all() { static auto *m = new absl::flat_hash_map<std::string, B *>; return *m; }
  static void add(B &f, absl::string_view key) {
    if (!all().emplace(std::make_pair(key, &f)).second) throw std::runtime_error("seen before: " + f.name());
  }
};
template <class B> struct ViewOf : View { size_t count() const override { return Table<B>::all().size(); } };
template <class T, class B> struct Enrol {
  Enrol() {
    Table<B>::add(one, one.name());
    if (!Categories::all().contains(one.category())) Categories::all().emplace(one.category(), new ViewOf<B>);
  }
  T one{};
};
struct NamedFilter : FilterFactory {
  explicit NamedFilter(const std::string &n) : label(n) {}
  std::string name() const override { return label; }
  const std::string label;
};
#define ENROL(T, B) void keep##T() {} static auto *T##_enrolled = new Enrol<T, B>
C
}

write_torch_style_header() {
  cat > library.h <<'C'
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>
struct Library {
  enum Kind { Def, Impl, Fragment };
  Library(Kind, std::string ns, std::optional<int> key, const char *file, uint32_t line);
  Library &def(const char *schema, std::function<int(int)> f) &;
  Kind kind; std::optional<std::string> ns; std::vector<std::function<void()>> undo;
};
struct LibraryInit {
  LibraryInit(Library::Kind k, void (*fill)(Library &), const char *ns, std::optional<int> key, const char *file, uint32_t line)
      : lib(k, ns, key, file, line) { fill(lib); }
  Library lib;
};
#define BLOCK(kind, ns, m) static void fill_##ns(Library &); \
  static const LibraryInit init_##ns(Library::kind, &fill_##ns, #ns, std::nullopt, __FILE__, __LINE__); void fill_##ns(Library &m)
void list_namespaces();
C
}

write_torch_style_dispatcher() {
  cat > dispatch.cc <<'C'
#include "library.h"
#include <cstdio>
#include <mutex>
#include <stdexcept>
#include <unordered_map>
struct Dispatcher {
  static Dispatcher &get() { static Dispatcher d; return d; }
  std::unordered_map<std::string, std::string> owners; std::unordered_map<std::string, std::function<int(int)>> ops; std::mutex lock;
};
Library::Library(Kind k, std::string n, std::optional<int>, const char *file, uint32_t line) : kind(k), ns(std::move(n)) {
  if (k != Def) return;
  auto &d = Dispatcher::get();
  std::lock_guard<std::mutex> hold(d.lock);
  if (!d.owners.emplace(*ns, file + (":" + std::to_string(line))).second) throw std::runtime_error("namespace has an owner: " + *ns);
  undo.push_back([&d, n = *ns] { d.owners.erase(n); });
}
Library &Library::def(const char *schema, std::function<int(int)> f) & {
  auto &d = Dispatcher::get();
  std::lock_guard<std::mutex> hold(d.lock);
  std::string s(schema);
  d.ops[*ns + "::" + s.substr(0, s.find('('))] = std::move(f);
  return *this;
}
void list_namespaces() { for (auto &o : Dispatcher::get().owners) std::puts(o.first.c_str()); }
C
}

write_mxnet_style_header() {
  cat > op.h <<'C'
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>
struct Argument { std::string name, type, help; };
struct Entry {
  std::string name, help; std::vector<Argument> arguments; std::map<std::string, std::function<int(int)>> attributes;
  Entry &describe(const std::string &h) { help = h; return *this; }
  Entry &argument(const std::string &n, const std::string &t, const std::string &h) { arguments.push_back({n, t, h}); return *this; }
  Entry &attribute(const std::string &k, std::function<int(int)> f) { attributes[k] = f; return *this; }
};
template <class E> struct Registry {
  static Registry *get();
  E &find_or_add(const std::string &n) {
    std::lock_guard<std::mutex> hold(lock);
    if (by_name.count(n)) return *by_name[n];
    E *e = new E; e->name = n; by_name[n] = e; listed.push_back(e);
    return *e;
  }
  std::vector<const E *> listed; std::map<std::string, E *> by_name; std::mutex lock;
};
template <> Registry<Entry> *Registry<Entry>::get();
#define OP(id) static __attribute__((unused)) Entry &entry_##id = Registry<Entry>::get()->find_or_add(#id)
C
}

write_paddle_style_header() {
  cat > op.h <<'C'
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
struct Op { explicit Op(const std::string &t) : type(t) {} virtual ~Op() = default; virtual bool shape(int *) const = 0; std::string type; };
template <class Ptr> struct Maker {
  void add(const std::string &key, std::function<Ptr()> &&f) { makers[key].emplace_back(std::move(f)); }
  std::map<std::string, std::list<std::function<Ptr()>>> makers;
};
struct Ops final : Maker<std::shared_ptr<Op>> { static Ops &global() { static auto *p = new Ops; return *p; } };
struct Sources {
  static Sources &global() { static auto *p = new Sources; return *p; }
  void note(const std::string &op, const std::string &path) { paths.insert({op, path.substr(path.find_last_of('/') + 1)}); }
  std::map<std::string, std::string> paths;
};
template <class T> struct RunNow { explicit RunNow(std::function<void()> &&f) { f(); } int touch() { return 0; } };
template <class T> struct OpEntry : RunNow<T> {
  explicit OpEntry(const std::string &type) : RunNow<T>([&] {
    Ops::global().add(type, [type]() -> std::unique_ptr<Op> { return std::unique_ptr<Op>(new T(type)); }); }) {}
};
#define OP(id, T) static OpEntry<T> id##_entry(#id); int touch_##id() { Sources::global().note(#id, __FILE__); return id##_entry.touch(); }
C
}

write_arm_system_calls() {
  cat > sys.c <<'C'
static void sys(int n, long a, long b, long c) {
  register long r0 asm("r0") = a, r1 asm("r1") = b, r2 asm("r2") = c, r7 asm("r7") = n;
  asm volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r7) : "memory");
}
void say(const char *s) { for (; *s; s++) sys(4, 1, (long)s, 1); sys(4, 1, (long)"\n", 1); }
void halt(void) { sys(1, 0, 0, 0); }
C
}

write_poco_main() {
  cat >main.cc <<'C'
#include <Poco/LoggingFactory.h>
#include <cstdio>
int main() {
  for (auto name : {"Alpha", "Beta"})
    try { Poco::LoggingFactory::defaultFactory().createChannel(name); puts(name); } catch (...) {}
}
C
}

write_plugin_registry() {
  cat > registry.c <<'C'
#include <stdio.h>
static struct { const char *name; int (*make)(void); } table[16];
static int count;
void codec_add(const char *name, int (*make)(void)) { table[count].name = name; table[count++].make = make; }
void codec_list(void) { for (int i = 0; i < count; i++) if (table[i].make()) puts(table[i].name); }
C
}

write_dpdk_main() {
  cat > main.c <<'C'
#include <stdio.h>
#include <rte_bus.h>
#include <rte_devargs.h>
#include <rte_ethdev.h>
/* Asks the registries directly: the runtime is never started, so no device is touched. */
int main(void) {
  static const char *const buses[] = {"pci", "vdev"}, *const drivers[] = {"net_null", "net_ring"};
  for (int i = 0; i < 2; i++) {
    struct rte_devargs parsed = {0};
    if (rte_bus_find_by_name(buses[i])) puts(buses[i]);
    if (rte_devargs_parse(&parsed, drivers[i]) == 0) puts(drivers[i]);
  }
  return rte_eth_dev_count_avail();
}
C
}

write_map_registry() {
  cat > registry.cc <<'C'
#include "registry.h"
#include <cstdio>
#include <map>
#include <string>
static std::map<std::string, int (*)(int)> &codecs() { static std::map<std::string, int (*)(int)> m; return m; }
void add_codec(const char *name, int (*run)(int)) { codecs()[name] = run; }
void list_codecs() { for (auto &c : codecs()) std::puts(c.first.c_str()); }
C
}

write_tensorflow_main() {
  cat > main.cc <<'C'
#include <cstdio>
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/public/session.h"
int main() {
  tensorflow::Session *session = nullptr;
  auto status = tensorflow::NewSession(tensorflow::SessionOptions(), &session);
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  if (status.ok()) std::puts("DIRECT_SESSION");
  if (tensorflow::OpRegistry::Global()->LookUp("MatMul")) std::puts("MatMul");
}
C
}
