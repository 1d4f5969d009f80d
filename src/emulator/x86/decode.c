// Chooses a decoder, and then a handler.
#include "emulator/x86/decode.h"

Handler *x86_handler(const Instruction *in) {
  static Handler *(*const FAMILIES[])(const Instruction *) = {
      x86_fast_handler, x86_system_handler, x86_integer_handler, x86_control_handler,
      x86_bits_handler, x86_string_handler, x86_vector_handler,  x86_special_vector_handler,
      x86_x87_handler,  x86_text_handler,   x86_mask_handler};
  Handler *handler = NULL;
  for (size_t i = 0; !handler && i < COUNT_OF(FAMILIES); i++)
    handler = FAMILIES[i](in);
  return handler;
}

bool x86_decode_64(Decoder *decoder, Instruction *in) {
  return (!decoder->dataflow && x86_decode_quickly(decoder, in)) ||
         x86_decode_fully(decoder, false, in);
}

bool x86_decode_32(Decoder *decoder, Instruction *in) {
  return x86_decode_fully(decoder, true, in);
}
