// The table of registrations against links. With many links a column each would be unreadable and
// would square the page's size, so each row then names the links that keep it and that lose it.
#include "base/map.h"
#include "base/path.h"
#include "report/html.h"
#include "report/text.h"

enum {
  MOST_COLUMNS = 24
};

typedef struct Cell {
  size_t report;
  bool kept;
} Cell;

typedef struct MatrixRow {
  ListedRegistration registration;
  VEC(Cell) cells; // in the order of the reports
  size_t position;
  bool lost; // in any link
} MatrixRow;

typedef struct Matrix {
  Arena *arena;
  Map by_key;
  VEC(MatrixRow *) rows;
} Matrix;

static void add_cell(Matrix *matrix, size_t report, const ListedRegistration *registration) {
  Arena *arena = matrix->arena;
  void **slot = map_slot_str(arena, &matrix->by_key,
                             merge_key(arena, registration->file, registration->member,
                                       &registration->names, registration->registry));
  MatrixRow *row = *slot;
  if (!row) {
    row = *slot = ARENA_NEW(arena, MatrixRow);
    *row = (MatrixRow){.registration = *registration, .position = matrix->rows.count};
    VEC_PUSH(arena, &matrix->rows, row);
  }
  if (row->cells.count && VEC_LAST(&row->cells).report == report)
    VEC_LAST(&row->cells).kept |= registration->kept;
  else
    VEC_PUSH(arena, &row->cells, (Cell){report, registration->kept});
}

// A report without the listing still tells what is lost.
static void add_report(Matrix *matrix, size_t index, const Report *report) {
  VEC_EACH (registration, &report->registrations)
    add_cell(matrix, index, registration);
  VEC_EACH (finding, &report->findings)
    if (!report->lists_registrations && finding->rule <= RULE_DROPPED_SECTION && finding->file)
      add_cell(matrix, index,
               &(ListedRegistration){.file = finding->file,
                                     .member = finding->member,
                                     .names = finding->names,
                                     .registry = finding->registry});
}

static int compare_rows(const void *left, const void *right) {
  const MatrixRow *a = *(MatrixRow *const *)left;
  const MatrixRow *b = *(MatrixRow *const *)right;
  int order = ORDER_OF(b->lost, a->lost);
  order = order ? order : str_compare(a->registration.registry, b->registration.registry);
  return order ? order : ORDER_OF(a->position, b->position);
}

static void write_cells(const HtmlPage *page, const MatrixRow *row) {
  size_t next = 0;
  for (size_t column = 0; column < page->labels.count; column++) {
    if (next == row->cells.count || row->cells.items[next].report != column)
      fputs("<td class=\"absent\">&ndash;", page->out);
    else
      fputs(row->cells.items[next++].kept ? "<td class=\"kept\">kept" : "<td class=\"lost\">lost",
            page->out);
  }
}

static void write_names_of_links(const HtmlPage *page, const MatrixRow *row, bool kept) {
  Strings links = {0};
  VEC_EACH (cell, &row->cells)
    if (cell->kept == kept)
      VEC_PUSH(page->arena, &links, page->labels.items[cell->report]);
  if (links.count == 0)
    fputs("<td class=\"absent\">&ndash;", page->out);
  else
    fprintf(page->out, "<td class=\"%s\"><details><summary>%zu</summary>%s</details>",
            kept ? "kept" : "lost", links.count,
            html_text(page, strings_join(page->arena, &links, ", ")));
}

static void write_row(const HtmlPage *page, const MatrixRow *row) {
  const ListedRegistration *registration = &row->registration;
  fprintf(
      page->out, "<tr class=\"item%s\"><th>%s<td>%s<td title=\"%s\">%s", row->lost ? "" : " fine",
      registration->names.count
          ? html_text(page, strings_join(page->arena, &registration->names, ", "))
          : "(unnamed)",
      html_text(page, registration->registry), html_text(page, registration->file),
      html_text(page, text_unit(page->arena, path_base(registration->file), registration->member)));
  if (page->labels.count <= MOST_COLUMNS) {
    write_cells(page, row);
  } else {
    write_names_of_links(page, row, true);
    write_names_of_links(page, row, false);
  }
  fputc('\n', page->out);
}

static void write_header(const HtmlPage *page) {
  fputs("<thead><tr><th>Name<th>Registry<th>In", page->out);
  if (page->labels.count > MOST_COLUMNS)
    fputs("<th>Kept by<th>Lost by", page->out);
  else
    VEC_EACH (label, &page->labels)
      fprintf(page->out, "<th class=\"link\">%s", html_text(page, *label));
  fputs("</thead>", page->out);
}

void html_write_matrix(const HtmlPage *page) {
  Matrix matrix = {.arena = page->arena};
  for (size_t i = 0; i < page->document->reports.count; i++)
    add_report(&matrix, i, &page->document->reports.items[i]);
  VEC_EACH (row, &matrix.rows)
    VEC_EACH (cell, &(*row)->cells)
      (*row)->lost |= !cell->kept;
  VEC_SORT(&matrix.rows, compare_rows);
  fputs("<section id=\"registrations\"><h2>Registrations <output></output></h2>\n"
        "<div class=\"scroll\"><table>",
        page->out);
  write_header(page);
  fputs("<tbody>\n", page->out);
  VEC_EACH (row, &matrix.rows)
    write_row(page, *row);
  fputs("</tbody></table></div>", page->out);
  if (!matrix.rows.count)
    fputs("<p class=\"remark\">These reports list none.</p>", page->out);
  fputs("</section>\n", page->out);
}
