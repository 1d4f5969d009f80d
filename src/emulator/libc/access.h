// Words, text and errno in guest memory, as models need them.
#ifndef REGAUDIT_EMULATOR_LIBC_ACCESS_H
#define REGAUDIT_EMULATOR_LIBC_ACCESS_H

#include "emulator/libc/call.h"

#define NO_LIMIT UINT64_MAX

static inline uint64_t load_word(Guest *guest, Address address) {
  Cpu *cpu = guest_cpu(guest);
  return word_size(guest) == 8 ? cpu_load(cpu, address, 8) : cpu_load(cpu, address, 4);
}

static inline void store_word(Guest *guest, Address address, uint64_t value) {
  if (word_size(guest) == 8)
    cpu_store(guest_cpu(guest), address, 8, value);
  else
    cpu_store(guest_cpu(guest), address, 4, value);
}

// A record's members by number, where each is a word.
static inline Address field_address(const Guest *guest, Address record, uint64_t index) {
  return record + index * word_size(guest);
}

static inline uint64_t load_field(Guest *guest, Address record, uint64_t index) {
  return load_word(guest, field_address(guest, record, index));
}

static inline void store_field(Guest *guest, Address record, uint64_t index, uint64_t value) {
  store_word(guest, field_address(guest, record, index), value);
}

static inline Address virtual_function(Guest *guest, Address object, unsigned index) {
  return load_field(guest, load_word(guest, object), index);
}

static inline int32_t load_int(Guest *guest, Address address) {
  return (int32_t)cpu_load(guest_cpu(guest), address, 4);
}

static inline void store_int(Guest *guest, Address address, int32_t value) {
  cpu_store(guest_cpu(guest), address, 4, (uint32_t)value);
}

// For an optional result: nothing is stored through a null pointer.
void store_if_wanted(Guest *guest, Address address, unsigned size, uint64_t value);

// These two are valid until the next write or call, like guest_view().
Bytes view_bytes(Guest *guest, Address address, uint64_t size);
Bytes view_text(Guest *guest, Address address, uint64_t limit); // without its terminator

// At most `limit` wide characters, with "?" for those that are not ASCII.
Bytes narrowed_text(Guest *guest, Address address, uint64_t limit);

// A copy, which lasts for the run.
char *read_text(Guest *guest, Address address);
char *text_argument(Guest *guest, unsigned index);

// Each adds a terminator. `text` may be a view.
void write_text(Guest *guest, Address address, Bytes text);
Address allocate_text(Guest *guest, Bytes text);

// Text that the C library owns, as strerror() returns it.
Address constant_text(Guest *guest, const char *text);

Address allocate(Guest *guest, uint64_t size);

// Text that grows on the host, for the length of the run.
typedef VEC(uint8_t) GuestBuffer;

void buffer_add(Guest *guest, GuestBuffer *buffer, Bytes more);
void buffer_repeat(Guest *guest, GuestBuffer *buffer, uint8_t byte, uint64_t count);

static inline Bytes buffer_bytes(const GuestBuffer *buffer) {
  return (Bytes){buffer->count ? buffer->items : (const uint8_t *)"", buffer->count};
}

// Those on which all platforms agree.
typedef enum ErrorNumber {
  ERROR_NOT_PERMITTED = 1,
  ERROR_NO_FILE = 2,
  ERROR_BAD_DESCRIPTOR = 9,
  ERROR_NO_MEMORY = 12,
  ERROR_BUSY = 16,
  ERROR_EXISTS = 17,
  ERROR_INVALID = 22,
  ERROR_NO_TERMINAL = 25,
  ERROR_RANGE = 34
} ErrorNumber;

Address errno_address(Guest *guest);
void set_errno(Guest *guest, ErrorNumber number);

// Sets errno, and returns -1 for the model.
void return_failure(Guest *guest, ErrorNumber number);

// Does what mmap() does, with the arguments from number `first` on.
void map_memory(Guest *guest, unsigned first);

#endif
