// <stdio.h>'s streams. Standard input is empty, and what is written is put on record at once.
//
// A FILE is zeroes but for its descriptor, so the inline forms of putc() and getc() find no buffer
// and call the library.
#include "emulator/libc/stream.h"

#include "emulator/libc/table.h"

enum {
  FILE_DESCRIPTOR = 112,
  // Of a stream from open_memstream(): where its owner wants the text and its size.
  FILE_TEXT_POINTER = 224,
  FILE_SIZE_POINTER = 232,
  FILE_SIZE = 240,
  REENT_SIZE = 2048,
  POINTER_ROOM = 16 // `stdout` is a pointer, and its FILE follows it
};

static void fill_stream(const Variable *stream) {
  variable_point(stream, 0, POINTER_ROOM);
  stream->bytes[POINTER_ROOM + FILE_DESCRIPTOR] = strstr(stream->name, "out")   ? 1
                                                  : strstr(stream->name, "err") ? 2
                                                                                : 0;
}

// newlib's `stdout` is a member of the struct _reent that this points to, after errno.
static void fill_reent(const Variable *pointer) {
  variable_point(pointer, 0, pointer->word);
  for (uint8_t number = 0; number < 3; number++) {
    const size_t file = REENT_SIZE + (size_t)number * FILE_SIZE;
    variable_point(pointer, 2U + number, file);
    pointer->bytes[file + FILE_DESCRIPTOR] = number;
  }
}

static void run_getreent(Guest *guest) {
  return_word(guest, load_word(guest, guest_symbol(guest, "_impure_ptr")));
}

static void run_iob_func(Guest *guest) {
  const uint32_t number =
      strstr(running_name(guest), "acrt") ? (uint32_t)argument(guest, 0) % 3 : 0;
  const Address file =
      guest_private(guest, "streams", (uint64_t)3 * FILE_SIZE) + (uint64_t)number * FILE_SIZE;
  store_int(guest, file + FILE_DESCRIPTOR, (int32_t)number);
  return_word(guest, file);
}

static void run_open_memstream(Guest *guest) {
  const Address file = allocate(guest, FILE_SIZE);
  store_word(guest, file + FILE_TEXT_POINTER, argument(guest, 0));
  store_word(guest, file + FILE_SIZE_POINTER, argument(guest, 1));
  store_word(guest, argument(guest, 0), allocate(guest, 1));
  store_word(guest, argument(guest, 1), 0);
  return_word(guest, file);
}

void stream_write(Guest *guest, Address stream, Bytes text) {
  // A static program's FILEs are the real ones.
  const bool is_ours = guest_block_size(guest, stream) == FILE_SIZE;
  const Address text_pointer = is_ours ? load_word(guest, stream + FILE_TEXT_POINTER) : 0;
  if (!text_pointer) {
    guest_print(guest, text);
    return;
  }
  GuestBuffer copy = {0};
  buffer_add(guest, &copy, text);
  const Address size_pointer = load_word(guest, stream + FILE_SIZE_POINTER);
  const uint64_t size = load_word(guest, size_pointer), needed = size + text.size + 1;
  Address block = load_word(guest, text_pointer);
  if (guest_block_size(guest, block) < needed)
    block = guest_reallocate(guest, block, 2 * needed);
  write_text(guest, block + size, buffer_bytes(&copy));
  store_word(guest, text_pointer, block);
  store_word(guest, size_pointer, needed - 1);
}

// A message whose text is unknown is no reason to end the run.
static Bytes message(Guest *guest, unsigned index) {
  return argument_is_known(guest, index) ? view_text(guest, argument(guest, index), NO_LIMIT)
                                         : bytes_of_text("?");
}

static void run_puts(Guest *guest) {
  guest_print(guest, message(guest, 0));
  guest_print(guest, bytes_of_text("\n"));
  return_int(guest, 1);
}

static void run_fputs(Guest *guest) {
  stream_write(guest, argument(guest, 1), message(guest, 0));
  return_int(guest, 1);
}

static void run_putchar(Guest *guest) {
  const uint8_t byte = (uint8_t)argument(guest, 0);
  guest_print(guest, (Bytes){&byte, 1});
  return_int(guest, byte);
}

static void put_byte(Guest *guest, unsigned value, unsigned stream) {
  const uint8_t byte = (uint8_t)argument(guest, value);
  stream_write(guest, argument(guest, stream), (Bytes){&byte, 1});
  return_int(guest, byte);
}

static void run_fputc(Guest *guest) {
  put_byte(guest, 0, 1);
}

static void run_overflow(Guest *guest) {
  put_byte(guest, 1, 0);
}

static void run_fwrite(Guest *guest) {
  const uint64_t size = argument(guest, 1), count = argument(guest, 2);
  stream_write(guest, argument(guest, 3), view_bytes(guest, argument(guest, 0), size * count));
  return_word(guest, size ? count : 0);
}

static void run_write(Guest *guest) {
  const int32_t descriptor = int_argument(guest, 0);
  if (descriptor != 1 && descriptor != 2) {
    return_failure(guest, ERROR_BAD_DESCRIPTOR);
    return;
  }
  guest_print(guest, view_bytes(guest, argument(guest, 1), argument(guest, 2)));
  return_word(guest, argument(guest, 2));
}

