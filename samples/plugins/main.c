#include "codec.h"

int main(void) {
  codec_list();
  return 0;
}
