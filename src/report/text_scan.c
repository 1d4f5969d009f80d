// A scan as text: each registry with all that goes into it, and then the archives that a consumer
// has to link whole.
#include "base/text.h"
#include "report/text.h"

typedef VEC(const ListedRegistration *) Listing;

static int compare_by_registry(const void *left, const void *right) {
  const ListedRegistration *a = *(const ListedRegistration *const *)left;
  const ListedRegistration *b = *(const ListedRegistration *const *)right;
  const int order = str_compare(a->registry, b->registry);
  return order ? order : ORDER_OF(a, b);
}

static bool needs_whole_archive(const ListedRegistration *registration) {
  return registration->member && !registration->kept;
}

Row text_registration_row(Arena *arena, const ListedRegistration *registration) {
  const char *unit = text_unit(arena, registration->file, registration->member);
  const Strings *names = &registration->names;
  return (Row){.name = names->count
                           ? str_format(arena, "\"%s\"", strings_join(arena, names, "\" \""))
                           : "(unnamed)",
               .holder = needs_whole_archive(registration) ? str_format(arena, "%s *", unit) : unit,
               .remark = text_source(arena, registration->source)};
}

static void write_registries(const Printer *printer, const Listing *listing) {
  for (size_t next = 0; next < listing->count;) {
    const char *registry = listing->items[next]->registry;
    Rows rows = {0};
    for (; next < listing->count && str_equal(listing->items[next]->registry, registry); next++)
      VEC_PUSH(printer->arena, &rows, text_registration_row(printer->arena, listing->items[next]));
    fprintf(printer->out, "%s: %zu registration%s\n",
            text_tinted(printer, TINT_STRONG, registry ? registry : "(unnamed registry)"),
            rows.count, text_plural(rows.count));
    text_write_rows(printer, &rows, SIZE_MAX);
  }
}

// The registrations are sorted by file and member.
static Strings list_fragile_archives(Arena *arena, const ListedRegistrations *registrations) {
  Strings archives = {0};
  for (size_t next = 0; next < registrations->count;) {
    const char *file = registrations->items[next].file;
    const char *counted = NULL;
    size_t members = 0;
    for (; next < registrations->count && str_equal(registrations->items[next].file, file);
         next++) {
      const ListedRegistration *registration = &registrations->items[next];
      if (needs_whole_archive(registration) && !str_equal(registration->member, counted)) {
        counted = registration->member;
        members++;
      }
    }
    if (members)
      VEC_PUSH(arena, &archives,
               str_format(arena, "%s: %zu member%s", file, members, text_plural(members)));
  }
  return archives;
}

static bool is_incomplete(const Report *report) {
  VEC_EACH (finding, &report->findings)
    if (finding->rule == RULE_INCOMPLETE_AUDIT)
      return true;
  return false;
}

void text_write_registrations(const Printer *printer, const Report *report) {
  Listing listing = {0};
  VEC_EACH (registration, &report->registrations)
    VEC_PUSH(printer->arena, &listing, registration);
  VEC_SORT(&listing, compare_by_registry);
  write_registries(printer, &listing);
  if (listing.count == 0)
    text_line(printer, "No registrations found%s.",
              is_incomplete(report) ? " in what could be read" : "");
  const Strings archives = list_fragile_archives(printer->arena, &report->registrations);
  if (archives.count)
    text_line(printer,
              "* lost unless a consumer references the member, or links its archive whole:");
  VEC_EACH (archive, &archives)
    text_line(printer, "    %s", *archive);
}
