// One self-contained page: a summary, the links, the findings, and links against registrations.
#include "config.h"

#include "base/text.h"
#include "report/html.h"
#include "report/whole_totals.h"
#include "report/writers.h"

static const char *entity_for(char c) {
  switch (c) {
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case '"':
    return "&quot;";
  default:
    return NULL;
  }
}

const char *html_text(const HtmlPage *page, const char *text) {
  text = text_safe(page->arena, text ? text : "");
  if (!strpbrk(text, "&<>\""))
    return text;
  char *escaped = arena_alloc(page->arena, strlen(text) + 1, strlen("&quot;"));
  for (char *out = escaped; *text; text++) {
    if (entity_for(*text))
      out = stpcpy(out, entity_for(*text));
    else
      *out++ = *text;
  }
  return escaped;
}

void html_write_copyable(const HtmlPage *page, const char *caption, const char *text) {
  fprintf(page->out, "<div class=\"paste\"><span>%s</span><pre>", html_text(page, caption));
  const Strings lines = str_split(page->arena, text, '\n');
  VEC_EACH (line, &lines)
    fprintf(page->out, "%s%s", line == lines.items ? "" : "\n", html_text(page, *line));
  fputs("</pre><button type=\"button\" class=\"copy\">Copy</button></div>\n", page->out);
}

static void write_head(const HtmlPage *page, const char *title) {
  fprintf(page->out,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"" PACKAGE_STRING "\">\n"
          "<title>regaudit: %s</title>\n<style>\n",
          html_text(page, title));
  fputs(html_report_css, page->out);
  fputs("</style>\n</head>\n<body>\n", page->out);
}

static void write_figure(const HtmlPage *page, size_t count, const char *noun, const char *tone) {
  fprintf(page->out, "<li class=\"%s\"><b>%zu</b> %s%s</li>", count ? tone : "", count, noun,
          text_plural(count));
}

static void write_summary(const HtmlPage *page, const char *title) {
  Tally tally = {0};
  VEC_EACH (merged, &page->findings)
    tally_add(&tally, (*merged)->finding);
  fprintf(page->out, "<header><h1>regaudit <span>%s</span></h1>\n<ul class=\"figures\">",
          html_text(page, title));
  for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
    write_figure(page, tally.open[severity], severity_id((Severity)severity),
                 severity_id((Severity)severity));
  write_figure(page, tally.accepted, "accepted finding", "");
  fputs("</ul>\n", page->out);
  Strings remarks = merge_remarks(page->arena, page->document, &page->labels);
  const WholeTotals totals = whole_totals(page->arena, page->document);
  for (size_t i = 0; page->document->merged && i < totals.count; i++)
    VEC_PUSH(page->arena, &remarks, whole_total_describe(page->arena, &totals.items[i]));
  VEC_EACH (remark, &remarks)
    fprintf(page->out, "<p class=\"remark\">%s</p>\n", html_text(page, *remark));
  fputs("</header>\n<nav><a href=\"#links\">Links</a><a href=\"#findings\">Findings</a>"
        "<a href=\"#registrations\">Registrations</a>\n"
        "<input id=\"filter\" type=\"search\" aria-label=\"Filter\" "
        "placeholder=\"Filter by name, library, registry or binary\">\n"
        "<label><input id=\"lost\" type=\"checkbox\"> Lost only</label></nav>\n",
        page->out);
}

static void write_link(const HtmlPage *page, const Report *report, const char *label) {
  const Tally tally = report_tally(report);
  size_t kept = 0;
  VEC_EACH (registration, &report->registrations)
    kept += registration->kept;
  const bool bad = report->link_failed || report_reaches(report, SEVERITY_WARNING);
  fprintf(page->out, "<tr class=\"item%s\"><th>%s<td>%s %s<td class=\"%s\">%s<td>",
          bad ? "" : " fine", html_text(page, label), html_text(page, report->linker.name),
          html_text(page, report->linker.version), bad ? "lost" : "kept",
          report->link_failed ? "the link failed" : tally_describe(page->arena, &tally));
  if (report->lists_registrations)
    fprintf(page->out, "%zu of %zu", kept, report->registrations.count);
  fputs("<td>", page->out);
  if (report->fixed_command.count) {
    fputs("<details><summary>Command with every fix</summary>", page->out);
    html_write_copyable(page, "", shell_join(page->arena, &report->fixed_command));
    fputs("</details>", page->out);
  }
  fputc('\n', page->out);
}

static void write_links(const HtmlPage *page) {
  fputs(
      "<section id=\"links\"><h2>Links <output></output></h2><div class=\"scroll short\"><table>\n"
      "<thead><tr><th>Output<th>Linker<th>Result<th>Registrations kept<th>Fix</thead><tbody>\n",
      page->out);
  for (size_t i = 0; i < page->labels.count; i++)
    write_link(page, &page->document->reports.items[i], page->labels.items[i]);
  fputs("</tbody></table></div></section>\n", page->out);
}

void write_html(Arena *arena, const Document *document, FILE *out) {
  const HtmlPage page = {arena, out, document, merge_labels(arena, document),
                         merge_findings(arena, document)};
  const char *title = page.labels.count == 1 ? page.labels.items[0]
                                             : str_format(arena, "%zu links", page.labels.count);
  write_head(&page, title);
  write_summary(&page, title);
  fputs("<main>\n", out);
  write_links(&page);
  html_write_findings(&page);
  html_write_matrix(&page);
  fputs("</main>\n<script>\n", out);
  fputs(html_report_js, out);
  fputs("</script>\n</body>\n</html>\n", out);
}
