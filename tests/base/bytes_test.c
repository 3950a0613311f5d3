/* Tests MessagePack, compression, JSON and text on untrusted input. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/compress.h"
#include "base/json.h"
#include "base/pack.h"
#include "base/source.h"
#include "base/text.h"
#include "platform/converter.h"

#define BYTES(literal) ((tac_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

Test(pack, reads_every_width_of_integer)
{
    tac_unpacker unpacker = {0};
    tac_items items = tac_unpack(
        &unpacker,
        BYTES("\xdc\x00\x04\xff\xd0\x05\xcd\x01\x00\xd3\xff\xff\xff\xff\x80\x00\x00\x00"), 16);
    const int32_t expected[] = {-1, 5, 256, INT32_MIN};
    for (int i = 0; i < 4; i++)
        cr_assert_eq(tac_items_int(&items, INT32_MIN, INT32_MAX), expected[i]);
    cr_assert_not(unpacker.failed);
    cr_assert_eq(tac_items_int(&items, 7, 9), 7);
    cr_assert(unpacker.failed);
    tac_unpacker_free(&unpacker);
}

Test(pack, refuses_bombs_scraps_and_tails)
{
    const tac_bytes bad[] = {BYTES("\xdd\x20\x00\x00\x00"),
                             BYTES("\x91\xdf\xff\xff\xff\xff"),
                             BYTES("\x92\x01"),
                             BYTES("\x91\x01\x01"),
                             BYTES("\x91\xc6\xff\xff\xff\xff"),
                             BYTES("\x01"),
                             BYTES("\x91\xc1"),
                             BYTES(""),
                             BYTES("\x94\x01\x02\x03\x04")};
    tac_unpacker unpacker = {0};
    for (int32_t i = 0; i < TAC_COUNT(bad); i++) {
        cr_assert_eq(tac_unpack(&unpacker, bad[i], 4).left, 0, "case %d", i);
        cr_assert(unpacker.failed, "case %d", i);
    }
    tac_items items = tac_unpack(&unpacker, BYTES("\x91\xa2\xc3\x28"), 4);
    cr_assert_eq(tac_items_string(&items, 8).size, 0);
    cr_assert(unpacker.failed, "bad UTF-8");
    tac_unpacker_free(&unpacker);
}

Test(compress, does_not_expand_past_the_cap)
{
    static const uint8_t zeros[100000] = {0};
    tac_compressor compressor = {0};
    tac_buffer frame = {0};
    tac_buffer plain = {0};
    tac_error error;
    tac_compress(&compressor, (tac_bytes){zeros, sizeof zeros}, 1, &frame);
    cr_assert_not(
        tac_decompress(&compressor, tac_buffer_bytes(&frame), sizeof zeros - 1, &plain, &error));
    cr_assert_eq(error.status, TAC_ERROR_LIMIT);
    cr_assert_eq(plain.capacity, 0);
    cr_assert(tac_decompress(&compressor, tac_buffer_bytes(&frame), sizeof zeros, &plain, &error));
    cr_assert_arr_eq(plain.data, zeros, sizeof zeros);
    tac_buffer_free(&frame);
    tac_buffer_free(&plain);
    tac_compressor_free(&compressor);
}

Test(json, text_stays_text)
{
    tac_json json = {0};
    tac_json_begin_object(&json, NULL);
    tac_json_text(&json, "a\"b", "\\\n\x1b\xff\xc3\xa9");
    tac_json_id(&json, "none", 0);
    tac_json_end_object(&json);
    cr_assert_str_eq(tac_buffer_text(&json.text),
                     "{\"a\\\"b\": \"\\\\\\u000a\\u001b\\ufffd\xc3\xa9\", \"none\": null}");
    tac_buffer_free(&json.text);
}

Test(text, a_copy_is_safe_on_a_terminal_and_ends_on_a_character)
{
    char out[6];
    tac_text_copy_printable(out, sizeof out, "\x1b[\xc2\x9b\xff\xc3\xa9", 7);
    cr_assert_str_eq(out, "?[??");
}

Test(text, suggests_only_what_is_near)
{
    static const char *const cases[][2] = {
        {"hpp", "hp"}, {"HP", "hp"}, {"helath", "health"}, {"zz", NULL}, {"armour", NULL}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_suggestion near = {.word = cases[i][0]};
        tac_suggestion_consider(&near, "hp");
        tac_suggestion_consider(&near, "health");
        cr_assert_str_eq(near.best ? near.best : "", cases[i][1] ? cases[i][1] : "");
    }
}

Test(source, every_encoding_gives_the_same_text)
{
    const tac_bytes saved[] = {BYTES("a\n\xe2\x82\xac"),
                               BYTES("\xef\xbb\xbf"
                                     "a\r\n\xe2\x82\xac"),
                               BYTES("a\r\xe2\x82\xac"),
                               BYTES("\xff\xfe"
                                     "a\0\r\0\n\0\xac\x20"),
                               BYTES("\xfe\xff\0a\0\n\x20\xac")};
    tac_arena arena = {0};
    for (int32_t i = 0; i < TAC_COUNT(saved); i++) {
        const tac_source *source =
            tac_source_decode(&arena, "file", saved[i], tac_system_converter());
        cr_assert_null(source->mistake);
        cr_assert_str_eq(source->text, "a\n\xe2\x82\xac", "case %d", i);
        cr_assert_eq(tac_source_span_line((tac_source_span){source, 5}), 2);
        cr_assert_eq(tac_source_span_column((tac_source_span){source, 5}), 2);
    }
    tac_arena_free(&arena);
}

Test(source, with_no_converter_only_utf8_is_read)
{
    tac_arena arena = {0};
    tac_bytes declared = BYTES("<?xml version='1.0' encoding='koi8-r'?>\xf1");
    const tac_source *refused = tac_source_decode(&arena, "file", declared, NULL);
    cr_assert(strstr(refused->mistake, "koi8-r cannot be read here"));

    tac_bytes kept = tac_source_decode(&arena, "file", declared, tac_system_converter())->converted;
    const tac_source *again = tac_source_decode(&arena, "file", kept, NULL);
    cr_assert_null(again->mistake);
    cr_assert_str_eq(again->text, "<?xml version='1.0' encoding='koi8-r'?>\xd0\xaf");
    tac_arena_free(&arena);
}
