/* The processing rules of section 5 of the Noise specification, over libsodium's primitives. The
 * functions have the specification's names. */
#include "net/protocol/noise.h"

#include <sodium.h>

#define PROTOCOL_NAME "Noise_XNpsk3_25519_ChaChaPoly_SHA256"

enum { KEY_BYTES = TAC_NOISE_KEY_BYTES, TAG_BYTES = TAC_NOISE_TAG_BYTES, NONCE_BYTES = 12 };
_Static_assert(sizeof PROTOCOL_NAME - 1 > KEY_BYTES, "a shorter name would be padded, not hashed");

typedef enum token { TOKEN_END, TOKEN_E, TOKEN_S, TOKEN_EE, TOKEN_SE, TOKEN_PSK } token;

/* Every message begins with `e`, or follows one that did. With a pre-shared key that token sets the
 * cipher's key, so nothing here is ever sent without one. */
static const token pattern[TAC_NOISE_MESSAGES][4] = {
    {TOKEN_E},
    {TOKEN_E, TOKEN_EE},
    {TOKEN_S, TOKEN_SE, TOKEN_PSK},
};

static tac_bytes bytes_of(const tac_noise_key *key) { return (tac_bytes){key->bytes, KEY_BYTES}; }

/* --- The cipher. Its nonce is four zero bytes, and then the number in little-endian order. */

void tac_noise_encrypt(const tac_noise_key *key, uint64_t nonce, tac_bytes associated_data,
                       tac_bytes plaintext, uint8_t *ciphertext)
{
    uint8_t padded[NONCE_BYTES] = {0};
    tac_little_endian_put(padded + 4, nonce, 8);
    crypto_aead_chacha20poly1305_ietf_encrypt(ciphertext, NULL, plaintext.data, plaintext.size,
                                              associated_data.data, associated_data.size, NULL,
                                              padded, key->bytes);
}

bool tac_noise_decrypt(const tac_noise_key *key, uint64_t nonce, tac_bytes associated_data,
                       tac_bytes ciphertext, uint8_t *plaintext)
{
    uint8_t padded[NONCE_BYTES] = {0};
    tac_little_endian_put(padded + 4, nonce, 8);
    return ciphertext.size >= TAG_BYTES &&
           !crypto_aead_chacha20poly1305_ietf_decrypt(plaintext, NULL, NULL, ciphertext.data,
                                                      ciphertext.size, associated_data.data,
                                                      associated_data.size, padded, key->bytes);
}

/* --- The symmetric state. */

static void hmac(const tac_noise_key *key, tac_bytes data, tac_noise_key *out)
{
    crypto_auth_hmacsha256(out->bytes, data.data, data.size, key->bytes);
}

/* Fills in `count` outputs. One of them may be the chaining key itself. */
static void hkdf(const tac_noise_key *chaining_key, tac_bytes input, tac_noise_key *const *outputs,
                 int32_t count)
{
    tac_noise_key temporary;
    uint8_t block[KEY_BYTES + 1]; /* the previous output, if there is one, and this one's number */
    hmac(chaining_key, input, &temporary);
    for (int32_t i = 0; i < count; i++) {
        size_t previous = i ? KEY_BYTES : 0;
        block[previous] = (uint8_t)(i + 1);
        hmac(&temporary, (tac_bytes){block, previous + 1}, outputs[i]);
        memcpy(block, outputs[i]->bytes, KEY_BYTES);
    }
    sodium_memzero(&temporary, sizeof temporary);
    sodium_memzero(block, sizeof block);
}

static void mix_hash(tac_noise *noise, tac_bytes data)
{
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, noise->hash.bytes, KEY_BYTES);
    crypto_hash_sha256_update(&state, data.data, data.size);
    crypto_hash_sha256_final(&state, noise->hash.bytes);
}

static void mix_key(tac_noise *noise, const tac_noise_key *input)
{
    hkdf(&noise->chaining_key, bytes_of(input),
         (tac_noise_key *[]){&noise->chaining_key, &noise->key}, 2);
    noise->nonce = 0;
}

static void mix_key_and_hash(tac_noise *noise, const tac_noise_key *input)
{
    tac_noise_key hashed;
    hkdf(&noise->chaining_key, bytes_of(input),
         (tac_noise_key *[]){&noise->chaining_key, &hashed, &noise->key}, 3);
    mix_hash(noise, bytes_of(&hashed));
    noise->nonce = 0;
    sodium_memzero(&hashed, sizeof hashed);
}

static void encrypt_and_hash(tac_noise *noise, tac_bytes plaintext, tac_buffer *out)
{
    size_t size = plaintext.size + TAG_BYTES;
    uint8_t *ciphertext = tac_buffer_reserve(out, size);
    tac_noise_encrypt(&noise->key, noise->nonce++, bytes_of(&noise->hash), plaintext, ciphertext);
    mix_hash(noise, (tac_bytes){ciphertext, size});
    out->size += size;
}

