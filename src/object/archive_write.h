// Writing an archive with its index. The same members always give the same bytes.
#ifndef REGAUDIT_OBJECT_ARCHIVE_WRITE_H
#define REGAUDIT_OBJECT_ARCHIVE_WRITE_H

#include "object/loader.h"

typedef struct NewMember {
  const char *name;
  Bytes bytes;
  Strings symbols; // for the index
} NewMember;

typedef VEC(NewMember) NewMembers;

// The global symbols that an object defines, as an index spells them.
Strings archive_symbols_of(Arena *arena, Object *object);

NewMember archive_copy_member(Arena *arena, Member *member);

// In the BSD form for Mach-O, and else in GNU's, which the linkers for Windows read too.
bool archive_write(Arena *arena, const NewMembers *members, Format format, Bytes *archive,
                   Error *error);

#endif
