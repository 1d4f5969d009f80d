// Atomic operations that are calls: libatomic's, libgcc's, AArch64's outlined ones and TSan's. With
// one thread each is a load and a store. The function's name tells the operation and the size.
#include "emulator/libc/table.h"

typedef enum Operation {
  OPERATION_NAND,
  OPERATION_ADD,
  OPERATION_SUBTRACT,
  OPERATION_AND,
  OPERATION_XOR,
  OPERATION_OR,
  OPERATION_CLEAR,
  OPERATION_EXCHANGE
} Operation;

static Operation operation_in(const char *name) {
  static const struct {
    const char *word;
    Operation operation;
  } words[] = {{"test_and", OPERATION_EXCHANGE},
               {"nand", OPERATION_NAND},
               {"add", OPERATION_ADD},
               {"sub", OPERATION_SUBTRACT},
               {"xor", OPERATION_XOR},
               {"ldeor", OPERATION_XOR},
               {"_or", OPERATION_OR},
               {"ldset", OPERATION_OR},
               {"_and", OPERATION_AND},
               {"ldclr", OPERATION_CLEAR}};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strstr(name, words[i].word))
      return words[i].operation;
  return OPERATION_EXCHANGE;
}

static uint64_t apply(Operation operation, uint64_t old, uint64_t operand) {
  const uint64_t results[] = {~(old & operand), old + operand, old - operand,  old & operand,
                              old ^ operand,    old | operand, old & ~operand, operand};
  return results[operation];
}

// The last number in the name, which TSan gives in bits.
static unsigned size_in(Guest *guest, const char *name) {
  const char *digits = name + strlen("__aarch64");
  const unsigned long number = strtoul(digits + strcspn(digits, "123456789"), NULL, 10);
  const unsigned long size = str_starts_with(name, "__tsan") ? number / 8 : number;
  if (size != 1 && size != 2 && size != 4 && size != 8)
    guest_give_up(guest, "calls %s, which is not emulated", name);
  return (unsigned)size;
}

static void return_sized(Guest *guest, uint64_t value, unsigned size) {
  if (size == 4)
    return_int(guest, (int32_t)value);
  else
    return_int64(guest, unsigned_of_size(value, size));
}

static void run_load(Guest *guest) {
  const unsigned size = size_in(guest, running_name(guest));
  return_sized(guest, cpu_load(guest_cpu(guest), argument(guest, 0), size), size);
}

// AArch64's take the address last.
static void run_modify(Guest *guest) {
  const char *name = running_name(guest);
  const unsigned size = size_in(guest, name);
  const bool address_last = str_starts_with(name, "__aarch64");
  CallArguments rest = arguments_from(guest, !address_last);
  const Address address = argument(guest, address_last);
  const uint64_t old = strstr(name, "store") ? 0 : cpu_load(guest_cpu(guest), address, size);
  const uint64_t value = apply(operation_in(name), old, next_integer(&rest, size));
  cpu_store(guest_cpu(guest), address, size, value);
  const char *fetch = strstr(name, "_fetch_");
  return_sized(guest, fetch && fetch[7] >= '1' && fetch[7] <= '8' ? value : old, size);
}

static uint64_t compare_and_swap(Guest *guest, Address address, unsigned size, uint64_t expected,
                                 uint64_t desired) {
  const uint64_t old = cpu_load(guest_cpu(guest), address, size);
  if (old == expected)
    cpu_store(guest_cpu(guest), address, size, desired);
  return old;
}

static void run_swap_by_value(Guest *guest) {
  const char *name = running_name(guest);
  const unsigned size = size_in(guest, name);
  const bool address_last = str_starts_with(name, "__aarch64");
  CallArguments rest = arguments_from(guest, !address_last);
  const uint64_t expected = next_integer(&rest, size);
  const uint64_t old = compare_and_swap(guest, argument(guest, address_last ? 2 : 0), size,
                                        expected, next_integer(&rest, size));
  return_sized(guest, strstr(name, "bool") ? old == expected : old, size);
}

static void run_swap_by_pointer(Guest *guest) {
  const unsigned size = size_in(guest, running_name(guest));
  CallArguments rest = arguments_from(guest, 2);
  const uint64_t expected = cpu_load(guest_cpu(guest), argument(guest, 1), size);
  const uint64_t old =
      compare_and_swap(guest, argument(guest, 0), size, expected, next_integer(&rest, size));
  if (old != expected)
    cpu_store(guest_cpu(guest), argument(guest, 1), size, old);
  return_int(guest, old == expected);
}

// ---- Objects of any size, which comes first

static void run_generic_load(Guest *guest) {
  guest_copy(guest, argument(guest, 2), argument(guest, 1), argument(guest, 0));
}

static void run_generic_store(Guest *guest) {
  guest_copy(guest, argument(guest, 1), argument(guest, 2), argument(guest, 0));
}

static void run_generic_swap(Guest *guest) {
  const uint64_t size = argument(guest, 0);
  const Bytes old = view_bytes(guest, argument(guest, 1), size);
  const bool equal =
      memcmp(old.data, view_bytes(guest, argument(guest, 2), size).data, old.size) == 0;
  guest_copy(guest, argument(guest, equal ? 1 : 2), argument(guest, equal ? 3 : 1), size);
  return_int(guest, equal);
}

#define BYTES "_{1,2,4,8}"
#define TSAN "__tsan_atomic{8,16,32,64,128}_"
#define ARITHMETIC "{add,sub,and,or,xor,nand}"

const Model atomic_models[] = {
    ALWAYS("__atomic_load" BYTES " " TSAN "load", run_load),
    ALWAYS(TSAN "{store,exchange} " TSAN "fetch_" ARITHMETIC, run_modify),
    ALWAYS(TSAN "compare_exchange_val", run_swap_by_value),
    ALWAYS("__atomic_compare_exchange" BYTES " " TSAN "compare_exchange_{strong,weak}",
           run_swap_by_pointer),
    FUNCTION("__atomic_{store,exchange}" BYTES " __atomic_fetch_* __atomic_" ARITHMETIC
             "_fetch" BYTES " __sync_fetch_and_* __sync_" ARITHMETIC "_and_fetch" BYTES
             " __sync_lock_test_and_set" BYTES,
             run_modify),
    FUNCTION("__sync_{val,bool}_compare_and_swap" BYTES, run_swap_by_value),
    IF_MISSING("__aarch64_{swp,ldadd,ldclr,ldeor,ldset}*", run_modify),
    IF_MISSING("__aarch64_cas*", run_swap_by_value),
    FUNCTION("__atomic_load", run_generic_load),
    FUNCTION("__atomic_store", run_generic_store),
    FUNCTION("__atomic_compare_exchange", run_generic_swap),
    FUNCTION("__atomic_is_lock_free", return_one),
    FUNCTION("__sync_synchronize", do_nothing),
    END_OF_MODELS};
