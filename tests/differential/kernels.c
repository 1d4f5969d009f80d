// Ordinary code of many kinds, for compilers to turn into whatever instructions and relocations
// they like. It prints a checksum for each kernel, which is the same for every target and set of
// options. It includes no header of a C library, so that it can be compiled for any system.
#include <stdarg.h>
#include <stddef.h>

typedef __UINT8_TYPE__ uint8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;

int printf(const char *format, ...);
double strtod(const char *text, char **end);

#define APART static __attribute__((noinline))
#define EACH(i) for (int i = 0; i < count; i++)

enum {
  MOST = 203
};

typedef struct Entry {
  const char *name;
  uint32_t (*make)(uint32_t);
  struct Entry *next;
  uint64_t words[21];
} Entry;

int count = MOST - 2; // not static, so that loops keep their tails
uint8_t bytes[MOST];
int16_t shorts[MOST];
int32_t ints[MOST];
uint64_t longs[MOST];
float singles[MOST];
double doubles[MOST];
Entry entries[4], *first;
_Thread_local uint32_t own = 7, own_table[9];
static _Thread_local uint32_t hidden = 11;
static uint64_t state = 88172645463325252U;
static uint32_t sum;

static uint64_t draw(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

APART void note(uint64_t value) {
  sum = (sum ^ (uint32_t)value ^ (uint32_t)(value >> 32) * 3) * 16777619U + (sum >> 9);
}

static void fill(void) {
  EACH(i) {
    longs[i] = draw() >> i % 64;
    ints[i] = (int32_t)(draw() % 60001) - 30000;
    shorts[i] = (int16_t)ints[i];
    bytes[i] = (uint8_t)draw();
    singles[i] = (float)(ints[i] % 512); // small and whole, so that no precision matters
    doubles[i] = shorts[i];
  }
}

static void note_all(void) {
  EACH(i) {
    note(longs[i] + bytes[i]);
    note((uint64_t)(ints[i] + (int64_t)shorts[i]));
    note((uint64_t)((int64_t)singles[i] + (int64_t)doubles[i]));
  }
}

APART void tables(void) {
  EACH(i)
  bytes[i] = (uint8_t)(i >= 'a' && i <= 'z' ? i - 32 : i);
  EACH(i)
  ints[i] = i * i / 7 - (i & 3);
  EACH(i)
  longs[i] = (uint64_t)i * 0x100000001b3U >> (i & 15);
  EACH(i) {
    uint32_t crc = (uint32_t)i;
    for (int bit = 0; bit < 8; bit++)
      crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    shorts[i] = (int16_t)(crc >> 17);
  }
}

APART void selections(void) {
  EACH(i)
  if (bytes[i] > 100)
    ints[i] = shorts[i] < 0 ? -shorts[i] : shorts[i] / 4;
  EACH(i)
  longs[i] = longs[i] > 99999 ? longs[i] + (uint64_t)ints[bytes[i] % 128] : ~longs[i];
  EACH(i)
  shorts[i] = (int16_t)(ints[i] > 999 ? 999 : ints[i] < -5 ? -5 : ints[i]);
  for (int i = 0; i < count / 3; i++)
    bytes[i] = (uint8_t)(ints[3 * (size_t)i] + ints[3 * i + 1] - ints[count - 1 - i]);
}

APART void reductions(void) {
  uint64_t most = 0;
  int32_t total = 0;
  int32_t spaces = 0;
  EACH(i)
  most = longs[i] > most ? longs[i] : most;
  EACH(i)
  total += shorts[i] * bytes[i];
  EACH(i)
  spaces += bytes[i] < 33;
  note(most + (uint64_t)total * (uint64_t)spaces);
}

APART void reals(void) {
  EACH(i)
  doubles[i] = doubles[i] * singles[i] + ints[i];
  EACH(i)
  singles[i] = singles[i] < 0 ? (float)bytes[i] : singles[i] * 0.5F;
  EACH(i)
  ints[i] = (int32_t)(doubles[i] / 8);
  EACH(i) {
    const long double wide = (long double)(longs[i] >> 20) / 4 + ints[i];
    longs[i] = wide > 0 ? (uint64_t)wide : (uint64_t)(double)(longs[i] >> 20);
  }
}

APART void scalars(void) {
  for (int i = 1; i < count; i++) {
    const uint64_t a = longs[i] | 1;
    const uint32_t b = (uint32_t)ints[i] | 64;
    note((uint32_t)a / b + (uint32_t)(ints[i] % (bytes[i] + 1)) + (a << (b & 63)) - (a >> b % 61));
    note((uint64_t)(__builtin_clz(b) + __builtin_ctz(b)) + __builtin_bswap64(a) + (a & (a - 1)));
    note((b << 5 | b >> 27) + (a & ~longs[i - 1]) * b);
    if ((ints[i] > 5 && bytes[i] != 9 && shorts[i - 1] < ints[i]) || longs[i] == longs[i - 1])
      bytes[i] = (uint8_t)(bytes[i - 1] - 1);
    __atomic_fetch_add(&ints[i], shorts[i], __ATOMIC_SEQ_CST);
    __atomic_fetch_or(&shorts[i], 5, __ATOMIC_SEQ_CST);
  }
}

// Whole vectors of 64 bytes, which AVX-512 has instructions for.
#define LANES(name, Type, array, Narrow)                                                           \
  APART void name(void) {                                                                          \
    enum {                                                                                         \
      COUNT = 64 / sizeof(Type)                                                                    \
    };                                                                                             \
    typedef Type Wide __attribute__((vector_size(64), aligned(1), may_alias));                     \
    typedef Narrow Short                                                                           \
        __attribute__((vector_size(COUNT * sizeof(Narrow)), aligned(1), may_alias));               \
    Wide *v = (Wide *)(array);                                                                     \
    v[0] = (v[0] & v[1]) ^ (~v[2] | v[0] >> 3);                                                    \
    v[1] += (Wide)(v[0] < v[2]) & (v[2] * v[1]);                                                   \
    v[2] = __builtin_shufflevector(v[0], v[1], name##_ORDER);                                      \
    v[0] -= __builtin_convertvector(*(Short *)(longs + 100), Wide);                                \
    *(Short *)(longs + 120) = __builtin_convertvector(v[1], Short);                                \
  }
#define long_lanes_ORDER 9, 2, 15, 7, 7, 0, 12, 3
#define int_lanes_ORDER long_lanes_ORDER, 31, 17, 4, 22, 1, 28, 19, 8
#define short_lanes_ORDER int_lanes_ORDER, 63, 40, 33, 5, 50, 6, 44, 10, long_lanes_ORDER

LANES(long_lanes, uint64_t, longs, int16_t)
LANES(int_lanes, uint32_t, ints, uint8_t)
LANES(short_lanes, int16_t, shorts, uint8_t)

APART void lanes(void) {
  long_lanes();
  int_lanes();
  short_lanes();
}

// Enough values are live across the loop to use every register.
APART void pressure(void) {
  uint64_t v[24];
#pragma GCC unroll 24
  for (int k = 0; k < 24; k++)
    v[k] = longs[k];
  EACH(i) {
#pragma GCC unroll 24
    for (int k = 0; k < 24; k++)
      v[k] += k % 3 ? v[(k + 23) % 24] ^ longs[i] >> k : v[(k + 23) % 24] * bytes[(v[k] & 127) + 3];
  }
#pragma GCC unroll 24
  for (int k = 0; k < 24; k++)
    longs[k] = v[k];
}

// NOLINTNEXTLINE(misc-no-recursion): each call divides n by 8
APART uint32_t choose(uint32_t n) {
  // clang-format off
  switch (n % 8) {
  case 0: return own += n;
  case 1: return hidden ^= n;
  case 2: return own_table[n % 9]++;
  case 3: return bytes[n % 100];
  case 4: return n * hidden;
  case 6: return choose(n / 8 + 1) + 1;
  default: return 3;
  }
  // clang-format on
}

APART uint32_t total_of(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  volatile uint32_t frame[3000]; // larger than a page, so that Windows code probes the stack
  frame[2999] = 0;
  while (pairs--) {
    frame[2999] += va_arg(list, uint32_t);
    frame[2999] *= (uint32_t)va_arg(list, double);
  }
  va_end(list);
  return frame[2999];
}

APART Entry renamed(Entry entry, const char *name) {
  entry.name = name;
  entry.words[20]++;
  return entry;
}

__attribute__((constructor)) static void enrol(void) {
  static const char *const names[] = {"one", "two", "three", "four"};
  for (int i = 0; i < count % 197; i++) {
    entries[i] = renamed(first ? *first : (Entry){.make = choose}, names[i]);
    entries[i].next = first;
    first = &entries[i];
  }
}

APART void calls(void) {
  for (const Entry *entry = first; entry; entry = entry->next)
    EACH(i)
  note(entry->make(bytes[i]) + (uint8_t)entry->name[1] + entry->words[20]);
  note(total_of(5, own, 2.0, hidden, 3.0, 4U, 5.0, 6U, 7.0, 8U, 9.0));
}

int main(void) {
  static const struct {
    const char *name;
    void (*run)(void);
  } kernels[] = {{"tables", tables},         {"selections", selections},
                 {"reductions", reductions}, {"reals", reals},
                 {"scalars", scalars},       {"pressure", pressure},
                 {"lanes", lanes},           {"calls", calls}};
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
    sum = 0;
    fill();
    kernels[i].run();
    note_all();
    printf("%s %x\n", kernels[i].name, sum);
  }
  printf("%llx %d %g\n", (unsigned long long)state, count, strtod("2.5e3", NULL) / count);
  return 0;
}
