// Each command puts one entry in the section "commands". The linker gathers the entries into a
// table, and marks its ends with __start_commands and __stop_commands.
#ifndef COMMAND_H
#define COMMAND_H

struct command {
  const char *name;
  const char *(*run)(void);
};

#define COMMAND(name, run)                                                                         \
  __attribute__((used, section("commands"))) static const struct command entry_##run = {name, run}

#endif
