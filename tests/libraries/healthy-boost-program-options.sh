# Boost.ProgramOptions parses an empty command line.
build() {
  cat >main.cc <<'C'
#include <boost/program_options.hpp>
namespace po = boost::program_options;
int main(int n, char **v) {
  po::options_description all; all.add_options()("level", po::value<int>()->default_value(3), "level");
  po::variables_map map; po::store(po::parse_command_line(n, v, all), map);
  return map["level"].as<int>() != 3;
}
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lboost_program_options -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
