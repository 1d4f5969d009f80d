// From the command that a user typed to the words that the linker gets.
//
//   invocation_read()     takes the command apart and runs nothing, so a compile can just be exec'd
//   invocation_resolve()  asks the driver which linker it runs, and reads that linker's words
//   invocation_close()    removes the objects of a command that compiles and links at once
//
// Each of the linker's words remembers where the user wrote it: see command/edit.h for the way
// back.
#ifndef REGAUDIT_COMMAND_INVOCATION_H
#define REGAUDIT_COMMAND_INVOCATION_H

#include "command/command.h"

typedef struct InvocationOptions {
  const char *linker; // predict for bfd, gold, lld or mold; NULL for the command's own
  unsigned jobs;      // how many sources may compile at once; 0 for one a processor
} InvocationOptions;

typedef struct Invocation {
  Arena *arena;
  Strings argv;      // what to execute: the user's words, or those in a leading @file
  bool may_link;     // false if it certainly is no link; invocation_resolve() may clear it too
  Problems problems; // why the link cannot be audited, or not in full
  Budget budget;     // for response files
  // The rest is set by invocation_resolve().
  Linker linker;
  Words words;
  const Command *command;  // to simulate; its problems include the invocation's
  Strings compiler;        // for LoaderOptions.compiler; empty if the linker is called directly
  struct Line *line;       // see command/driver/line.h
  struct Scratch *scratch; // where sources were compiled to, or NULL
} Invocation;

// NULL, with an error, only if `argv` starts with an @file that gives no command, or is a
// chain of several commands.
Invocation *invocation_read(Arena *arena, const Strings *argv, Error *error);

// Of a command that is no link: whether it is a compile, or a question to a compiler or linker.
bool invocation_is_compilers(const Invocation *invocation);

// False if there is nothing to simulate: either `may_link` is now false, or `problems` says why.
// It writes none of the user's files, so it may run beside the real link.
bool invocation_resolve(Invocation *invocation, const InvocationOptions *options);

// The linker that this line would run if it chose `name`; false if there is none.
bool invocation_find_linker(const Invocation *invocation, const char *name, Linker *linker);

// Call it once nothing will be simulated any more. The files also go if the process dies.
void invocation_close(Invocation *invocation);

#endif
