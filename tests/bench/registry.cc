// The program that copies of member.cc register with. CHAINED pulls in FIRST, and so all of them.
#include <map>
#include <string>

static std::map<std::string, int (*)(int)> &steps() {
  static std::map<std::string, int (*)(int)> table;
  return table;
}

bool register_step(const char *name, int (*step)(int)) {
  return steps().emplace(name, step).second;
}

extern "C" int FIRST(int value);
extern "C" int LAST(int value) {
  return value;
}

int main(int count, char **words) {
#ifdef CHAINED
  count = FIRST(count);
#endif
  return steps().at(words[0])(count);
}
