// The tables that Windows reads when it loads an image: exports, imports and base relocations.
// libbfd can print them but has no interface to them, so they are read directly.
#include "object/coff/image.h"
#include "object/loader.h"

enum {
  IMPORT_DESCRIPTOR_SIZE = 20,
  EXPORT_HEADER_SIZE = 40,
  BLOCK_HEADER_SIZE = 8,
  BASED_32 = 3,
  BASED_64 = 10
};

// Sections are in order of address, which coff_open_image() has checked.
bool image_place(const CoffImage *image, uint64_t address, Place *place) {
  uint32_t low = 0;
  uint32_t high = image->header.section_count;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    const CoffSection section = coff_section(&image->header, middle);
    if (address < section.address) {
      high = middle;
    } else if (address - section.address >= section.size) {
      low = middle + 1;
    } else {
      *place = (Place){middle, address - section.address};
      return true;
    }
  }
  return false;
}

Bytes image_bytes(const CoffImage *image, uint64_t address) {
  Place place;
  if (!image_place(image, address, &place))
    return (Bytes){image->header.file.data, 0};
  const Bytes stored = coff_section(&image->header, place.section).bytes;
  return place.offset < stored.size
             ? (Bytes){stored.data + place.offset, stored.size - (size_t)place.offset}
             : (Bytes){image->header.file.data, 0};
}

static uint32_t directory_field(const CoffImage *image, Directory directory, size_t field) {
  const size_t at = (size_t)directory * 8 + field * 4;
  return bytes_has(image->header.directories, at, 4) ? coff_u32(image->header.directories.data + at)
                                                     : 0;
}

Bytes image_directory(const CoffImage *image, Directory directory) {
  Bytes bytes = {0};
  bytes_slice(image_bytes(image, directory_field(image, directory, 0)), 0,
              directory_field(image, directory, 1), &bytes);
  return bytes;
}

// NULL if it lies astray, or if the names so far share so many bytes that they must be damaged.
static const char *image_string(CoffImage *image, uint64_t address) {
  Error ignored;
  const char *text = bytes_string(image_bytes(image, address), 0);
  return text && name_budget_spend(&image->budget, strlen(text), &ignored) ? text : NULL;
}

// The list ends with an empty descriptor, whatever size the directory claims.
static const uint8_t *import_descriptor(const CoffImage *image, size_t index) {
  const Bytes list = image_bytes(image, directory_field(image, DIRECTORY_IMPORTS, 0));
  if (!bytes_has(list, index * IMPORT_DESCRIPTOR_SIZE, IMPORT_DESCRIPTOR_SIZE))
    return NULL;
  const uint8_t *descriptor = list.data + index * IMPORT_DESCRIPTOR_SIZE;
  return coff_u32(descriptor + 12) ? descriptor : NULL;
}

static bool check_directory(const CoffImage *image, Directory directory, const char *what,
                            Error *error) {
  return !directory_field(image, directory, 1) || image_directory(image, directory).size ||
         error_set(error, "the %s table lies outside its section", what);
}

bool image_read_needed(Object *object, Error *error) {
  CoffImage *image = object->reader_state;
  const uint32_t imports = directory_field(image, DIRECTORY_IMPORTS, 0);
  if (imports && !image_bytes(image, imports).size)
    return error_set(error, "the import table lies outside its section");
  const uint8_t *descriptor = NULL;
  for (size_t i = 0; (descriptor = import_descriptor(image, i)); i++) {
    const char *name = image_string(image, coff_u32(descriptor + 12));
    if (!name)
      return error_set(error, "the name of imported DLL %zu is damaged", i + 1);
    VEC_PUSH(loader_arena(object->loader), &object->dynamic.needed, name);
  }
  const Bytes exports = image_directory(image, DIRECTORY_EXPORTS);
  if (exports.size >= EXPORT_HEADER_SIZE)
    object->dynamic.soname = image_string(image, coff_u32(exports.data + 12));
  return true;
}

