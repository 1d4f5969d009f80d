// The walk keeps its own stack of frames, one for each function in progress. A frame that meets an
// unknown callee is left at the call, and runs that instruction again once the callee has a
// verdict.
#include "code/cpu_walk.h"

#include "code/runtime.h"

enum {
  MOST_INSTRUCTIONS = 100 * 1000 * 1000,
  PAGE_BYTES = 128
};

typedef struct CodeKey {
  uint32_t object;
  uint32_t section;
  uint64_t offset;
} CodeKey;

// For each byte of some code, the number of the last frame that ran an instruction there.
typedef struct VisitPage {
  uint32_t frames[PAGE_BYTES];
} VisitPage;

typedef struct Frame {
  CpuVerdict *verdict;
  uint32_t number;
  size_t first_pending; // its part of CpuWalker.pending
  Targets after_faults;
  unsigned known_equal; // how many of its first comparisons are known to find equality
  bool loops;
  // A function that loops may have no way out even on a new CPU. Then a fault inside the loop is
  // only one arm of a dispatch, so a second pass looks for a way out beyond the faults.
  bool seeking_exit;
  bool found_exit;
} Frame;

struct CpuWalker {
  Arena *arena;
  Scope *scope;
  const CpuDecoder *decoder;
  FeatureSet features;
  Map verdicts;
  Map pages;
  CodeKey page_key;
  VisitPage *page;
  VEC(Frame) frames;
  Targets pending;
  uint32_t frames_made;
  size_t instructions;
};

CpuWalker *cpu_walker_create(Arena *arena, Scope *scope, const CpuDecoder *decoder,
                             FeatureSet features) {
  CpuWalker *walker = ARENA_NEW(arena, CpuWalker);
  *walker = (CpuWalker){.arena = arena, .scope = scope, .decoder = decoder, .features = features};
  return walker;
}

bool cpu_walker_gave_up(const CpuWalker *walker) {
  return walker->instructions >= MOST_INSTRUCTIONS;
}

bool cpu_verdict_is_certain(const CpuVerdict *verdict) {
  return verdict->ends && !verdict->returns && !verdict->stops;
}

bool cpu_witness_exists(const CpuWitness *witness) {
  return witness->callee || witness->mnemonic;
}

bool cpu_is_system_library(const Object *object) {
  return object->kind == OBJECT_SHARED && runtime_is_library(object->file);
}

static CodeKey key_of(Target at, uint64_t offset) {
  return (CodeKey){at.object->id, at.place.section, offset};
}

static uint32_t *visit_mark(CpuWalker *walker, Target at) {
  const CodeKey key = key_of(at, at.place.offset / PAGE_BYTES);
  if (!walker->page || memcmp(&key, &walker->page_key, sizeof key) != 0) {
    void **slot = map_slot(walker->arena, &walker->pages, &key, sizeof key);
    *slot = *slot ? *slot : ARENA_NEW(walker->arena, VisitPage);
    walker->page = *slot;
    walker->page_key = key;
  }
  return &walker->page->frames[at.place.offset % PAGE_BYTES];
}

static CpuVerdict *verdict_of(const CpuWalker *walker, Target function) {
  const CodeKey key = key_of(function, function.place.offset);
  return map_get(&walker->verdicts, &key, sizeof key);
}

static CpuVerdict *enter(CpuWalker *walker, Target function) {
  CpuVerdict *verdict = ARENA_NEW(walker->arena, CpuVerdict);
  verdict->function = function;
  const CodeKey key = key_of(function, function.place.offset);
  *map_slot(walker->arena, &walker->verdicts, &key, sizeof key) = verdict;
  VEC_PUSH(walker->arena, &walker->frames,
           (Frame){.verdict = verdict,
                   .number = ++walker->frames_made,
                   .first_pending = walker->pending.count});
  VEC_PUSH(walker->arena, &walker->pending, function);
  return verdict;
}

static Target following(Target at, const CpuInstruction *instruction) {
  return (Target){.object = at.object,
                  .place = {at.place.section, at.place.offset + instruction->length}};
}

static void note_return(Frame *frame) {
  frame->found_exit |= frame->seeking_exit;
  frame->verdict->returns |= !frame->seeking_exit;
}

static void note_stop(Frame *frame) {
  frame->found_exit |= frame->seeking_exit;
  frame->verdict->stops |= !frame->seeking_exit;
}

static void note_fault(CpuWalker *walker, Frame *frame, CpuWitness witness, Target next) {
  if (!frame->verdict->ends)
    frame->verdict->fault = witness;
  frame->verdict->ends = true;
  VEC_PUSH(walker->arena, &frame->after_faults, next);
}

// These report a bug or a lack of memory. They never say "this CPU is too old", so a path to one
// is no way out.
static bool is_accident(const char *name) {
  return str_starts_with(name, "__stack_chk_fail") || str_equal(name, "_Unwind_Resume") ||
         str_starts_with(name, "__cxa_throw_bad") ||
         (str_starts_with(name, "_Z") && strstr(name, "__throw_"));
}

