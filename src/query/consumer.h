// A consumer is an imagined link that has nothing but some libraries on its line. It is a shared
// library, since the archives may need what only a real program has.
#ifndef REGAUDIT_QUERY_CONSUMER_H
#define REGAUDIT_QUERY_CONSUMER_H

#include "link/link.h"

typedef VEC(Linker) Linkers;

// Those whose models can link objects of this format.
Linkers consumer_linkers(Arena *arena, Format format);

// `symbols` are what the consumer refers to. `sample` is an object of the libraries.
Link *consumer_link(Arena *arena, const Linker *linker, const Object *sample,
                    const Strings *libraries, const Strings *symbols);

#endif
