/* Changing XML so that it stays well formed, as few blind changes leave it. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"

typedef struct stretch {
    size_t start, end;
} stretch;

typedef TAC_ARRAY(stretch) stretches;

typedef struct outline {
    stretches elements, attributes, values; /* the text between tags is a value too */
} outline;

static void outline_text(tac_bytes text, outline *found)
{
    tac_ints open = {0};
    const uint8_t *b = text.data;
    size_t tag = 0;
    size_t word = 0;
    bool in_tag = false;
    for (size_t at = 0; at + 1 < text.size || (at < text.size && in_tag); at++) {
        if (!in_tag && b[at] == '<' && b[at + 1] != '!' && b[at + 1] != '?') {
            if (b[at + 1] == '/' && at > word && !tac_is_space((char)b[at - 1]))
                TAC_APPEND(found->values, (stretch){word, at});
            tag = at;
            in_tag = true;
        } else if (in_tag && tac_is_space((char)b[at])) {
            word = at;
        } else if (in_tag && (b[at] == '"' || b[at] == '\'')) {
            const uint8_t *closing = memchr(b + at + 1, b[at], text.size - at - 1);
            if (!closing) break;
            TAC_APPEND(found->values, (stretch){at + 1, (size_t)(closing - b)});
            at = (size_t)(closing - b);
            TAC_APPEND(found->attributes, (stretch){word, at + 1});
        } else if (in_tag && b[at] == '>') {
            if (b[tag + 1] != '/') TAC_APPEND(open, (int32_t)tag);
            if ((b[tag + 1] == '/' || b[at - 1] == '/') && open.count)
                TAC_APPEND(found->elements, (stretch){(size_t)open.items[--open.count], at + 1});
            word = at + 1;
            in_tag = false;
        }
    }
    free(open.items);
}

static stretch any_of(fuzz_mutator *mutator, const stretches *list)
{
    if (!list->count) return (stretch){0};
    return list->items[tac_rng_between(&mutator->rng, 0, list->count - 1)];
}

static tac_bytes part(tac_bytes text, stretch s)
{
    return (tac_bytes){text.data + s.start, s.end - s.start};
}

/* Another that starts alike, such as an element with the same tag, if one is soon found. */
static stretch kin_of(fuzz_mutator *mutator, tac_bytes text, const stretches *list, stretch s)
{
    enum { TRIES = 8, ALIKE_BYTES = 4 };
    stretch other = any_of(mutator, list);
    for (int try = 0; try < TRIES; try++, other = any_of(mutator, list))
        if (other.start != s.start && other.end - other.start >= ALIKE_BYTES &&
            s.end - s.start >= ALIKE_BYTES &&
            !memcmp(text.data + s.start, text.data + other.start, ALIKE_BYTES))
            break;
    return other;
}

void fuzz_mutate_xml(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out)
{
    static const char *const edges[] = {
        "0",     "1",          "-1",     "2",     "64",          "257",
        "65536", "2147483647", "0.0001", "32767", "-2147483647", "-32767.9",
        "true",  "false",      "none",   "self",  "world",       ""};
    enum { SCRAMBLE, EDGE = 2, REPLACE, REPEAT = 5, DROP, LAST = DROP };
    outline found = {0};
    outline_text(bytes, &found);
    int32_t change = tac_rng_between(&mutator->rng, 0, LAST);
    const stretches *lists[] = {&found.values, &found.attributes, &found.elements, &found.elements};
    const stretches *list = lists[change <= EDGE ? 0 : tac_rng_between(&mutator->rng, 0, 3)];
    stretch s = any_of(mutator, list);

    tac_buffer_append(out, bytes.data, change == REPEAT ? s.end : s.start);
    if (change < EDGE) {
        fuzz_scramble(mutator, part(bytes, s), out);
    } else if (change == EDGE) {
        tac_buffer_print(out, "%s", edges[tac_rng_between(&mutator->rng, 0, TAC_COUNT(edges) - 1)]);
    } else if (change != DROP) {
        tac_bytes other = part(bytes, change == REPLACE ? kin_of(mutator, bytes, list, s)
                                                        : any_of(mutator, list));
        tac_buffer_append(out, other.data, other.size);
    }
    tac_buffer_append(out, bytes.data + s.end, bytes.size - s.end);
    free(found.elements.items);
    free(found.attributes.items);
    free(found.values.items);
}
