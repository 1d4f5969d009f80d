// What main.c uses of other.c and of the C library.
#ifndef LINKAGE_OTHER_H
#define LINKAGE_OTHER_H

typedef struct Record {
  short narrow;
  long long wide;
  double real;
  const char *name;
} Record;

extern int counter;
extern _Thread_local int thread_variable;
extern Record record;
extern const char *const inside_text;
extern int (*const operations[2])(int);

int twice(int value);
int bump_thread_variables(void);
Record scaled(Record from, long long factor, float real_factor);
unsigned checksum(int seed);

int printf(const char *format, ...);
float powf(float base, float exponent);
double ldexp(double value, int exponent);

#endif
