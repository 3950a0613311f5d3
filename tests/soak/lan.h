/* A network of datagrams on a virtual clock, in place of ENet's sockets and time. All that is above
 * them is real: ENet itself, and tactus/udp.h. A process has one at a time. */
#ifndef TESTS_SOAK_LAN_H
#define TESTS_SOAK_LAN_H

#include "base/random.h"
#include <tactus/udp.h>

enum { LAN_MACHINES = 12, SERVER_PORT = 8228 };

/* One machine's link to the rest, each way. Zero is perfect. */
typedef struct link_quality {
    int32_t delay_ms, jitter_ms; /* jitter reorders */
    int32_t loss_percent, duplicate_percent;
    int32_t bytes_per_ms; /* 0 is no limit. What would queue for over a second is dropped. */
    bool cut;
} link_quality;

/* False if this system's ENet cannot be given other sockets. Then nothing else may be called. */
bool lan_is_possible(void);
void lan_open(uint64_t seed);
void lan_close(void);

int64_t lan_now_ms(void);
void lan_advance(int32_t ms);
/* It may be changed at any time. */
link_quality *lan_link(int32_t machine);

/* A machine has one of these at a time. */
tac_udp *lan_listen(int32_t machine);
tac_udp *lan_connect(int32_t machine, int32_t server_machine);
/* With random bytes that follow from the seed. */
tac_transport lan_transport(tac_udp *udp);
/* Its program has died: nothing more leaves the machine until it has another. */
void lan_silence(int32_t machine);
/* Takes no time. */
void lan_release(int32_t machine, tac_udp *udp);

#endif
