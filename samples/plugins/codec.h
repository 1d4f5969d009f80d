// A codec's library adds the codec to the host's list when it is loaded.
#ifndef CODEC_H
#define CODEC_H

void codec_register(const char *name, const char *(*describe)(void));
void codec_list(void);

#endif
