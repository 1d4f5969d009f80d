#include "link/name_table.h"

void *name_table_add(NameTable *table, Name name) {
  const size_t page = name / NAME_PAGE_SIZE;
  while (table->pages.count <= page)
    VEC_PUSH(table->arena, &table->pages, NULL);
  if (!table->pages.items[page])
    table->pages.items[page] = arena_alloc(table->arena, NAME_PAGE_SIZE, table->record_size);
  return table->pages.items[page] + (name % NAME_PAGE_SIZE) * table->record_size;
}
