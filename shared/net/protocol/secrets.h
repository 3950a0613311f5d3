/* Tokens and passwords, built on libsodium. Every secret is held and sent as lowercase hex. */
#ifndef TAC_NET_PROTOCOL_SECRETS_H
#define TAC_NET_PROTOCOL_SECRETS_H

#include <tactus/net.h>

enum { TAC_KEY_SIZE = 65 };

/* Makes 128 random bits, for use as a token, a salt or a challenge. */
void tac_token_make(const tac_transport *transport, char token[TAC_TOKEN_SIZE]);
/* Hashes a token. A room keeps only this digest, so a leaked roster lets nobody take a seat. */
void tac_token_digest(tac_bytes token, char digest[TAC_TOKEN_SIZE]);

/* The key that is derived from a password, with its salt. A zeroed key means no password. */
typedef struct tac_password_key {
    char salt[TAC_TOKEN_SIZE], key[TAC_KEY_SIZE];
} tac_password_key;

/* Derives the key with Argon2id, which takes some tens of milliseconds by design. It does nothing
 * if the key has already been derived with this salt. */
void tac_password_key_derive(tac_password_key *key, const char *password,
                             const char salt[TAC_TOKEN_SIZE]);
/* Computes the answer to a challenge, which shows that the sender knows the password. */
void tac_password_key_prove(const tac_password_key *key, const char challenge[TAC_TOKEN_SIZE],
                            char proof[TAC_KEY_SIZE]);
/* Checks such an answer, in constant time. */
bool tac_password_key_verify(const tac_password_key *key, const char challenge[TAC_TOKEN_SIZE],
                             tac_bytes proof);

#endif
