/* Hashing bytes and text with 64-bit XXH3. */
#ifndef TAC_BASE_HASH_H
#define TAC_BASE_HASH_H

#include <inttypes.h>

#include <tactus/base.h>

/* How a hash is printed: 16 hex digits. */
#define TAC_HASH_FORMAT "%016" PRIx64

uint64_t tac_hash_bytes(const void *data, size_t size);
uint64_t tac_hash_text(const char *text, uint64_t seed);

/* Gives the same result as tac_hash_bytes, faster. Call it only if tac_simd_available(). */
uint64_t tac_hash_bytes_wide(const void *data, size_t size);

#endif
