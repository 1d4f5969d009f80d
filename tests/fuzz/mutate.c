// usage: mutate TARGET ROUNDS FILE...
//
// Runs a target on each file, and then on ROUNDS changed copies of each. It needs no libFuzzer, and
// the changes are the same on every run. If it dies, the input at fault is in ./mutant.
#include "target.h"

#include "base/file.h"
#include "base/name.h"

#include <fcntl.h>
#include <unistd.h>

static uint64_t next_random(uint64_t *state) {
  *state += UINT64_C(0x9e3779b97f4a7c15);
  return hash_combine(hash_combine(0, *state), 1);
}

// Limits of sizes and counts, in either byte order, and what parsers of text treat specially.
static void change(uint8_t *data, size_t size, uint64_t *state) {
  static const char specials[] = "\0\1\x7f\x80\xff\"'\\(){}[]*@/#\n \033";
  const size_t at = next_random(state) % size;
  const size_t from = next_random(state) % size;
  const size_t wanted = (size_t)1 << next_random(state) % 4;
  const size_t length = wanted < size - at ? wanted : size - at;
  switch (next_random(state) % 4) {
  case 0:
    data[at] ^= (uint8_t)(1U << from % 8);
    break;
  case 1:
    data[at] = (uint8_t)(data[at] + from % 9 - 4);
    break;
  case 2:
    memset(data + at, specials[from % (sizeof specials - 1)], length);
    break;
  default:
    memmove(data + at, data + from, length < size - from ? length : size - from);
  }
}

// The copy is exactly as large as the input, so that a sanitizer sees a read past its end.
static void run_mutant(FuzzTarget *target, Bytes seed, uint64_t round, int record) {
  uint64_t state = round;
  const size_t size = round % 16 == 15 ? 1 + next_random(&state) % seed.size : seed.size;
  uint8_t *data = malloc(size);
  REQUIRE(data);
  memcpy(data, seed.data, size);
  for (uint64_t left = round ? 1 + next_random(&state) % 8 : 0; left; left--)
    change(data, size, &state);
  REQUIRE(pwrite(record, data, size, 0) == (ssize_t)size && ftruncate(record, (off_t)size) == 0);
  target_run(target, (Bytes){data, size});
  free(data);
}

int main(int count, char **words) {
  if (count < 4) {
    fputs("usage: mutate TARGET ROUNDS FILE...\n", stderr);
    return 2;
  }
  FuzzTarget *target = target_prepare(words[1]);
  const uint64_t rounds = strtoull(words[2], NULL, 10);
  const int record = open("mutant", O_WRONLY | O_CREAT, 0600);
  for (int i = 3; i < count; i++) {
    Bytes seed;
    Error error;
    REQUIRE(file_map(words[i], &seed, &error) && seed.size);
    for (uint64_t round = 0; round <= rounds; round++)
      run_mutant(target, seed, round, record);
    file_unmap(seed);
  }
  printf("%s: %llu inputs\n", words[1], (unsigned long long)(count - 3) * (rounds + 1));
  return 0;
}
