// ld64 passes over an undefined symbol that no relocation uses, so the needed anchors also get a
// section of pointers. Its header goes into the object's one segment command, which moves all else
// in the file. Definitions stand before undefined symbols, so an own anchor renumbers those.
#include "object/anchor.h"

#include "object/macho/file.h"

enum {
  HEADER_SIZE = 32,
  SEGMENT_SIZE = 72,
  SECTION_SIZE = 80,
  MOST_SECTIONS = 255
};

enum {
  LC_SYMTAB = 0x2,
  LC_DYSYMTAB = 0xb,
  LC_SEGMENT_64 = 0x19,
  LC_DATA_IN_CODE = 0x29,
  LC_LINKER_OPTIMIZATION_HINT = 0x2e
};

// The second word of a relocation. Type 0 is a plain address on every processor.
#define RELOCATION_SYMBOL 0x00ffffffU
#define RELOCATION_EXTERN 0x08000000U
#define RELOCATION_OF_POINTER 0x06000000U

// Offsets of load commands in the new file; 0 for one that is absent.
typedef struct Edit {
  Buffer *file;
  size_t segment;
  size_t symbols;
  size_t ranges; // LC_DYSYMTAB
  uint32_t shift;
} Edit;

static uint32_t word_at(const Edit *edit, size_t offset) {
  return le32(edit->file->bytes.items + offset);
}

static void add_to(const Edit *edit, size_t offset, size_t amount) {
  buffer_store(edit->file, offset, 4, word_at(edit, offset) + amount);
}

static void move_offset(const Edit *edit, size_t field) {
  if (word_at(edit, field))
    add_to(edit, field, edit->shift);
}

static size_t section_header(const Edit *edit, size_t index) {
  return edit->segment + SEGMENT_SIZE + index * SECTION_SIZE;
}

static uint32_t section_count(const Edit *edit) {
  return word_at(edit, edit->segment + 64);
}

// The reader has checked that the commands lie inside the file.
static void find_commands(Edit *edit) {
  size_t at = HEADER_SIZE;
  for (uint32_t left = word_at(edit, 16); left > 0; left--, at += word_at(edit, at + 4)) {
    const uint32_t type = word_at(edit, at);
    const uint32_t size = word_at(edit, at + 4);
    edit->segment = type == LC_SEGMENT_64 && !edit->segment ? at : edit->segment;
    edit->symbols = type == LC_SYMTAB ? at : edit->symbols;
    edit->ranges = type == LC_DYSYMTAB && size >= 80 ? at : edit->ranges;
    if ((type == LC_DATA_IN_CODE || type == LC_LINKER_OPTIMIZATION_HINT) && size >= 16)
      move_offset(edit, at + 8);
  }
}

static void make_room_for_section(Edit *edit, Bytes old) {
  const size_t end = section_header(edit, section_count(edit));
  buffer_add_zeros(edit->file, SECTION_SIZE);
  memcpy(edit->file->bytes.items + end + SECTION_SIZE, old.data + end, old.size - end);
  memset(edit->file->bytes.items + end, 0, SECTION_SIZE);
  add_to(edit, 20, SECTION_SIZE);
  add_to(edit, edit->segment + 4, SECTION_SIZE);
  edit->shift = SECTION_SIZE;
  find_commands(edit);
  move_offset(edit, edit->segment + 40);
  for (size_t i = 0; i < section_count(edit); i++) {
    move_offset(edit, section_header(edit, i) + 48);
    move_offset(edit, section_header(edit, i) + 56);
  }
}

static void renumber_from(const Edit *edit, uint32_t first) {
  for (size_t i = 0; i < section_count(edit); i++) {
    const size_t header = section_header(edit, i);
    for (size_t entry = 0; entry < word_at(edit, header + 60); entry++) {
      const size_t at = word_at(edit, header + 56) + entry * RELOCATION_SIZE + 4;
      if (word_at(edit, at) & RELOCATION_EXTERN && (word_at(edit, at) & RELOCATION_SYMBOL) >= first)
        add_to(edit, at, 1);
    }
  }
}

static void add_symbol(Buffer *symbols, size_t name, uint8_t type) {
  buffer_add_number(symbols, 4, name);
  buffer_add_number(symbols, 1, type);
  buffer_add_zeros(symbols, NLIST_SIZE - 5);
}