static bool read_exports(Arena *arena, CoffImage *image, Error *error) {
  const Bytes table = image_directory(image, DIRECTORY_EXPORTS);
  if (table.size < EXPORT_HEADER_SIZE)
    return check_directory(image, DIRECTORY_EXPORTS, "export", error);
  const uint64_t count = coff_u32(table.data + 24);
  const Bytes addresses = image_bytes(image, coff_u32(table.data + 28));
  const Bytes names = image_bytes(image, coff_u32(table.data + 32));
  const Bytes ordinals = image_bytes(image, coff_u32(table.data + 36));
  if (!bytes_has(names, 0, count * 4) || !bytes_has(ordinals, 0, count * 2))
    return error_set(error, "the list of exports runs past the end of its section");
  for (size_t i = 0; i < count; i++) {
    const char *name = image_string(image, coff_u32(names.data + i * 4));
    const size_t at = (size_t)coff_u16(ordinals.data + i * 2) * 4;
    if (!name || !bytes_has(addresses, at, 4))
      return error_set(error, "export %zu is damaged", i + 1);
    VEC_PUSH(arena, &image->linkages, (ImageLinkage){name, coff_u32(addresses.data + at), NULL});
  }
  return true;
}

static bool read_imports_of(Object *object, const uint8_t *descriptor, const char *dll,
                            Error *error) {
  Arena *arena = loader_arena(object->loader);
  CoffImage *image = object->reader_state;
  const size_t size = object->pointer_size;
  const uint32_t slots = coff_u32(descriptor + 16);
  const Bytes list = image_bytes(image, coff_u32(descriptor) ? coff_u32(descriptor) : slots);
  for (size_t at = 0; list.data && bytes_has(list, at, size) && coff_pointer(list.data + at, size);
       at += size) {
    const uint64_t entry = coff_pointer(list.data + at, size);
    const bool by_number = entry >> (size * 8 - 1);
    const char *name = by_number ? str_format(arena, "%.255s#%u", dll, (unsigned)(entry & 0xffff))
                                 : image_string(image, entry + 2);
    // Descriptors that share one list could name more imports than the file has room for.
    if (!name || image->linkages.count > object->bytes.size / 4 ||
        !name_budget_spend(&image->budget, strlen(dll), error))
      return error_set(error, "import %zu from %s is damaged", at / size + 1, dll);
    VEC_PUSH(arena, &image->linkages, (ImageLinkage){name, (uint32_t)(slots + at), dll});
  }
  return true;
}

static int compare_linkages(const void *left, const void *right) {
  return ORDER_OF(((const ImageLinkage *)left)->address, ((const ImageLinkage *)right)->address);
}

bool image_read_linkages(Object *object, Error *error) {
  CoffImage *image = object->reader_state;
  if (!read_exports(loader_arena(object->loader), image, error))
    return false;
  image->export_count = image->linkages.count;
  for (size_t i = 0; i < object->dynamic.needed.count; i++)
    if (!read_imports_of(object, import_descriptor(image, i), object->dynamic.needed.items[i],
                         error))
      return false;
  if (image->linkages.count > image->export_count)
    qsort(image->linkages.items + image->export_count, image->linkages.count - image->export_count,
          sizeof(ImageLinkage), compare_linkages);
  return true;
}

static int compare_addresses(const void *left, const void *right) {
  return ORDER_OF(*(const uint32_t *)left, *(const uint32_t *)right);
}

bool image_read_pointers(Object *object, Error *error) {
  CoffImage *image = object->reader_state;
  const unsigned wanted = object->pointer_size == 8 ? BASED_64 : BASED_32;
  const Bytes table = image_directory(image, DIRECTORY_RELOCATIONS);
  for (size_t block = 0; bytes_has(table, block, BLOCK_HEADER_SIZE);) {
    const uint32_t page = coff_u32(table.data + block);
    const uint32_t size = coff_u32(table.data + block + 4);
    if (size < BLOCK_HEADER_SIZE || !bytes_has(table, block, size))
      return error_set(error, "a block of base relocations has the impossible size %u", size);
    for (size_t at = BLOCK_HEADER_SIZE; at + 2 <= size; at += 2) {
      const uint16_t entry = coff_u16(table.data + block + at);
      if (entry >> 12 == wanted)
        VEC_PUSH(loader_arena(object->loader), &image->pointers, page + (entry & 0xfffU));
    }
    block += size;
  }
  VEC_SORT(&image->pointers, compare_addresses);
  return check_directory(image, DIRECTORY_RELOCATIONS, "base relocation", error);
}

size_t image_first_pointer(const CoffImage *image, uint64_t address) {
  size_t low = 0;
  size_t high = image->pointers.count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (image->pointers.items[middle] < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool image_follow(const Object *object, uint64_t address, uint64_t *target) {
  const CoffImage *image = object->reader_state;
  const Bytes field = image_bytes(image, address);
  if (field.size < object->pointer_size)
    return false;
  *target = coff_pointer(field.data, object->pointer_size) - image->header.image_base;
  return true;
}
