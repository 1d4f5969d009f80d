// Strings, numbers and formats: prints what the C library answers.
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define SHOW(format, value) printf("%s: " format "\n", #value, value)

static int sign(int order) {
  return (order > 0) - (order < 0);
}

static void strings(void) {
  char text[32] = "abc", *rest = NULL;
  SHOW("%s", strncat(text, "defgh", 3));
  SHOW("%td", stpcpy(text + 2, "-x-y") - text);
  SHOW("%s", (char *)memmove(text + 1, text, 7));
  SHOW("%s", strrchr(text, '-'));
  SHOW("%s", strstr(text, "b-"));
  SHOW("%s", strcasestr("Hello", "LL"));
  SHOW("%zu", strspn(text, "ab"));
  SHOW("%zu", strcspn(text, "xy"));
  SHOW("%zu", strnlen(text, 3));
  SHOW("%d", sign(strcmp("ab", "abc")));
  SHOW("%d", sign(strncasecmp("ABd", "abC", 3)));
  SHOW("%d", sign(memcmp("a\xff", "a\1", 2)));
  for (char *word = strtok_r(text, "-", &rest); word; word = strtok_r(NULL, "-", &rest))
    SHOW("%s", word);
  char *copy = rest = strndup("a,,b,cut", 5);
  while (rest)
    SHOW("%s", strsep(&rest, ","));
  free(copy);
}

static void classes(void) {
  for (int i = -1; i < 256; i++)
    printf("%d%d%d%d%d%d%d%d%d%d%d%d %d %d\n", !isalnum(i), !isalpha(i), !isblank(i), !iscntrl(i),
           !isdigit(i), !isgraph(i), !(islower)(i), !(isprint)(i), !(ispunct)(i), !(isspace)(i),
           !(isupper)(i), !(isxdigit)(i), toupper(i), (tolower)(i));
}

static void numbers(void) {
  static const char *const texts[] = {"",   " 42x", "-0x1F", "0777", "99999999999999999999",
                                      "-1", "1e3",  ".5p",   "inf",  "-9223372036854775808"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    char *end = NULL;
    errno = 0;
    SHOW("%lld", strtoll(texts[i], &end, 0));
    SHOW("%d", errno);
    SHOW("%s", end);
    SHOW("%llu", strtoull(texts[i], NULL, 16));
    SHOW("%g", strtod(texts[i], &end));
    SHOW("%s", end);
  }
}

__attribute__((format(printf, 1, 2))) static void print_listed(const char *format, ...) {
  va_list arguments;
  char *text = NULL;
  va_start(arguments, format);
  SHOW("%d", vasprintf(&text, format, arguments));
  va_end(arguments);
  puts(text);
  free(text);
}

static void formats(void) {
  char text[8];
  printf("[%5d|%-5d|%05d|%+d|%.3d|%#x|%#o|%hhd|%llu]\n", 1, 2, -3, 4, 5, 6U, 7U, 300, -1ULL);
  printf("[%*s|%-4c|%.2s|%%|%ls|%8.3f|%e|%G|%Lg]\n", 4, "a", 'b', "cde", L"wide", 1.5, 2e10, 1e-9,
         2.5L);
  printf("%2$s %1$d\n", 1, "two");
  print_listed("%d %f %s %d %d %d %d %d %lld %g", 1, 2.0, "3", 4, 5, 6, 7, 8, 9LL, 10.0);
  for (int number = 123456; number < 100000000; number *= 10) {
    SHOW("%d", snprintf(text, sizeof text, "%d", number));
    puts(text);
  }
}

// NOLINTBEGIN(cert-err34-c)
static void scans(void) {
  char word[16] = "", set[16] = "";
  int number = 0, used = 0;
  double real = 0;
  SHOW("%d", sscanf("12 abc:x-y 2.5", "%d %3s:%[a-z-]%n %lf", &number, word, set, &used, &real));
  printf("%d %s %s %d %g\n", number, word, set, used, real);
  SHOW("%d", sscanf("", "%d", &number));
  SHOW("%d", sscanf("a1", "%d", &number));
}
// NOLINTEND(cert-err34-c)

static void wide_strings(void) {
  wchar_t wide[16];
  char narrow[16];
  SHOW("%zu", mbstowcs(wide, "name", 16));
  SHOW("%zu", wcslen(wcscat(wide, L"-two")));
  SHOW("%ls", wcschr(wide, L'-'));
  SHOW("%d", sign(wcscmp(wide, L"name")));
  SHOW("%zu", wcstombs(narrow, wide, sizeof narrow));
  puts(narrow);
}

int main(void) {
  strings();
  classes();
  numbers();
  formats();
  scans();
  wide_strings();
  return 0;
}
