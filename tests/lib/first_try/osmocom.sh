# shellcheck shell=bash disable=SC2034
# Osmocom's state machines register themselves, and are found by name.
compiler=gcc options=(-O2) libraries=(-losmocore) loss=archive

plugin() {
  cat <<C
#include <osmocom/core/fsm.h>
#include <stdio.h>
static int on_timer(struct osmo_fsm_inst *instance) { printf("%d", $2); return 0; }
static const struct osmo_fsm_state states[] = {{.name = "IDLE"}};
static const struct value_string events[] = {{0, "START"}, {0, NULL}};
static struct osmo_fsm machine = {
    .name = "$1", .states = states, .num_states = 1, .event_names = events, .timer_cb = on_timer};
static __attribute__((constructor)) void on_load(void) { OSMO_ASSERT(osmo_fsm_register(&machine) == 0); }
C
}

lookup() {
  cat <<'C'
#include <osmocom/core/fsm.h>
static void lookup(const char *name) {
  struct osmo_fsm *machine = osmo_fsm_find_by_name(name);
  if (machine) machine->timer_cb(NULL);
}
C
}
