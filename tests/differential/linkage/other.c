// The far end of main.c's references.
#include "other.h"

enum {
  TABLE_SIZE = 6000 // so that what follows lies beyond the reach of a 12-bit offset
};

int counter = 3;
_Thread_local int thread_variable = 7;
static _Thread_local int first_own = 11, second_own;
static unsigned char table[TABLE_SIZE];
static const char text[] = "not this, but this";
const char *const inside_text = text + 10;
Record record = {-4, 0x123456789abLL, 2.25, "record"};

int twice(int value) {
  return 2 * value;
}

static int negated(int value) {
  return -value;
}

int (*const operations[2])(int) = {twice, negated};

int bump_thread_variables(void) {
  return ++thread_variable + ++first_own + (second_own += 100);
}

Record scaled(Record from, long long factor, float real_factor) {
  from.wide *= factor;
  from.real *= (double)real_factor;
  return from;
}

// Loops that compilers turn into vector code.
unsigned checksum(int seed) {
  unsigned sum = 0;
  for (int i = 0; i < TABLE_SIZE; i++)
    table[i] = (unsigned char)(i * seed + (i >> 3));
  for (int i = 0; i < TABLE_SIZE; i += 3)
    sum += (unsigned)(table[i] * table[i + 1]) ^ table[i + 2];
  return sum + table[TABLE_SIZE - seed];
}
