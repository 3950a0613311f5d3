/* XXH3, 64 bits. */
#ifndef TAC_BASE_HASH_H
#define TAC_BASE_HASH_H

#include <inttypes.h>

#include <tactus/base.h>

/* How a hash is printed: 16 hex digits. */
#define TAC_HASH_FORMAT "%016" PRIx64

uint64_t tac_hash_bytes(const void *data, size_t size);
uint64_t tac_hash_text(const char *text, uint64_t seed);

/* The same result as tac_hash_bytes, from vector code. Only if tac_simd_available(). */
uint64_t tac_hash_bytes_wide(const void *data, size_t size);

#endif
