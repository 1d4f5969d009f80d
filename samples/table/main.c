#include "command.h"

#include <stdio.h>

// Weak, so that a program without any command still links.
extern const struct command __start_commands[] __attribute__((weak));
extern const struct command __stop_commands[] __attribute__((weak));

int main(void) {
  printf("%td commands registered\n", __stop_commands - __start_commands);
  for (const struct command *command = __start_commands; command < __stop_commands; command++)
    printf("%s: %s\n", command->name, command->run());
  return 0;
}
