/* Making and checking certificates. */
#include "net/protocol/certificate.h"

#include <sodium.h>

_Static_assert(TAC_TOKEN_SIZE - 1 == crypto_auth_hmacsha256_KEYBYTES,
               "a secret's digits are a key");

// clang-format off
#define TAC_RECORD tac_certificate
const tac_record_form tac_certificate_form = TAC_FORM("certificate",
    TAC_RANGED(epoch, 0, TAC_MAX_EPOCH), TAC_NATURAL(resumptions), TAC_PLAIN(overrules, BOOL),
    TAC_LABEL(proof));
// clang-format on

/* The proof is the HMAC of the record with an empty proof. */
static void set_proof(tac_certificate *certificate, const char secret[TAC_TOKEN_SIZE])
{
    uint8_t code[crypto_auth_hmacsha256_BYTES];
    tac_buffer packed = {0};
    certificate->proof[0] = '\0';
    tac_record_write(&tac_certificate_form, certificate, &packed);
    crypto_auth_hmacsha256(code, packed.data, packed.size, (const uint8_t *)secret);
    sodium_bin2hex(certificate->proof, sizeof certificate->proof, code, sizeof code);
    tac_buffer_free(&packed);
}

void tac_certificate_write(tac_certificate certificate, const char secret[TAC_TOKEN_SIZE],
                           tac_buffer *out)
{
    set_proof(&certificate, secret);
    tac_record_write(&tac_certificate_form, &certificate, out);
}

bool tac_certificate_read(tac_bytes record, const char secret[TAC_TOKEN_SIZE],
                          tac_certificate *certificate)
{
    if (record.size > TAC_MAX_CERTIFICATE_BYTES ||
        !tac_record_read(&tac_certificate_form, record, certificate))
        return false;
    tac_certificate expected = *certificate;
    set_proof(&expected, secret);
    return !sodium_memcmp(expected.proof, certificate->proof, sizeof expected.proof);
}
