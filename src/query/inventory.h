// What files register, outside any link. They are first all added, so that a registrar in one
// can be followed into the registry in another.
#ifndef REGAUDIT_QUERY_INVENTORY_H
#define REGAUDIT_QUERY_INVENTORY_H

#include "audit/finding.h"

typedef struct Inventory Inventory;

// With any `globs`, only registrations with a matching name are listed. For `dumped`, see
// RunnerOptions.
Inventory *inventory_create(Arena *arena, Loader *loader, const Strings *globs, const char *dumped);

void inventory_add(Inventory *inventory, const File *file);

// Lists a file's registrations, with a note for each member that a consumer would lose.
void inventory_list(Inventory *inventory, const File *file, ListedRegistrations *listed,
                    Findings *findings);

#endif
