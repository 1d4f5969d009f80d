// Memory, threads, sorting, time and jumps: prints what the C library answers.
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <search.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SHOW(format, value) printf("%s: " format "\n", #value, value)

static void memory(void) {
  void *aligned = NULL;
  char *text = realloc(strdup("kept"), 5000);
  int *zeroes = calloc(3, sizeof *zeroes);
  SHOW("%s", text);
  SHOW("%d", zeroes[2]);
  SHOW("%d", posix_memalign(&aligned, 256, 10));
  SHOW("%d", (int)((uintptr_t)aligned % 256));
  free(text);
  free(zeroes);
  free(aligned);
}

static _Thread_local int counter = 7;

static void count(void) {
  counter++;
}

static void threads(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_key_t key = 0;
  SHOW("%d", pthread_mutex_lock(&mutex));
  pthread_once(&once, count);
  pthread_once(&once, count);
  SHOW("%d", counter);
  SHOW("%d", pthread_key_create(&key, NULL));
  SHOW("%d", pthread_setspecific(key, "value"));
  SHOW("%s", (char *)pthread_getspecific(key));
}

static int compare(const void *a, const void *b) {
  return strcmp(a, b);
}

static void visit(const void *node, VISIT stage, int depth) {
  (void)depth;
  if (stage == postorder || stage == leaf)
    puts(*(char *const *)node);
}

static void searching(void) {
  static char names[][8] = {"pear", "fig", "apple", "quince", "date"};
  const size_t total = sizeof names / sizeof *names;
  void *root = NULL;
  for (size_t i = 0; i < total; i++)
    tsearch(names[i], &root, compare);
  twalk(root, visit);
  qsort(names, total, sizeof *names, compare);
  SHOW("%td", (char *)bsearch("pear", names, total, sizeof *names, compare) - *names);
}

static void surroundings(void) {
  SHOW("%d", !getenv("NO_SUCH_VARIABLE"));
  SHOW("%d", setenv("NO_SUCH_VARIABLE", "now", 0));
  SHOW("%s", getenv("NO_SUCH_VARIABLE"));
  SHOW("%d", unsetenv("NO_SUCH_VARIABLE"));
  SHOW("%d", !getenv("NO_SUCH_VARIABLE"));
  SHOW("%d", !fopen("/no/such/file", "r"));
  SHOW("%s", strerror(errno));
}

static void calendar(void) {
  const time_t moment = 951827696;
  struct tm parts;
  char text[64];
  SHOW("%zu", strftime(text, sizeof text, "%a %e %b %F %T %j", gmtime_r(&moment, &parts)));
  puts(text);
  parts.tm_mon += 14;
  SHOW("%lld", (long long)timegm(&parts));
}

static void mathematics(void) {
  int exponent = 0;
  SHOW("%.12g", pow(2.5, 3));
  SHOW("%.12g", log(10));
  SHOW("%.5g", (double)sinf(1));
  SHOW("%g", frexp(48, &exponent));
  SHOW("%d", exponent);
  SHOW("%ld", lround(-2.5));
}

static jmp_buf target;

static int leave(const void *a, const void *b) {
  longjmp(target, compare(a, b) ? 5 : 0);
}

static void jumps(void) {
  char names[][2] = {"b", "a"};
  const int value = setjmp(target);
  SHOW("%d", value);
  if (!value)
    qsort(names, 2, sizeof *names, leave);
}

int main(void) {
  memory();
  threads();
  searching();
  surroundings();
  calendar();
  mathematics();
  jumps();
  return 0;
}
