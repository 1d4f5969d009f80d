// A program of one file that uses the standard library.
#include <iostream>
#include <map>
#include <string>

int main(int count, char **words) {
  std::map<std::string, int> seen;
  for (int i = 1; i < count; i++)
    std::cout << words[i] << ' ' << ++seen[words[i]] << '\n';
}
