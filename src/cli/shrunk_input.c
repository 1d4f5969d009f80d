// All of this runs in a signal handler, so it uses neither stdio nor an arena. The file is found in
// /proc/self/maps, whose lines read "START-END MODE OFFSET DEVICE INODE PATH".
#include "cli/shrunk_input.h"

#include "base/text.h"
#include "cli/options.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
  LONGEST_LINE = PATH_MAX + 128
};

static int listener = -1; // the channel, or -1 to complain

static bool read_line(int descriptor, char line[LONGEST_LINE]) {
  size_t length = 0;
  char c = '\0';
  while (read(descriptor, &c, 1) == 1 && c != '\n')
    if (length + 1 < LONGEST_LINE)
      line[length++] = c;
  line[length] = '\0';
  return length > 0;
}

// Also steps over the character that ends the number.
static uintptr_t read_hexadecimal(const char **at) {
  uintptr_t number = 0;
  for (; **at && **at != '-' && **at != ' '; ++*at)
    number = number << 4 | (uintptr_t)(**at <= '9' ? **at - '0' : **at - 'a' + 10);
  *at += **at != '\0';
  return number;
}

// Points into `line`; NULL if no file is known to be mapped there.
static char *file_mapped_at(uintptr_t address, char line[LONGEST_LINE]) {
  const int maps = open("/proc/self/maps", O_RDONLY);
  while (maps >= 0 && read_line(maps, line)) {
    const char *at = line;
    const uintptr_t start = read_hexadecimal(&at);
    if (start <= address && address < read_hexadecimal(&at))
      return strchr(line, '/');
  }
  return NULL;
}

static char *made_printable(char *text) {
  for (char *at = text; *at; at += text_printable_length(at))
    if (!text_printable_length(at))
      *at = '?';
  return text;
}

static bool put(int descriptor, const char *text) {
  return write(descriptor, text, strlen(text)) >= 0;
}

static void on_bus_error(int signal_number, siginfo_t *fault, void *context) {
  (void)context;
  static atomic_flag taken = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&taken)) // another thread is about to end the process
    pause();
  char line[LONGEST_LINE];
  char *path = file_mapped_at((uintptr_t)fault->si_addr, line);
  if (listener < 0) {
    put(STDERR_FILENO, "regaudit: error: ");
    put(STDERR_FILENO, path ? made_printable(path) : "an input");
    put(STDERR_FILENO, " " SHRUNK_INPUT_CAUSE "\n");
    _exit(STATUS_TROUBLE);
  }
  put(listener, path ? path : "");
  (void)signal(signal_number, SIG_DFL);
  (void)raise(signal_number);
}

void shrunk_input_tells(int channel) {
  listener = channel;
  sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
            NULL);
}

void shrunk_input_complains(void) {
  shrunk_input_tells(-1);
}
