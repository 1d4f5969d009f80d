// Bitcode has no file header to say what it is for, only a triple such as x86_64-pc-linux-gnu.
#include "object/lto/lto.h"

typedef struct Architecture {
  const char *prefix;
  Machine machine;
  uint8_t pointer_size;
  ByteOrder order;
  uint32_t numbers[3]; // by Format
} Architecture;

// The first match counts, so a name comes before those that it starts with.
static const Architecture architectures[] = {
    {"x86_64", MACHINE_X86_64, 8, ORDER_LITTLE, {62, 0x1000007, 0x8664}},
    {"i386", MACHINE_X86, 4, ORDER_LITTLE, {3, 7, 0x14c}},
    {"i486", MACHINE_X86, 4, ORDER_LITTLE, {3, 7, 0x14c}},
    {"i586", MACHINE_X86, 4, ORDER_LITTLE, {3, 7, 0x14c}},
    {"i686", MACHINE_X86, 4, ORDER_LITTLE, {3, 7, 0x14c}},
    {"aarch64_be", MACHINE_AARCH64, 8, ORDER_BIG, {183}},
    {"aarch64", MACHINE_AARCH64, 8, ORDER_LITTLE, {183, 0x100000c, 0xaa64}},
    {"arm64_32", MACHINE_AARCH64, 4, ORDER_LITTLE, {183, 0x200000c}},
    {"arm64", MACHINE_AARCH64, 8, ORDER_LITTLE, {183, 0x100000c, 0xaa64}},
    {"armeb", MACHINE_OTHER, 4, ORDER_BIG, {40}},
    {"arm", MACHINE_OTHER, 4, ORDER_LITTLE, {40, 12, 0x1c4}},
    {"thumbeb", MACHINE_OTHER, 4, ORDER_BIG, {40}},
    {"thumb", MACHINE_OTHER, 4, ORDER_LITTLE, {40, 12, 0x1c4}},
    {"riscv64", MACHINE_OTHER, 8, ORDER_LITTLE, {243}},
    {"riscv32", MACHINE_OTHER, 4, ORDER_LITTLE, {243}},
    {"powerpc64le", MACHINE_OTHER, 8, ORDER_LITTLE, {21}},
    {"powerpc64", MACHINE_OTHER, 8, ORDER_BIG, {21}},
    {"powerpcle", MACHINE_OTHER, 4, ORDER_LITTLE, {20}},
    {"powerpc", MACHINE_OTHER, 4, ORDER_BIG, {20}},
    {"s390x", MACHINE_OTHER, 8, ORDER_BIG, {22}},
    {"mips64el", MACHINE_OTHER, 8, ORDER_LITTLE, {8}},
    {"mips64", MACHINE_OTHER, 8, ORDER_BIG, {8}},
    {"mipsel", MACHINE_OTHER, 4, ORDER_LITTLE, {8}},
    {"mips", MACHINE_OTHER, 4, ORDER_BIG, {8}},
    {"loongarch64", MACHINE_OTHER, 8, ORDER_LITTLE, {258}},
    {"loongarch32", MACHINE_OTHER, 4, ORDER_LITTLE, {258}},
    {"sparc64", MACHINE_OTHER, 8, ORDER_BIG, {43}},
    {"sparcv9", MACHINE_OTHER, 8, ORDER_BIG, {43}},
    {"sparc", MACHINE_OTHER, 4, ORDER_BIG, {2}},
    {"", MACHINE_OTHER, 8, ORDER_LITTLE, {0}},
};

static Format format_of_triple(const char *triple) {
  if (str_ends_with(triple, "-elf"))
    return FORMAT_ELF;
  if (strstr(triple, "-apple-") || str_ends_with(triple, "-macho"))
    return FORMAT_MACHO;
  return strstr(triple, "-windows") || strstr(triple, "-uefi") ? FORMAT_COFF : FORMAT_ELF;
}

void object_set_target(Object *object, const char *triple) {
  const Architecture *architecture = architectures;
  while (!str_starts_with(triple, architecture->prefix))
    architecture++;
  object->format = format_of_triple(triple);
  object->machine = architecture->machine;
  object->format_machine = architecture->numbers[object->format];
  object->order = architecture->order;
  const bool narrow = str_ends_with(triple, "x32") || str_ends_with(triple, "abin32");
  object->pointer_size = narrow ? 4 : architecture->pointer_size;
  object->underscored = object->format == FORMAT_MACHO ||
                        (object->format == FORMAT_COFF && object->machine == MACHINE_X86);
}
