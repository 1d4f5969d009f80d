// What a scan says about a CPU, as text: one line a file.
#include "report/text.h"

static const char *outlook_words(Arena *arena, const CpuLoad *load) {
  if (load->outlook == OUTLOOK_UNKNOWN)
    return str_format(arena, "cannot tell whether it loads on %s", load->cpu);
  if (load->outlook == OUTLOOK_LOADS)
    return str_format(arena, "loads on %s", load->cpu);
  if (!load->lacking.count)
    return str_format(arena, "will not load on %s", load->cpu);
  return str_format(arena, "will not load on %s, which lacks %s", load->cpu,
                    strings_join(arena, &load->lacking, ", "));
}

static const char *needs_words(Arena *arena, const CpuLoad *load) {
  const char *needs = strings_join(arena, &load->needs, ", ");
  const char *lead = load->outlook == OUTLOOK_UNKNOWN ? "at least " : "";
  if (!load->level)
    return load->needs.count ? str_format(arena, "; start-up needs %s%s", lead, needs) : "";
  if (!load->needs.count)
    return str_format(arena, "; start-up needs %s%s", *lead ? lead : "only ", load->level);
  return str_format(arena, "; start-up needs %s%s with %s%s%s", lead, load->level, needs,
                    load->oldest ? "; oldest CPU: " : "", load->oldest ? load->oldest : "");
}

void text_write_cpu_loads(const Printer *printer, const CpuLoads *loads) {
  VEC_EACH (load, loads)
    text_line(printer, "%s: %s%s", load->file, outlook_words(printer->arena, load),
              needs_words(printer->arena, load));
  if (loads->count)
    text_line(printer, "Only start-up was checked: code that runs later may need a newer CPU.");
}
