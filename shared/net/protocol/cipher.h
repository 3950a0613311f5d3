/* Encrypting and decrypting a connection's packets, once its handshake has given it keys.
 *
 * A packet is a flag byte, the low 16 bits of a counter, and the ciphertext with its tag. Each
 * channel has its own counter in each direction, and the nonce is made of the channel and the whole
 * counter. So packets may be lost or reordered, as section 11.4 of the Noise specification allows,
 * but none can be repeated or moved to another channel. Each direction has its own key, so none can
 * be sent back either. */
#ifndef TAC_NET_PROTOCOL_CIPHER_H
#define TAC_NET_PROTOCOL_CIPHER_H

#include "net/protocol/noise.h"
#include <tactus/net.h>

enum {
    TAC_PACKET_HEADER_BYTES = 3,
    TAC_PACKET_OVERHEAD_BYTES = TAC_PACKET_HEADER_BYTES + TAC_NOISE_TAG_BYTES,
    TAC_REPLAY_WINDOW_PACKETS = 64,
};

/* Which of a channel's packets have been accepted. One that is older than the window is refused. */
typedef struct tac_replay_window {
    uint64_t next;     /* one more than the highest counter so far */
    uint64_t accepted; /* bit N stands for the counter `next - 1 - N` */
} tac_replay_window;

/* To make one, set the keys and leave the rest zero. */
typedef struct tac_cipher {
    tac_noise_key send_key, receive_key;
    uint64_t sent[TAC_CHANNEL_COUNT]; /* the counter of each channel's next packet */
    tac_replay_window received[TAC_CHANNEL_COUNT];
} tac_cipher;

typedef enum tac_packet_order {
    TAC_PACKET_DROPPED, /* it is forged, repeated or too old, and the cipher has not changed */
    TAC_PACKET_NEXT,    /* it directly follows the latest one on its channel */
    TAC_PACKET_AHEAD,   /* it is the latest now, and some before it have not come */
    TAC_PACKET_LATE,    /* it is one of those that had not come */
} tac_packet_order;

/* Writes a packet that is TAC_PACKET_OVERHEAD_BYTES longer than the plaintext. The flag is not
 * hidden, but it cannot be changed. */
void tac_cipher_encrypt(tac_cipher *cipher, tac_channel channel, uint8_t flag, tac_bytes plaintext,
                        uint8_t *packet);
/* Appends the packet's plaintext to `out`, unless it is dropped. */
tac_packet_order tac_cipher_decrypt(tac_cipher *cipher, tac_channel channel, tac_bytes packet,
                                    tac_buffer *out);
void tac_cipher_wipe(tac_cipher *cipher);

#endif
