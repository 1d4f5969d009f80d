// The guest's side of the `instructions` referee: runs each form on several states, and prints a
// line for each run, with the words that changed. It needs nothing but write().
#include <stddef.h>
#include <stdint.h>

enum {
  POOL_SIZE = 4096,
  MOST_WORDS = 1024
};

typedef struct Form {
  void (*run)(void);
  uintptr_t seed;
} Form;

extern const Form forms[]; // ends with a null function
extern const uint32_t operand_pool[POOL_SIZE][2], state_words, rounds, shows_input;
void run_form(uint32_t *state, void (*form)(void));
long write(int file, const void *bytes, size_t size);

static _Alignas(64) uint32_t state[MOST_WORDS];
static uint32_t before[MOST_WORDS];
static char line[MOST_WORDS * 26];

static uint32_t next_random(uint32_t *seed) {
  *seed ^= *seed << 13;
  *seed ^= *seed >> 17;
  return *seed ^= *seed << 5;
}

// One state in four draws on a few values only, so that operands are often equal.
static void fill_state(uint32_t *seed) {
  const uint32_t first = next_random(seed);
  const uint32_t spread = first >> 30 ? POOL_SIZE - 1 : 3;
  for (uint32_t i = 0; i < state_words; i += 2) {
    const uint32_t *operand = operand_pool[(first + (next_random(seed) & spread)) % POOL_SIZE];
    before[i] = state[i] = operand[0];
    before[i + 1] = state[i + 1] = operand[1];
  }
}

static char *put_hex(char *at, uint32_t value, int digits, char after) {
  while (digits--)
    *at++ = "0123456789abcdef"[value >> 4 * digits & 15];
  *at++ = after;
  return at;
}

static void print_state(void) {
  char *at = line;
  for (uint32_t i = 0; shows_input && i < state_words; i++)
    at = put_hex(at, before[i], 8, i + 1 < state_words ? ' ' : '|');
  for (uint32_t i = 0; i < state_words; i++)
    if (state[i] != before[i])
      at = put_hex(put_hex(at, 4 * i, 3, '='), state[i], 8, ' ');
  *at++ = '\n';
  write(1, line, (size_t)(at - line));
}

int main(void) {
  for (const Form *form = forms; form->run; form++) {
    uint32_t seed = (uint32_t)form->seed;
    for (uint32_t round = 0; round < rounds; round++) {
      fill_state(&seed);
      run_form(state, form->run);
      print_state();
    }
  }
  return 0;
}
