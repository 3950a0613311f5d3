/* Hashing with XXH3 from the system's xxHash library. */
#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t tac_hash_bytes(const void *data, size_t size) { return XXH3_64bits(data, size); }

uint64_t tac_hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}
