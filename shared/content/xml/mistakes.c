/* Collecting and delivering mistakes. */
#include "content/xml/mistakes.h"

#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "base/text.h"

enum { MOST_ENTRIES = 1000, MESSAGE_BYTES = 400 };

bool tac_mistakes_is_full(const tac_mistakes *report)
{
    return report->error_count >= MOST_ENTRIES;
}

void tac_mistakes_lose_name(tac_mistakes *report, const char *name)
{
    if (name && report->error_count && tac_names_find(&report->lost_names, 0, name) < 0)
        tac_names_add(&report->lost_names, 0, tac_arena_duplicate(&report->arena, name), 0);
}

/* Such a message says "no" or "nothing", and then quotes the name. */
static bool misses_lost_name(const tac_mistakes *report, const char *message)
{
    const char *denial = strstr(message, " no");
    const char *quote = denial && strncmp(denial, " not ", 5) != 0 ? strchr(denial, '\'') : NULL;
    if (!quote || message[0] == '<') return false;
    char name[TAC_MAX_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(quote + 1, "'"), quote + 1);
    return tac_names_find(&report->lost_names, 0, name) >= 0;
}

static void add(tac_mistakes *report, tac_source_span spot, bool is_warning, const char *format,
                va_list arguments)
{
    int32_t *count = is_warning ? &report->warning_count : &report->error_count;
    *count += *count < INT32_MAX;
    if (*count > MOST_ENTRIES) return;
    char raw[MESSAGE_BYTES];
    char message[MESSAGE_BYTES];
    vsnprintf(raw, sizeof raw, format, arguments);
    for (char *c = raw; *c; c++) *c = (char)(tac_is_space(*c) ? ' ' : *c);
    tac_text_copy_printable(message, sizeof message, raw, strlen(raw));
    if (misses_lost_name(report, message)) return;
    TAC_APPEND(report->entries, (tac_mistakes_entry){spot, is_warning,
                                                     tac_arena_duplicate(&report->arena, message)});
}

void tac_mistakes_error(tac_mistakes *report, tac_source_span spot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(report, spot, false, format, arguments);
    va_end(arguments);
}

void tac_mistakes_warning(tac_mistakes *report, tac_source_span spot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(report, spot, true, format, arguments);
    va_end(arguments);
}

bool tac_mistakes_decoding(tac_mistakes *report, const tac_source *source)
{
    if (source->mistake) tac_mistakes_error(report, tac_source_end(source), "%s", source->mistake);
    return !source->mistake;
}

static bool entry_precedes(const void *left, const void *right)
{
    const tac_mistakes_entry *a = left;
    const tac_mistakes_entry *b = right;
    if (a->spot.source != b->spot.source) return a->spot.source->number < b->spot.source->number;
    return a->spot.offset != b->spot.offset ? a->spot.offset < b->spot.offset
                                            : strcmp(a->message, b->message) < 0;
}

void tac_mistakes_deliver(tac_mistakes *report, const tac_content_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc);
    tac_mistakes_entry *entries = report->entries.items;
    tac_sort(entries, report->entries.count, sizeof *entries, entry_precedes, NULL);
    if (report->error_count > MOST_ENTRIES) {
        tac_mistakes_entry last = {entries[report->entries.count - 1].spot, false,
                                   "there are more mistakes; only the first 1000 found are shown"};
        TAC_APPEND(report->entries, last);
        entries = report->entries.items;
    }
    tac_buffer excerpt = {0};
    int32_t column = 0;
    for (int32_t i = 0; i < report->entries.count; i++) {
        tac_mistakes_entry entry = entries[i];
        column = tac_source_span_column_after(
            entry.spot, i ? entries[i - 1].spot : (tac_source_span){0}, column);
        if (i && !entry_precedes(&entries[i - 1], &entry) &&
            !strcmp(entries[i - 1].message, entry.message))
            continue;
        excerpt.size = 0;
        const char *path = entry.spot.source->name;
        if (desc->files.path_of) path = desc->files.path_of(desc->files.context, path);
        tac_source_span_excerpt(entry.spot, &excerpt);
        char message[2 * MESSAGE_BYTES];
        snprintf(message, sizeof message, "%s%s", entry.message, entry.note ? entry.note : "");
        tac_diagnostic diagnostic = {entry.is_warning, path,    tac_source_span_line(entry.spot),
                                     column,           message, tac_buffer_text(&excerpt)};
        if (desc->report) desc->report(desc->report_context, &diagnostic);
        if (entry.is_warning) continue;
        tac_error_set(error, TAC_ERROR_CONTENT, "%s:%d:%d: %s", diagnostic.file, diagnostic.line,
                      diagnostic.column, message);
        error = NULL;
    }
    tac_buffer_free(&excerpt);
}

void tac_mistakes_free(tac_mistakes *report)
{
    free(report->entries.items);
    tac_names_free(&report->lost_names);
    tac_arena_free(&report->arena);
}
