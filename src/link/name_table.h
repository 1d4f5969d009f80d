// A record for each Name, found without hashing. Records start zeroed and never move, and names
// may be interned while the table is in use.
#ifndef REGAUDIT_LINK_NAME_TABLE_H
#define REGAUDIT_LINK_NAME_TABLE_H

#include "base/name.h"
#include "base/vec.h"

enum {
  NAME_PAGE_SIZE = 256
};

// Start one as (NameTable){.arena = arena, .record_size = sizeof(Record)}.
typedef struct NameTable {
  Arena *arena;
  size_t record_size;
  VEC(char *) pages;
} NameTable;

void *name_table_add(NameTable *table, Name name) __attribute__((returns_nonnull));

// NULL or a zeroed record for a name that was never asked for with name_table_at().
static inline void *name_table_find(const NameTable *table, Name name) {
  const size_t page = name / NAME_PAGE_SIZE;
  if (page >= table->pages.count || !table->pages.items[page])
    return NULL;
  return table->pages.items[page] + (name % NAME_PAGE_SIZE) * table->record_size;
}

static inline void *name_table_at(NameTable *table, Name name) {
  void *record = name_table_find(table, name);
  return record ? record : name_table_add(table, name);
}

#endif
