/* Tokens and passwords. */
#include "net/secrets.h"

#include <sodium.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

enum {
    TOKEN_BYTES = TAC_TOKEN_SIZE / 2,
    KEY_BYTES = TAC_KEY_SIZE / 2,
    ARGON_PASSES = 3,
    ARGON_MEMORY_BYTES = 16 << 20,
};
_Static_assert(TOKEN_BYTES == crypto_pwhash_argon2id_SALTBYTES &&
                   KEY_BYTES == crypto_auth_hmacsha256_KEYBYTES,
               "libsodium's sizes");

void tac_token_make(const tac_transport *transport, char token[TAC_TOKEN_SIZE])
{
    uint8_t bytes[TOKEN_BYTES];
    transport->random(transport->context, bytes, sizeof bytes);
    sodium_bin2hex(token, TAC_TOKEN_SIZE, bytes, sizeof bytes);
}

bool tac_token_valid(tac_bytes token)
{
    for (size_t i = 0; i < token.size; i++)
        if (!tac_is_digit((char)token.data[i]) && (token.data[i] < 'a' || token.data[i] > 'f'))
            return false;
    return token.size == TAC_TOKEN_SIZE - 1;
}

void tac_token_digest(tac_bytes token, char digest[TAC_TOKEN_SIZE])
{
    uint8_t bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(bytes, token.data, token.size);
    sodium_bin2hex(digest, TAC_TOKEN_SIZE, bytes, TOKEN_BYTES);
}

/* `out` keeps its zeros where the digits are no good. */
static void read_hex(const char *digits, uint8_t *out, size_t size)
{
    sodium_hex2bin(out, size, digits, strlen(digits), NULL, NULL, NULL);
}

void tac_lock_derive(tac_lock *lock, const char *password, const char salt[TAC_TOKEN_SIZE])
{
    if (*lock->key && !strcmp(lock->salt, salt)) return;
    uint8_t salt_bytes[TOKEN_BYTES] = {0};
    uint8_t key[KEY_BYTES];
    read_hex(salt, salt_bytes, sizeof salt_bytes);
    /* It fails only for want of memory. */
    TAC_ASSERT(sodium_init() >= 0 &&
               !crypto_pwhash(key, sizeof key, password, strlen(password), salt_bytes, ARGON_PASSES,
                              ARGON_MEMORY_BYTES, crypto_pwhash_ALG_ARGON2ID13));
    memcpy(lock->salt, salt, sizeof lock->salt);
    sodium_bin2hex(lock->key, sizeof lock->key, key, sizeof key);
}

void tac_lock_prove(const tac_lock *lock, const char challenge[TAC_TOKEN_SIZE],
                    char proof[TAC_KEY_SIZE])
{
    uint8_t key[KEY_BYTES] = {0};
    uint8_t code[crypto_auth_hmacsha256_BYTES];
    read_hex(lock->key, key, sizeof key);
    crypto_auth_hmacsha256(code, (const uint8_t *)challenge, TAC_TOKEN_SIZE - 1, key);
    sodium_bin2hex(proof, TAC_KEY_SIZE, code, sizeof code);
}

bool tac_lock_opens(const tac_lock *lock, const char challenge[TAC_TOKEN_SIZE], tac_bytes proof)
{
    char expected[TAC_KEY_SIZE];
    tac_lock_prove(lock, challenge, expected);
    return proof.size == TAC_KEY_SIZE - 1 && !sodium_memcmp(expected, proof.data, proof.size);
}
