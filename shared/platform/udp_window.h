/* The packets that one channel of one ENet peer has been given and has yet to deliver.
 *
 * A receiver acknowledges the packets that follow a lost one, and keeps them until the lost one has
 * been sent again. Once it keeps TAC_MAX_WAITING_BYTES, ENet refuses every packet, the lost one
 * included, and the connection never recovers. So a packet is held back here until it is within
 * TAC_SEND_WINDOW_BYTES of the oldest that is unacknowledged. */
#ifndef TAC_PLATFORM_UDP_WINDOW_H
#define TAC_PLATFORM_UDP_WINDOW_H

#include <enet/enet.h>

#include <tactus/net.h>

enum {
    TAC_MAX_WAITING_BYTES = 512 << 10, /* from one peer, received but not yet deliverable */
    TAC_SEND_WINDOW_BYTES = 192 << 10, /* for each channel */
};

/* It starts as zero. It must not move, and must outlive the ENet host. */
typedef struct tac_send_window {
    struct tac_outgoing *oldest, *newest; /* a list of the unacknowledged packets */
    struct tac_outgoing *first_held;      /* from this one on, ENet has not been given them */
    uint64_t total_bytes;                 /* of every packet that has ever been added */
    size_t unacknowledged_bytes;          /* of those in the list */
} tac_send_window;

/* Adds a copy of a packet, which is held until tac_send_window_release sends it. */
void tac_send_window_add(tac_send_window *window, tac_bytes packet);
/* Gives ENet the held packets that fit. If the peer is not connected, it drops them. */
void tac_send_window_release(tac_send_window *window, ENetPeer *peer, tac_channel channel);
/* Drops the held packets. ENet frees the others when it resets their peer. */
void tac_send_window_drop_held(tac_send_window *window);

#endif
