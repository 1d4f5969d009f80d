// Data that compilers compress with zlib or zstd.
#ifndef REGAUDIT_OBJECT_UNPACK_H
#define REGAUDIT_OBJECT_UNPACK_H

#include "base/bytes.h"

// The unpacked size, or 0 if the data is damaged or does not fit.
size_t unpack(Bytes packed, uint8_t *buffer, size_t capacity);

#endif
