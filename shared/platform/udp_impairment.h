/* A bad link that a seat's transport imitates, by delaying and dropping datagrams.
 *
 * ENet offers no hook for the datagrams that it sends. So each connection goes through a relay,
 * which is a second socket in the same process, and ENet is told that the relay is the server. */
#ifndef TAC_PLATFORM_UDP_IMPAIRMENT_H
#define TAC_PLATFORM_UDP_IMPAIRMENT_H

#include <enet/enet.h>

#include "base/memory.h"

typedef struct tac_impairment tac_impairment;

/* Makes `count` relays for ENet's socket `own`, which must not be bound yet. Returns NULL if it
 * fails, and then tac_socket_failure says why. */
tac_impairment *tac_impairment_create(ENetSocket own, int32_t count, int32_t lag_ms,
                                      int32_t loss_percent);
/* Drops what the relays still hold. Accepts NULL. */
void tac_impairment_destroy(tac_impairment *impairment);

/* Points a relay at a server, and returns the address that ENet should use for that server. */
ENetAddress tac_impairment_route(tac_impairment *impairment, int32_t index, ENetAddress server);
/* Reads what has come to the relays, and passes on what is due. Accepts NULL. */
void tac_impairment_pump(tac_impairment *impairment);
/* Writes the relays' sockets and returns their number. It also shortens `*wait_ms` to the time at
 * which the next datagram is due. */
int32_t tac_impairment_prepare_wait(const tac_impairment *impairment, intptr_t *sockets,
                                    int32_t *wait_ms);

#endif
