// Signalling a command together with all that it has started. A compiler driver that is told to
// stop does not tell its linker, and the link cannot have a process group of its own without
// losing the terminal. And looking the other way, at who started this process.
#ifndef REGAUDIT_CLI_PROCESS_TREE_H
#define REGAUDIT_CLI_PROCESS_TREE_H

#include "base/str.h"

#include <sys/types.h>

typedef VEC(pid_t) ProcessIds;
typedef VEC(Strings) CommandLines;

// 0 if the process has ended.
pid_t process_tree_parent(pid_t id);

// A process's "cmdline" or "environ"; none if that cannot be read.
Strings process_tree_strings(Arena *arena, pid_t id, const char *name);

// The words of a process's parent, of that one's parent and so on. None without /proc.
CommandLines process_tree_ancestors(Arena *arena, pid_t process);

// Signals `root` and its descendants, and appends the latter. Without /proc there are none.
void process_tree_signal(Arena *arena, pid_t root, int signal_number, ProcessIds *descendants);

// Gives signalled processes a moment to clean up, and then kills those that are left.
void process_tree_finish(const ProcessIds *descendants);

#endif
