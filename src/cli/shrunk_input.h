// Inputs are mapped, so one that another process cuts short raises SIGBUS at the next touch. The
// work cannot go on, but it can end by naming the file.
#ifndef REGAUDIT_CLI_SHRUNK_INPUT_H
#define REGAUDIT_CLI_SHRUNK_INPUT_H

#define SHRUNK_INPUT_CAUSE "shrank or became unreadable while it was being read"

// From now on, that fault prints an error and exits with STATUS_TROUBLE.
void shrunk_input_complains(void);

// From now on, it writes the path, if that is known, to `channel`, and ends the process by SIGBUS.
void shrunk_input_tells(int channel);

#endif