static bool is_cpu_query(const char *name) {
  static const char *const QUERIES[] = {
      "__cpu_model", "__cpu_features2", "__cpu_indicator_init",      "__x86_get_cpu_feature_leaf",
      "getauxval",   "sysctlbyname",    "IsProcessorFeaturePresent", NULL};
  return name && *name && strchr("_gsI", *name) && str_is_any(name, QUERIES);
}

static bool is_walkable(const CpuWalker *walker, Target callee) {
  const Section *section = target_section(callee);
  const Unit *unit = scope_unit_of(walker->scope, callee.object);
  return section && section->kind == SECTION_CODE && (!unit || unit->loaded) &&
         !cpu_is_system_library(callee.object);
}

typedef enum CallResult {
  CALL_RETURNS,
  CALL_ENDS_PATH,
  CALL_PENDING // a frame was pushed for the callee
} CallResult;

// A statically linked C library is full of code for newer CPUs, and knows when to use it.
static void inherit_witness(CpuWitness *own, const CpuVerdict *callee, const CpuWitness *its) {
  if (!cpu_witness_exists(own) && cpu_witness_exists(its) &&
      !runtime_is_library(callee->function.object->file))
    *own = (CpuWitness){.callee = callee};
}

static CallResult take_verdict(CpuWalker *walker, Frame *frame, const CpuVerdict *callee,
                               Target next) {
  CpuVerdict *verdict = frame->verdict;
  verdict->asks_cpu |= callee->asks_cpu;
  verdict->checks_cpu |= callee->checks_cpu;
  inherit_witness(&verdict->miscount, callee, &callee->miscount);
  inherit_witness(&verdict->fault, callee, &callee->fault);
  if (callee->returns)
    return CALL_RETURNS;
  if (callee->ends)
    note_fault(walker, frame, (CpuWitness){.callee = callee}, next);
  verdict->stops |= callee->stops;
  return CALL_ENDS_PATH;
}

static CallResult call(CpuWalker *walker, Frame *frame, Target callee, Target next) {
  callee = scope_skip_stub(walker->scope, callee);
  const CpuVerdict *known = callee.object ? verdict_of(walker, callee) : NULL;
  if (callee.object && !callee.name)
    callee = known ? known->function : target_at(callee.object, callee.place);
  frame->verdict->asks_cpu |= is_cpu_query(callee.name);
  if (!known && callee.name && runtime_never_returns(callee.name)) {
    if (!is_accident(callee.name))
      note_stop(frame);
    return CALL_ENDS_PATH;
  }
  if (frame->seeking_exit || (known ? !known->finished : !is_walkable(walker, callee)))
    return CALL_RETURNS;
  if (known)
    return take_verdict(walker, frame, known, next);
  enter(walker, callee);
  return CALL_PENDING;
}

// The compiler puts nothing after a call that it knows not to return, so the next bytes belong to
// another function.
static bool ends_function(Target at, Target next) {
  Extent function;
  return object_function_at(at.object, at.place, &function) && function.size &&
         next.place.offset - function.start.offset >= function.size;
}

static bool is_tail_call(Target from, Target to) {
  Extent function;
  if (to.object != from.object || !target_section(to))
    return true;
  if (!object_function_at(to.object, to.place, &function))
    return to.place.section != from.place.section;
  const bool starts = function.start.offset == to.place.offset;
  const Target named = starts ? target_at(to.object, to.place) : to;
  if (starts)
    return !named.name || !strstr(named.name, ".cold");
  return to.place.section != from.place.section && to.object->kind != OBJECT_RELOCATABLE;
}

// Without optimisation, gcc up to 12 puts a file's initializers in a function whose body is
// `if (a == 1 && b == 65535) ...`, and calls it with just those arguments.
static bool calls_gcc_initializers(Target at, Target callee) {
  static const uint8_t SETS_ARGUMENTS[] = {0xbe, 0xff, 0xff, 0, 0, 0xbf, 1, 0, 0, 0};
  if (callee.name)
    return str_equal(callee.name, "_Z41__static_initialization_and_destruction_0ii");
  return at.place.offset >= sizeof SETS_ARGUMENTS &&
         memcmp(target_section(at)->bytes.data + at.place.offset - sizeof SETS_ARGUMENTS,
                SETS_ARGUMENTS, sizeof SETS_ARGUMENTS) == 0;
}

static void apply_known_comparison(Frame *frame, CpuInstruction *instruction) {
  if (instruction->flow != CPU_FLOW_BRANCH || !frame->known_equal)
    return;
  frame->known_equal--;
  if (instruction->if_equal || instruction->if_unequal)
    instruction->flow = instruction->if_equal ? CPU_FLOW_JUMP : CPU_FLOW_NEXT;
}

