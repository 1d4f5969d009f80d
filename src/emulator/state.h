// The inside of a guest, for the files of this folder.
#ifndef REGAUDIT_EMULATOR_STATE_H
#define REGAUDIT_EMULATOR_STATE_H

#include "emulator/inspect.h"

#include <setjmp.h>

enum {
  SMALL_PAGE = 256, // most sections of objects are no larger
  WORD_BITMAP = GUEST_PAGE / 4 / 64,
  HEAP_UNIT = 16,
  HEAP_LINE = 128,
  LARGEST_REUSED = 1024,
  RETURN_ADDRESS = STUB_AREA - STUB_SIZE // given to a function that the host calls
};

typedef enum PageKind {
  PAGE_STATIC,
  PAGE_HEAP,
  PAGE_STACK
} PageKind;

// What a page holds. Bytes past `size` are zero.
typedef struct PageContents {
  uint8_t *bytes;
  uint8_t *unknown; // a bit a byte; NULL if all are known
  uint32_t size;
  uint32_t epoch; // in which it was copied; 0 while it is the space's, and must not be written
} PageContents;

typedef struct Page {
  PageContents now;
  PageKind kind;
  Address address;
  const Region *region;
  const Piece *piece;   // the last that was asked for
  size_t journal_entry; // holds what it was before the epoch
  uint32_t accessed_in; // the serial of the run that `accessed` is about
  uint64_t accessed[WORD_BITMAP];
} Page;

// How to undo one change: to a page, or else the freeing of a block.
typedef struct Undo {
  Page *page;
  PageContents contents;
  size_t block;
} Undo;

typedef enum BlockKind {
  BLOCK_CODE,
  BLOCK_MODEL,
  BLOCK_MISSING,
  BLOCK_RESOLVER,
  BLOCK_RETURN // to the host
} BlockKind;

typedef struct Block Block;

typedef struct BlockSlot {
  Address pc;
  Block *block;
} BlockSlot;

// A straight run of instructions, or a function that has none here.
struct Block {
  Address pc;
  Address end;
  BlockSlot next[2]; // where it last went: on to `end`, and elsewhere
  uint32_t count;
  uint32_t ran_in;    // a stamp: see Guest.stamp
  uint32_t called_in; // likewise
  uint8_t kind;       // a BlockKind
  uint8_t flow;       // a Flow
  bool is_thunk;      // it is short, and has been called
  bool is_transient;  // it is in Guest.body_blocks
  const Stub *stub;
  Dataflow *dataflow;         // by instruction, once it is needed
  Instruction instructions[]; // and then its exit, of which there is only the handler
};

typedef enum Chain {
  CHAIN_RUNNING,
  CHAIN_AT_EXIT, // of Guest.block, which leads to Cpu.pc
  CHAIN_TAINTED  // Cpu.instruction has met something unknown
} Chain;

// One entry of the host into guest code.
typedef struct Activation {
  jmp_buf resume;
  size_t depth; // the frames below it
  struct Activation *outer;
} Activation;

typedef struct Heap {
  Address start;
  Address end;
  Address run_start; // what lies above belongs to the running run
  VEC(HeapBlock) blocks;
  VEC(uint32_t) first_blocks; // by HEAP_LINE: the first that ends in it or later
  VEC(uint32_t) reusable[LARGEST_REUSED / HEAP_UNIT + 1];
} Heap;

