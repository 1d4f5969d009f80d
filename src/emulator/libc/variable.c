// Filling in a variable that the model stands in for, such as a vtable or std::cout.
#include "emulator/libc/table.h"

#include "emulator/space.h"

void variable_set(const Variable *variable, size_t index, uint64_t value) {
  memcpy(variable->bytes + index * variable->word, &value, variable->word);
}

Address variable_symbol(const Variable *variable, const char *name) {
  return space_bind_name(variable->space, name);
}

void variable_point(const Variable *variable, size_t index, size_t offset) {
  variable_set(variable, index, variable->address + offset);
}
