// The table of binary formats.
#include "object/reader.h"

#include "object/coff/coff.h"
#include "object/elf/elf.h"
#include "object/lto/lto.h"
#include "object/macho/macho.h"

// The first to recognize a file gets it, so formats with a weak signature come last.
static const FileFormat *const formats[] = {
    &elf_format, &bitcode_format, &macho_format, &universal_format, &tbd_format, &coff_format,
};

const FileFormat *format_of(Bytes bytes) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (formats[i]->recognizes(bytes))
      return formats[i];
  return NULL;
}
