/* A room's attempts to reach another server of its match, to exchange certificates with it. */
#ifndef TAC_NET_SERVER_FENCE_PROBE_H
#define TAC_NET_SERVER_FENCE_PROBE_H

#include "net/server/context.h"

/* It starts as zero. */
typedef struct tac_fence_probe {
    bool is_active; /* it has a connection, which may not have opened yet */
    bool is_open;
    tac_link link;
    int64_t next_attempt_ns;
} tac_fence_probe;

/* Tries the address again if the last attempt has had its time. With "", it stops trying. */
void tac_fence_probe_update(tac_fence_probe *probe, const tac_room_context *context,
                            const char *address);

static inline bool tac_fence_probe_owns(const tac_fence_probe *probe, const tac_arrival *arrival)
{
    return probe->is_active && arrival->connection == probe->link.connection;
}

/* Handles an arrival that the probe owns. When the connection opens, it sends `fence` with the
 * room's own certificate. Returns the record in the other server's answer, which is lent as the
 * arrival is; or nothing. */
tac_bytes tac_fence_probe_receive(tac_fence_probe *probe, const tac_arrival *arrival,
                                  tac_record_reader *reader, tac_bytes certificate);

#endif
