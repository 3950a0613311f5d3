/* Keeping a channel's packets in order until they are acknowledged, and sending those that fit. */
#include "platform/udp_window.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

_Static_assert(TAC_SEND_WINDOW_BYTES < TAC_MAX_WAITING_BYTES / TAC_RELIABLE_CHANNELS,
               "a receiver must have room for every channel's whole window");

typedef struct tac_outgoing {
    tac_send_window *window;
    struct tac_outgoing *older, *newer;
    uint64_t offset; /* the bytes that were added to the window before it */
    size_t size;
    uint8_t data[];
} tac_outgoing;

void tac_send_window_add(tac_send_window *window, tac_bytes packet)
{
    TAC_ASSERT(packet.size <= TAC_MAX_PACKET_BYTES);
    tac_outgoing *added = tac_allocate(1, sizeof *added + packet.size);
    *added = (tac_outgoing){window, window->newest, NULL, window->total_bytes, packet.size};
    if (packet.size) memcpy(added->data, packet.data, packet.size);
    *(window->newest ? &window->newest->newer : &window->oldest) = added;
    window->newest = added;
    if (!window->first_held) window->first_held = added;
    window->total_bytes += packet.size;
    window->unacknowledged_bytes += packet.size;
}

static void forget(tac_outgoing *packet)
{
    tac_send_window *window = packet->window;
    *(packet->older ? &packet->older->newer : &window->oldest) = packet->newer;
    *(packet->newer ? &packet->newer->older : &window->newest) = packet->older;
    window->unacknowledged_bytes -= packet->size;
    free(packet);
}

/* ENet frees a reliable packet when it is acknowledged, or when its peer is reset. */
static void ENET_CALLBACK on_freed(ENetPacket *packet) { forget(packet->userData); }

void tac_send_window_release(tac_send_window *window, ENetPeer *peer, tac_channel channel)
{
    while (window->first_held) {
        tac_outgoing *next = window->first_held;
        if (next->offset + next->size - window->oldest->offset > TAC_SEND_WINDOW_BYTES) return;
        window->first_held = next->newer;
        ENetPacket *packet = enet_packet_create(
            next->data, next->size, ENET_PACKET_FLAG_RELIABLE | ENET_PACKET_FLAG_NO_ALLOCATE);
        TAC_ASSERT(packet);
        packet->userData = next;
        packet->freeCallback = on_freed;
        /* It fails if the peer has gone or lacks the channel. The packet is then still ours. */
        if (enet_peer_send(peer, (enet_uint8)channel, packet)) enet_packet_destroy(packet);
    }
}

void tac_send_window_drop_held(tac_send_window *window)
{
    while (window->first_held) {
        tac_outgoing *held = window->first_held;
        window->first_held = held->newer;
        forget(held);
    }
}
