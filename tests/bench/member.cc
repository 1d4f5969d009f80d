// A member that registers one name. inputs.py replaces THISONE and NEXTONE in each copy.
#ifndef NAME
#define NAME "THISONE"
#endif

bool register_step(const char *name, int (*step)(int));
extern "C" int step_NEXTONE(int value);

extern "C" int step_THISONE(int value) {
#ifdef CHAINED
  return value > 0 ? step_NEXTONE(value - 1) : value;
#else
  return value;
#endif
}

static const bool registered = register_step(NAME, step_THISONE);