static bool decrypt_and_hash(tac_noise *noise, tac_bytes ciphertext, uint8_t *plaintext)
{
    if (!tac_noise_decrypt(&noise->key, noise->nonce++, bytes_of(&noise->hash), ciphertext,
                           plaintext))
        return false;
    mix_hash(noise, ciphertext);
    return true;
}

/* --- The handshake state. */

void tac_noise_begin(tac_noise *noise, bool is_initiator, tac_bytes prologue,
                     const tac_noise_key *ephemeral_secret)
{
    /* This chooses the fastest code for the processor. It fails only if it cannot take a lock. */
    TAC_ASSERT(sodium_init() >= 0);
    *noise = (tac_noise){.is_initiator = is_initiator, .ephemeral_secret = *ephemeral_secret};
    crypto_hash_sha256(noise->hash.bytes, (const uint8_t *)PROTOCOL_NAME, sizeof PROTOCOL_NAME - 1);
    noise->chaining_key = noise->hash;
    mix_hash(noise, prologue);
}

/* Fails if the public key has a low order, which would make the result zero. */
static bool mix_dh(tac_noise *noise, const tac_noise_key *secret, const tac_noise_key *public_key)
{
    tac_noise_key shared;
    bool valid = !crypto_scalarmult(shared.bytes, secret->bytes, public_key->bytes);
    if (valid) mix_key(noise, &shared);
    sodium_memzero(&shared, sizeof shared);
    return valid;
}

static void mix_ephemeral(tac_noise *noise, const tac_noise_key *public_key)
{
    mix_hash(noise, bytes_of(public_key));
    mix_key(noise, public_key);
}

/* Handles a token that puts nothing in the message, and so is the same for writer and reader. */
static bool mix_token(tac_noise *noise, token next)
{
    if (next == TOKEN_PSK) {
        mix_key_and_hash(noise, &noise->psk);
        return true;
    }
    if (next == TOKEN_EE) return mix_dh(noise, &noise->ephemeral_secret, &noise->remote_ephemeral);
    return noise->is_initiator ? mix_dh(noise, &noise->static_secret, &noise->remote_ephemeral)
                               : mix_dh(noise, &noise->ephemeral_secret, &noise->remote_static);
}

bool tac_noise_write(tac_noise *noise, tac_bytes payload, tac_buffer *out)
{
    TAC_ASSERT(noise->messages < TAC_NOISE_MESSAGES && tac_noise_writes_next(noise));
    for (const token *next = pattern[noise->messages++]; *next; next++) {
        tac_noise_key public_key;
        if (*next == TOKEN_E) {
            crypto_scalarmult_base(public_key.bytes, noise->ephemeral_secret.bytes);
            tac_buffer_append(out, public_key.bytes, KEY_BYTES);
            mix_ephemeral(noise, &public_key);
        } else if (*next == TOKEN_S) {
            crypto_scalarmult_base(public_key.bytes, noise->static_secret.bytes);
            encrypt_and_hash(noise, bytes_of(&public_key), out);
        } else if (!mix_token(noise, *next)) {
            return false;
        }
    }
    encrypt_and_hash(noise, payload, out);
    return true;
}

static bool read_token(tac_noise *noise, token next, tac_cursor *message)
{
    if (next != TOKEN_E && next != TOKEN_S) return mix_token(noise, next);
    size_t size = next == TOKEN_E ? KEY_BYTES : KEY_BYTES + TAG_BYTES;
    tac_bytes key = {tac_cursor_take(message, size), size};
    if (!key.data) return false;
    if (next == TOKEN_S) return decrypt_and_hash(noise, key, noise->remote_static.bytes);
    memcpy(noise->remote_ephemeral.bytes, key.data, KEY_BYTES);
    mix_ephemeral(noise, &noise->remote_ephemeral);
    return true;
}

bool tac_noise_read(tac_noise *noise, tac_bytes message, tac_buffer *payload)
{
    TAC_ASSERT(noise->messages < TAC_NOISE_MESSAGES && !tac_noise_writes_next(noise));
    tac_cursor rest = tac_cursor_of(message);
    for (const token *next = pattern[noise->messages++]; *next; next++)
        if (!read_token(noise, *next, &rest)) return false;
    if (!decrypt_and_hash(noise, (tac_bytes){rest.at, rest.left},
                          tac_buffer_reserve(payload, rest.left)))
        return false;
    payload->size += rest.left - TAG_BYTES;
    return true;
}

void tac_noise_split(tac_noise *noise, tac_noise_key *send_key, tac_noise_key *receive_key)
{
    TAC_ASSERT(noise->messages == TAC_NOISE_MESSAGES);
    tac_noise_key *keys[] = {noise->is_initiator ? send_key : receive_key,
                             noise->is_initiator ? receive_key : send_key};
    hkdf(&noise->chaining_key, tac_bytes_of_text(""), keys, 2);
    tac_noise_wipe(noise);
}

void tac_noise_wipe(tac_noise *noise) { sodium_memzero(noise, sizeof *noise); }
