#!/bin/bash
# C++ with containers, strings and streams, against newlib and picolibc with their own start files and
# scripts. QEMU says what registers: a healthy link is silent, and a losing one names the loss.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs arm-none-eabi-g++ qemu-system-arm qemu-arm

cat >command.h <<'C'
#include <functional>
#include <map>
#include <memory>
#include <string>
struct Command { virtual ~Command() {} virtual int run() = 0; };
using Commands = std::map<std::string, std::function<std::unique_ptr<Command>()>>;
Commands &commands();
#define COMMAND(name) namespace { \
  struct name : Command { int run() override { return 1; } }; \
  const bool added = commands().emplace(std::string("cmd.") + #name, [] { return std::make_unique<name>(); }).second; }
C
cat >main.cc <<'C'
#include "command.h"
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <vector>
Commands &commands() { static Commands all; return all; }
static std::vector<int> samples(8);
extern "C" int getentropy(void *, size_t) { return -1; } // a board supplies it
int main() {
  std::ostringstream text;
  for (auto &command : commands())
    if (command.second()->run()) text << command.first << ' ' << samples.size() << '\n';
  std::fputs(text.str().c_str(), stdout);
  std::exit(0);
}
C
for name in uptime reboot; do printf '#include "command.h"\nCOMMAND(%s)\n' $name >$name.cc; done

# holds FLAG...
holds() {
  local cxx=(arm-none-eabi-g++ -Os -ffunction-sections -fdata-sections "$@")
  "${cxx[@]}" -w -c main.cc uptime.cc reboot.cc
  arm-none-eabi-ar rcs libreboot.a reboot.o
  for collection in --gc-sections --no-gc-sections; do
    run 0 regaudit link --expect cmd.uptime --expect cmd.reboot -- "${cxx[@]}" -Wl,$collection main.o uptime.o reboot.o -o app
    lacks stderr regaudit
    lacks stderr '[incomplete-audit]'
    timeout 60 "${board[@]}" >printed 2>&1
    has printed 'cmd.reboot 8'
  done
  run 0 regaudit check --fail-on warning --expect cmd.uptime --expect cmd.reboot app
  run 0 regaudit link --format json --output report.json -- "${cxx[@]}" main.o uptime.o libreboot.a -o app
  json_is report.json '[.findings[] | select(.severity != "note") | [.rule, .names[]]]' '[["dropped-member","cmd.reboot"]]'
  timeout 60 "${board[@]}" >printed 2>&1
  has printed cmd.uptime
  lacks printed cmd.reboot
}

board=(qemu-arm -cpu max app)
holds -mcpu=cortex-a7 --specs=rdimon.specs
holds -mcpu=cortex-a7 -mthumb --specs=nano.specs --specs=rdimon.specs

board=(qemu-system-arm -M mps2-an385 -display none -nic none -semihosting -kernel app)
holds -mcpu=cortex-m3 -mthumb --specs=picolibcpp.specs --oslib=semihost --crt0=semihost \
  -Wl,--defsym=__flash=0,--defsym=__flash_size=4M,--defsym=__ram_size=1M
