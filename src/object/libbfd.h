// The way into libbfd, which reads an object through callbacks from the bytes that the loader
// already holds. Only the files that include this header see libbfd's types.
#ifndef REGAUDIT_OBJECT_LIBBFD_H
#define REGAUDIT_OBJECT_LIBBFD_H

#include "config.h"

#include "base/bytes.h"

#include <bfd.h>

// NULL on failure. `bytes` must outlive the result, whose format is still to be checked. With
// `target` NULL, libbfd tries all that it has.
bfd *libbfd_open(const char *name, const char *target, Bytes *bytes);

// Checks the format, without a word on standard error.
bool libbfd_is_object(bfd *file);

#endif
