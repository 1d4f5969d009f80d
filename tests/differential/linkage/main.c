// Reaches the code and data of other.c in each way that needs a relocation, and calls the C library
// with each kind of argument. It includes no header, so that it compiles for any system.
#include "other.h"

static _Thread_local int own_thread_variable = 5;
static int started;

__attribute__((constructor)) static void start(void) {
  started = twice(21);
}

__attribute__((noinline)) static int choose(int which, int value) {
  switch (which) {
  case 0:
    return twice(value);
  case 1:
    return value / counter;
  case 2:
    return operations[0](value) + 1;
  case 3:
    return operations[1](value);
  case 4:
    return (int)record.wide % value;
  case 5:
    return record.name[2] + record.narrow;
  default:
    return -1;
  }
}

int main(void) {
  printf("%d %d %s\n", started, counter, inside_text);
  for (int which = 0; which < 7; which++)
    printf("%d ", choose(which, 100 + which));
  printf("%d\n", operations[0] == twice);
  own_thread_variable += bump_thread_variables();
  thread_variable += bump_thread_variables();
  printf("%d %d\n", own_thread_variable, thread_variable);
  const Record copy = scaled(record, 3, 1.5F);
  printf("%d %lld %.3f %s %lld\n", copy.narrow, copy.wide / counter, copy.real, copy.name,
         copy.wide);
  printf("%.3f %.3f\n", (double)powf((float)copy.real, (float)counter), ldexp(copy.real, counter));
  printf("%u\n", checksum(counter));
  return 0;
}
