// Links reach one archive by different paths, so it goes by its file name, as in merge_key().
#include "report/whole_totals.h"

#include "base/path.h"
#include "base/text.h"

static int compare_totals(const void *left, const void *right) {
  const WholeTotal *a = left;
  const WholeTotal *b = right;
  const int order = ORDER_OF(b->bytes, a->bytes);
  return order ? order : strcmp(a->library, b->library);
}

WholeTotals whole_totals(Arena *arena, const Document *document) {
  VEC(WholeTotal *) all = {0};
  Map by_name = {0};
  VEC_EACH (report, &document->reports)
    VEC_EACH (whole, &report->linked_whole) {
      const bool is_label = strstr(whole->name, "//") && strchr(whole->name, ':');
      const char *library = is_label ? whole->name : path_base(whole->name);
      void **slot = map_slot_str(arena, &by_name, library);
      if (!*slot) {
        *slot = ARENA_NEW(arena, WholeTotal);
        VEC_PUSH(arena, &all, *slot);
      }
      WholeTotal *total = *slot;
      *total = (WholeTotal){library, total->links + 1, total->needless + whole->needless,
                            total->bytes + whole->bytes};
    }
  WholeTotals totals = {0};
  VEC_EACH (total, &all)
    if ((*total)->needless)
      VEC_PUSH(arena, &totals, **total);
  VEC_SORT(&totals, compare_totals);
  return totals;
}

const char *whole_total_describe(Arena *arena, const WholeTotal *total) {
  return str_format(arena, "%s is linked whole for nothing in %zu of %zu link%s, which costs %s%s",
                    total->library, total->needless, total->links, text_plural(total->links),
                    text_size(arena, total->bytes), total->needless > 1 ? " in all" : "");
}
