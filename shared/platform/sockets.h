/* What the transport needs of the system's sockets and ENet does not offer. Only platform/ uses
 * this. */
#ifndef TAC_PLATFORM_SOCKETS_H
#define TAC_PLATFORM_SOCKETS_H

#include "base/memory.h"

/* Why the calling thread's last socket call failed, as a phrase for an error message. It is valid
 * until the next call. */
const char *tac_socket_failure(void);

/* Sleeps until one of two of ENet's sockets can be read, or for `timeout_ms`. The second socket may
 * be ENet's null socket. */
void tac_sockets_wait(intptr_t first, intptr_t second, int32_t timeout_ms);

/* The IPv4 addresses of one network interface, in network byte order. */
typedef struct tac_subnet {
    uint32_t own, broadcast;
} tac_subnet;
typedef TAC_ARRAY(tac_subnet) tac_subnets;

/* Lists the interfaces that are up, including loopback. Release the result with free(items). */
tac_subnets tac_subnets_list(void);

#endif
