// Finds the feature lists of lscpu, /proc/cpuinfo and sysctl. A list is known by its words, since
// lscpu translates its label; and it may be wrapped, sorted, or surrounded by prose that names
// the very features that the CPU lacks.
#include "cpu/paste.h"

#include <string.h>

enum {
  WORDS_THAT_PROVE_A_LIST = 6
};

typedef struct List {
  FeatureSet features;
  size_t line;
  size_t known_words;
  bool has_fpu;
  bool long_mode;
  bool cut_short;
  bool darwin;
  bool has_leaf7;    // macOS prints a line for each of three CPUID leaves
  bool has_extended; // the third
} List;

typedef struct ListReader {
  const Paste *paste;
  VEC(List) lists;
  bool open;          // the last line was part of the last list
  bool ended_unknown; // and its last word may be the first half of one
  bool leaf7_was_asked_for;
} ListReader;

static bool is_ellipsis(const char *word) {
  return str_ends_with(word, "...") || str_ends_with(word, "\u2026");
}

static bool is_prose(const char *word) {
  static const char *const COMMON[] = {"a",     "and", "are",     "absent",  "need",     "needs",
                                       "but",   "has", "have",    "i",       "is",       "it",
                                       "lacks", "no",  "missing", "not",     "only",     "or",
                                       "so",    "the", "with",    "without", "disabled", NULL};
  return str_is_any(word, COMMON) || strpbrk(word, "?!$") || *word == '-' || *word == ':';
}

// The words after the line's label, up to where prose or another label begins.
static Strings list_part(const PasteLine *line, const char **label) {
  const Strings *words = &line->words;
  size_t first = 0;
  for (size_t i = 0; i < words->count; i++) {
    if (str_equal(words->items[i], "fpu") && i + 1 < words->count && *words->items[i + 1] != ':') {
      for (size_t before = first; before < i; before++)
        first = is_prose(words->items[before]) ? i : first;
      break;
    }
    if (str_equal(words->items[i], ":") || str_equal(words->items[i], "=")) {
      *label = i ? words->items[i - 1] : "";
      first = i + 1;
    }
  }
  Strings part = {.items = words->items + first};
  while (first + part.count < words->count && !is_prose(part.items[part.count]))
    part.count++;
  return part;
}

static size_t count_known(const Paste *paste, const Strings *words) {
  size_t known = 0;
  VEC_EACH (word, words)
    known += paste_is_list_word(paste, *word) || (strchr(*word, '_') && !strchr(*word, '.'));
  return known;
}

static void add_word(const Paste *paste, List *list, const char *word) {
  if (!paste_is_list_word(paste, word))
    return;
  list->known_words++;
  list->has_fpu |= str_equal(word, "fpu");
  list->long_mode |= str_equal(word, "lm");
  list->darwin |= str_equal(word, "clfsh") || str_equal(word, "avx1.0");
  list->has_leaf7 |= str_equal(word, "rdwrfsgs");
  list->has_extended |= str_equal(word, "em64t");
  list->features =
      features_with(list->features, feature_named(&paste->catalog->features, word, strlen(word)));
}

static bool is_darwin_label(const char *label) {
  return label && strstr(label, "machdep.cpu.") && str_ends_with(label, "features");
}

// The list that a line belongs to: the last one, or a new one.
static List *list_for(ListReader *reader, const PasteLine *line, const Strings *words,
                      const char *label) {
  List *last = reader->lists.count ? &VEC_LAST(&reader->lists) : NULL;
  const bool repeats = last && last->has_fpu && strings_contain(words, "fpu");
  const bool continues = label ? is_darwin_label(label) && last && last->darwin
                               : reader->open || (last && last->has_fpu);
  if (!last || repeats || !continues)
    VEC_PUSH(reader->paste->arena, &reader->lists, (List){.line = line->number});
  List *list = &VEC_LAST(&reader->lists);
  if (is_darwin_label(label)) {
    list->darwin = true;
    list->has_leaf7 |= strstr(label, "leaf7") != NULL;
    list->has_extended |= strstr(label, "extfeatures") != NULL;
  }
  return list;
}

static size_t count_features(const Paste *paste, const Strings *words) {
  size_t count = 0;
  VEC_EACH (word, words)
    count += feature_named(&paste->catalog->features, *word, strlen(*word)) != NO_FEATURE;
  return count;
}

