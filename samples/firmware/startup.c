// The vector table and the reset handler of a Cortex-M3, with a console through semihosting.
#include "driver.h"

enum {
  SEMIHOSTING_WRITE0 = 0x04,
  SEMIHOSTING_EXIT = 0x18,
  APPLICATION_EXIT = 0x20026
};

typedef void Function(void);

extern Function *const __init_array_start[], *const __init_array_end[];
extern char data_image[], data_start[], data_end[], bss_end[], stack_top[];

int main(void);
void reset_handler(void);

// The debugger finds both arguments where the calling convention puts them.
void semihost(unsigned long operation, unsigned long argument);
__asm__(".text; .thumb_func; .global semihost; semihost: bkpt 0xab; bx lr");

void console_print(const char *text) {
  semihost(SEMIHOSTING_WRITE0, (unsigned long)text);
}

void reset_handler(void) {
  for (char *at = data_start; at < bss_end; at++)
    *at = at < data_end ? data_image[at - data_start] : 0;
  for (Function *const *entry = __init_array_start; entry < __init_array_end; entry++)
    (*entry)();
  main();
  semihost(SEMIHOSTING_EXIT, APPLICATION_EXIT);
}

__attribute__((used, section(".vectors"))) static const struct {
  char *stack;
  Function *reset;
  Function *handlers[62];
} vectors = {stack_top, reset_handler, {0}};
