// Native code for objects that hold only compiler IR.
#include "object/cache.h"
#include "object/reader.h"

void loader_prepare_native(Loader *loader, Object *const *objects, size_t count) {
  (void)loader;
  for (size_t i = 0; i < count; i++)
    object_native(objects[i]);
}

Object *object_native(Object *object) {
  if (object->lto == LTO_NONE || object->lto == LTO_FAT)
    return object;
  problems_add(loader_problems(object->loader), object->file, object->member,
               "it holds compiler IR only");
  return NULL;
}
