// Finding the two tables of an LLVM bitcode file without decoding its modules.
#ifndef REGAUDIT_OBJECT_LTO_BITSTREAM_H
#define REGAUDIT_OBJECT_LTO_BITSTREAM_H

#include "base/bytes.h"
#include "base/error.h"

typedef struct BitcodeTables {
  Bytes symbols; // empty if the producer wrote none
  Bytes strings;
} BitcodeTables;

bool bitstream_recognizes(Bytes bytes);
bool bitstream_find_tables(Bytes file, BitcodeTables *tables, Error *error);

#endif