static bool is_list_line(const ListReader *reader, const PasteLine *line, const Strings *words,
                         const char *label) {
  const size_t known = count_known(reader->paste, words);
  const bool whole = words->items + words->count == line->words.items + line->words.count;
  if (is_darwin_label(label))
    return true;
  // People list extensions too, but they leave out the kernel's other words.
  if (known >= WORDS_THAT_PROVE_A_LIST && 2 * known > words->count &&
      (label || count_features(reader->paste, words) < known))
    return !str_equal(label, "bugs");
  if (!words->count || !whole)
    return false;
  if (label)
    return known == words->count && (known > 1 || str_equal(words->items[0], "fpu"));
  // Words that we do not know do no harm where none of the line's words is an extension.
  if (reader->open)
    return 2 * known + reader->ended_unknown > words->count ||
           !count_features(reader->paste, words);
  return known == words->count && !(reader->lists.count && VEC_LAST(&reader->lists).has_fpu);
}

static void read_line(ListReader *reader, const PasteLine *line) {
  const char *label = NULL;
  const Strings words = list_part(line, &label);
  if (!is_list_line(reader, line, &words, label)) {
    reader->open = false;
    if (strings_contain(&line->words, "oid"))
      reader->leaf7_was_asked_for |= strings_contain(&line->words, "machdep.cpu.leaf7_features");
    return;
  }
  List *list = list_for(reader, line, &words, label);
  VEC_EACH (word, &words)
    add_word(reader->paste, list, *word);
  // An ellipsis on a line of its own stands for other lines.
  if (count_known(reader->paste, &words) > 1)
    VEC_EACH (word, &words)
      list->cut_short |= is_ellipsis(*word);
  reader->open = true;
  reader->ended_unknown = words.count && !paste_is_list_word(reader->paste, VEC_LAST(&words));
}

// What macOS never lists, or lists on a line that people leave out, but every Mac with the first
// feature has.
static FeatureSet darwin_features(const List *list) {
  static const struct {
    Feature listed;
    Feature assumed;
    bool on_extended_line;
  } COMPANIONS[] = {{FEATURE_SSSE3, FEATURE_SAHF, true},
                    {FEATURE_BMI2, FEATURE_LZCNT, true},
                    {FEATURE_ADX, FEATURE_PRFCHW, true},
                    {FEATURE_AVX, FEATURE_XSAVEOPT, false},
                    {FEATURE_CLFLUSHOPT, FEATURE_XSAVEC, false},
                    {FEATURE_CLFLUSHOPT, FEATURE_XSAVES, false},
                    {FEATURE_AVX512BITALG, FEATURE_AVX512VBMI2, false}};
  FeatureSet features = list->features;
  for (size_t i = 0; i < COUNT_OF(COMPANIONS); i++)
    if (features_have(features, COMPANIONS[i].listed) &&
        !(COMPANIONS[i].on_extended_line && list->has_extended))
      features = features_with(features, COMPANIONS[i].assumed);
  return features;
}

// Sandy Bridge has AVX and no such line; it is known by lacking F16C in an otherwise full paste.
static bool lacks_leaf7(const ListReader *reader, const List *list) {
  if (!list->darwin || list->has_leaf7 || reader->leaf7_was_asked_for)
    return false;
  return features_have(list->features, FEATURE_AVX) &&
         (features_have(list->features, FEATURE_F16C) || !list->has_extended);
}

static const char *list_fault(const ListReader *reader, const List *list) {
  const bool has_base = features_have(list->features, FEATURE_MMX) &&
                        (features_have(list->features, FEATURE_SSE2) || !list->long_mode);
  if (list->cut_short || !has_base)
    return "the feature list is cut short; " PASTE_ADVICE;
  if (lacks_leaf7(reader, list))
    return "this Mac has AVX, so its other features are on the machdep.cpu.leaf7_features line, "
           "which is missing; paste the whole output of `sysctl machdep.cpu`";
  return NULL;
}

static PastedCpu pasted_cpu_of(const ListReader *reader, const List *list) {
  PastedCpu pasted = {.line = list->line, .complete = true, .fault = list_fault(reader, list)};
  CpuDescription *cpu = &pasted.cpu;
  cpu->unknown = features_with_trait(TRAIT_UNLISTED);
  cpu->features =
      features_minus(list->darwin ? darwin_features(list) : list->features, cpu->unknown);
  cpu->long_mode = list->long_mode || features_have(cpu->features, FEATURE_CX16) ||
                   (!list->has_fpu && features_have(cpu->features, FEATURE_SSE2));
  cpu->vendor = list->darwin ? VENDOR_INTEL : VENDOR_ANY;
  return pasted;
}

PastedCpus paste_find_lists(const Paste *paste) {
  ListReader reader = {.paste = paste};
  VEC_EACH (line, &paste->lines)
    read_line(&reader, line);
  PastedCpus cpus = {0};
  // Anything less is a few features that someone named, or a list of something else.
  VEC_EACH (list, &reader.lists)
    if (list->known_words >= WORDS_THAT_PROVE_A_LIST &&
        (list->has_fpu || features_have(list->features, FEATURE_MMX)))
      VEC_PUSH(paste->arena, &cpus, pasted_cpu_of(&reader, list));
  return cpus;
}
