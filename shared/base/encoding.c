/* Finding the encoding that a file states, and converting the file from it to UTF-8. */
#include "base/encoding.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

#define HOW_TO_SAVE "save it as UTF-8 (in most editors, Save As and then Encoding)"

/* The last of these is the most bytes of UTF-8 that one byte can become, which it does in TSCII. */
enum { NAME_BYTES = 41, DECLARATION_BYTES = 256, MOST_GROWTH = 12 };

typedef struct signature {
    char bytes[5];
    size_t size;
    const char *encoding;
    /* True for a byte-order mark. Otherwise the bytes start an XML declaration, which must name the
     * encoding. */
    bool is_mark;
} signature;

static bool starts_with(tac_bytes bytes, const char *start, size_t size)
{
    return bytes.size >= size && !memcmp(bytes.data, start, size);
}

/* Recognises an encoding by a file's first bytes, as appendix F of the XML specification does. */
static const signature *signature_of(tac_bytes bytes)
{
    static const signature signatures[] = {
        {TAC_UTF8_BOM, 3, "UTF-8", true},      {"\xff\xfe\0\0", 4, "UTF-32LE", true},
        {"\0\0\xfe\xff", 4, "UTF-32BE", true}, {"\xff\xfe", 2, "UTF-16LE", true},
        {"\xfe\xff", 2, "UTF-16BE", true},     {"<\0?\0", 4, "UTF-16LE", false},
        {"\0<\0?", 4, "UTF-16BE", false}};
    for (int32_t i = 0; i < TAC_COUNT(signatures); i++)
        if (starts_with(bytes, signatures[i].bytes, signatures[i].size)) return &signatures[i];
    return NULL;
}

/* Copies the name in <?xml ... encoding="name"?>, or returns false if there is none. It takes only
 * the characters that XML allows there, so a file cannot pass options to the converter. */
static bool read_declaration(tac_bytes bytes, char name[NAME_BYTES])
{
    size_t start = 0;
    while (start + 1 < bytes.size && tac_space_size((const char *)bytes.data + start))
        start += tac_space_size((const char *)bytes.data + start);
    size_t left = bytes.size - start;
    if (!left || !starts_with((tac_bytes){bytes.data + start, left}, "<?xml", 5)) return false;
    char head[DECLARATION_BYTES + 1] = {0};
    memcpy(head, bytes.data + start, left < DECLARATION_BYTES ? left : DECLARATION_BYTES);
    head[strcspn(head, ">")] = '\0';
    const char *at = tac_is_space(head[5]) ? strstr(head, "encoding") : NULL;
    if (!at) return false;
    at += strlen("encoding");
    at += strspn(at, " \t\r\n=\"'");
    size_t length = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-");
    tac_text_copy_printable(name, NAME_BYTES, at, length);
    return length > 0;
}

static bool names_utf8(const char *name)
{
    return tac_text_equal_ignoring_case(name, "UTF-8") ||
           tac_text_equal_ignoring_case(name, "UTF8");
}

/* Fails at the first byte that is zero or is not UTF-8, and cuts `text` short there. */
static bool check_utf8(tac_bytes *text, tac_error *error)
{
    const char *data = (const char *)text->data;
    for (size_t at = 0, step = 0; at < text->size; at += step) {
        uint32_t code = text->data[at];
        step = code < 0x80 ? 1 : tac_utf8_next(data + at, text->size - at, &code);
        if (step && code) continue;
        text->size = at;
        if (step)
            return TAC_FAIL(error, TAC_ERROR_CONTENT,
                            "the file holds a zero byte, so it is not text, or is UTF-16 with no "
                            "byte-order mark; " HOW_TO_SAVE);
        return TAC_FAIL(error, TAC_ERROR_CONTENT,
                        "the byte 0x%02X is not UTF-8, and the file states no other "
                        "encoding; " HOW_TO_SAVE,
                        text->data[at]);
    }
    return true;
}

tac_bytes tac_encoding_mark_utf8(tac_arena *arena, tac_bytes text)
{
    size_t added = starts_with(text, TAC_UTF8_BOM, TAC_UTF8_BOM_SIZE) ? 0 : TAC_UTF8_BOM_SIZE;
    uint8_t *marked = tac_arena_allocate(arena, added + text.size, 1);
    memcpy(marked, TAC_UTF8_BOM, added);
    if (text.size) memcpy(marked + added, text.data, text.size);
    return (tac_bytes){marked, added + text.size};
}

/* Whether the converted file still declares the encoding, as it must if the declaration is true. */
static bool confirms(tac_bytes converted, const char *encoding)
{
    char name[NAME_BYTES];
    return read_declaration(converted, name) && (tac_text_equal_ignoring_case(name, encoding) ||
                                                 tac_text_equal_ignoring_case(name, "UTF-16"));
}

static bool convert(tac_arena *arena, tac_bytes bytes, const char *encoding, bool is_declared,
                    const tac_converter *converter, tac_bytes *text, tac_error *error)
{
    size_t size = bytes.size < TAC_MAX_CONTENT_BYTES / MOST_GROWTH ? MOST_GROWTH * bytes.size
                                                                   : TAC_MAX_CONTENT_BYTES;
    uint8_t *out = tac_allocate(size, 1);
    tac_status status = converter
                            ? converter->to_utf8(converter->context, encoding, bytes, out, &size)
                            : TAC_ERROR_NOT_FOUND;
    bool known = status != TAC_ERROR_NOT_FOUND;
    bool is_false = known && is_declared && !confirms((tac_bytes){out, size}, encoding);
    *text = tac_encoding_mark_utf8(arena, (tac_bytes){out, known && !is_false ? size : 0});
    free(out);
    if (!known)
        return TAC_FAIL(error, TAC_ERROR_CONTENT,
                        "the encoding %s cannot be read here; " HOW_TO_SAVE, encoding);
    if (is_false)
        return TAC_FAIL(error, TAC_ERROR_CONTENT,
                        "the file is not in the encoding that it declares; " HOW_TO_SAVE
                        ", and declare encoding=\"UTF-8\"");
    if (!check_utf8(text, error)) return false;
    if (status == TAC_ERROR_LIMIT)
        return TAC_FAIL(error, TAC_ERROR_CONTENT,
                        "as UTF-8, the file is larger than the limit of %d MiB",
                        TAC_MAX_CONTENT_BYTES >> 20);
    return status == TAC_OK ||
           TAC_FAIL(error, TAC_ERROR_CONTENT,
                    "this is not %s, which the file states that it is; " HOW_TO_SAVE "%s", encoding,
                    is_declared ? ", and declare encoding=\"UTF-8\"" : "");
}

/* Returns the name of the file's encoding. The name may be stored in `declared`. */
static const char *stated_encoding(tac_bytes bytes, char declared[NAME_BYTES])
{
    const signature *found = signature_of(bytes);
    return found ? found->encoding : read_declaration(bytes, declared) ? declared : "UTF-8";
}

bool tac_encoding_decode(tac_arena *arena, tac_bytes bytes, const tac_converter *converter,
                         tac_bytes *text, tac_error *error)
{
    char declared[NAME_BYTES];
    const char *encoding = stated_encoding(bytes, declared);
    *text = bytes;
    if (names_utf8(encoding)) return check_utf8(text, error);
    const signature *found = signature_of(bytes);
    return convert(arena, bytes, encoding, !found || !found->is_mark, converter, text, error);
}

bool tac_encoding_is_utf8(tac_bytes bytes)
{
    char declared[NAME_BYTES];
    return names_utf8(stated_encoding(bytes, declared)) && check_utf8(&bytes, NULL);
}
