/* Checking a PNG file: its header, the order and the checksums of its chunks, and that its data
 * expands to exactly the rows that it declares. */
#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"
#include "base/memory.h"
#include "content/looks/formats.h"

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13, CHUNK_OVERHEAD = 12, PASS_COUNT = 7 };
enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 };

#define DAMAGED(error, ...) TAC_FAIL(error, TAC_ERROR_CONTENT, __VA_ARGS__)

typedef struct header {
    uint32_t width, height;
    int colour_type, pixel_bits;
    bool is_interlaced;
} header;

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static bool read_header(tac_bytes file, header *h, tac_error *error)
{
    static const struct {
        int channels, depths; /* the bit depths that are allowed, added up */
    } types[] = {[GREY] = {1, 31},
                 [RGB] = {3, 24},
                 [INDEXED] = {1, 15},
                 [GREY_ALPHA] = {2, 24},
                 [RGB_ALPHA] = {4, 24}};
    if (file.size < SIGNATURE_BYTES + CHUNK_OVERHEAD + HEADER_BYTES)
        return DAMAGED(error, "it is cut short");
    const uint8_t *at = file.data + SIGNATURE_BYTES + 8;
    int depth = at[8];
    if (big_endian(at - 8) != HEADER_BYTES || memcmp(at - 4, "IHDR", 4) != 0 ||
        at[9] >= TAC_COUNT(types) || !(types[at[9]].depths & depth) || depth & (depth - 1) ||
        at[10] || at[11] || at[12] > 1 || !big_endian(at) || !big_endian(at + 4))
        return DAMAGED(error, "its header is damaged");
    *h = (header){big_endian(at), big_endian(at + 4), at[9], depth * types[at[9]].channels, at[12]};
    return (h->width <= TAC_MAX_PICTURE_SIDE && h->height <= TAC_MAX_PICTURE_SIDE) ||
           TAC_FAIL(error, TAC_ERROR_LIMIT, "it is %u by %u pixels, over the limit of %d by %d",
                    h->width, h->height, TAC_MAX_PICTURE_SIDE, TAC_MAX_PICTURE_SIDE);
}

bool tac_png_measure(tac_bytes file, int32_t size[2], tac_error *error)
{
    header h = {0};
    if (!read_header(file, &h, error)) return false;
    size[0] = (int32_t)h.width;
    size[1] = (int32_t)h.height;
    return true;
}

/* --- The data. */

/* Expands the next `size` bytes, and returns zlib's last status. */
static int expand(z_stream *stream, uint8_t *out, size_t size)
{
    stream->next_out = out;
    stream->avail_out = (uInt)size;
    return inflate(stream, Z_SYNC_FLUSH);
}

/* An interlaced picture has seven passes, each over a part of every 8 by 8 pixels. */
static bool check_rows(const header *h, z_stream *stream, uint8_t *row, tac_error *error)
{
    static const struct {
        uint32_t x, y, across, down;
    } passes[PASS_COUNT + 1] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0, 0, 1, 1}};
    enum { LAST_FILTER = 4 };
    for (int p = h->is_interlaced ? 0 : PASS_COUNT; p < PASS_COUNT + !h->is_interlaced; p++) {
        size_t pixels = (h->width + passes[p].across - 1 - passes[p].x) / passes[p].across;
        for (uint32_t y = passes[p].y; pixels && y < h->height; y += passes[p].down) {
            int status = expand(stream, row, 1 + (pixels * (size_t)h->pixel_bits + 7) / 8);
            if ((status != Z_OK && status != Z_STREAM_END) || stream->avail_out ||
                *row > LAST_FILTER)
                return DAMAGED(error, "its pixels are damaged or cut short");
        }
    }
    int status = expand(stream, row, 1);
    if (!stream->avail_out) return DAMAGED(error, "it holds more pixels than its size declares");
    return status == Z_STREAM_END || DAMAGED(error, "its pixels are damaged or cut short");
}

static bool check_data(const header *h, tac_bytes data, tac_error *error)
{
    z_stream stream = {.next_in = data.data, .avail_in = (uInt)data.size};
    TAC_ASSERT(inflateInit(&stream) == Z_OK);
    uint8_t *row = tac_allocate((size_t)h->width * 8 + 1, 1);
    bool sound = check_rows(h, &stream, row, error);
    free(row);
    inflateEnd(&stream);
    return sound;
}

/* --- Chunks. */

static bool is_chunk(const uint8_t *chunk, const char *name) { return !memcmp(chunk + 4, name, 4); }

/* Gathers the compressed data, and copies the chunks that a decoder needs. */
static bool read_chunks(tac_bytes file, const header *h, tac_buffer *data, tac_buffer *out,
                        tac_error *error)
{
    bool has_palette = false;
    bool has_data = false;
    tac_buffer_append(out, file.data, SIGNATURE_BYTES);
    for (size_t at = SIGNATURE_BYTES, size = 0;; at += CHUNK_OVERHEAD + size) {
        const uint8_t *chunk = file.data + at;
        if (file.size - at < CHUNK_OVERHEAD || big_endian(chunk) > file.size - at - CHUNK_OVERHEAD)
            return DAMAGED(error, "it is cut short");
        size = big_endian(chunk);
        if (crc32(0, chunk + 4, (uInt)size + 4) != big_endian(chunk + 8 + size))
            return DAMAGED(error, "the chunk at byte %zu fails its checksum", at);
        bool is_palette = is_chunk(chunk, "PLTE");
        bool is_optional = chunk[4] & 0x20;
        if (is_palette && (has_palette || has_data || !size || size % 3 || size > 3 * (size_t)256))
            return DAMAGED(error, "its palette is damaged");
        has_palette |= is_palette;
        has_data |= is_chunk(chunk, "IDAT");
        if (is_chunk(chunk, "IDAT"))
            tac_buffer_append(data, chunk + 8, size);
        else if (!is_optional && !is_palette && !is_chunk(chunk, "IEND") && at != SIGNATURE_BYTES)
            return DAMAGED(error, "the chunk at byte %zu does not belong there", at);
        if (!is_optional || (is_chunk(chunk, "tRNS") && !has_data))
            tac_buffer_append(out, chunk, CHUNK_OVERHEAD + size);
        if (is_chunk(chunk, "IEND"))
            return has_palette || h->colour_type != INDEXED ||
                   DAMAGED(error, "it lacks its palette");
    }
}

bool tac_png_check(tac_bytes file, tac_buffer *out, tac_error *error)
{
    header h = {0};
    tac_buffer data = {0};
    bool sound = read_header(file, &h, error) && read_chunks(file, &h, &data, out, error) &&
                 check_data(&h, tac_buffer_bytes(&data), error);
    tac_buffer_free(&data);
    return sound;
}
