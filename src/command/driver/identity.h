// Which linker a program is, from what it says of itself.
#ifndef REGAUDIT_COMMAND_DRIVER_IDENTITY_H
#define REGAUDIT_COMMAND_DRIVER_IDENTITY_H

#include "command/command.h"
#include "command/driver/response.h"

// A guess, for a linker that has not been asked or does not answer.
LinkerKind linker_kind_by_name(const char *program);

Quoting linker_quoting(LinkerKind kind);

// From any output that holds a linker's version line. If there is none, `recognised` is false.
Linker linker_from_output(Arena *arena, const char *program, const char *output);

// Runs `program` behind `launcher`, unless the answer is cached. `flavor` is lld's, or NULL.
Linker linker_ask(Arena *arena, const Strings *launcher, const char *program, const char *flavor,
                  bool use_cache);

// What the linker prints for --help.
const char *linker_help(Arena *arena, const Strings *launcher, const Linker *linker,
                        const char *flavor);

// Caches the version line in `output`, which `program` printed.
void linker_remember(Arena *arena, const char *program, const char *output);

// GNU ld and lld each stand for several linkers: their name and words tell which one runs.
void linker_refine(Linker *linker, const char *flavor, const Words *words);

// The one that -fuse-ld=NAME asks for: as installed, or else the newest version that is modelled.
Linker linker_by_name(Arena *arena, const char *name);

// The version line that `program` gave before, if it is still the same file; else NULL.
const char *identity_cache_get(Arena *arena, const char *program);
void identity_cache_put(Arena *arena, const char *program, const char *line, const char *version);

// The program that a search chose when it last met what `key` describes; else NULL.
const char *identity_cache_get_choice(Arena *arena, const char *key);
void identity_cache_put_choice(Arena *arena, const char *key, const char *program);

// A line that changes whenever the program does. NULL if it is too new for that, or is not found.
const char *identity_stamp(Arena *arena, const char *program);

#endif
