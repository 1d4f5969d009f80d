#include "registration/registry.h"

static Owner nobody;

Registry *registry_find(const Registries *registries, Node variable, size_t word) {
  const Address end = variable.start + (variable.is_sized ? 1 : variable.size);
  for (Address at = variable.start; at < end; at += word) {
    Registry *registry = pair_map_get(&registries->variables, at, 0);
    if (registry)
      return registry;
  }
  return NULL;
}

void registry_extend(Registries *registries, Registry *registry, Node part, size_t word) {
  const Address end = part.start + (part.is_sized ? 1 : part.size);
  for (Address at = part.start; at < end; at += word)
    pair_map_put(registries->arena, &registries->variables, at, 0, registry);
}

Registry *registry_add(Registries *registries, Space *space, Node variable) {
  Registry *registry = ARENA_NEW(registries->lasting, Registry);
  *registry = (Registry){.node = variable, .variable = space_target(space, variable.start)};
  registry_extend(registries, registry, variable, space->platform.pointer_size);
  return registry;
}

const Owner *owner_of(const Registries *registries, Address node) {
  const Owner *owner = pair_map_get(&registries->owners, node, 0);
  return owner == &nobody ? NULL : owner;
}

void owner_set(Registries *registries, Address node, Owner *owner) {
  void **slot = pair_map_slot(registries->arena, &registries->owners, node, 0);
  VEC_PUSH(registries->arena, &registries->changes, (OwnerChange){node, *slot ? *slot : &nobody});
  *slot = owner;
}

void owners_restore(Registries *registries, size_t count) {
  while (registries->changes.count > count) {
    const OwnerChange *change = &registries->changes.items[--registries->changes.count];
    pair_map_entry(&registries->owners, change->address, 0)->value = change->before;
  }
}
