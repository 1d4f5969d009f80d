// A consumer that reads a registry has to pull in the member that defines it: its holder. That is
// not so for a registry in another library, nor for one in a header, of which the consumer has a
// copy of its own. A holder may be a registrar in turn, as a bus is.
#include "query/registrars.h"

#include "audit/survey.h"
#include "query/inventory.h"

#include <fnmatch.h>

typedef VEC(const Unit *) Holders;

// One registration, with all that the choice depends on.
typedef struct Entry {
  const Unit *unit;
  const Registration *registration; // NULL for an entry of a table
  ListedRegistration listed;
  Holders holders;
  bool is_unheld;
  bool has_code;
  bool is_incidental; // it serves the member's own functions, as an option or a log type does
  bool is_wanted;
} Entry;

typedef VEC(Entry *) Entries;

typedef struct Census {
  Arena *arena;
  Link *link;
  Survey *survey;
  Entries entries;
  Entries *of_unit;
  Entries wanted;
  Role **roles; // by unit
} Census;

static Entry *add_entry(Census *census, Entry entry) {
  Entry *kept = ARENA_NEW(census->arena, Entry);
  *kept = entry;
  VEC_PUSH(census->arena, &census->entries, kept);
  VEC_PUSH(census->arena, &census->of_unit[entry.unit->index], kept);
  return kept;
}

static void find_holders(Census *census, Entry *entry) {
  const Target variable = entry->registration->variable;
  const Unit *holder = scope_unit_of(census->survey->scope, variable.object);
  const Symbol *symbol = target_symbol(variable);
  const bool has_copies =
      symbol && (symbol->definition == SYMBOL_COMMON || symbol_is_vague(variable.object, symbol));
  entry->is_unheld = !holder || !holder->member || has_copies;
  if (!entry->is_unheld)
    VEC_PUSH(census->arena, &entry->holders, holder);
}

static void add_initializers(Census *census, const Unit *unit) {
  const Trace *trace = survey_trace(census->survey, unit);
  for (size_t i = 0; trace && i < trace->registrations.count; i++) {
    const Registration *registration = &trace->registrations.items[i];
    if (registration->table || !registration_is_public(registration) || registration->is_built_in)
      continue;
    const Standing standing =
        unit_facts_judge(survey_facts(census->survey, unit), registration)->standing;
    find_holders(
        census,
        add_entry(census, (Entry){.unit = unit,
                                  .registration = registration,
                                  .listed = registration_listed(census->arena, registration, false),
                                  .has_code = registration->payload.count > 0,
                                  .is_incidental = standing == STANDING_INCIDENTAL}));
  }
}

// Entries may be in sections such as TABLE.uart, or in COFF TABLE$m.
static bool has_section(const Unit *unit, const char *table) {
  VEC_EACH (section, &object_contents(object_native(unit_object(unit)))->sections) {
    const char *rest = str_after(section->name, table);
    if (rest && (*rest == '\0' || *rest == '$' || *rest == '.'))
      return true;
  }
  return false;
}

static Holders find_walkers(const Census *census, const char *table) {
  const Name start = names_find(loader_names(census->link->loader),
                                str_format(census->arena, "__start_%s", table));
  Holders walkers = {0};
  VEC_EACH (unit, &census->link->units)
    VEC_EACH (global, unit_globals(*unit))
      if (global->name == start && global->definition == SYMBOL_UNDEFINED)
        VEC_PUSH(census->arena, &walkers, *unit);
  return walkers;
}

// A link knows a table only once something walks it; a scan knows one by its entries. Its holders
// are the members that walk it.
static void add_table_entries(Census *census, const ListedRegistrations *listed) {
  PairMap unit_of_name = {0};
  Map walkers = {0};
  VEC_EACH (unit, &census->link->units)
    if ((*unit)->member)
      pair_map_put(census->arena, &unit_of_name, (uintptr_t)(*unit)->member->name, 0, *unit);
  VEC_EACH (entry, listed) {
    const Unit *unit = pair_map_get_pointer(&unit_of_name, entry->member);
    if (!unit || !entry->registry || !has_section(unit, entry->registry))
      continue;
    void **slot = map_slot_str(census->arena, &walkers, entry->registry);
    if (!*slot) {
      *slot = ARENA_NEW(census->arena, Holders);
      *(Holders *)*slot = find_walkers(census, entry->registry);
    }
    const Holders holders = *(Holders *)*slot;
    add_entry(census, (Entry){.unit = unit,
                              .listed = *entry,
                              .holders = holders,
                              .is_unheld = holders.count == 0});
  }
}

