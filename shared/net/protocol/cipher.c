/* The packets' counters and nonces, and the window that refuses a repeated packet. */
#include "net/protocol/cipher.h"

#include <sodium.h>

enum {
    COUNTER_BYTES = TAC_PACKET_HEADER_BYTES - 1,
    COUNTER_SPAN = 1 << 8 * COUNTER_BYTES,
    CHANNEL_SHIFT = 56, /* at a billion packets a second, a counter would get there in two years */
};

static uint64_t nonce_of(tac_channel channel, uint64_t counter)
{
    return (uint64_t)channel << CHANNEL_SHIFT | counter;
}

void tac_cipher_encrypt(tac_cipher *cipher, tac_channel channel, uint8_t flag, tac_bytes plaintext,
                        uint8_t *packet)
{
    TAC_ASSERT(channel < TAC_CHANNEL_COUNT && !(cipher->sent[channel] >> CHANNEL_SHIFT));
    uint64_t counter = cipher->sent[channel]++;
    packet[0] = flag;
    tac_little_endian_put(packet + 1, counter, COUNTER_BYTES);
    tac_noise_encrypt(&cipher->send_key, nonce_of(channel, counter),
                      (tac_bytes){packet, TAC_PACKET_HEADER_BYTES}, plaintext,
                      packet + TAC_PACKET_HEADER_BYTES);
}

/* Returns the counter with these low bits that is nearest to the next one. If the packet's real
 * counter is another, its nonce is wrong and it is dropped. */
static uint64_t expand_counter(const tac_replay_window *window, uint64_t low_bits)
{
    uint64_t counter = window->next + (low_bits - window->next) % COUNTER_SPAN;
    bool is_behind = counter - window->next >= COUNTER_SPAN / 2 && counter >= COUNTER_SPAN;
    return is_behind ? counter - COUNTER_SPAN : counter;
}

static bool window_allows(const tac_replay_window *window, uint64_t counter)
{
    if (counter >= window->next) return true;
    uint64_t age = window->next - 1 - counter;
    return age < TAC_REPLAY_WINDOW_PACKETS && !(window->accepted >> age & 1);
}

static tac_packet_order window_accept(tac_replay_window *window, uint64_t counter)
{
    if (counter < window->next) {
        window->accepted |= UINT64_C(1) << (window->next - 1 - counter);
        return TAC_PACKET_LATE;
    }
    uint64_t advance = counter + 1 - window->next;
    window->accepted = (advance < TAC_REPLAY_WINDOW_PACKETS ? window->accepted << advance : 0) | 1;
    window->next = counter + 1;
    return advance == 1 ? TAC_PACKET_NEXT : TAC_PACKET_AHEAD;
}

tac_packet_order tac_cipher_decrypt(tac_cipher *cipher, tac_channel channel, tac_bytes packet,
                                    tac_buffer *out)
{
    TAC_ASSERT(channel < TAC_CHANNEL_COUNT);
    if (packet.size < TAC_PACKET_OVERHEAD_BYTES) return TAC_PACKET_DROPPED;
    tac_replay_window *window = &cipher->received[channel];
    uint64_t counter =
        expand_counter(window, tac_little_endian_get(packet.data + 1, COUNTER_BYTES));
    tac_bytes header = {packet.data, TAC_PACKET_HEADER_BYTES};
    tac_bytes ciphertext = {packet.data + header.size, packet.size - header.size};
    if (!window_allows(window, counter) ||
        !tac_noise_decrypt(&cipher->receive_key, nonce_of(channel, counter), header, ciphertext,
                           tac_buffer_reserve(out, ciphertext.size)))
        return TAC_PACKET_DROPPED;
    out->size += packet.size - TAC_PACKET_OVERHEAD_BYTES;
    return window_accept(window, counter);
}

void tac_cipher_wipe(tac_cipher *cipher) { sodium_memzero(cipher, sizeof *cipher); }
