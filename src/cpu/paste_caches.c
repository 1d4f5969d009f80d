// Finds cache sizes, for --tune: in gcc's parameters, lscpu, /proc/cpuinfo and sysctl.
#include "cpu/paste.h"

#include <string.h>

enum {
  KIB = 1024,
  LARGEST_SIZE = 1 << 30
};

static unsigned number_at(const char *text) {
  const unsigned long value = strtoul(text, NULL, 10);
  return value <= LARGEST_SIZE ? (unsigned)value : 0;
}

static void read_parameter(const char *word, const char *name, unsigned *value) {
  const char *at = strstr(word, name);
  if (at)
    *value = number_at(at + strlen(name));
}

// "32K" is one cache and "64 KiB (2 instances)" is two. Some versions of lscpu print a total
// without saying of how many, which gives 0.
static unsigned lscpu_kib(const Strings *value) {
  char *unit = NULL;
  const double size = strtod(value->items[0], &unit);
  const unsigned instances = *unit ? 1 : value->count > 2 ? number_at(value->items[2]) : 0;
  const char scale = *(*unit || value->count < 2 ? unit : value->items[1]);
  if (!instances || (scale != 'k' && scale != 'm') || !(size > 0 && size < KIB * KIB))
    return 0;
  return (unsigned)(size * (scale == 'm' ? KIB : 1) / instances);
}

static void read_labelled(const Strings *label, const Strings *value, CpuCaches *caches) {
  const char *last = VEC_LAST(label);
  const unsigned number = number_at(value->items[0]);
  if (strings_contain(label, "l1d") || strings_contain(label, "l1d-cache"))
    caches->l1_kib = lscpu_kib(value);
  else if (strings_contain(label, "l2") || strings_contain(label, "l2-cache"))
    caches->l2_kib = lscpu_kib(value);
  else if (str_equal(last, "hw.l1dcachesize"))
    caches->l1_kib = number / KIB;
  else if (str_equal(last, "machdep.cpu.cache.size") ||
           (str_equal(label->items[0], "cache") && str_equal(last, "size")))
    caches->l2_kib = number;
  else if (str_equal(last, "machdep.cpu.cache.linesize") || str_equal(label->items[0], "clflush"))
    caches->line_bytes = number;
}

static void read_line(const Strings *words, CpuCaches *caches) {
  for (size_t i = 1; i + 1 < words->count; i++)
    if (str_equal(words->items[i], ":")) {
      const Strings label = {.items = words->items, .count = i};
      const Strings value = {.items = words->items + i + 1, .count = words->count - i - 1};
      read_labelled(&label, &value, caches);
      break;
    }
  VEC_EACH (word, words) {
    read_parameter(*word, "l1-cache-size=", &caches->l1_kib);
    read_parameter(*word, "l1-cache-line-size=", &caches->line_bytes);
    read_parameter(*word, "l2-cache-size=", &caches->l2_kib);
  }
}

CpuCaches paste_find_caches(const Paste *paste) {
  CpuCaches caches = {0};
  VEC_EACH (line, &paste->lines)
    read_line(&line->words, &caches);
  return caches;
}
