// The few words of a consumer's line, in each family's spelling.
#include "query/consumer.h"

#include "base/path.h"
#include "command/driver/identity.h"

Linkers consumer_linkers(Arena *arena, Format format) {
  static const char *const elf_names[] = {"bfd", "gold", "lld", "mold"};
  Linkers linkers = {0};
  for (size_t i = 0; format == FORMAT_ELF && i < COUNT_OF(elf_names); i++)
    VEC_PUSH(arena, &linkers, linker_by_name(arena, elf_names[i]));
  if (format == FORMAT_MACHO) {
    VEC_PUSH(arena, &linkers, (Linker){.kind = LINKER_LD64, .name = "ld64", .version = ""});
    VEC_PUSH(arena, &linkers, (Linker){.kind = LINKER_LD64_LLD, .name = "ld64.lld", .version = ""});
  }
  if (format == FORMAT_COFF)
    VEC_PUSH(arena, &linkers, (Linker){.kind = LINKER_LLD_LINK, .name = "lld-link", .version = ""});
  return linkers;
}

static Strings opening_words(Arena *arena, const Object *sample) {
  const char *darwin =
      sample->machine == MACHINE_AARCH64 ? "-dylib -arch arm64" : "-dylib -arch x86_64";
  return str_split(arena,
                   sample->format == FORMAT_ELF     ? "-shared"
                   : sample->format == FORMAT_MACHO ? darwin
                                                    : "/dll /noentry /nodefaultlib",
                   ' ');
}

Link *consumer_link(Arena *arena, const Linker *linker, const Object *sample,
                    const Strings *libraries, const Strings *symbols) {
  Strings texts = opening_words(arena, sample);
  VEC_EACH (symbol, symbols) {
    if (sample->format != FORMAT_COFF)
      VEC_PUSH(arena, &texts, "-u");
    VEC_PUSH(arena, &texts,
             sample->format == FORMAT_COFF ? str_format(arena, "/include:%s", *symbol) : *symbol);
  }
  VEC_EACH (path, libraries) {
    if (linker->kind == LINKER_MOLD) // mold 1 does not look beside a script
      VEC_PUSH(arena, &texts, str_format(arena, "-L%s", path_folder(arena, *path)));
    VEC_PUSH(arena, &texts, strchr("-@", **path) ? str_format(arena, "./%s", *path) : *path);
  }
  Words words = {0};
  VEC_EACH (text, &texts)
    VEC_PUSH(arena, &words, (Word){*text, ORIGIN_USER});
  return link_simulate(arena, command_parse(arena, linker, &words), sample->loader);
}
