#include "startup/message.h"

static const char *const RECEIVER_FUNCTIONS[] = {"objc_opt_class", "objc_opt_self", "objc_retain",
                                                 "objc_autorelease", NULL};
static const char *const RECEIVER_SELECTORS[] = {"class", "self", "retain", "autorelease", NULL};

// Methods are named "+[Class selector]" or "-[Class(Category) selector]".
static bool is_method(const char *name, const char *start, const char *selector) {
  const char *rest = str_after(name, start);
  rest = rest ? strchr(rest, ' ') : NULL;
  rest = rest ? str_after(rest + 1, selector) : NULL;
  return str_equal(rest, "]");
}

static Callee *find_method(Walk *walk, Value receiver, const char *selector) {
  Memory *memory = &walk->memory;
  const Value root = memory_root(memory, receiver);
  const Target home = memory_region(memory, root) ? memory_target(memory, root) : (Target){0};
  if (!home.object)
    return NULL;
  const char *variable = target_whole(home).name;
  const bool is_class = variable && str_starts_with(variable, "OBJC_CLASS_$_") &&
                        memory_is(memory, receiver, REGION_STATIC);
  const Contents *contents = object_contents(home.object);
  walk->steps += contents->symbols.count / 16;
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->type == TYPE_FUNCTION && is_method(symbol->name, is_class ? "+[" : "-[", selector))
      return walker_callee(walk->walker, target_at(home.object, symbol->place));
  return NULL;
}

// Apple's clang calls a stub that is named after the selector, "objc_msgSend$count".
Message message_resolve(Walk *walk, Thread *thread, Callee *callee) {
  const char *name = callee && !callee->target.object ? callee->target.name : NULL;
  const char *suffix = name ? str_after(name, "objc_msgSend") : NULL;
  if (!suffix || (*suffix && *suffix != '$'))
    return (Message){callee, name && str_starts_with_any(name, RECEIVER_FUNCTIONS)};
  const Abi *abi = walk->frame->callee->routine->abi;
  Value *second = &thread->registers[abi->arguments[1]];
  const char *selector =
      *suffix ? suffix + 1 : memory_text(&walk->memory, memory_settle(&walk->memory, *second));
  if (!selector || str_is_any(selector, RECEIVER_SELECTORS))
    return (Message){callee, selector != NULL};
  const Value receiver = memory_settle(&walk->memory, thread->registers[abi->arguments[0]]);
  Callee *method = find_method(walk, receiver, selector);
  if (!method)
    return (Message){callee, false};
  *second = value_number(0);
  thread->fresh |= 1U << abi->arguments[0] | 1U << abi->arguments[1];
  return (Message){method, false};
}
