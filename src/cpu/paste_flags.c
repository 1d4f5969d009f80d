// Finds compiler flags that describe a CPU: what `gcc -###`, `gcc -Q --help=target` and
// `clang -###` print for -march=native, a compile line, or a list of Bazel options.
#include "cpu/paste.h"

#include <string.h>

enum {
  FLAGS_IN_A_FULL_ACCOUNT = 12,
  WORDS_IN_A_SENTENCE = 3,
  LONGEST_NAME = 24
};

// The flags of one command, which may be wrapped over many lines.
typedef struct FlagGroup {
  FeatureSet on;
  FeatureSet off;
  const char *march; // as written, or NULL
  const CpuModel *tune;
  size_t line;
} FlagGroup;

// The length of the longest name at `text` that ends with the word or where another flag starts.
static size_t name_length(const Paste *paste, const char *text,
                          bool (*is_name)(const Paste *, const char *, size_t)) {
  for (size_t length = strnlen(text, LONGEST_NAME); length > 0; length--)
    if ((!text[length] || text[length] == '-') && is_name(paste, text, length))
      return length;
  return 0;
}

static Feature flag_feature(const Paste *paste, const char *text, size_t length, bool on) {
  if (length == 4 && strncmp(text, "sse4", length) == 0)
    return on ? FEATURE_SSE4_2 : FEATURE_SSE4_1;
  const Feature feature = feature_named(&paste->catalog->features, text, length);
  const char *flag = feature ? feature_info(feature)->flag : "";
  if (strlen(flag) == length && strncmp(flag, text, length) == 0)
    return feature;
  return on && length == 3 && strncmp(text, "abm", length) == 0 ? FEATURE_LZCNT : NO_FEATURE;
}

static bool is_feature_name(const Paste *paste, const char *text, size_t length) {
  return flag_feature(paste, text, length, true) != NO_FEATURE;
}

static bool is_model_name(const Paste *paste, const char *text, size_t length) {
  const bool ends = !text[length] || (text[length + 1] && strchr("-mfogwdi", text[length + 1]));
  return ends && cpu_model_named(paste->catalog, text, length);
}

static void set_feature(FlagGroup *group, Feature feature, bool on) {
  FeatureSet *gains = on ? &group->on : &group->off;
  FeatureSet *loses = on ? &group->off : &group->on;
  *gains = features_with(*gains, feature);
  *loses = features_minus(*loses, features_of(feature));
}

static const char *read_model(const Paste *paste, FlagGroup *group, const char *text, bool tune) {
  const size_t known = name_length(paste, text, is_model_name);
  const size_t length = known ? known : strlen(text);
  if (tune)
    group->tune = cpu_model_named(paste->catalog, text, length);
  else if (length)
    group->march = str_copy_n(paste->arena, text, length);
  return text + length;
}

// Reads the flag that starts at `text` with "-m", and returns where it ends. `next` is the word
// after it, which holds the value in the tables of `gcc -Q`.
static const char *read_flag(const Paste *paste, FlagGroup *group, const char *text,
                             const char *next) {
  const bool tune = str_starts_with(text, "-mtune=");
  if (tune || str_starts_with(text, "-march=")) {
    const char *value = strchr(text, '=') + 1;
    if (!*value && *next != '-')
      read_model(paste, group, next, tune);
    return *value ? read_model(paste, group, value, tune) : value;
  }
  const char *negated = str_after(text, "-mno-");
  const char *name = negated ? negated : text + strlen("-m");
  const size_t length = name_length(paste, name, is_feature_name);
  const bool disabled = str_equal(next, "disabled");
  const bool summary = str_equal(name, "sse4") && (disabled || str_equal(next, "enabled"));
  const bool on = !negated && !disabled;
  if (length && !summary && !(negated && disabled))
    set_feature(group, flag_feature(paste, name, length, on), on);
  return name + length;
}

// A word may wrap a flag (--copt=-mavx) or hold several that lost the space between them.
static void read_word(const Paste *paste, FlagGroup *group, const char *word, const char *next) {
  if (str_equal(word, "-target-cpu") || str_equal(word, "-tune-cpu"))
    read_model(paste, group, next, str_equal(word, "-tune-cpu"));
  if (str_equal(word, "-target-feature") && (*next == '+' || *next == '-'))
    set_feature(group, flag_feature(paste, next + 1, strlen(next + 1), *next == '+'), *next == '+');
  if (strchr(word, '/'))
    return;
  for (const char *at = strstr(word, "-m"); at; at = strstr(at, "-m"))
    at = *word == '-' || at[-1] == '=' ? read_flag(paste, group, at, next) : at + 1;
}

