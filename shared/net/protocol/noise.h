/* The handshake Noise_XNpsk3_25519_ChaChaPoly_SHA256, from revision 34 of the Noise Protocol
 * Framework. It knows nothing of Tactus's messages.
 *
 *   -> e
 *   <- e, ee
 *   -> s, se, psk
 *
 * Only the initiator has a static key. The pre-shared key is mixed in after both Diffie-Hellman
 * results, so a recording of the handshake is no help in guessing it. */
#ifndef TAC_NET_PROTOCOL_NOISE_H
#define TAC_NET_PROTOCOL_NOISE_H

#include "base/bytes.h"

enum { TAC_NOISE_KEY_BYTES = 32, TAC_NOISE_TAG_BYTES = 16, TAC_NOISE_MESSAGES = 3 };

/* Any key, hash or Diffie-Hellman result. They all have one size. */
typedef struct tac_noise_key {
    uint8_t bytes[TAC_NOISE_KEY_BYTES];
} tac_noise_key;

/* The specification's HandshakeState, with the SymmetricState and CipherState that are in it. */
typedef struct tac_noise {
    /* The owner sets these before the third message. Only the initiator has a static key. */
    tac_noise_key static_secret, psk;

    bool is_initiator;
    int32_t messages; /* how many have been written or read */
    tac_noise_key ephemeral_secret, remote_ephemeral;
    tac_noise_key remote_static; /* the responder may trust it once it has read the third message */
    tac_noise_key chaining_key, hash, key;
    uint64_t nonce;
} tac_noise;

/* Starts a handshake. `ephemeral_secret` must be random, and must never be used again. */
void tac_noise_begin(tac_noise *noise, bool is_initiator, tac_bytes prologue,
                     const tac_noise_key *ephemeral_secret);
/* Returns whether the next message is one that this end writes. */
static inline bool tac_noise_writes_next(const tac_noise *noise)
{
    return noise->is_initiator == (noise->messages % 2 == 0);
}
/* The first appends the next message to `out`. The second reads the next message, and appends its
 * payload. Either fails if the other end's key is invalid, and reading also fails if the message is
 * not authentic. After a failure the handshake can only be wiped. */
bool tac_noise_write(tac_noise *noise, tac_bytes payload, tac_buffer *out);
bool tac_noise_read(tac_noise *noise, tac_bytes message, tac_buffer *payload);
/* After the third message, gives this end's two keys for transport messages, and wipes `noise`. */
void tac_noise_split(tac_noise *noise, tac_noise_key *send_key, tac_noise_key *receive_key);
void tac_noise_wipe(tac_noise *noise);

/* The specification's ENCRYPT and DECRYPT. A ciphertext is TAC_NOISE_TAG_BYTES longer than its
 * plaintext. Decrypting fails if the ciphertext is too short or is not authentic. */
void tac_noise_encrypt(const tac_noise_key *key, uint64_t nonce, tac_bytes associated_data,
                       tac_bytes plaintext, uint8_t *ciphertext);
bool tac_noise_decrypt(const tac_noise_key *key, uint64_t nonce, tac_bytes associated_data,
                       tac_bytes ciphertext, uint8_t *plaintext);

#endif
