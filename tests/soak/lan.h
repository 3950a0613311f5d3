/* A simulated network of datagrams and a virtual clock, which replace ENet's sockets and time. ENet
 * itself and tactus/udp.h are the real ones. A process has one such network at a time. */
#ifndef TESTS_SOAK_LAN_H
#define TESTS_SOAK_LAN_H

#include "base/random.h"
#include <tactus/udp.h>

enum { LAN_MACHINES = 12, SERVER_PORT = 8228 };

/* The quality of one machine's link, in both directions. A zeroed link is perfect. */
typedef struct link_quality {
    int32_t delay_ms, jitter_ms; /* jitter also reorders datagrams */
    int32_t loss_percent, duplicate_percent;
    /* One datagram in `burst_one_in`, unless that is 0, begins a burst of losses in its direction.
     * The burst ends after `burst_length` datagrams, or after a fifth of a second. */
    int32_t burst_one_in, burst_length;
    int32_t bytes_per_ms; /* 0 means no limit; what would wait over a second is dropped */
    bool cut;
} link_quality;

/* Returns false if this system's ENet cannot be given other sockets. Call nothing else in that
 * case. */
bool lan_is_possible(void);
void lan_open(uint64_t seed);
void lan_close(void);

int64_t lan_now_ms(void);
void lan_advance(int32_t ms);
/* Returns how many datagrams have been sent, whether or not they arrived. */
int64_t lan_datagrams_sent(void);
/* Returns the machine's link, which the caller may change at any time. */
link_quality *lan_link(int32_t machine);

/* These two open a machine's socket. A machine has one at a time. */
tac_udp *lan_listen(int32_t machine);
tac_udp *lan_connect(int32_t machine, int32_t server_machine);
/* Returns the usual transport, except that its random bytes come from the seed. */
tac_transport lan_transport(tac_udp *udp);
/* Stops the machine from sending until it opens another socket, as if its program had died. */
void lan_silence(int32_t machine);
/* Destroys the machine's socket, without letting any virtual time pass. */
void lan_release(int32_t machine, tac_udp *udp);

#endif
