#include "command.h"

static const char *status(void) {
  return "all is well";
}

COMMAND("status", status);
