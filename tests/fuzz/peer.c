/* The other end of a connection in a playback: its handshake, and its cipher. */
#include "net/protocol/handshake.h"
#include "traffic.h"

void fuzz_peer_begin(fuzz_peer *peer, bool is_client, const tac_transport *transport,
                     tac_bytes identity, const tac_password_key *password)
{
    tac_handshake_begin(&peer->noise, is_client, transport);
    tac_secret_from_hex(password->key, peer->noise.psk.bytes, TAC_NOISE_KEY_BYTES);
    /* X25519 ignores some bits of a key's first byte. */
    for (size_t i = 0; i < identity.size && i + 1 < TAC_NOISE_KEY_BYTES; i++)
        peer->noise.static_secret.bytes[i + 1] = identity.data[i];
    peer->shaking_hands = true;
}

static void note_step(fuzz_peer *peer, bool succeeded)
{
    peer->encrypted = succeeded && peer->noise.messages == TAC_NOISE_MESSAGES;
    peer->shaking_hands = succeeded && !peer->encrypted;
    if (peer->encrypted)
        tac_noise_split(&peer->noise, &peer->cipher.send_key, &peer->cipher.receive_key);
}

bool fuzz_peer_write_handshake(fuzz_peer *peer, tac_bytes payload, tac_buffer *packet)
{
    if (!peer->shaking_hands || !tac_noise_writes_next(&peer->noise)) return false;
    tac_message_type type = peer->noise.messages ? TAC_MESSAGE_HANDSHAKE : TAC_MESSAGE_HELLO;
    tac_buffer noise = {0};
    note_step(peer, tac_noise_write(&peer->noise, payload, &noise));
    tac_buffer_byte(packet, TAC_FLAG_PLAIN);
    tac_message_write(&(tac_message){type, TAC_PROTOCOL_VERSION, .noise = tac_buffer_bytes(&noise)},
                      packet);
    tac_buffer_free(&noise);
    return true;
}

void fuzz_peer_write_piece(fuzz_peer *peer, tac_channel channel, uint8_t flag, tac_bytes piece,
                           tac_buffer *packet)
{
    if (!peer->encrypted) {
        tac_buffer_byte(packet, flag);
        tac_buffer_append(packet, piece.data, piece.size);
        return;
    }
    size_t size = piece.size + TAC_PACKET_OVERHEAD_BYTES;
    tac_cipher_encrypt(&peer->cipher, channel, flag, piece, tac_buffer_reserve(packet, size));
    packet->size += size;
}

/* Only the handshake, and a goodbye or a fence in place of it, may be sent in the clear. */
static void read_plain(fuzz_peer *peer, const tac_message *message)
{
    if (message->type == TAC_MESSAGE_GOODBYE || message->type == TAC_MESSAGE_FENCE) return;
    TAC_ASSERT(message->type == TAC_MESSAGE_HELLO || message->type == TAC_MESSAGE_HANDSHAKE);
    if (!peer->shaking_hands || tac_noise_writes_next(&peer->noise)) return;
    tac_buffer payload = {0};
    note_step(peer, tac_noise_read(&peer->noise, message->noise, &payload));
    tac_buffer_free(&payload);
}

bool fuzz_peer_read(fuzz_peer *peer, tac_sender sender, tac_channel channel, tac_bytes packet,
                    tac_record_reader *reader, tac_message *message)
{
    tac_bytes bytes;
    if (tac_packet_read_plain(&(tac_arrival){TAC_ARRIVAL_PACKET, 0, channel, packet}, &bytes)) {
        TAC_ASSERT(tac_message_read(reader, bytes, sender, channel, message));
        read_plain(peer, message);
        return true;
    }
    /* Neither end may send anything more to a peer that lacks the keys, as one with the wrong
     * password does. */
    tac_buffer *pieces = &peer->sent[channel];
    TAC_ASSERT(peer->encrypted &&
               tac_cipher_decrypt(&peer->cipher, channel, packet, pieces) == TAC_PACKET_NEXT);
    if (packet.data[0] == TAC_FLAG_MORE_PIECES) return false;
    if (packet.data[0] == TAC_FLAG_BATCH) {
        tac_unpack(&reader->unpacker, tac_buffer_bytes(pieces), TAC_MAX_UNRELIABLE_BYTES);
        TAC_ASSERT(!reader->unpacker.failed && packet.size <= TAC_MAX_UNRELIABLE_BYTES);
        pieces->size = 0;
        return false;
    }
    TAC_ASSERT(tac_message_read(reader, tac_buffer_bytes(pieces), sender, channel, message));
    pieces->size = 0;
    return true;
}
