// The printf family. Its members differ in where the text goes, in which argument is the format,
// and in whether a va_list follows that.
#include "emulator/libc/format.h"
#include "emulator/libc/stream.h"
#include "emulator/libc/table.h"

typedef enum Passing {
  DOTS,
  LIST
} Passing;

static CallArguments arguments_after(Guest *guest, unsigned format, Passing passing) {
  return passing == LIST ? listed_arguments(guest, format + 1)
                         : variadic_arguments(guest, format + 1);
}

static Bytes formatted(Guest *guest, unsigned format, Passing passing) {
  CallArguments arguments = arguments_after(guest, format, passing);
  return format_text(guest, text_argument(guest, format), &arguments);
}

// A message is only for people, so an unknown value in it does not end the run.
static Bytes message(Guest *guest, unsigned format, Passing passing) {
  if (!argument_is_known(guest, format))
    return bytes_of_text("?");
  CallArguments arguments = arguments_after(guest, format, passing);
  arguments.tolerant = true;
  return argument(guest, format) ? format_text(guest, text_argument(guest, format), &arguments)
                                 : bytes_of_text("");
}

static void to_output(Guest *guest, unsigned format, Passing passing) {
  const Bytes text = message(guest, format, passing);
  guest_print(guest, text);
  return_int(guest, (int32_t)text.size);
}

static void to_log(Guest *guest, unsigned format, Passing passing) {
  const Bytes text = message(guest, format, passing);
  guest_print(guest, text);
  if (!text.size || text.data[text.size - 1] != '\n')
    guest_print(guest, bytes_of_text("\n"));
}

static void to_log_and_exit(Guest *guest, unsigned format, Passing passing) {
  to_log(guest, format, passing);
  guest_die(guest, "exits with status %d", int_argument(guest, 0));
}

static void to_log_and_abort(Guest *guest, unsigned format, Passing passing) {
  to_log(guest, format, passing);
  guest_die(guest, "calls abort");
}

static void to_stream(Guest *guest, unsigned format, Passing passing) {
  const Bytes text = message(guest, format, passing);
  stream_write(guest, argument(guest, 0), text);
  return_int(guest, (int32_t)text.size);
}

static void store_truncated(Guest *guest, Address buffer, uint64_t size, Bytes text) {
  if (size)
    write_text(guest, buffer, (Bytes){text.data, text.size < size ? text.size : (size_t)size - 1});
  return_int(guest, (int32_t)text.size);
}

static void to_buffer(Guest *guest, unsigned format, Passing passing) {
  store_truncated(guest, argument(guest, 0), NO_LIMIT, formatted(guest, format, passing));
}

static void to_sized_buffer(Guest *guest, unsigned format, Passing passing) {
  store_truncated(guest, argument(guest, 0), argument(guest, 1), formatted(guest, format, passing));
}

static void to_heap(Guest *guest, unsigned format, Passing passing) {
  const Bytes text = formatted(guest, format, passing);
  store_word(guest, argument(guest, 0), allocate_text(guest, text));
  return_int(guest, (int32_t)text.size);
}

static void to_wide_buffer(Guest *guest, unsigned format, Passing passing) {
  const Bytes narrow = narrowed_text(guest, argument(guest, format), NO_LIMIT);
  CallArguments arguments = arguments_after(guest, format, passing);
  const Bytes text = format_text(
      guest, str_copy_n(guest_scratch(guest), (const char *)narrow.data, narrow.size), &arguments);
  const unsigned size = guest_abi(guest)->wchar_size;
  const bool fits = text.size < argument(guest, 1);
  for (size_t i = 0; fits && i <= text.size; i++)
    cpu_store(guest_cpu(guest), argument(guest, 0) + i * size, size,
              i < text.size ? text.data[i] : 0);
  return_int(guest, fits ? (int32_t)text.size : -1);
}

// Defines run_NAME and run_vNAME.
#define PRINTF_PAIR(name, destination, format)                                                     \
  static void run_##name(Guest *guest) {                                                           \
    destination(guest, format, DOTS);                                                              \
  }                                                                                                \
  static void run_v##name(Guest *guest) {                                                          \
    destination(guest, format, LIST);                                                              \
  }

PRINTF_PAIR(printf, to_output, 0)
PRINTF_PAIR(dprintf, to_output, 1)
PRINTF_PAIR(dprintf_chk, to_output, 2)
PRINTF_PAIR(fprintf, to_stream, 1)
PRINTF_PAIR(fprintf_chk, to_stream, 2)
PRINTF_PAIR(sprintf, to_buffer, 1)
PRINTF_PAIR(sprintf_chk, to_buffer, 3)
PRINTF_PAIR(snprintf, to_sized_buffer, 2)
PRINTF_PAIR(snprintf_l, to_sized_buffer, 3)
PRINTF_PAIR(snprintf_chk, to_sized_buffer, 4)
PRINTF_PAIR(asprintf, to_heap, 1)
PRINTF_PAIR(asprintf_chk, to_heap, 2)
PRINTF_PAIR(swprintf, to_wide_buffer, 2)
PRINTF_PAIR(swprintf_chk, to_wide_buffer, 4)
PRINTF_PAIR(warn, to_log, 0)
PRINTF_PAIR(syslog, to_log, 1)
PRINTF_PAIR(syslog_chk, to_log, 2)
PRINTF_PAIR(err, to_log_and_exit, 1)

