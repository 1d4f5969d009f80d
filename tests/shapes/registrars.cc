// A registrar of every shape, with names of every length, among text that registers nothing.
#include "shapes.h"

namespace {
template <int N> struct Impl : Base {
  int run() override {
    return N;
  }
};

const bool tiny = Singleton::global().add("Ab", make<Impl<1>>);
const bool folded = Singleton::global().add("DIRECT_SESSION", [] { return new Impl<2>; });
const bool heaped = Singleton::global().add("a_name_too_long_for_the_small_buffer", make<Impl<3>>);
const bool joined = Singleton::global().add(std::string("prefix.") + "joined", make<Impl<4>>);
const bool looked_up = Singleton::global().has("only_looked_up");
const std::map<std::string, int> own_table = {{"own_first", 1}, {"own_second", 2}};

struct Several {
  Several() {
    log_line("starting");
    add_hashed("hashed", std::make_unique<Impl<5>>());
    add_locked("locked", "A description of it", make<Impl<6>>);
    add_copied("copied", make<Impl<7>>);
    add_name("bare-name");
    for (const char *name : {"loop_one", "loop_two", "loop_three"})
      add_copied(name, make<Impl<8>>);
    catalogue()->add("virtual", make<Impl<9>>);
    add_pairs({{"pair_one", make<Impl<25>>}, {"pair_two", make<Impl<26>>}});
  }
} several;

struct Archiver : Plugin {
  const char *name() const override {
    return "from_getter";
  }
} archiver;

Node first_node("node_one", make<Impl<10>>);
Node second_node("node_two", make<Impl<11>>);
InlineNode first_inline("inline_one", make<Impl<12>>);
InlineNode second_inline("inline_two", make<Impl<13>>);
Factory<Base>::Add<Impl<14>> first_added("Conv2D");
Factory<Base>::Add<Impl<15>> second_added("DepthwiseConv2DNative");
Receiver first_built = Builder("MatMul").input("a").input("b: T").maker(make<Impl<16>>);
Receiver second_built = Builder("Sigmoid").input("x").maker(make<Impl<17>>);
Entry &entry = add_entry("filled.later").describe("undocumented").body(make<Impl<18>>);

const Driver driver = {3, "lone_driver", "Drives nothing", make<Impl<19>>};
const Driver drivers[] = {{1, "array_one", "The first", make<Impl<20>>},
                          {1, "array_two", "The second", make<Impl<21>>}};
const Driver listed[] = {{1, "listed_one", "The first", make<Impl<22>>},
                         {1, "listed_two", "The second", make<Impl<23>>},
                         {1, "listed_three", "The third", make<Impl<24>>},
                         {0, nullptr, nullptr, nullptr}};

__attribute__((constructor)) void add_all_drivers() {
  add_driver(&driver);
  add_drivers(drivers, 2);
  for (const Driver *each = listed; each->name; each++)
    add_driver(each);
}
} // namespace