bool paste_is_cpu_flag(const Paste *paste, const char *word) {
  static const char *const OPTIONS[] = {"-target-cpu", "-target-feature", "--param", NULL};
  const char *wrapped = str_after(word, "--copt=");
  const char *flag = wrapped ? wrapped : word;
  if (!str_starts_with(flag, "-m") || is_feature_name(paste, flag + 1, strlen(flag + 1)))
    return str_is_any(flag, OPTIONS) || cpu_model_named(paste->catalog, flag, strlen(flag)) ||
           (strchr("+-", *flag) && *flag && is_feature_name(paste, flag + 1, strlen(flag + 1)));
  FlagGroup group = {0};
  if (*read_flag(paste, &group, flag, ""))
    return false;
  if (group.march)
    return cpu_model_named(paste->catalog, group.march, strlen(group.march)) != NULL;
  return group.tune || !features_empty(features_union(group.on, group.off));
}

static FlagGroup read_line(const Paste *paste, size_t index) {
  const PasteLine *line = &paste->lines.items[index];
  const char *after = index + 1 < paste->lines.count ? line[1].words.items[0] : "";
  FlagGroup group = {.line = line->number};
  for (size_t i = 0; i < line->words.count; i++)
    read_word(paste, &group, line->words.items[i],
              i + 1 < line->words.count ? line->words.items[i + 1] : after);
  return group;
}

static bool is_sentence(const PasteLine *line) {
  size_t plain = 0;
  size_t options = 0;
  VEC_EACH (word, &line->words) {
    if (str_starts_with(*word, "-target-"))
      return false;
    options += **word == '-';
    plain += **word != '-' && !strpbrk(*word, "/=:+$");
  }
  return plain >= WORDS_IN_A_SENTENCE && plain > options;
}

static int count_flags(const FlagGroup *group) {
  return features_count(features_union(group->on, group->off));
}

static void merge(FlagGroup *group, const FlagGroup *later) {
  group->on = features_union(features_minus(group->on, later->off), later->on);
  group->off = features_union(features_minus(group->off, later->on), later->off);
  group->march = later->march ? later->march : group->march;
  group->tune = later->tune ? later->tune : group->tune;
}

// A command names its CPU once and each feature once, so a repeat begins another command.
static bool starts_another(const FlagGroup *group, const FlagGroup *line) {
  const FeatureSet repeated =
      features_common(features_union(group->on, group->off), features_union(line->on, line->off));
  const bool overturns = !features_empty(features_common(group->on, line->off)) &&
                         count_flags(line) >= FLAGS_IN_A_FULL_ACCOUNT;
  return (line->march && group->march) || overturns ||
         features_count(repeated) > WORDS_IN_A_SENTENCE;
}

static const char *group_fault(const Paste *paste, const FlagGroup *group) {
  if (str_equal(group->march, "native"))
    return "-march=native does not say which CPU it stood for; " PASTE_ADVICE;
  Error error;
  cpu_model_unknown(paste->arena, paste->catalog, group->march, &error);
  return str_format(paste->arena, "-march: %s", error.message);
}

// As in the compilers, an explicit flag wins over -march wherever it stands.
static PastedCpu pasted_cpu_of(const Paste *paste, const FlagGroup *group) {
  PastedCpu pasted = {.line = group->line,
                      .complete = count_flags(group) >= FLAGS_IN_A_FULL_ACCOUNT};
  CpuDescription *cpu = &pasted.cpu;
  if (group->march)
    cpu->march = cpu_model_named(paste->catalog, group->march, strlen(group->march));
  const CpuModel *base = cpu->march ? cpu->march : cpu_level_for(paste->catalog, (FeatureSet){{0}});
  const FeatureSet asked = features_needed(features_implied(group->on));
  cpu->features =
      features_usable(features_minus(features_union(base->features, asked), group->off));
  cpu->mentioned = features_union(group->on, group->off);
  cpu->unknown = features_minus(base->widest, features_union(cpu->features, group->off));
  cpu->long_mode = base->long_mode || features_have(cpu->features, FEATURE_CX16);
  cpu->tune = group->tune;
  cpu->vendor = cpu->march || !cpu->tune ? base->vendor : cpu->tune->vendor;
  return pasted;
}

PastedCpus paste_find_flags(const Paste *paste) {
  VEC(FlagGroup) groups = {0};
  for (size_t i = 0; i < paste->lines.count; i++) {
    const FlagGroup line = read_line(paste, i);
    if ((!count_flags(&line) && !line.march && !line.tune) ||
        (is_sentence(&paste->lines.items[i]) && count_flags(&line) < FLAGS_IN_A_FULL_ACCOUNT))
      continue;
    if (groups.count && !starts_another(&VEC_LAST(&groups), &line))
      merge(&VEC_LAST(&groups), &line);
    else
      VEC_PUSH(paste->arena, &groups, line);
  }
  PastedCpus cpus = {0};
  const char *fault = NULL;
  VEC_EACH (group, &groups) {
    if (!group->march && !count_flags(group))
      continue;
    PastedCpu pasted = pasted_cpu_of(paste, group);
    if (group->march && !pasted.cpu.march && !pasted.complete) {
      // Only the first fault is ever shown.
      fault = fault ? fault : group_fault(paste, group);
      pasted.fault = fault;
    }
    VEC_PUSH(paste->arena, &cpus, pasted);
  }
  return cpus;
}
