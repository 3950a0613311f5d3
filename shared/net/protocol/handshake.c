/* Carrying Noise's three messages over a link, with the token and the password as their keys. */
#include "net/protocol/handshake.h"

#include <sodium.h>

#define PROLOGUE "Tactus protocol 3"
_Static_assert(TAC_PROTOCOL_VERSION == 3, "the prologue names the version");

void tac_handshake_begin(tac_noise *noise, bool is_client, const tac_transport *transport)
{
    tac_noise_key ephemeral;
    transport->random(transport->context, &ephemeral, sizeof ephemeral);
    tac_noise_begin(noise, is_client, tac_bytes_of_text(PROLOGUE), &ephemeral);
    tac_secret_wipe(&ephemeral, sizeof ephemeral);
}

static bool send_next(tac_noise *noise, tac_link *link, tac_bytes payload)
{
    tac_message_type type = noise->messages ? TAC_MESSAGE_HANDSHAKE : TAC_MESSAGE_HELLO;
    tac_buffer written = {0};
    bool valid = tac_noise_write(noise, payload, &written);
    if (valid)
        tac_link_send(
            link, &(tac_message){type, TAC_PROTOCOL_VERSION, .noise = tac_buffer_bytes(&written)});
    tac_buffer_free(&written);
    return valid;
}

/* Reads the first or the third message, whose payload is empty. */
static bool read_without_payload(tac_noise *noise, tac_bytes message)
{
    tac_buffer payload = {0};
    bool valid = tac_noise_read(noise, message, &payload) && !payload.size;
    tac_buffer_free(&payload);
    return valid;
}

static void encrypt_link(tac_noise *noise, tac_link *link)
{
    TAC_ASSERT(!link->encrypted);
    tac_noise_split(noise, &link->cipher.send_key, &link->cipher.receive_key);
    link->encrypted = true;
}

/* --- The client's steps. */

void tac_handshake_send_hello(tac_noise *noise, tac_link *link)
{
    tac_handshake_begin(noise, true, link->transport);
    send_next(noise, link, (tac_bytes){0});
}

bool tac_handshake_read_salt(tac_noise *noise, tac_bytes message, char salt[TAC_TOKEN_SIZE])
{
    tac_buffer payload = {0};
    bool valid = tac_noise_read(noise, message, &payload) &&
                 (!payload.size || payload.size == TAC_SALT_BYTES);
    if (valid) sodium_bin2hex(salt, TAC_TOKEN_SIZE, payload.data, payload.size);
    tac_buffer_free(&payload);
    return valid;
}

void tac_handshake_send_proof(tac_noise *noise, tac_link *link, const char token[TAC_TOKEN_SIZE],
                              const tac_password_key *password)
{
    tac_token_secret_key(token, &noise->static_secret);
    tac_secret_from_hex(password->key, noise->psk.bytes, sizeof noise->psk);
    /* This cannot fail, because reading the second message has shown that the server's key
     * is valid. */
    send_next(noise, link, (tac_bytes){0});
    encrypt_link(noise, link);
}

/* --- The server's steps. */

bool tac_handshake_answer_hello(tac_noise *noise, tac_link *link, tac_bytes message,
                                const tac_password_key *password)
{
    uint8_t salt[TAC_SALT_BYTES];
    tac_secret_from_hex(password->salt, salt, sizeof salt);
    tac_handshake_begin(noise, false, link->transport);
    return read_without_payload(noise, message) &&
           send_next(noise, link, (tac_bytes){salt, *password->key ? sizeof salt : 0});
}

bool tac_handshake_check_proof(tac_noise *noise, tac_link *link, tac_bytes message,
                               const tac_password_key *password, char public_key[TAC_KEY_SIZE])
{
    tac_secret_from_hex(password->key, noise->psk.bytes, sizeof noise->psk);
    if (!read_without_payload(noise, message)) return false;
    sodium_bin2hex(public_key, TAC_KEY_SIZE, noise->remote_static.bytes, TAC_NOISE_KEY_BYTES);
    encrypt_link(noise, link);
    tac_link_send(link, &(tac_message){TAC_MESSAGE_HEARTBEAT});
    return true;
}