// The call at `at` has just pushed a frame. It slips in below the callee's work, to be run again.
static void await_callee(CpuWalker *walker, Target at) {
  const Target callee = VEC_LAST(&walker->pending);
  *visit_mark(walker, at) = 0;
  VEC_LAST(&walker->pending) = at;
  VEC_PUSH(walker->arena, &walker->pending, callee);
  VEC_LAST(&walker->frames).first_pending++;
  VEC_LAST(&walker->frames).known_equal = calls_gcc_initializers(at, callee) ? 2 : 0;
}

// Queues what follows a jump, branch or call. `frame` is invalid once this returns false, which
// it does if a callee must be walked first.
static bool transfer(CpuWalker *walker, Frame *frame, Target at,
                     const CpuInstruction *instruction) {
  const Target to = cpu_destination(walker->scope, at, instruction);
  const Target next = following(at, instruction);
  const bool is_call = instruction->flow == CPU_FLOW_CALL;
  if (!is_call && !is_tail_call(at, to)) {
    frame->loops |= to.place.section != at.place.section || to.place.offset <= at.place.offset;
    VEC_PUSH(walker->arena, &walker->pending, to);
  } else if (is_call && target_equal(to, next)) {
    VEC_PUSH(walker->arena, &walker->pending, next); // only reads its own address
  } else {
    const CallResult result = call(walker, frame, to, is_call ? next : (Target){0});
    if (result == CALL_PENDING)
      return false;
    if (result == CALL_RETURNS && !is_call)
      note_return(frame);
    else if (result == CALL_RETURNS && ends_function(at, next))
      note_stop(frame);
    else if (result == CALL_RETURNS)
      VEC_PUSH(walker->arena, &walker->pending, next);
  }
  if (instruction->flow == CPU_FLOW_BRANCH)
    VEC_PUSH(walker->arena, &walker->pending, next);
  return true;
}

// False if the instruction faults.
static bool execute(CpuWalker *walker, Frame *frame, Target at, const CpuInstruction *instruction) {
  CpuVerdict *verdict = frame->verdict;
  if (frame->seeking_exit)
    return true;
  const FeatureSet lacking = features_minus(instruction->needs, walker->features);
  if (!features_empty(lacking)) {
    note_fault(walker, frame, (CpuWitness){NULL, at, instruction->mnemonic, lacking},
               following(at, instruction));
    return false;
  }
  if (instruction->is_lzcnt && !features_have(walker->features, FEATURE_LZCNT))
    verdict->miscount = (CpuWitness){NULL, at, instruction->mnemonic, features_of(FEATURE_LZCNT)};
  verdict->asks_cpu |= instruction->is_cpuid;
  if (!verdict->asks_cpu && instruction->operand == CPU_OPERAND_MEMORY) {
    const Target data = cpu_operand_target(walker->scope, at, instruction);
    verdict->asks_cpu = is_cpu_query(data.name ? data.name : target_whole(data).name);
  }
  return true;
}

// Runs the last pending place of the top frame, as far as the next change of flow.
static void run_block(CpuWalker *walker) {
  Frame *frame = &VEC_LAST(&walker->frames);
  Target at = walker->pending.items[--walker->pending.count];
  CpuInstruction instruction;
  for (;; at = following(at, &instruction)) {
    if (cpu_walker_gave_up(walker) || !cpu_decode(walker->decoder, at, &instruction)) {
      note_return(frame);
      return;
    }
    uint32_t *mark = visit_mark(walker, at);
    if (*mark == frame->number)
      return;
    *mark = frame->number;
    walker->instructions++;
    if (!execute(walker, frame, at, &instruction))
      return;
    apply_known_comparison(frame, &instruction);
    if (instruction.flow != CPU_FLOW_NEXT)
      break;
  }
  if (instruction.flow == CPU_FLOW_RETURN) {
    note_return(frame);
  } else if (instruction.flow == CPU_FLOW_TRAP) {
    note_stop(frame);
  } else if (!transfer(walker, frame, at, &instruction)) {
    await_callee(walker, at);
  }
}

static void leave(CpuWalker *walker) {
  Frame *frame = &VEC_LAST(&walker->frames);
  CpuVerdict *verdict = frame->verdict;
  if (frame->loops && !frame->seeking_exit && cpu_verdict_is_certain(verdict)) {
    frame->seeking_exit = true;
    VEC_EACH (next, &frame->after_faults)
      VEC_PUSH(walker->arena, &walker->pending, *next);
    return;
  }
  verdict->checks_cpu |= verdict->asks_cpu && verdict->stops;
  verdict->stops |= verdict->checks_cpu || (frame->seeking_exit && !frame->found_exit) ||
                    (frame->loops && !verdict->ends && !verdict->returns);
  verdict->finished = true;
  walker->frames.count--;
}

const CpuVerdict *cpu_walk(CpuWalker *walker, Target function) {
  const CpuVerdict *verdict = verdict_of(walker, function);
  if (!verdict)
    verdict = enter(walker, function);
  while (walker->frames.count) {
    if (walker->pending.count > VEC_LAST(&walker->frames).first_pending)
      run_block(walker);
    else
      leave(walker);
  }
  return verdict;
}
