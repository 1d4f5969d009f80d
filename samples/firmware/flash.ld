/* The memory of QEMU's lm3s6965evb board. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset_handler)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    __init_array_end = .;
  } > FLASH
  .drivers : ALIGN(4) {
    *(SORT(.drivers.*))
  } > FLASH
  .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss*) bss_end = .; } > RAM
}

drivers_start = ADDR(.drivers);
drivers_end = ADDR(.drivers) + SIZEOF(.drivers);
data_image = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
