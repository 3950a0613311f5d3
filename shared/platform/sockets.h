/* What the transport needs of the system's sockets and ENet does not offer. Only platform/ uses
 * this. */
#ifndef TAC_PLATFORM_SOCKETS_H
#define TAC_PLATFORM_SOCKETS_H

#include "base/memory.h"

/* Why the calling thread's last socket call failed, as a phrase for an error message. It is valid
 * until the next call. */
const char *tac_socket_failure(void);

enum { TAC_MAX_WAITED_SOCKETS = 64 };

/* Sleeps until one of these sockets of ENet's can be read, or for `timeout_ms`. */
void tac_sockets_wait(const intptr_t *sockets, int32_t count, int32_t timeout_ms);

/* Makes a socket note which of the machine's addresses each datagram came to. Returns false if the
 * system cannot do that. */
bool tac_socket_note_destinations(intptr_t socket);
/* Gets that address for the next datagram, in network byte order, and leaves the datagram unread.
 * The address is 0 if it is not known. Returns false if no datagram is waiting. */
bool tac_socket_peek_destination(intptr_t socket, uint32_t *address);

/* The IPv4 addresses of one network interface, in network byte order. */
typedef struct tac_subnet {
    uint32_t own, broadcast;
} tac_subnet;
typedef TAC_ARRAY(tac_subnet) tac_subnets;

/* Lists the interfaces that are up, including loopback. Release the result with free(items). */
tac_subnets tac_subnets_list(void);

#endif
