/* Calling tac_udp_connect on another thread, since looking up a name can take many seconds. */
#ifndef TACTUS_WINDOW_SOURCE_RESOLVER_H
#define TACTUS_WINDOW_SOURCE_RESOLVER_H

#include <tactus/udp.h>

typedef struct resolver resolver;

/* `server` is "HOST:PORT" or "HOST", and is copied. */
resolver *resolver_start(const char *server);
/* Returns true once the look-up is over. `*udp` is then the caller's, or NULL with an error. */
bool resolver_poll(resolver *r, tac_udp **udp, tac_error *error);
/* May be called before the look-up is over, and does not wait for it. NULL does nothing. */
void resolver_release(resolver *r);

#endif
