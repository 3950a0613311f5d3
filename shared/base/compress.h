/* Zstandard, with a cap on what a stranger's frame may expand to. */
#ifndef TAC_BASE_COMPRESS_H
#define TAC_BASE_COMPRESS_H

#include "base/bytes.h"

/* Keeps its working memory between calls. Zero is ready for use. */
typedef struct tac_compressor {
    struct ZSTD_CCtx_s *packing;
    struct ZSTD_DCtx_s *unpacking;
} tac_compressor;

/* Appends one frame. Frames have no checksum of their own: hash the plain bytes. */
void tac_compress(tac_compressor *compressor, tac_bytes plain, int level, tac_buffer *out);
/* Appends the contents of one frame. */
bool tac_decompress(tac_compressor *compressor, tac_bytes frame, size_t max_size, tac_buffer *out,
                    tac_error *error);
void tac_compressor_free(tac_compressor *compressor);

#endif
