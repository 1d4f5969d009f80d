// A clock in UTC that starts from the same moment in each run, so that a time which an initializer
// keeps does not depend on when it runs. Each reading takes a millisecond: some code spins on it.
#include "emulator/libc/table.h"

#include <time.h>

enum {
  NOW = 1000000000, // seconds since 1970
  NANOSECONDS = 1000000000,
  DAY = 86400,
  TM_INTS = 9
};

static unsigned time_size(Guest *guest) {
  return word_size(guest) == 8 || strstr(running_name(guest), "64") ? 8 : 4;
}

// In nanoseconds. The outermost frame tells one run from another.
static uint64_t read_clock(Guest *guest) {
  Cpu *cpu = guest_cpu(guest);
  const Address clock = guest_private(guest, "clock", 16);
  const uint64_t run = guest_frame(guest, 0)->serial;
  const uint64_t readings = cpu_load(cpu, clock, 8) == run ? cpu_load(cpu, clock + 8, 8) + 1 : 0;
  cpu_store(cpu, clock, 8, run);
  cpu_store(cpu, clock + 8, 8, readings);
  return (uint64_t)NOW * NANOSECONDS + readings * (NANOSECONDS / 1000);
}

static void run_time(Guest *guest) {
  const uint64_t seconds = read_clock(guest) / NANOSECONDS;
  store_if_wanted(guest, argument(guest, 0), time_size(guest), seconds);
  return_int64(guest, seconds);
}

// A timespec or a timeval.
static void store_time(Guest *guest, Address to, uint64_t seconds, uint64_t fraction) {
  const unsigned size = time_size(guest);
  if (to) {
    cpu_store(guest_cpu(guest), to, size, seconds);
    cpu_store(guest_cpu(guest), to + size, size, fraction);
  }
  return_int(guest, 0);
}

static void run_gettimeofday(Guest *guest) {
  const uint64_t now = read_clock(guest);
  store_time(guest, argument(guest, 0), now / NANOSECONDS, now % NANOSECONDS / 1000);
}

static void run_clock_gettime(Guest *guest) {
  const uint64_t now = read_clock(guest);
  store_time(guest, argument(guest, 1), now / NANOSECONDS, now % NANOSECONDS);
}

static void run_clock_getres(Guest *guest) {
  store_time(guest, argument(guest, 1), 0, 1);
}

static void run_nanoseconds(Guest *guest) {
  return_int64(guest, read_clock(guest));
}

static void run_microseconds(Guest *guest) {
  return_int64(guest, read_clock(guest) / 1000);
}

static void run_milliseconds(Guest *guest) {
  return_int64(guest, read_clock(guest) / (NANOSECONDS / 1000));
}

// Windows counts in tenths of a microsecond.
static uint64_t ticks(Guest *guest) {
  return strstr(running_name(guest), "requency") ? NANOSECONDS / 100 : read_clock(guest) / 100;
}

static void run_ticks(Guest *guest) {
  return_int64(guest, ticks(guest));
}

static void run_query_ticks(Guest *guest) {
  cpu_store(guest_cpu(guest), argument(guest, 0), 8, ticks(guest));
  return_int(guest, 1);
}

// ---- The calendar

static bool break_down(Guest *guest, int64_t seconds, Address to) {
  const time_t time = (time_t)seconds;
  struct tm parts;
  if (!gmtime_r(&time, &parts))
    return false;
  const int32_t fields[TM_INTS] = {parts.tm_sec, parts.tm_min,  parts.tm_hour, parts.tm_mday,
                                   parts.tm_mon, parts.tm_year, parts.tm_wday, parts.tm_yday};
  cpu_write(guest_cpu(guest), to, fields, sizeof fields);
  if (guest_format(guest) != FORMAT_COFF) {
    const Address zone = to + round_up(sizeof fields, word_size(guest));
    store_field(guest, zone, 0, 0);
    store_field(guest, zone, 1, constant_text(guest, "UTC"));
  }
  return true;
}

