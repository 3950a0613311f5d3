/* Plays both ends of a handshake with the keys that it is given, and prints every message in hex.
 * Then it prints a packet from each end on each channel.
 *
 * usage: noise-transcript INITIATOR_EPHEMERAL RESPONDER_EPHEMERAL STATIC PSK COUNTER PROLOGUE
 * PAYLOAD
 */
#include <stdio.h>
#include <stdlib.h>

#include "net/protocol/link.h"

static tac_noise_key key_of(const char *digits)
{
    tac_noise_key key;
    tac_secret_from_hex(digits, key.bytes, sizeof key);
    return key;
}

static void print_hex(tac_bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++) printf("%02x", bytes.data[i]);
    putchar('\n');
}

static void exchange(tac_noise *writer, tac_noise *reader, tac_bytes payload)
{
    tac_buffer message = {0};
    tac_buffer read = {0};
    TAC_ASSERT(tac_noise_write(writer, payload, &message));
    TAC_ASSERT(tac_noise_read(reader, tac_buffer_bytes(&message), &read));
    TAC_ASSERT(read.size == payload.size && !memcmp(read.data, payload.data, read.size));
    print_hex(tac_buffer_bytes(&message));
    tac_buffer_free(&message);
    tac_buffer_free(&read);
}

int main(int argc, char **argv)
{
    if (argc != 8 || strlen(argv[7]) > TAC_MAX_GREETING_BYTES) return 2;
    tac_bytes payload = tac_bytes_of_text(argv[7]);
    tac_noise ends[2];
    for (int32_t i = 0; i < 2; i++) {
        tac_noise_key ephemeral = key_of(argv[1 + i]);
        tac_noise_begin(&ends[i], i == 0, tac_bytes_of_text(argv[6]), &ephemeral);
        ends[i].psk = key_of(argv[4]);
    }
    ends[0].static_secret = key_of(argv[3]);
    for (int32_t i = 0; i < TAC_NOISE_MESSAGES; i++)
        exchange(&ends[i % 2], &ends[1 - i % 2], payload);
    print_hex((tac_bytes){ends[1].remote_static.bytes, TAC_NOISE_KEY_BYTES});

    for (int32_t i = 0; i < 2; i++) {
        tac_cipher cipher = {0};
        tac_noise_split(&ends[i], &cipher.send_key, &cipher.receive_key);
        for (int32_t channel = 0; channel <= TAC_CHANNEL_STREAM; channel++) {
            uint8_t packet[TAC_MAX_PACKET_BYTES];
            cipher.sent[channel] = strtoull(argv[5], NULL, 10);
            tac_cipher_encrypt(&cipher, (tac_channel)channel, TAC_FLAG_LAST_PIECE, payload, packet);
            print_hex((tac_bytes){packet, payload.size + TAC_PACKET_OVERHEAD_BYTES});
        }
    }
    return 0;
}
