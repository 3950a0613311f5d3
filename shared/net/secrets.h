/* Tokens and passwords, over libsodium. Secrets are held and sent as lowercase hex digits. */
#ifndef TAC_NET_SECRETS_H
#define TAC_NET_SECRETS_H

#include <tactus/net.h>

enum { TAC_KEY_SIZE = 65 };

/* 128 random bits: a token, a salt or a challenge. */
void tac_token_make(const tac_transport *transport, char token[TAC_TOKEN_SIZE]);
bool tac_token_valid(tac_bytes token);
/* What a room keeps in place of the token. */
void tac_token_digest(tac_bytes token, char digest[TAC_TOKEN_SIZE]);

/* What is known of a password. Zero is none. */
typedef struct tac_lock {
    char salt[TAC_TOKEN_SIZE], key[TAC_KEY_SIZE];
} tac_lock;

/* Slow on purpose, some tens of milliseconds, unless the lock has that salt already. */
void tac_lock_derive(tac_lock *lock, const char *password, const char salt[TAC_TOKEN_SIZE]);
void tac_lock_prove(const tac_lock *lock, const char challenge[TAC_TOKEN_SIZE],
                    char proof[TAC_KEY_SIZE]);
bool tac_lock_opens(const tac_lock *lock, const char challenge[TAC_TOKEN_SIZE], tac_bytes proof);

#endif
