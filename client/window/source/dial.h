/* Looking a server's name up on another thread, since that can take many seconds. */
#ifndef TACTUS_WINDOW_SOURCE_DIAL_H
#define TACTUS_WINDOW_SOURCE_DIAL_H

#include <tactus/udp.h>

typedef struct dial dial;

dial *dial_start(const char *server);
/* True once it is done. `*udp` is then the caller's, or NULL with an error. */
bool dial_poll(dial *d, tac_udp **udp, tac_error *error);
/* At any time. It does not wait. */
void dial_end(dial *d);

#endif
