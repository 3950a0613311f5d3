/* Making and checking tokens, and deriving keys from tokens and passwords. */
#include "net/protocol/secrets.h"

#include <sodium.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

#define STATIC_KEY_LABEL "Tactus static key"

enum {
    TOKEN_BYTES = TAC_TOKEN_SIZE / 2,
    ARGON_PASSES = 3,
    ARGON_MEMORY_BYTES = 16 << 20,
};
_Static_assert(TAC_SALT_BYTES == crypto_pwhash_argon2id_SALTBYTES &&
                   TAC_TOKEN_SIZE - 1 == crypto_auth_hmacsha256_KEYBYTES,
               "libsodium's sizes");

void tac_token_make(const tac_transport *transport, char token[TAC_TOKEN_SIZE])
{
    uint8_t bytes[TOKEN_BYTES];
    transport->random(transport->context, bytes, sizeof bytes);
    sodium_bin2hex(token, TAC_TOKEN_SIZE, bytes, sizeof bytes);
    sodium_memzero(bytes, sizeof bytes);
}

bool tac_token_check(tac_bytes token, tac_error *error)
{
    bool valid = token.size == TAC_TOKEN_SIZE - 1;
    for (size_t i = 0; valid && i < token.size; i++)
        valid = tac_is_digit((char)token.data[i]) || (token.data[i] >= 'a' && token.data[i] <= 'f');
    return valid || TAC_FAIL(error, TAC_ERROR_USAGE, "a token is %d lowercase hex digits",
                             TAC_TOKEN_SIZE - 1);
}

void tac_token_secret_key(const char token[TAC_TOKEN_SIZE], tac_noise_key *secret)
{
    TAC_ASSERT(strlen(token) == TAC_TOKEN_SIZE - 1);
    crypto_auth_hmacsha256(secret->bytes, (const uint8_t *)STATIC_KEY_LABEL,
                           sizeof STATIC_KEY_LABEL - 1, (const uint8_t *)token);
}

void tac_token_digest(const char token[TAC_TOKEN_SIZE], char digest[TAC_TOKEN_SIZE])
{
    TAC_ASSERT(strlen(token) == TAC_TOKEN_SIZE - 1);
    uint8_t bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(bytes, (const uint8_t *)token, TAC_TOKEN_SIZE - 1);
    sodium_bin2hex(digest, TAC_TOKEN_SIZE, bytes, TOKEN_BYTES);
}

void tac_password_key_derive(tac_password_key *key, const char *password,
                             const char salt[TAC_TOKEN_SIZE])
{
    if (*key->key && !strcmp(key->salt, salt)) return;
    uint8_t salt_bytes[TAC_SALT_BYTES];
    uint8_t key_bytes[TAC_NOISE_KEY_BYTES];
    tac_secret_from_hex(salt, salt_bytes, sizeof salt_bytes);
    /* These calls fail only if the machine is out of memory. */
    TAC_ASSERT(sodium_init() >= 0 &&
               !crypto_pwhash(key_bytes, sizeof key_bytes, password, strlen(password), salt_bytes,
                              ARGON_PASSES, ARGON_MEMORY_BYTES, crypto_pwhash_ALG_ARGON2ID13));
    memcpy(key->salt, salt, sizeof key->salt);
    sodium_bin2hex(key->key, sizeof key->key, key_bytes, sizeof key_bytes);
    sodium_memzero(key_bytes, sizeof key_bytes);
}

void tac_secret_from_hex(const char *digits, uint8_t *out, size_t size)
{
    memset(out, 0, size);
    sodium_hex2bin(out, size, digits, strlen(digits), NULL, NULL, NULL);
}

void tac_secret_wipe(void *secret, size_t size) { sodium_memzero(secret, size); }