// Returns the new number of symbols.
static size_t replace_symbols(const Edit *edit, const MachoFile *macho, const Anchors *anchors) {
  Buffer symbols = {.arena = edit->file->arena};
  Buffer strings = symbols;
  const size_t count = macho->symbols.size / NLIST_SIZE;
  const size_t defined = edit->ranges ? word_at(edit, edit->ranges + 24) : count;
  const size_t split = (defined < count ? defined : count) * NLIST_SIZE;
  buffer_add_bytes(&strings, macho->strings);
  buffer_add_zeros(&strings, 1);
  buffer_add_bytes(&symbols, (Bytes){macho->symbols.data, split});
  if (anchors->own) {
    add_symbol(&symbols, buffer_add_string(&strings, anchors->own), N_ABS | N_EXT | N_PEXT);
    renumber_from(edit, (uint32_t)(split / NLIST_SIZE));
  }
  if (split < macho->symbols.size)
    buffer_add_bytes(&symbols, (Bytes){macho->symbols.data + split, macho->symbols.size - split});
  VEC_EACH (name, &anchors->needed)
    add_symbol(&symbols, buffer_add_string(&strings, *name), N_EXT);
  if (edit->ranges) {
    add_to(edit, edit->ranges + 20, anchors->own != NULL);
    add_to(edit, edit->ranges + 24, anchors->own != NULL);
    add_to(edit, edit->ranges + 28, anchors->needed.count);
  }
  buffer_align(edit->file, POINTER_SIZE, 0);
  buffer_store(edit->file, edit->symbols + 8, 4,
               buffer_add_bytes(edit->file, buffer_bytes(&symbols)));
  buffer_store(edit->file, edit->symbols + 12, 4, symbols.bytes.count / NLIST_SIZE);
  buffer_store(edit->file, edit->symbols + 20, 4, buffer_align(&strings, POINTER_SIZE, 0));
  buffer_store(edit->file, edit->symbols + 16, 4,
               buffer_add_bytes(edit->file, buffer_bytes(&strings)));
  return symbols.bytes.count / NLIST_SIZE;
}

// The segment grows, in memory and in the file alike, to reach the pointers.
static void add_pointers(const Edit *edit, size_t first_symbol, size_t count) {
  Buffer *file = edit->file;
  const size_t header = section_header(edit, section_count(edit));
  const size_t size = count * POINTER_SIZE;
  const size_t offset = buffer_add_zeros(file, size);
  const uint64_t span = offset - word_at(edit, edit->segment + 40);
  const uint64_t memory = le64(file->bytes.items + edit->segment + 32);
  const uint64_t address = ((span > memory ? span : memory) + 7) / 8 * 8;
  memcpy(file->bytes.items + header, "__const\0\0\0\0\0\0\0\0\0__DATA", 23);
  buffer_store(file, header + 32, 8, address);
  buffer_store(file, header + 40, 8, size);
  buffer_store(file, header + 48, 4, offset);
  buffer_store(file, header + 52, 4, 3);
  buffer_store(file, header + 56, 4, file->bytes.count);
  buffer_store(file, header + 60, 4, count);
  for (size_t i = 0; i < count; i++) {
    buffer_add_number(file, 4, i * POINTER_SIZE);
    buffer_add_number(file, 4, (first_symbol + i) | RELOCATION_EXTERN | RELOCATION_OF_POINTER);
  }
  buffer_store(file, edit->segment + 32, 8, address + size);
  buffer_store(file, edit->segment + 48, 8, span + size);
  add_to(edit, edit->segment + 64, 1);
}

bool macho_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error) {
  const MachoFile *macho = object->reader_state;
  Edit edit = {.file = file};
  buffer_add_bytes(file, object->bytes);
  find_commands(&edit);
  if (macho->segments.count != 1 || !edit.symbols || section_count(&edit) >= MOST_SECTIONS ||
      (edit.ranges && word_at(&edit, edit.ranges + 60)))
    return error_set(error, "it lacks a segment or a symbol table, or has indirect symbols");
  const size_t needed = anchors->needed.count;
  if (needed)
    make_room_for_section(&edit, object->bytes);
  const size_t symbols = replace_symbols(&edit, macho, anchors);
  if (needed)
    add_pointers(&edit, symbols - needed, needed);
  return true;
}
