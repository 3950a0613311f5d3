/* XXH3 compiled for the vector unit: about twice as fast as the shared library's build. */
#include "base/hash.h"

/* Columns are hashed in consecutive blocks of 4 KiB. Prefetching two blocks ahead more than doubles
 * the speed on a column that is not in the cache. */
#define XXH_PREFETCH_DIST 8192

#ifndef __clang_analyzer__ /* so that the analyzer does not review the library's code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t tac_hash_bytes_wide(const void *data, size_t size) { return XXH3_64bits(data, size); }
