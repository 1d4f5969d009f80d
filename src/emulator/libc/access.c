// Text is viewed in place where it lies in one page, and copied only where it does not.
#include "emulator/libc/access.h"

enum {
  BYTES_A_STEP = 16,
  LARGEST_BUFFER = 64 << 20
};

void store_if_wanted(Guest *guest, Address address, unsigned size, uint64_t value) {
  if (address)
    cpu_store(guest_cpu(guest), address, size, value);
}

static uint8_t *buffer_extend(Guest *guest, GuestBuffer *buffer, uint64_t more) {
  if (more > LARGEST_BUFFER - buffer->count)
    guest_give_up(guest, "handles a text of more than %d MB", LARGEST_BUFFER >> 20);
  guest_spend(guest, more);
  const size_t before = buffer->count;
  VEC_EXTEND(guest_scratch(guest), buffer, before + (size_t)more);
  return buffer->items + before;
}

void buffer_add(Guest *guest, GuestBuffer *buffer, Bytes more) {
  if (more.size)
    memcpy(buffer_extend(guest, buffer, more.size), more.data, more.size);
}

void buffer_repeat(Guest *guest, GuestBuffer *buffer, uint8_t byte, uint64_t count) {
  if (count)
    memset(buffer_extend(guest, buffer, count), byte, (size_t)count);
}

static Bytes view_up_to(Guest *guest, Address address, uint64_t limit, bool terminated) {
  GuestBuffer copy = {0};
  while (copy.count < limit) {
    Bytes part = guest_view(guest, address + copy.count);
    const bool reaches_limit = part.size >= limit - copy.count;
    if (reaches_limit)
      part.size = (size_t)(limit - copy.count);
    const uint8_t *end = terminated ? memchr(part.data, 0, part.size) : NULL;
    if (end)
      part.size = (size_t)(end - part.data);
    if (!copy.count && (end || reaches_limit)) {
      if (part.size >= (size_t)8 * BYTES_A_STEP)
        guest_spend(guest, part.size / BYTES_A_STEP);
      return part;
    }
    buffer_add(guest, &copy, part);
    if (end)
      break;
  }
  return buffer_bytes(&copy);
}

Bytes view_bytes(Guest *guest, Address address, uint64_t size) {
  return view_up_to(guest, address, size, false);
}

Bytes view_text(Guest *guest, Address address, uint64_t limit) {
  return view_up_to(guest, address, limit, true);
}

Bytes narrowed_text(Guest *guest, Address address, uint64_t limit) {
  const unsigned size = guest_abi(guest)->wchar_size;
  GuestBuffer text = {0};
  while (text.count < limit) {
    const uint64_t point = cpu_load(guest_cpu(guest), address + text.count * size, size);
    if (!point)
      break;
    buffer_repeat(guest, &text, point < 0x80 ? (uint8_t)point : '?', 1);
  }
  return buffer_bytes(&text);
}

static char *copy_of(Guest *guest, Bytes text) {
  guest_spend(guest, text.size);
  char *copy = ARENA_ARRAY(guest_scratch(guest), char, text.size + 1);
  return memcpy(copy, text.data, text.size);
}

char *read_text(Guest *guest, Address address) {
  return copy_of(guest, view_text(guest, address, NO_LIMIT));
}

char *text_argument(Guest *guest, unsigned index) {
  return read_text(guest, argument(guest, index));
}

void write_text(Guest *guest, Address address, Bytes text) {
  guest_note_text(guest, text);
  cpu_write(guest_cpu(guest), address, copy_of(guest, text), text.size + 1);
}

Address allocate(Guest *guest, uint64_t size) {
  return guest_allocate(guest, size, 16);
}

Address allocate_text(Guest *guest, Bytes text) {
  const char *copy = copy_of(guest, text);
  const Address block = allocate(guest, text.size + 1);
  cpu_write(guest_cpu(guest), block, copy, text.size + 1);
  return block;
}

Address constant_text(Guest *guest, const char *text) {
  const size_t size = strlen(text) + 1;
  const Address address =
      guest_private(guest, str_format(guest_scratch(guest), "text %s", text), size);
  cpu_write(guest_cpu(guest), address, text, size);
  return address;
}

Address errno_address(Guest *guest) {
  return guest_private(guest, "errno", 4);
}

void set_errno(Guest *guest, ErrorNumber number) {
  store_int(guest, errno_address(guest), (int32_t)number);
}

void return_failure(Guest *guest, ErrorNumber number) {
  set_errno(guest, number);
  return_int(guest, -1);
}
