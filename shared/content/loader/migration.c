/* Release 1.0 stored files as they were saved, and guessed their encoding from their bytes. Its
 * replays hold names as that guess spelled them, so the guess is kept here, for them alone. */
#include "content/loader/migration.h"

#include <string.h>

#include "base/encoding.h"
#include "base/text.h"

enum { REPLACEMENT = 0xfffd };

typedef enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG, WINDOWS_1252 } encoding;

static encoding encoding_of(tac_bytes bytes)
{
    const uint8_t *b = bytes.data;
    if (bytes.size >= 2 && ((b[0] == 0xff && b[1] == 0xfe) || (b[0] && !b[1]))) return UTF16_LITTLE;
    if (bytes.size >= 2 && ((b[0] == 0xfe && b[1] == 0xff) || (!b[0] && b[1]))) return UTF16_BIG;
    return tac_utf8_valid((const char *)b, bytes.size) ? UTF8 : WINDOWS_1252;
}

static uint32_t read_unit(tac_cursor *in, encoding from)
{
    uint32_t first = tac_cursor_byte(in);
    uint32_t second = tac_cursor_byte(in);
    return from == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t read_character(tac_cursor *in, encoding from)
{
    /* Windows-1252 differs from the first 256 code points of Unicode only in this range. */
    static const uint16_t from_0x80[32] = {
        0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    uint32_t code = 0;
    if (from == UTF8) {
        tac_cursor_take(in, tac_utf8_next((const char *)in->at, in->left, &code));
        return code;
    }
    if (from == WINDOWS_1252) {
        code = tac_cursor_byte(in);
        return code >= 0x80 && code < 0xa0 ? from_0x80[code - 0x80] : code;
    }
    code = read_unit(in, from);
    if (code < 0xd800 || code >= 0xe000) return code;
    uint32_t low = code < 0xdc00 ? read_unit(in, from) : 0;
    return low >= 0xdc00 && low < 0xe000 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff))
                                         : REPLACEMENT;
}

static void write_character(tac_buffer *out, uint32_t code)
{
    int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    tac_buffer_byte(out, (uint8_t)((following ? 0xff80U >> following : 0) | code >> 6 * following));
    while (following--) tac_buffer_byte(out, (uint8_t)(0x80 | (code >> 6 * following & 0x3f)));
}

static tac_bytes migrate(tac_arena *arena, tac_bytes bytes)
{
    if (bytes.size >= TAC_UTF8_BOM_SIZE && !memcmp(bytes.data, TAC_UTF8_BOM, TAC_UTF8_BOM_SIZE))
        bytes = (tac_bytes){bytes.data + TAC_UTF8_BOM_SIZE, bytes.size - TAC_UTF8_BOM_SIZE};
    encoding from = encoding_of(bytes);
    tac_buffer text = {0};
    for (tac_cursor in = tac_cursor_of(bytes); in.left;) {
        uint32_t code = read_character(&in, from);
        write_character(&text, code ? code : REPLACEMENT);
    }
    tac_bytes marked = tac_encoding_mark_utf8(arena, tac_buffer_bytes(&text));
    tac_buffer_free(&text);
    return marked;
}

void tac_bundle_migrate_text(tac_bundle *bundle)
{
    for (int32_t i = 0; i < bundle->files.count; i++) {
        tac_bytes *bytes = &bundle->files.items[i].bytes;
        if (!tac_encoding_is_utf8(*bytes)) *bytes = migrate(&bundle->arena, *bytes);
    }
}
