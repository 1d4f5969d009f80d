// malloc and its kin, operator new and delete, and anonymous mappings.
#include "emulator/libc/table.h"
#include "emulator/libc/type_info.h"

// Whether a real allocator would refuse it too.
static bool is_absurd(const Guest *guest, uint64_t size) {
  return size >> (word_size(guest) == 8 ? 47 : 31) != 0;
}

static Address allocate_aligned(Guest *guest, uint64_t size, uint64_t alignment) {
  const bool valid = !(alignment & (alignment - 1));
  if (valid && !is_absurd(guest, size) && !is_absurd(guest, alignment))
    return guest_allocate(guest, size, alignment < 16 ? 16 : alignment);
  set_errno(guest, valid ? ERROR_NO_MEMORY : ERROR_INVALID);
  return 0;
}

static uint64_t product_of_arguments(Guest *guest, unsigned first) {
  uint64_t size = 0;
  return __builtin_mul_overflow(argument(guest, first), argument(guest, first + 1), &size)
             ? UINT64_MAX
             : size;
}

static void run_malloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, argument(guest, 0), 0));
}

static void run_calloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, product_of_arguments(guest, 0), 0));
}

static void run_memalign(Guest *guest) {
  return_word(guest, allocate_aligned(guest, argument(guest, 1), argument(guest, 0)));
}

static void run_aligned_new(Guest *guest) {
  return_word(guest, allocate_aligned(guest, argument(guest, 0), argument(guest, 1)));
}

static void run_valloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, round_up(argument(guest, 0), GUEST_PAGE), GUEST_PAGE));
}

static void run_posix_memalign(Guest *guest) {
  const Address block = allocate_aligned(guest, argument(guest, 2), argument(guest, 1));
  if (block)
    store_word(guest, argument(guest, 0), block);
  return_int(guest, block ? 0 : load_int(guest, errno_address(guest)));
}

static void run_new(Guest *guest) {
  const Address block = allocate_aligned(guest, argument(guest, 0), 0);
  if (!block)
    throw_standard(guest, "bad_alloc", NULL);
  return_word(guest, block);
}

static void release(Guest *guest, unsigned index) {
  if (argument_is_known(guest, index) && argument(guest, index))
    guest_free(guest, argument(guest, index));
}

static void run_free(Guest *guest) {
  release(guest, 0);
}

static void resize(Guest *guest, Address block, uint64_t size) {
  if (is_absurd(guest, size)) {
    set_errno(guest, ERROR_NO_MEMORY);
    return_word(guest, 0);
  } else if (block && !size) {
    guest_free(guest, block);
    return_word(guest, 0);
  } else {
    return_word(guest, guest_reallocate(guest, block, size));
  }
}

static void run_realloc(Guest *guest) {
  resize(guest, argument(guest, 0), argument(guest, 1));
}

static void run_reallocarray(Guest *guest) {
  resize(guest, argument(guest, 0), product_of_arguments(guest, 1));
}

static void run_usable_size(Guest *guest) {
  return_word(guest, guest_block_size(guest, argument(guest, 0)));
}

// jemalloc's flags start with the alignment's logarithm.
static void run_mallocx(Guest *guest) {
  const uint64_t alignment = (uint64_t)1 << (argument(guest, 1) & 63);
  return_word(guest, allocate_aligned(guest, argument(guest, 0), alignment));
}

void map_memory(Guest *guest, unsigned first) {
  enum {
    FIXED = 0x10
  };
  const int32_t anonymous = guest_format(guest) == FORMAT_MACHO ? 0x1000 : 0x20;
  const int32_t flags = int_argument(guest, first + 3);
  const uint64_t size = round_up(argument(guest, first + 1), GUEST_PAGE);
  if (!(flags & anonymous)) {
    return_failure(guest, ERROR_BAD_DESCRIPTOR);
  } else if (flags & FIXED) {
    // It commits part of what an earlier call reserved, which is still zero.
    return_word(guest, argument(guest, first));
  } else {
    const Address block = allocate_aligned(guest, size, GUEST_PAGE);
    return_word(guest, block ? block : UINT64_MAX);
  }
}

static void run_mmap(Guest *guest) {
  map_memory(guest, 0);
}

static void run_munmap(Guest *guest) {
  const Address block = argument(guest, 0);
  const uint64_t size = guest_block_size(guest, block);
  if (size && size == round_up(argument(guest, 1), GUEST_PAGE))
    guest_free(guest, block);
  return_int(guest, 0);
}