static void run_gmtime(Guest *guest) {
  const unsigned size = time_size(guest);
  const int64_t seconds =
      signed_of_size(cpu_load(guest_cpu(guest), argument(guest, 0), size), size);
  const Address to = str_ends_with(running_name(guest), "_r") ? argument(guest, 1)
                                                              : guest_private(guest, "tm", 64);
  return_word(guest, break_down(guest, seconds, to) ? to : 0);
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

// Counted in years that start in March, the leap day comes last.
static void run_mktime(Guest *guest) {
  int32_t fields[TM_INTS];
  cpu_read(guest_cpu(guest), argument(guest, 0), fields, sizeof fields);
  const int64_t months = ((int64_t)fields[5] + 1900) * 12 + fields[4] - 2;
  const int64_t year = floor_divide(months, 12), month = months - year * 12;
  const int64_t days = year * 365 + floor_divide(year, 4) - floor_divide(year, 100) +
                       floor_divide(year, 400) + (153 * month + 2) / 5 + fields[3] - 719469;
  const int64_t seconds =
      days * DAY + (int64_t)fields[2] * 3600 + (int64_t)fields[1] * 60 + fields[0];
  return_int64(guest,
               break_down(guest, seconds, argument(guest, 0)) ? (uint64_t)seconds : UINT64_MAX);
}

// By the host, but for the conversions that would bring in its time zone.
static const char *time_field(Guest *guest, const int32_t *fields, char letter) {
  enum {
    LONGEST = 64
  };
  if (letter == 'z' || letter == 'Z')
    return letter == 'z' ? "+0000" : "UTC";
  if (!letter || !strchr("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyY%", letter))
    guest_give_up(guest, "formats a time in a way that is not emulated");
  const struct tm parts = {.tm_sec = fields[0] & 63,
                           .tm_min = fields[1] & 63,
                           .tm_hour = fields[2] & 31,
                           .tm_mday = fields[3] & 31,
                           .tm_mon = (fields[4] & 15) % 12,
                           .tm_year = (int16_t)fields[5],
                           .tm_wday = (fields[6] & 7) % 7,
                           .tm_yday = fields[7] & 511};
  const char format[] = {'%', letter, 0};
  char *text = ARENA_ARRAY(guest_scratch(guest), char, LONGEST);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  return strftime(text, LONGEST, format, &parts) ? text : "";
#pragma GCC diagnostic pop
}

static void run_strftime(Guest *guest) {
  int32_t fields[TM_INTS];
  cpu_read(guest_cpu(guest), argument(guest, 3), fields, sizeof fields);
  GuestBuffer text = {0};
  for (const char *at = text_argument(guest, 2); *at; at++)
    if (*at == '%')
      buffer_add(guest, &text, bytes_of_text(time_field(guest, fields, *++at)));
    else
      buffer_repeat(guest, &text, (uint8_t)*at, 1);
  const bool fits = text.count < argument(guest, 1);
  if (fits)
    write_text(guest, argument(guest, 0), buffer_bytes(&text));
  return_word(guest, fits ? text.count : 0);
}

const Model clock_models[] = {
    FUNCTION("time _time64 __time64", run_time),
    FUNCTION("gettimeofday __gettimeofday64", run_gettimeofday),
    FUNCTION("clock_gettime __clock_gettime64", run_clock_gettime),
    FUNCTION("clock_getres", run_clock_getres),
    IF_MISSING("mach_{absolute,continuous}_time clock_gettime_nsec_np "
               "_ZNSt6chrono3_V212{system,steady}_clock3nowEv _ZNSt3__16chrono12steady_clock3nowEv",
               run_nanoseconds),
    IF_MISSING("_ZNSt3__16chrono12system_clock3nowEv", run_microseconds),
    FUNCTION("clock", run_microseconds),
    FUNCTION("GetTickCount{,64}", run_milliseconds),
    FUNCTION("_Query_perf_{counter,frequency} _Xtime_get_ticks", run_ticks),
    FUNCTION("QueryPerformance{Counter,Frequency} GetSystemTime{,Precise}AsFileTime",
             run_query_ticks),
    FUNCTION("{gm,local}time{,_r} _{gm,local}time64 __{gm,local}time64{,_r}", run_gmtime),
    FUNCTION("mktime timegm _mktime64 __mktime64", run_mktime),
    FUNCTION("strftime{,_l} __strftime_l", run_strftime),
    FUNCTION("{,u,nano,clock_nano}sleep Sleep {,_}tzset", return_zero),
    END_OF_MODELS};
