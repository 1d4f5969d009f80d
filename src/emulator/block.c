// Decoding each straight run of instructions once, and finding it again by its address.
//
// Most of the code that start-up runs is the initializers' own, and runs once. Its blocks are
// transient: they last only as long as the run, and no lasting block may lead to one.
#include "emulator/state.h"

enum {
  LONGEST_BLOCK = 96,
  LONGEST_INSTRUCTION = 16,
  LONGEST_CONTEXT = 8, // instructions that depend on one before them
  RECENT_BLOCK_BITS = 12,
  MOST_REDIRECTIONS = 4
};

static Address without_mode(const Space *space, Address pc) {
  return space->platform.processor->mode_bit ? pc & ~(Address)1 : pc;
}

static Bytes loaded_page(Guest *guest, const Region *region, Address page) {
  const Bytes bytes = space_page(guest->space, region, page);
  if (guest->space->failure)
    guest_give_up(guest, "%s", guest->space->failure);
  return bytes;
}

// An instruction near the end of a page may go on in the next, and is put together in `joined`.
static Bytes code_at(Guest *guest, const Region *region, Address address, Address end,
                     uint8_t *joined) {
  const size_t offset = (size_t)(address % GUEST_PAGE);
  const Bytes page = loaded_page(guest, region, address - offset);
  const size_t size =
      end - address < LONGEST_INSTRUCTION ? (size_t)(end - address) : LONGEST_INSTRUCTION;
  if (offset + LONGEST_INSTRUCTION <= page.size)
    return (Bytes){
        page.data + offset,
        (size_t)(end - address < page.size - offset ? end - address : page.size - offset)};
  const size_t first = size < GUEST_PAGE - offset ? size : GUEST_PAGE - offset;
  page_read(&(PageContents){.bytes = (uint8_t *)page.data, .size = (uint32_t)page.size}, offset,
            joined, first);
  if (first < size) {
    const Bytes next = loaded_page(guest, region, address - offset + GUEST_PAGE);
    page_read(&(PageContents){.bytes = (uint8_t *)next.data, .size = (uint32_t)next.size}, 0,
              joined + first, size - first);
  }
  return (Bytes){joined, size};
}

// Gives how many there are. A block ends before bytes that are no instruction.
static uint32_t decode(Guest *guest, Address pc, Instruction *instructions, Dataflow *dataflow) {
  const Space *space = guest->space;
  const Region *region = space_region(space, pc);
  const Piece *piece = region_piece(region, pc);
  const Address end = piece->start + piece->size;
  Decoder decoder = {.pc = pc};
  uint8_t joined[LONGEST_INSTRUCTION];
  uint32_t count = 0;
  while (without_mode(space, decoder.pc) < end &&
         count < (decoder.context ? LONGEST_BLOCK : LONGEST_BLOCK - LONGEST_CONTEXT)) {
    Instruction *instruction = &instructions[count];
    *instruction = (Instruction){.pc = decoder.pc};
    if (decoder.code.size < LONGEST_INSTRUCTION)
      decoder.code = code_at(guest, region, without_mode(space, decoder.pc), end, joined);
    decoder.dataflow = dataflow ? &dataflow[count] : NULL;
    const Bytes code = decoder.code;
    if (!space->platform.processor->decode(&decoder, instruction))
      break;
    count++;
    if (instruction->flow != FLOW_NEXT)
      break;
    decoder.pc = instruction->pc + instruction->length;
    decoder.code = (Bytes){code.data + instruction->length, code.size - instruction->length};
  }
  return count;
}

static Block *new_block(Arena *arena, BlockKind kind, Address pc, const Instruction *instructions,
                        uint32_t count) {
  Block *block =
      arena_alloc(arena, 1, sizeof(Block) + count * sizeof(Instruction) + sizeof(Handler *));
  *block = (Block){.pc = pc, .end = pc, .count = count, .kind = (uint8_t)kind};
  // A guest can jump to any address, so even a slot that is not in use must be true.
  block->next[0] = block->next[1] = (BlockSlot){pc, block};
  if (count) {
    memcpy(block->instructions, instructions, count * sizeof *instructions);
    block->end = instructions[count - 1].pc + instructions[count - 1].length;
    block->flow = instructions[count - 1].flow;
  }
  block->instructions[count].handler = dispatch_exit(block);
  return block;
}

static Block *decode_block(Guest *guest, Arena *arena, Address pc) {
  const Region *region = space_region(guest->space, pc);
  const Piece *piece = region ? region_piece(region, pc) : NULL;
  if (pc < GUEST_PAGE && !piece)
    guest_die(guest, "calls a null pointer");
  if (!piece || object_contents(piece->object)->sections.items[piece->section].kind != SECTION_CODE)
    guest_give_up(guest, "jumps to an address that holds no code");
  Instruction instructions[LONGEST_BLOCK];
  const uint32_t count = decode(guest, pc, instructions, NULL);
  if (count == 0) {
    guest->cpu->instruction = NULL;
    guest->cpu->pc = pc;
    guest_give_up(guest, "holds an instruction that cannot be decoded");
  }
  if (guest->space->platform.processor->fuse)
    guest->space->platform.processor->fuse(instructions, count);
  return new_block(arena, BLOCK_CODE, pc, instructions, count);
}

