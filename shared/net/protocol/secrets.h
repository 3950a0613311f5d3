/* Tokens and passwords, and the keys that come from them. A key that is stored is lowercase hex. */
#ifndef TAC_NET_PROTOCOL_SECRETS_H
#define TAC_NET_PROTOCOL_SECRETS_H

#include "net/protocol/noise.h"
#include <tactus/net.h>

enum { TAC_KEY_SIZE = 2 * TAC_NOISE_KEY_BYTES + 1, TAC_SALT_BYTES = TAC_TOKEN_SIZE / 2 };

/* Makes 128 random bits, for use as a token or a salt. */
void tac_token_make(const tac_transport *transport, char token[TAC_TOKEN_SIZE]);
/* Derives a client's static secret key. A room knows the client by the public key, so neither a
 * leaked roster nor a false server lets anyone take a seat. */
void tac_token_secret_key(const char token[TAC_TOKEN_SIZE], tac_noise_key *secret);
/* Hashes a token as release 1.0 did for its tokens files. It reveals nothing of that key. */
void tac_token_digest(const char token[TAC_TOKEN_SIZE], char digest[TAC_TOKEN_SIZE]);

/* The key that is derived from a password, with its salt. A zeroed key means no password. */
typedef struct tac_password_key {
    char salt[TAC_TOKEN_SIZE], key[TAC_KEY_SIZE];
} tac_password_key;

/* Derives the key with Argon2id, which takes some tens of milliseconds by design. It does nothing
 * if the key has already been derived with this salt. */
void tac_password_key_derive(tac_password_key *key, const char *password,
                             const char salt[TAC_TOKEN_SIZE]);

/* Reads `size` bytes from hex digits. Any that the digits do not give are zero. */
void tac_secret_from_hex(const char *digits, uint8_t *out, size_t size);
/* Overwrites a secret with zeros, in a way that the compiler cannot leave out. */
void tac_secret_wipe(void *secret, size_t size);

#endif
