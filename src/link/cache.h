// What has been worked out about one link so far. Private to simulate.c and unit.c.
#ifndef REGAUDIT_LINK_CACHE_H
#define REGAUDIT_LINK_CACHE_H

#include "base/pair_map.h"
#include "link/family.h"
#include "link/name_table.h"

struct LinkCache {
  PairMap sources; // by File
  PairMap units;   // by identity
  NameTable *dropped_definers;
  StartupOrder *startup_order;
  Faults *faults;
};

#endif