static void add_tables(Census *census) {
  const Strings all = {0};
  Loader *loader = census->link->loader;
  Inventory *inventory = inventory_create(census->arena, loader, &all, NULL);
  ListedRegistrations listed = {0};
  Findings ignored = {0};
  VEC_EACH (input, &census->link->command->inputs)
    inventory_add(inventory, loader_open(loader, input->path));
  VEC_EACH (input, &census->link->command->inputs)
    inventory_list(inventory, loader_open(loader, input->path), &listed, &ignored);
  add_table_entries(census, &listed);
}

static void want(Census *census, Entry *entry) {
  if (!entry->is_wanted)
    VEC_PUSH(census->arena, &census->wanted, entry);
  entry->is_wanted = true;
}

static const char *title_of(Arena *arena, const Entry *entry) {
  return strings_join(arena, &entry->listed.names, ".");
}

static bool matches(Census *census, const Entry *entry, const char *name, bool is_glob) {
  if (strings_contain(&entry->listed.names, name) ||
      (entry->registration && survey_provides(census->survey, entry->registration, name)))
    return true;
  if (!is_glob)
    return false;
  VEC_EACH (own, &entry->listed.names)
    if (fnmatch(name, *own, 0) == 0)
      return true;
  return entry->listed.names.count != 1 && fnmatch(name, title_of(census->arena, entry), 0) == 0;
}

static void want_matches(Census *census, const Strings *names, bool are_globs, Strings *unmatched) {
  VEC_EACH (name, names) {
    bool found = false;
    VEC_EACH (entry, &census->entries)
      if (matches(census, *entry, *name, are_globs)) {
        want(census, *entry);
        found = true;
      }
    if (!found)
      VEC_PUSH(census->arena, unmatched, *name);
  }
}

// A registry of the library's own that has one factory is for factories.
static void want_factories(Census *census) {
  Map for_factories = {0};
  VEC_EACH (entry, &census->entries)
    if (!(*entry)->is_incidental) {
      want(census, *entry);
      if ((*entry)->has_code && !(*entry)->is_unheld)
        map_add_str(census->arena, &for_factories, (*entry)->listed.registry);
    }
  VEC_EACH (entry, &census->entries)
    if ((*entry)->has_code && !(*entry)->is_unheld &&
        map_get_str(&for_factories, (*entry)->listed.registry))
      want(census, *entry);
}

static Role *role_of(Census *census, const Unit *unit) {
  Role **role = &census->roles[unit->index];
  if (!*role) {
    *role = ARENA_NEW(census->arena, Role);
    (*role)->unit = unit;
  }
  return *role;
}

// Nothing but its drivers may refer to a bus, so it is wanted for its own registration.
static void add_client(Census *census, const Unit *holder, Role *client) {
  Role *role = role_of(census, holder);
  if (role->clients.count == 0)
    VEC_EACH (entry, &census->of_unit[holder->index])
      if ((*entry)->has_code && !((*entry)->is_incidental && (*entry)->is_unheld))
        want(census, *entry);
  client->is_client = true;
  if (role->clients.count == 0 || VEC_LAST(&role->clients) != client)
    VEC_PUSH(census->arena, &role->clients, client);
}

static void assign_roles(Census *census) {
  for (size_t i = 0; i < census->wanted.count; i++) {
    const Entry *entry = census->wanted.items[i];
    Role *role = role_of(census, entry->unit);
    if (entry->listed.names.count)
      VEC_PUSH(census->arena, &role->names, title_of(census->arena, entry));
    role->is_unheld |= entry->is_unheld;
    role->is_wanted = true;
    VEC_EACH (holder, &entry->holders)
      if (*holder != entry->unit)
        add_client(census, *holder, role);
  }
}

Registrars registrars_find(Link *link, const Selection *selection) {
  Arena *arena = link->arena;
  Census census = {.arena = arena,
                   .link = link,
                   .survey = survey_create(arena, link, (StartupOptions){0}, NULL),
                   .of_unit = ARENA_ARRAY(arena, Entries, link->units.count),
                   .roles = ARENA_ARRAY(arena, Role *, link->units.count)};
  VEC_EACH (unit, &link->units)
    if ((*unit)->member)
      add_initializers(&census, *unit);
  add_tables(&census);
  Registrars registrars = {0};
  want_matches(&census, &selection->globs, true, &registrars.unmatched);
  want_matches(&census, &selection->names, false, &registrars.unmatched);
  const bool is_selective = selection->globs.count || selection->names.count;
  if (!is_selective)
    want_factories(&census);
  assign_roles(&census);
  for (size_t i = 0; i < link->units.count; i++)
    if (census.roles[i])
      VEC_PUSH(arena, &registrars.roles, census.roles[i]);
  VEC_EACH (entry, &census.entries)
    if (is_selective && census.roles[(*entry)->unit->index] && !(*entry)->is_wanted &&
        !(*entry)->is_incidental && (*entry)->listed.names.count)
      VEC_PUSH(arena, &registrars.unasked, title_of(arena, *entry));
  startup_rest(census.survey->startup);
  return registrars;
}
