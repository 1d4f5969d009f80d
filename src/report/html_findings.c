// Findings as cards. Those that one edit mends for one reason share a card, so that each fix is
// there to copy once.
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "report/group.h"
#include "report/html.h"
#include "report/text.h"
#include "rules/descriptor.h"

#include <inttypes.h>

enum {
  MOST_OPEN_CARDS = 6,
  MOST_REPEATED_WORDS = 40
};

// A long fix stands on the first card that needs it; later cards point there.
typedef struct Cards {
  const HtmlPage *page;
  Map shown_fixes;
} Cards;

static const char *card_key(Arena *arena, const MergedFinding *merged) {
  const Finding *finding = merged->finding;
  const char *cause = merged_cause(arena, merged);
  const uint64_t fix = merged->occurrences.items[0].fix_hash;
  const bool by_file = !fix && finding->file && finding_is_loud(finding);
  return cause ? str_format(arena, "%" PRIx64 " %s\n%s", fix, by_file ? finding->file : "", cause)
               : NULL;
}

static const char *file_of(Arena *arena, const MergedFinding *merged) {
  (void)arena;
  return merged->finding->file ? merged->finding->file : "";
}

static void write_title(const HtmlPage *page, const FindingGroup *card) {
  const Finding *first = card->findings.items[0]->finding;
  const FindingGroups files = merged_split(page->arena, &card->findings, file_of);
  const char *place = files.count == 1 ? path_without_detours(page->arena, files.items[0]->key)
                                       : str_format(page->arena, "%zu files", files.count);
  const char *badge = first->suppressed ? "accepted" : severity_id(first->severity);
  fprintf(page->out,
          "<summary><span class=\"badge %s\">%s</span> <code>%s</code>: %s "
          "<abbr title=\"%s\">%s</abbr></summary>\n",
          badge, badge, html_text(page, place),
          html_text(page, group_sentence(page->arena, card, "")),
          html_text(page, rule_descriptor(first->rule)->description), rule_id(first->rule));
}

static void write_names(const HtmlPage *page, const FindingGroup *card) {
  Arena *arena = page->arena;
  const Finding *first = card->findings.items[0]->finding;
  if (card->findings.count == 1 && !first->names.count && !first->member && !first->source.path)
    return;
  fputs("<div class=\"scroll "
        "short\"><table><thead><tr><th>Name<th>In<th>Registry<th>Source</thead><tbody>\n",
        page->out);
  VEC_EACH (merged, &card->findings) {
    const Finding *finding = (*merged)->finding;
    fprintf(
        page->out, "<tr class=\"part\"><th>%s<td title=\"%s\">%s<td>%s<td>%s\n",
        html_text(page, strings_join(arena, &finding->names, ", ")), html_text(page, finding->file),
        html_text(page, text_unit(arena, path_base(file_of(arena, *merged)), finding->member)),
        html_text(page, finding->registry), html_text(page, text_source(arena, finding->source)));
  }
  fputs("</tbody></table></div>\n", page->out);
}

static void write_paragraphs(const HtmlPage *page, const char *label, const Strings *texts) {
  VEC_EACH (text, texts)
    fprintf(page->out, "<p>%s%s</p>\n", label, html_text(page, *text));
}

static void write_list(const HtmlPage *page, const char *label, const Strings *items) {
  if (items->count)
    fprintf(page->out, "<p><b>%s</b> %s</p>\n", label,
            html_text(page, strings_join(page->arena, items, ", ")));
}

static void write_words(const HtmlPage *page, const char *caption, const Strings *words) {
  if (words->count)
    html_write_copyable(page, caption, shell_join(page->arena, words));
}

static void write_fix(Cards *cards, const FindingOccurrence *occurrence) {
  const HtmlPage *page = cards->page;
  const Fix *fix = occurrence->finding->fix;
  const bool fresh =
      map_add(page->arena, &cards->shown_fixes, &occurrence->fix_hash, sizeof(uint64_t));
  if (!fresh && fix->replace.count + fix->with.count + fix->narrow.count > MOST_REPEATED_WORDS) {
    fprintf(page->out, "<p><b>Fix:</b> <a href=\"#fix-%" PRIx64 "\">the same as above</a></p>\n",
            occurrence->fix_hash);
    return;
  }
  if (fresh)
    fprintf(page->out, "<span id=\"fix-%" PRIx64 "\"></span>", occurrence->fix_hash);
  fprintf(page->out, "<p><b>Fix:</b> %s%s%s</p>\n", html_text(page, fix->summary),
          fix->effect ? " &mdash; " : "", html_text(page, fix->effect));
  write_words(page, fix->with.count ? "replace" : "remove", &fix->replace);
  write_words(page, fix->replace.count ? "with" : "append", &fix->with);
  write_words(page, "or with", &fix->narrow);
  if (fix->build_edit)
    html_write_copyable(page, "in the build", fix->build_edit);
}

static void write_card(Cards *cards, const FindingGroup *card, bool open) {
  const HtmlPage *page = cards->page;
  const MergedFinding *first = card->findings.items[0];
  const bool loud = finding_is_loud(first->finding);
  fprintf(page->out, "<details class=\"card item%s\"%s>", loud ? "" : " fine",
          open && loud ? " open" : "");
  write_title(page, card);
  write_names(page, card);
  const GroupExplanation explanation = group_explanation(page->arena, card);
  const Strings places = merged_places(page->arena, first, &page->labels);
  write_list(page, "Link:", &places);
  write_list(page, "Target:", &explanation.owners);
  write_paragraphs(page, "", &explanation.details);
  write_paragraphs(page, "<b>Advice:</b> ", &explanation.advice);
  const FixSets sets = group_fixes(page->arena, card, &page->labels);
  VEC_EACH (set, &sets) {
    if ((*set)->links.count < places.count)
      write_list(page, "For", &(*set)->links);
    VEC_EACH (occurrence, &(*set)->occurrences)
      write_fix(cards, *occurrence);
  }
  fputs("</details>\n", page->out);
}

void html_write_findings(const HtmlPage *page) {
  const FindingGroups groups = merged_split(page->arena, &page->findings, card_key);
  size_t loud = 0;
  VEC_EACH (group, &groups)
    loud += finding_is_loud((*group)->findings.items[0]->finding);
  Cards cards = {.page = page};
  fputs("<section id=\"findings\"><h2>Findings <output></output></h2>\n", page->out);
  if (groups.count == 0)
    fputs("<p>None.</p>\n", page->out);
  VEC_EACH (group, &groups)
    write_card(&cards, *group, loud <= MOST_OPEN_CARDS);
  fputs("</section>\n", page->out);
}
