// Strings, containers and streams: prints what the C++ library answers.
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <unordered_map>

#define SHOW(value) (std::cout << #value ": " << (value) << std::endl)

static void strings(const char *start) {
  std::string text = start, other(3, 'x');
  SHOW(text.append(other, 1, 5).insert(1, "-inserted-"));
  SHOW(text.replace(2, 3, text));
  SHOW(text.erase(4, 9) += '!');
  SHOW(*text.insert(text.begin() + 1, '#'));
  SHOW(*text.erase(text.begin()));
  SHOW(text.replace(text.begin(), text.begin() + 2, 4, '='));
  SHOW("<" + text.substr(3, 20) + ">" + std::to_string(-12));
  SHOW(text.find("xx"));
  SHOW(text.rfind('e'));
  SHOW(text.find_first_of(other, 2));
  SHOW(text.find_last_not_of("!x"));
  SHOW(text.find("absent") == std::string::npos);
  SHOW(text.compare(other) < 0);
  SHOW(text.compare(0, 2, "=="));
  text.swap(other);
  text.resize(30, '.');
  other.pop_back();
  SHOW(text + other.back() + other.at(1) + *other.rbegin());
  std::string moved(std::move(text)), copy = moved;
  copy[0] = 'C';
  for (int i = 0; i < 40; i++)
    copy.push_back(static_cast<char>('A' + i));
  SHOW(moved + copy + std::string(copy.begin() + 1, copy.begin() + 4));
  copy.clear();
  SHOW(copy.empty());
}

static void trees() {
  std::map<int, int> numbers;
  for (unsigned i = 0, value = 1; i < 600; i++, value = value * 75 % 65537)
    if (i % 3)
      numbers[static_cast<int>(i < 100 ? i : value % 200)]++;
    else
      numbers.erase(static_cast<int>(value % 200));
  for (const auto &entry : numbers)
    std::cout << entry.first << '=' << entry.second << ' ';
  while (!numbers.empty()) {
    std::cout << numbers.rbegin()->first << ' ' << numbers.begin()->first << '\n';
    numbers.erase(numbers.size() % 2 ? numbers.begin() : std::prev(numbers.end()));
  }
}

static void lists() {
  std::list<int> a{3, 1, 2}, b{9, 8};
  a.swap(b);
  a.splice(a.begin(), b, b.begin());
  b.reverse();
  a.splice(a.end(), b);
  a.remove(8);
  a.swap(b);
  for (const int value : b)
    SHOW(value);
  b.sort();
  SHOW(b.back());
}

static void tables() {
  std::unordered_map<std::string, std::shared_ptr<int>> table;
  for (int i = 0; i < 200; i++)
    table["key" + std::to_string(i)] = std::make_shared<int>(i);
  const std::weak_ptr<int> weak = table.at("key77");
  SHOW(*weak.lock());
  SHOW(table.erase("key77") + table.size());
  SHOW(weak.expired());
}

template <typename Stream> static void compose() {
  const std::unique_ptr<Stream> owner(new Stream);
  Stream &name = *owner;
  name << "ns::" << std::string("Type") << '<' << 42 << ',' << 1.5 << ',' << -7L << '>';
  name << std::setw(6) << std::setfill('0') << std::hex << 255U << std::boolalpha << true;
  SHOW(name.str());
  name.str("");
  name << std::fixed << std::setprecision(2) << 2.0F;
  SHOW(name.str());
}

int main() {
  static std::once_flag once;
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  for (int i = 0; i < 2; i++)
    std::call_once(once, lists);
  strings("short");
  strings("a text that is too long to lie in the string");
  trees();
  tables();
  compose<std::ostringstream>();
  compose<std::stringstream>();
}