static void run_writev(Guest *guest) {
  uint64_t total = 0;
  for (uint64_t i = 0; i < (uint32_t)argument(guest, 2); i++) {
    const uint64_t size = load_field(guest, argument(guest, 1), 2 * i + 1);
    guest_print(guest, view_bytes(guest, load_field(guest, argument(guest, 1), 2 * i), size));
    guest_spend(guest, 1);
    total += size;
  }
  return_word(guest, total);
}

static void run_fileno(Guest *guest) {
  return_int(guest, load_int(guest, argument(guest, 0) + FILE_DESCRIPTOR));
}

static void run_read_nothing(Guest *guest) {
  guest_note_assumption(guest, "that there is no input");
  return_word(guest, 0);
}

static void run_end_of_file(Guest *guest) {
  run_read_nothing(guest);
  return_int(guest, -1);
}

static void run_not_seekable(Guest *guest) {
  set_errno(guest, ERROR_INVALID);
  return_int64(guest, UINT64_MAX);
}

static void run_other_stream(Guest *guest) {
  guest_give_up(guest, "makes a stream of its own");
}

const char *error_text(Guest *guest, int32_t number) {
  static const char *const texts[] = {[0] = "Success",
                                      [ERROR_NOT_PERMITTED] = "Operation not permitted",
                                      [ERROR_NO_FILE] = "No such file or directory",
                                      [ERROR_BAD_DESCRIPTOR] = "Bad file descriptor",
                                      [ERROR_NO_MEMORY] = "Cannot allocate memory",
                                      [ERROR_BUSY] = "Device or resource busy",
                                      [ERROR_EXISTS] = "File exists",
                                      [ERROR_INVALID] = "Invalid argument",
                                      [ERROR_NO_TERMINAL] = "Inappropriate ioctl for device",
                                      [ERROR_RANGE] = "Numerical result out of range"};
  return (uint32_t)number < COUNT_OF(texts) && texts[number]
             ? texts[number]
             : str_format(guest_scratch(guest), "Error %d", number);
}

static void run_strerror(Guest *guest) {
  return_word(guest, constant_text(guest, error_text(guest, int_argument(guest, 0))));
}

static void run_xpg_strerror_r(Guest *guest) {
  Bytes text = bytes_of_text(error_text(guest, int_argument(guest, 0)));
  const uint64_t size = argument(guest, 2);
  if (size) {
    text.size = text.size < size ? text.size : (size_t)size - 1;
    write_text(guest, argument(guest, 1), text);
  }
  return_int(guest, 0);
}

// glibc's returns the text.
static void run_strerror_r(Guest *guest) {
  if (guest_format(guest) == FORMAT_ELF)
    run_strerror(guest);
  else
    run_xpg_strerror_r(guest);
}

static void run_perror(Guest *guest) {
  const char *prefix = argument(guest, 0) ? text_argument(guest, 0) : "";
  const char *reason = error_text(guest, load_int(guest, errno_address(guest)));
  guest_print(guest, bytes_of_text(str_format(guest_scratch(guest), "%s%s%s\n", prefix,
                                              *prefix ? ": " : "", reason)));
}

static void run_errno_location(Guest *guest) {
  return_word(guest, errno_address(guest));
}

const Model stream_models[] = {
    VARIABLE("std{in,out,err} __std{in,out,err}p", POINTER_ROOM + FILE_SIZE, fill_stream),
    VARIABLE("_impure_ptr", REENT_SIZE + 3 * FILE_SIZE, fill_reent),
    FUNCTION("__getreent", run_getreent),
    FUNCTION("__{,acrt_}iob_func", run_iob_func),
    FUNCTION("open_memstream", run_open_memstream),
    FUNCTION("puts", run_puts),
    FUNCTION("fputs{,_unlocked}", run_fputs),
    FUNCTION("put{,w}char{,_unlocked}", run_putchar),
    FUNCTION("{,f}put{,w}c{,_unlocked} _IO_putc __swbuf", run_fputc),
    FUNCTION("__overflow", run_overflow),
    FUNCTION("fwrite{,_unlocked}", run_fwrite),
    FUNCTION("{,_}write", run_write),
    FUNCTION("writev", run_writev),
    FUNCTION("{,_}fileno fileno_unlocked", run_fileno),
    FUNCTION("{fflush,ferror,clearerr}{,_unlocked} fclose set{,v,line}buf f{,try,un}lockfile "
             "fwide {,_}isatty {,_}close {open,close}log setlogmask _{,un}lock_file",
             return_zero),
    FUNCTION("feof{,_unlocked}", return_one),
    FUNCTION("{fread,fgets}{,_unlocked} __{fread,fgets,read}_chk {,_}read", run_read_nothing),
    FUNCTION("{,f}get{,w}c{,_unlocked} getchar{,_unlocked} _IO_getc unget{,w}c __u{,nder}flow "
             "get{line,delim} __getdelim {,__isoc99_,__isoc23_}{,v}{,f}scanf",
             run_end_of_file),
    FUNCTION("f{seek,tell}{,o,o64} lseek{,64}", run_not_seekable),
    FUNCTION("fmemopen fopencookie funopen", run_other_stream),
    FUNCTION("strerror{,_l}", run_strerror),
    FUNCTION("strerror_r", run_strerror_r),
    FUNCTION("__xpg_strerror_r", run_xpg_strerror_r),
    FUNCTION("perror", run_perror),
    FUNCTION("__errno{,_location} __error _errno", run_errno_location),
    END_OF_MODELS};
