/* Compressing and decompressing with the Zstandard library. */
#include "base/compress.h"

#include <zstd.h>

void tac_compress(tac_compressor *compressor, tac_bytes plain, int level, tac_buffer *out)
{
    if (!compressor->packing) compressor->packing = ZSTD_createCCtx();
    TAC_ASSERT(compressor->packing);
    size_t room = ZSTD_compressBound(plain.size);
    size_t size = ZSTD_compressCCtx(compressor->packing, tac_buffer_reserve(out, room), room,
                                    plain.data, plain.size, level);
    TAC_ASSERT(!ZSTD_isError(size));
    out->size += size;
}

bool tac_decompress(tac_compressor *compressor, tac_bytes frame, size_t max_size, tac_buffer *out,
                    tac_error *error)
{
    unsigned long long declared = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (declared == ZSTD_CONTENTSIZE_ERROR || declared == ZSTD_CONTENTSIZE_UNKNOWN)
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the compressed data has a bad header");
    if (declared > max_size)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "the compressed data expands to %llu bytes; the limit is %zu", declared,
                        max_size);

    if (!compressor->unpacking) compressor->unpacking = ZSTD_createDCtx();
    TAC_ASSERT(compressor->unpacking);
    size_t room = (size_t)declared;
    size_t size = ZSTD_decompressDCtx(compressor->unpacking, tac_buffer_reserve(out, room), room,
                                      frame.data, frame.size);
    if (size != room) return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the compressed data is damaged");
    out->size += size;
    return true;
}

void tac_compressor_free(tac_compressor *compressor)
{
    ZSTD_freeCCtx(compressor->packing);
    ZSTD_freeDCtx(compressor->unpacking);
    *compressor = (tac_compressor){0};
}