static void run_mremap(Guest *guest) {
  const Address old = argument(guest, 0);
  const uint64_t old_size = argument(guest, 1), size = argument(guest, 2);
  const Address block = allocate_aligned(guest, round_up(size, GUEST_PAGE), GUEST_PAGE);
  if (!block) {
    return_failure(guest, ERROR_NO_MEMORY);
    return;
  }
  guest_copy(guest, block, old, old_size < size ? old_size : size);
  run_munmap(guest);
  return_word(guest, block);
}

static void run_heap_alloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, argument(guest, 2), 0));
}

static void run_heap_realloc(Guest *guest) {
  resize(guest, argument(guest, 2), argument(guest, 3));
}

static void run_heap_free(Guest *guest) {
  release(guest, 2);
  return_int(guest, 1);
}

// newlib's own code calls these, with the thread's state as a first argument.
static void run_reentrant_malloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, argument(guest, 1), 0));
}

static void run_reentrant_calloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, product_of_arguments(guest, 1), 0));
}

static void run_reentrant_realloc(Guest *guest) {
  resize(guest, argument(guest, 1), argument(guest, 2));
}

static void run_reentrant_free(Guest *guest) {
  release(guest, 1);
}

static void run_cpu_set_alloc(Guest *guest) {
  return_word(guest, allocate_aligned(guest, round_up(argument(guest, 0), 64) / 8, 0));
}

static void run_virtual_alloc(Guest *guest) {
  const Address wanted = argument(guest, 0);
  return_word(guest, wanted ? wanted : allocate_aligned(guest, argument(guest, 1), 1 << 16));
}

#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

const Model allocation_models[] = {
    ALWAYS("{,__libc_}malloc _malloc_{base,dbg} malloc_type_malloc _Zn{w,a}" SIZE_T NOTHROW
           " ??{2,_U}@YAPEAX_KAEBUnothrow_t@std@@@Z",
           run_malloc),
    ALWAYS("_Zn{w,a}" SIZE_T " ??{2,_U}@YAPEAX_K@Z", run_new),
    ALWAYS("_Zn{w,a}" SIZE_T ALIGNED "{," NOTHROW "} _aligned_malloc "
           "??{2,_U}@YAPEAX_KW4align_val_t@std@@{,AEBUnothrow_t@1@}@Z",
           run_aligned_new),
    ALWAYS("{,__libc_}calloc _calloc_{base,dbg} malloc_type_calloc", run_calloc),
    ALWAYS("{,__libc_}memalign aligned_alloc", run_memalign),
    ALWAYS("{,p}valloc", run_valloc),
    ALWAYS("posix_memalign", run_posix_memalign),
    ALWAYS("{,__libc_}realloc reallocf _realloc_{base,dbg} malloc_type_realloc rallocx",
           run_realloc),
    ALWAYS("reallocarray", run_reallocarray),
    ALWAYS("{,__libc_}free free_{,aligned_}sized _free_{base,dbg} _aligned_free {,s}dallocx "
           "_Zd{l,a}Pv{,m,j,y}{," ALIGNED "} _Zd{l,a}Pv{," ALIGNED "}" NOTHROW
           " ??{3,_V}@YAXPEAX{,_K}{,W4align_val_t@std@@}@Z "
           "??{3,_V}@YAXPEAXAEBUnothrow_t@std@@@Z",
           run_free),
    ALWAYS("malloc_usable_size malloc_size _msize sallocx", run_usable_size),
    ALWAYS("mallocx", run_mallocx),
    ALWAYS("malloc_good_size nallocx", return_first_argument),
    ALWAYS("_malloc_r", run_reentrant_malloc),
    ALWAYS("_calloc_r", run_reentrant_calloc),
    ALWAYS("_realloc_r", run_reentrant_realloc),
    ALWAYS("_free_r", run_reentrant_free),
    FUNCTION("mmap{,64}", run_mmap),
    FUNCTION("munmap", run_munmap),
    FUNCTION("mremap", run_mremap),
    FUNCTION("mprotect {,posix_}madvise m{,un}lock{,all} msync malloc_trim", return_zero),
    FUNCTION("mallopt GetProcessHeap Virtual{Free,Protect}", return_one),
    FUNCTION("__sched_cpualloc", run_cpu_set_alloc),
    FUNCTION("__sched_cpufree", run_free),
    FUNCTION("HeapAlloc", run_heap_alloc),
    FUNCTION("HeapReAlloc", run_heap_realloc),
    FUNCTION("HeapFree", run_heap_free),
    FUNCTION("VirtualAlloc", run_virtual_alloc),
    END_OF_MODELS};
