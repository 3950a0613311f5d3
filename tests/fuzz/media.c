/* Pictures and sounds. An input is [is a PNG, piece, piece...]. A piece is a PNG's chunk without
 * its length and checksum, an Ogg page, or a whole WAV file. The target adds the checksums, and
 * compresses a chunk named "idat" into one named "IDAT". */
#include <string.h>
#include <zlib.h>

#include "fuzz.h"
#include <tactus/kit.h>
#include <tactus/look.h>

static const char game[] =
    "<game><types><type name='t'><component class='Position'/></type></types><scenario name='s'/>"
    "<look><sheet name='s' file='a' mask='a' width='2'/><draw type='t'><sprite sheet='s'>"
    "<animation frames='0-3'/></sprite></draw><sound rises='tick' file='a'/><music "
    "file='a'/></look></game>";

enum { PAGE_BYTES = 27, CHECKSUM_AT = 22 };

static void add_seed(bool is_png, const tac_bytes *pieces, int32_t count, fuzz_seeds *seeds)
{
    tac_buffer *seed = fuzz_seeds_add(seeds);
    tac_pack_array(seed, 1 + count);
    tac_pack_int(seed, is_png);
    for (int32_t i = 0; i < count; i++) tac_pack_bytes(seed, pieces[i]);
}

#define PIECE(text)                                                                                \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    (void)games;
    static const tac_bytes indexed[] = {PIECE("IHDR\0\0\0\10\0\0\0\1\4\3\0\0\0"),
                                        PIECE("PLTE\1\2\3"),
                                        PIECE("tRNS\7"),
                                        PIECE("tEXta\0b"),
                                        PIECE("idat\1\0\0\0\0"),
                                        PIECE("IEND")};
    static const tac_bytes interlaced[] = {PIECE("IHDR\0\0\0\2\0\0\0\2\10\0\0\0\1"),
                                           PIECE("idat\0\1\0\2\4\3\4"), PIECE("IEND")};
    static const tac_bytes wav =
        PIECE("RIFF\0\0\0\0WAVELIST\1\0\0\0a\0fmt "
              "\20\0\0\0\1\0\1\0\240\17\0\0\240\17\0\0\1\0\10\0data\2\0\0\0ab");
    add_seed(true, indexed, TAC_COUNT(indexed), seeds);
    add_seed(true, interlaced, TAC_COUNT(interlaced), seeds);
    add_seed(false, &wav, 1, seeds);

    tac_buffer file = {0};
    tac_bytes pages[8];
    int32_t count = 0;
    fuzz_read_file("docs/examples/media/click.ogg", &file);
    for (size_t at = 0; at < file.size && count < TAC_COUNT(pages); at += pages[count++].size) {
        const uint8_t *page = file.data + at;
        pages[count] = (tac_bytes){page, PAGE_BYTES + (size_t)page[PAGE_BYTES - 1]};
        for (int i = 0; i < page[PAGE_BYTES - 1]; i++) pages[count].size += page[PAGE_BYTES + i];
    }
    add_seed(false, pages, count, seeds);
    tac_buffer_free(&file);
}

static void add_big_endian(tac_buffer *out, size_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8) tac_buffer_byte(out, (uint8_t)(value >> shift));
}

static void add_chunk(tac_bytes piece, tac_buffer *out)
{
    if (piece.size < 4) return;
    uLongf size = compressBound(piece.size);
    uint8_t *packed = tac_allocate(4 + size, 1);
    if (!memcmp(piece.data, "idat", 4)) {
        memcpy(packed, "IDAT", sizeof "IDAT");
        TAC_ASSERT(compress(packed + 4, &size, piece.data + 4, piece.size - 4) == Z_OK);
        piece = (tac_bytes){packed, 4 + size};
    }
    add_big_endian(out, piece.size - 4);
    tac_buffer_append(out, piece.data, piece.size);
    add_big_endian(out, crc32(0, piece.data, (uInt)piece.size));
    free(packed);
}

static void add_page(tac_bytes piece, tac_buffer *out)
{
    tac_buffer_append(out, piece.data, piece.size);
    if (piece.size < PAGE_BYTES || memcmp(piece.data, "OggS", 4) != 0) return;
    uint8_t *page = out->data + out->size - piece.size;
    uint32_t sum = 0;
    memset(page + CHECKSUM_AT, 0, 4);
    for (size_t i = 0; i < piece.size; i++) {
        sum ^= (uint32_t)page[i] << 24;
        for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7U : 0);
    }
    tac_little_endian_put(page + CHECKSUM_AT, sum, 4);
}

/* Whatever the file holds, the game must load. */
static bool run(const fuzz_games *games, tac_items input)
{
    (void)games;
    bool is_png = tac_items_int(&input, 0, 1);
    tac_buffer file = {0};
    if (is_png) tac_buffer_print(&file, "\x89PNG\r\n\x1a\n");
    while (input.left && !input.unpacker->failed)
        (is_png ? add_chunk : add_page)(tac_items_bytes(&input), &file);
    tac_file files[] = {{"game.xml", tac_bytes_of_text(game)}, {"a", tac_buffer_bytes(&file)}};
    tac_bundle bundle = {{files, TAC_COUNT(files)}};
    tac_content *content = tac_bundle_load(&bundle, tac_kit(), NULL);
    TAC_ASSERT(content);
    tac_look *look = tac_look_load(&bundle, tac_content_empty_world(content));
    bool accepted =
        tac_look_get_bytes(look, tac_look_part(look, TAC_LOOK_ROOT, is_png ? "picture" : "clip", 0))
            .size;
    tac_look_destroy(look);
    tac_content_destroy(content);
    tac_buffer_free(&file);
    return accepted;
}

const fuzz_target fuzz_media = {"media", sow, run};