struct Guest {
  Cpu *cpu;
  // What the dispatch loop needs.
  Block *block; // the one that is running
  Chain chain;
  int64_t steps_left;
  int64_t pause_at; // with fewer steps left, an exit returns to dispatch()
  uint32_t stamp;   // tells the running run from all others in the space
  RegisterSet unknown;
  RegisterSet stays_unknown; // whatever the running instruction's Dataflow says
  bool is_tainted;           // the running instruction has used something unknown
  bool in_model;
  bool result_is_unknown; // of the running model
  bool called_is_unknown; // the result of the last guest_call()
  const char *unknown_source;
  Instruction single_step[2];
  const char *model_name;
  Block *calling_block; // the last block that ended in a call
  Block *last_jump;     // and the last that ended in a jump
  // Calls
  VEC(Frame) frames;
  VEC(uint32_t) frame_calls; // by frame: its Call, for those that have one yet
  uint64_t frame_serial;
  Activation *activation;
  unsigned activations;
  // Memory
  Arena *arena;
  Space *space;
  PairMap static_pages;
  Page *recent_pages[TLB_SIZE];
  VEC(Page *) heap_pages;
  VEC(Page *) stack_pages; // from the top down
  size_t stack_pages_used;
  uint8_t *stack_bytes; // the topmost pages lie here in a row
  Address stack_top;
  Heap heap;
  uint64_t bytes_in_pages;
  VEC(uint8_t *) spare_pages[2]; // small and whole
  VEC(uint16_t) filled_tlb;      // the indexes at which either TLB may have an entry
  bool is_tlb_filled[TLB_SIZE];
  VEC(Undo) journal;
  size_t run_journal; // where the last run's entries start
  unsigned snapshots;
  uint32_t epoch;
  // The running run, or the last
  Run *run;
  Arena *run_arena;
  const RunRequest *request;
  jmp_buf stop;
  Address body_start; // of an initializer's own code
  uint64_t body_size;
  PairMap body_blocks; // pc -> Block, in run_arena
  const Key *last_key; // that the running model has noted, until it notes a second
  Address required;    // the function that sets up the standard streams, once they are needed
  bool has_tried_streams;
  bool is_setting_up_streams;
};

static inline size_t guest_word(const Guest *guest) {
  return guest->space->platform.pointer_size;
}

// ---- page.c

// NULL if nothing is mapped there. Space.failure says whether a new page is sound.
Page *page_find(Guest *guest, Address address);
const Piece *page_piece(Page *page, Address address);

// Gives it `size` bytes or more of its own, of this epoch.
void page_make_writable(Guest *guest, Page *page, size_t size);
void page_read(const PageContents *contents, size_t offset, void *to, size_t size);
bool page_has_unknown(const PageContents *contents, size_t offset, size_t size);
void page_mark(Guest *guest, Page *page, size_t offset, size_t size, bool unknown);

void tlb_fill(Guest *guest, TlbEntry *tlb, Address address, TlbEntry entry);
void tlb_fill_for_stack(Guest *guest, const Page *page);
void tlb_flush(Guest *guest);

// Starts an epoch, with a clean stack.
void memory_begin_run(Guest *guest);

// ---- heap.c

void heap_begin_run(Guest *guest);
void heap_truncate(Guest *guest, Snapshot snapshot);

// ---- block.c

void block_begin_run(Guest *guest);
Block *block_at(Guest *guest, Address pc);

// NULL unless it has been decoded.
Block *block_known(const Guest *guest, Address pc);

// The same, but a PLT entry is passed over, so that a call costs no more for going through one.
Block *block_past_linkage(Guest *guest, Address pc);
const Dataflow *block_dataflow(Guest *guest, Block *block);

// ---- dispatch.c

// Runs from Cpu.pc until the function that the host called returns.
void dispatch(Guest *guest);

// The exit for a block of this kind and flow.
Handler *dispatch_exit(const Block *block);

// ---- unknown.c

// The running instruction has loaded something unknown.
void unknown_taint(Guest *guest);

// Runs the rest of the block, whose instructions before `first` have run.
void unknown_run_block(Guest *guest, Block *block, size_t first);

// ---- call.c

void call_push(Guest *guest, Block *caller, Block *callee);
void call_retarget(Guest *guest, Block *callee);
void call_pop(Guest *guest);

// Runs a block that is not code, and returns from it.
void call_stand_in(Guest *guest, const Block *block);
Moment guest_moment(Guest *guest);

// ---- run.c

void guest_doubt(Guest *guest, const char *reason);
_Noreturn void guest_demand(Guest *guest, Object *object);
void guest_require_streams(Guest *guest);

#endif
