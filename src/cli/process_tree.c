// Finds descendants through /proc/PID/stat, which reads "PID (NAME) STATE PARENT ...".
#include "cli/process_tree.h"

#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
  PAUSE_MILLISECONDS = 10,
  MOST_PAUSES = 100,
  LONGEST_ENTRY = 4096,
  LONGEST_LIST = 64 << 20
};

typedef struct Kinship {
  pid_t child;
  pid_t parent;
} Kinship;

typedef VEC(Kinship) Kinships;

// The start of a file in /proc/ID, with a NUL after it. Returns its length: 0 if it is unreadable.
static size_t read_entry(pid_t id, const char *name, char text[static LONGEST_ENTRY]) {
  (void)snprintf(text, LONGEST_ENTRY, "/proc/%ld/%s", (long)id, name);
  FILE *file = fopen(text, "re");
  const size_t length = file ? fread(text, 1, LONGEST_ENTRY - 1, file) : 0;
  text[length] = '\0';
  if (file)
    (void)fclose(file);
  return length;
}

pid_t process_tree_parent(pid_t id) {
  char text[LONGEST_ENTRY];
  read_entry(id, "stat", text);
  const char *after_name = strrchr(text, ')');
  if (!after_name || strlen(after_name) < strlen(") S 1") || after_name[2] == 'Z')
    return 0;
  return (pid_t)strtol(after_name + strlen(") S "), NULL, 10);
}

Strings process_tree_strings(Arena *arena, pid_t id, const char *name) {
  const int descriptor =
      open(str_format(arena, "/proc/%ld/%s", (long)id, name), O_RDONLY | O_CLOEXEC);
  Strings strings = {0};
  Bytes bytes = {0};
  Error ignored;
  if (descriptor < 0)
    return strings;
  if (file_read_all(arena, descriptor, LONGEST_LIST, &bytes, &ignored))
    for (size_t at = 0; at < bytes.size; at += strlen(VEC_LAST(&strings)) + 1)
      VEC_PUSH(arena, &strings, (const char *)bytes.data + at);
  close(descriptor);
  return strings;
}

CommandLines process_tree_ancestors(Arena *arena, pid_t process) {
  CommandLines ancestors = {0};
  if (process_tree_parent(getpid()) != getppid()) // /proc is of another PID namespace
    return ancestors;
  for (pid_t id = process_tree_parent(process); id > 0; id = process_tree_parent(id)) {
    const Strings words = process_tree_strings(arena, id, "cmdline");
    if (words.count)
      VEC_PUSH(arena, &ancestors, words);
  }
  return ancestors;
}

static Kinships list_processes(Arena *arena) {
  Kinships all = {0};
  const Strings names = file_names_in(arena, "/proc");
  VEC_EACH (name, &names) {
    const pid_t id = (pid_t)strtol(*name, NULL, 10);
    if (id > 0)
      VEC_PUSH(arena, &all, (Kinship){id, process_tree_parent(id)});
  }
  return all;
}

static void take_children(Arena *arena, Kinships *all, pid_t parent, ProcessIds *found) {
  VEC_EACH (kinship, all)
    if (kinship->parent == parent) {
      VEC_PUSH(arena, found, kinship->child);
      kinship->parent = 0;
    }
}

void process_tree_signal(Arena *arena, pid_t root, int signal_number, ProcessIds *descendants) {
  // Where /proc belongs to another PID namespace, its numbers are those of strangers.
  Kinships all = process_tree_parent(root) == getpid() ? list_processes(arena) : (Kinships){0};
  size_t next = descendants->count;
  take_children(arena, &all, root, descendants);
  kill(root, signal_number);
  for (; next < descendants->count; next++) {
    take_children(arena, &all, descendants->items[next], descendants);
    kill(descendants->items[next], signal_number);
  }
}

void process_tree_finish(const ProcessIds *descendants) {
  unsigned pauses = 0;
  VEC_EACH (id, descendants) {
    for (; pauses < MOST_PAUSES && process_tree_parent(*id); pauses++)
      poll(NULL, 0, PAUSE_MILLISECONDS);
    if (process_tree_parent(*id))
      kill(*id, SIGKILL);
  }
}
