/* Escaping the bare '<' and '&' that people type in rules, so that expat accepts the file. */
#include "content/xml/markup.h"

#include "base/text.h"

int32_t tac_escape_length(const char *text)
{
    static const char *const named[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    if (text[0] != '&') return 0;
    for (int32_t i = 0; i < TAC_COUNT(named); i++)
        if (tac_starts_with(text, named[i])) return (int32_t)strlen(named[i]);
    if (text[1] != '#') return 0;
    size_t start = text[2] == 'x' ? 3 : 2;
    size_t digits = strspn(text + start, start == 3 ? "0123456789abcdefABCDEF" : "0123456789");
    return digits && text[start + digits] == ';' ? (int32_t)(start + digits + 1) : 0;
}

typedef struct escaper {
    const char *at;
    tac_buffer *out;
    tac_ints *added;
} escaper;

static void copy(escaper *e, size_t size)
{
    tac_buffer_append(e->out, e->at, size);
    e->at += size;
}

/* Copies one character of an attribute's value or of an element's text. */
static void copy_as_text(escaper *e)
{
    const char *escape = *e->at == '<'                                ? "&lt;"
                         : *e->at == '&' && !tac_escape_length(e->at) ? "&amp;"
                                                                      : NULL;
    if (!escape) {
        copy(e, 1);
        return;
    }
    for (size_t i = 1; escape[i]; i++) TAC_APPEND(*e->added, (int32_t)(e->out->size + i));
    tac_buffer_append(e->out, escape, strlen(escape));
    e->at++;
}

static bool copy_section(escaper *e, const char *start, const char *end)
{
    if (!tac_starts_with(e->at, start)) return false;
    const char *found = strstr(e->at + strlen(start), end);
    copy(e, found ? (size_t)(found - e->at) + strlen(end) : strlen(e->at));
    return true;
}

/* XML does not treat a no-break space as a space. Its two bytes become two plain spaces, so that no
 * offset changes. */
static bool copy_space(escaper *e)
{
    if (tac_space_size(e->at) < 2) return false;
    tac_buffer_append(e->out, "  ", 2);
    e->at += 2;
    return true;
}

static void copy_tag(escaper *e)
{
    copy(e, 1);
    while (*e->at && *e->at != '>' && *e->at != '<') {
        if (copy_space(e)) continue;
        char quote = *e->at;
        copy(e, 1);
        if (quote != '"' && quote != '\'') continue;
        while (*e->at && *e->at != quote) copy_as_text(e);
        copy(e, *e->at != '\0');
    }
    copy(e, *e->at == '>');
}

static bool opens(const char *tag, const char *start)
{
    size_t length = strlen(start);
    return tac_starts_with(tag, start) && (tag[length] == '>' || tac_space_size(tag + length));
}

void tac_escape_bare_markup(const char *text, tac_buffer *out, tac_ints *added)
{
    escaper e = {text, out, added};
    /* In a rule, even "<name" is a comparison, as in "a <b". */
    bool in_rule = false;
    while (*e.at) {
        if (*e.at != '<') {
            copy_as_text(&e);
            continue;
        }
        if (copy_section(&e, "<!--", "-->") || copy_section(&e, "<![CDATA[", "]]>") ||
            copy_section(&e, "<?", "?>"))
            continue;
        bool named = tac_name_span(e.at + 1, tac_strnlen(e.at + 1, 4)) && !tac_is_digit(e.at[1]);
        if (e.at[1] != '/' && (in_rule || !(named || e.at[1] == '!'))) {
            copy_as_text(&e);
            continue;
        }
        const char *tag = e.at;
        copy_tag(&e);
        in_rule = (opens(tag, "<activation") || opens(tag, "<function")) && e.at[-2] != '/';
    }
}
