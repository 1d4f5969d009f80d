// A target feeds arbitrary bytes to one parser, and to what consumes its result. It fails by
// crashing: on its own checks, or under a sanitizer.
#ifndef REGAUDIT_TESTS_FUZZ_TARGET_H
#define REGAUDIT_TESTS_FUZZ_TARGET_H

#include "base/bytes.h"
#include "command/command.h"
#include "report/report.h"

#include <stdio.h>

#define REQUIRE(condition)                                                                         \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), abort()))

typedef void FuzzTarget(Arena *arena, Bytes input);

// Ends the process if there is no such target. Parsers open files that an input names, so this also
// takes away PATH and the cache, and with them every compiler that an input could start.
FuzzTarget *target_prepare(const char *name);
void target_run(FuzzTarget *target, Bytes input);

// Writes the input to a file, and returns that file's name.
const char *target_file(const char *name, Bytes input);

// The arguments as a recent version of that linker would read them.
const Command *target_command(Arena *arena, LinkerKind kind, const Strings *arguments);

// No format may pass an escape character through, and the JSON ones must stay JSON.
void target_write(Arena *arena, const Document *document, ReportFormat format);

// audit.c
FuzzTarget fuzz_audit;

// binary.c
FuzzTarget fuzz_binary, fuzz_symbol;

// emulator.c
FuzzTarget fuzz_emulator;

// text.c
FuzzTarget fuzz_script, fuzz_response, fuzz_baseline, fuzz_cpu, fuzz_report, fuzz_owners;

#endif
