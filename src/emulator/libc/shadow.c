// Where sanitizers keep their shadow memory. Guest memory asks this, so it calls nothing there.
#include "emulator/libc/table.h"

enum {
  SHADOW_START = 0x7fff8000 // ASan's on x86-64, and the lowest of all
};

// ASan's is an address divided by 8, plus a constant. MSan's, and its origins, are an address with
// high bits flipped, which can be anywhere in user space.
bool model_is_shadow(const Platform *platform, Address address) {
  if (platform->pointer_size == 4)
    return address >= 0x20000000 + IMAGE_BASE / 8 && address < 0x40000000;
  return address >= SHADOW_START && address >> 47 == 0;
}