static void run_error(Guest *guest) {
  (int_argument(guest, 0) ? to_log_and_exit : to_log)(guest, 2, DOTS);
}

static void run_verbose_abort(Guest *guest) {
  to_log_and_abort(guest, 0, DOTS);
}

// Microsoft's headers define the family inline, over these. Each takes options first, and a locale
// between the format and the va_list.
static Bytes formatted_with_locale(Guest *guest, unsigned format) {
  CallArguments arguments = listed_arguments(guest, format + 2);
  return format_text(guest, text_argument(guest, format), &arguments);
}

static void run_common_vfprintf(Guest *guest) {
  const Bytes text = formatted_with_locale(guest, 2);
  stream_write(guest, argument(guest, 1), text);
  return_int(guest, (int32_t)text.size);
}

static void run_common_vsprintf(Guest *guest) {
  store_truncated(guest, argument(guest, 1), argument(guest, 2), formatted_with_locale(guest, 3));
}

static void run_common_vsnprintf_s(Guest *guest) {
  const uint64_t size = argument(guest, 2), count = argument(guest, 3);
  store_truncated(guest, argument(guest, 1), count < size ? count + 1 : size,
                  formatted_with_locale(guest, 4));
}

const Model printf_models[] = {
    FUNCTION("{,i,__mingw_}printf", run_printf),
    FUNCTION("{,__mingw_}vprintf", run_vprintf),
    FUNCTION("dprintf __printf_chk", run_dprintf),
    FUNCTION("vdprintf __vprintf_chk", run_vdprintf),
    FUNCTION("__dprintf_chk", run_dprintf_chk),
    FUNCTION("__vdprintf_chk", run_vdprintf_chk),
    FUNCTION("{,__mingw_}fprintf fiprintf", run_fprintf),
    FUNCTION("{,__mingw_}vfprintf", run_vfprintf),
    FUNCTION("__fprintf_chk", run_fprintf_chk),
    FUNCTION("__vfprintf_chk", run_vfprintf_chk),
    FUNCTION("{,__mingw_}sprintf siprintf", run_sprintf),
    FUNCTION("{,__mingw_}vsprintf", run_vsprintf),
    FUNCTION("__sprintf_chk", run_sprintf_chk),
    FUNCTION("__vsprintf_chk", run_vsprintf_chk),
    FUNCTION("{,_,__mingw_}snprintf sprintf_s sniprintf", run_snprintf),
    FUNCTION("{,_,__,__mingw_,__ms_}vsnprintf vsprintf_s", run_vsnprintf),
    FUNCTION("snprintf_l", run_snprintf_l),
    FUNCTION("vsnprintf_l", run_vsnprintf_l),
    FUNCTION("__snprintf_chk", run_snprintf_chk),
    FUNCTION("__vsnprintf_chk", run_vsnprintf_chk),
    FUNCTION("{,__,__mingw_}asprintf", run_asprintf),
    FUNCTION("{,__mingw_}vasprintf", run_vasprintf),
    FUNCTION("__asprintf_chk asprintf_l", run_asprintf_chk),
    FUNCTION("__vasprintf_chk vasprintf_l", run_vasprintf_chk),
    FUNCTION("swprintf", run_swprintf),
    FUNCTION("vswprintf", run_vswprintf),
    FUNCTION("__swprintf_chk", run_swprintf_chk),
    FUNCTION("__vswprintf_chk", run_vswprintf_chk),
    FUNCTION("warn{,x}", run_warn),
    FUNCTION("vwarn{,x}", run_vwarn),
    FUNCTION("syslog", run_syslog),
    FUNCTION("vsyslog", run_vsyslog),
    FUNCTION("__syslog_chk __android_log_print", run_syslog_chk),
    FUNCTION("__vsyslog_chk __android_log_vprint", run_vsyslog_chk),
    FUNCTION("err{,x}", run_err),
    FUNCTION("verr{,x}", run_verr),
    FUNCTION("error", run_error),
    FUNCTION("_ZNSt3__122__libcpp_verbose_abortEPKcz", run_verbose_abort),
    FUNCTION("__stdio_common_vfprintf{,_s}", run_common_vfprintf),
    FUNCTION("__stdio_common_vsprintf{,_s}", run_common_vsprintf),
    FUNCTION("__stdio_common_vsnprintf_s", run_common_vsnprintf_s),
    END_OF_MODELS};
