/* Making and checking tokens and password proofs. */
#include "net/protocol/secrets.h"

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

bool tac_token_check(tac_bytes token, tac_error *error)
{
    bool valid = token.size == TAC_TOKEN_SIZE - 1;
    for (size_t i = 0; valid && i < token.size; i++)
        valid = tac_is_digit((char)token.data[i]) || (token.data[i] >= 'a' && token.data[i] <= 'f');
    return valid || TAC_FAIL(error, TAC_ERROR_USAGE, "a token is %d lowercase hex digits",
                             TAC_TOKEN_SIZE - 1);
}

void tac_token_digest(tac_bytes token, char digest[TAC_TOKEN_SIZE])
{
    TAC_ASSERT(token.size == TAC_TOKEN_SIZE - 1);
    uint8_t bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(bytes, token.data, token.size);
    sodium_bin2hex(digest, TAC_TOKEN_SIZE, bytes, TOKEN_BYTES);
}

/* If the digits are not valid hex, the rest of `out` is left as it was. */
static void read_hex(const char *digits, uint8_t *out, size_t size)
{
    sodium_hex2bin(out, size, digits, strlen(digits), NULL, NULL, NULL);
}

void tac_password_key_derive(tac_password_key *key, const char *password,
                             const char salt[TAC_TOKEN_SIZE])
{
    if (*key->key && !strcmp(key->salt, salt)) return;
    uint8_t salt_bytes[TOKEN_BYTES] = {0};
    uint8_t key_bytes[KEY_BYTES];
    read_hex(salt, salt_bytes, sizeof salt_bytes);
    /* These calls fail only if the machine is out of memory. */
    TAC_ASSERT(sodium_init() >= 0 &&
               !crypto_pwhash(key_bytes, sizeof key_bytes, password, strlen(password), salt_bytes,
                              ARGON_PASSES, ARGON_MEMORY_BYTES, crypto_pwhash_ALG_ARGON2ID13));
    memcpy(key->salt, salt, sizeof key->salt);
    sodium_bin2hex(key->key, sizeof key->key, key_bytes, sizeof key_bytes);
}

void tac_password_key_prove(const tac_password_key *key, const char challenge[TAC_TOKEN_SIZE],
                            char proof[TAC_KEY_SIZE])
{
    uint8_t key_bytes[KEY_BYTES] = {0};
    uint8_t code[crypto_auth_hmacsha256_BYTES];
    read_hex(key->key, key_bytes, sizeof key_bytes);
    crypto_auth_hmacsha256(code, (const uint8_t *)challenge, TAC_TOKEN_SIZE - 1, key_bytes);
    sodium_bin2hex(proof, TAC_KEY_SIZE, code, sizeof code);
}

bool tac_password_key_verify(const tac_password_key *key, const char challenge[TAC_TOKEN_SIZE],
                             tac_bytes proof)
{
    char expected[TAC_KEY_SIZE];
    tac_password_key_prove(key, challenge, expected);
    return proof.size == TAC_KEY_SIZE - 1 && !sodium_memcmp(expected, proof.data, proof.size);
}
