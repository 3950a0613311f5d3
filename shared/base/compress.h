/* Zstandard compression, with a limit on how far untrusted data may expand. */
#ifndef TAC_BASE_COMPRESS_H
#define TAC_BASE_COMPRESS_H

#include "base/bytes.h"

/* Keeps Zstandard's working memory between calls. A zeroed one is ready for use. */
typedef struct tac_compressor {
    struct ZSTD_CCtx_s *packing;
    struct ZSTD_DCtx_s *unpacking;
} tac_compressor;

/* Appends `plain` to `out` as one compressed frame. A frame has no checksum of its own, so the
 * caller should hash the plain bytes. */
void tac_compress(tac_compressor *compressor, tac_bytes plain, int level, tac_buffer *out);
/* Appends the contents of one frame to `out`. Fails if they are larger than `max_size`. */
bool tac_decompress(tac_compressor *compressor, tac_bytes frame, size_t max_size, tac_buffer *out,
                    tac_error *error);
void tac_compressor_free(tac_compressor *compressor);

#endif