// This also parts fused instructions, so that each can be run alone.
const Dataflow *block_dataflow(Guest *guest, Block *block) {
  if (!block->dataflow) {
    Instruction instructions[LONGEST_BLOCK];
    Dataflow dataflow[LONGEST_BLOCK] = {0};
    decode(guest, block->pc, instructions, dataflow);
    memcpy(block->instructions, instructions, block->count * sizeof *instructions);
    block->dataflow = vec_copy(guest->space->arena, dataflow, block->count, sizeof *dataflow);
  }
  return block->dataflow;
}

static Block *stand_in(Space *space, Address pc, const Stub *stub) {
  const BlockKind kind = !stub            ? BLOCK_RETURN
                         : stub->model    ? BLOCK_MODEL
                         : stub->resolver ? BLOCK_RESOLVER
                                          : BLOCK_MISSING;
  Block *block = new_block(space->arena, kind, pc, NULL, 0);
  block->stub = stub;
  return block;
}

// Where a stub or a veneer leads; `pc` itself if it is neither, or leads nowhere.
static Address redirect(Space *space, Address pc) {
  const Stub *stub = space_stub(space, pc);
  if (stub && stub->resolver) {
    const Address model = space_model_at(space, stub->resolver);
    return model == stub->resolver ? pc : model;
  }
  if (stub) {
    const Target target = stub->from && !stub->is_missing ? space_target(space, pc) : (Target){0};
    const bool is_at_hand = target.object && space_accepts(space, target.object);
    return is_at_hand ? space_entry(space, target.object, target.place) : pc;
  }
  const Region *region = space_region(space, pc);
  return region && region->veneers && pc >= region->veneers ? space_veneer_target(space, region, pc)
                                                            : pc;
}

// Where a PLT entry leads, as the loader has bound it; 0 if the block is none.
static Address linkage_target(Guest *guest, const Block *block) {
  const Platform *platform = &guest->space->platform;
  const Address slot = platform->processor->jump_slot
                           ? platform->processor->jump_slot(block->instructions, block->count)
                           : 0;
  const Region *region = slot ? space_region(guest->space, slot) : NULL;
  const Piece *piece = region ? region_piece(region, slot) : NULL;
  if (!piece || slot % platform->pointer_size ||
      object_contents(piece->object)->sections.items[piece->section].kind != SECTION_SLOTS)
    return 0;
  return space_slot(guest->space, piece, slot);
}

static Block *find_block(Guest *guest, Address pc) {
  Space *space = guest->space;
  Block *block = pair_map_get(&space->blocks, pc, 0);
  if (block)
    return block;
  Address real = pc;
  for (Address last = 0, hops = 0; real != last && hops < MOST_REDIRECTIONS; hops++) {
    last = real;
    real = space_model_at(space, redirect(space, real));
  }
  block = real == pc ? NULL : pair_map_get(&space->blocks, real, 0);
  if (!block) {
    const Stub *stub = space_stub(space, real);
    block = stub || without_mode(space, real) == RETURN_ADDRESS
                ? stand_in(space, real, stub)
                : decode_block(guest, space->arena, real);
    pair_map_put(space->arena, &space->blocks, real, 0, block);
  }
  pair_map_put(space->arena, &space->blocks, pc, 0, block);
  return block;
}

void block_begin_run(Guest *guest) {
  const Address entry = without_mode(guest->space, guest->request->function);
  const Region *region = guest->request->is_initializer ? space_region(guest->space, entry) : NULL;
  const Piece *piece = region ? region_piece(region, entry) : NULL;
  Extent body = {0};
  const bool has_body =
      piece && space_model_at(guest->space, guest->request->function) == guest->request->function &&
      object_function_at(piece->object, (Place){piece->section, entry - piece->start}, &body);
  guest->body_start = has_body ? piece->start + body.start.offset : 0;
  guest->body_size = has_body ? body.size : 0;
  guest->body_blocks = (PairMap){0};
}

static Block *body_block(Guest *guest, Address pc) {
  Block *block = pair_map_get(&guest->body_blocks, pc, 0);
  if (!block) {
    block = decode_block(guest, guest->run_arena, pc);
    block->is_transient = true;
    pair_map_put(guest->run_arena, &guest->body_blocks, pc, 0, block);
  }
  return block;
}

Block *block_at(Guest *guest, Address pc) {
  Space *space = guest->space;
  if (pc - guest->body_start < guest->body_size)
    return body_block(guest, pc);
  if (!space->recent_blocks)
    space->recent_blocks = ARENA_ARRAY(space->arena, BlockSlot, 1 << RECENT_BLOCK_BITS);
  BlockSlot *recent = &space->recent_blocks[pair_hash(0, pc) >> (64 - RECENT_BLOCK_BITS)];
  if (recent->pc != pc || !recent->block)
    *recent = (BlockSlot){pc, find_block(guest, pc)};
  return recent->block;
}

Block *block_past_linkage(Guest *guest, Address pc) {
  Block *block = block_at(guest, pc);
  const Address target = linkage_target(guest, block);
  return target ? block_at(guest, target) : block;
}

Block *block_known(const Guest *guest, Address pc) {
  Block *block = pair_map_get(&guest->body_blocks, pc, 0);
  return block ? block : pair_map_get(&guest->space->blocks, pc, 0);
}

bool guest_ran(const Guest *guest, Address pc) {
  const Block *block = block_known(guest, pc);
  return block && block->ran_in == guest->stamp;
}
