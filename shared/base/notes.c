/* Keeping and printing notes. */
#include "base/notes.h"

#include "base/text.h"

void tac_notes_add(tac_notes *notes, const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    char *line = tac_arena_allocate(&notes->arena, text.size + 1, 1);
    tac_text_copy_printable(line, text.size + 1, (const char *)text.data, text.size);
    TAC_APPEND(notes->lines, line);
    tac_buffer_free(&text);
}

void tac_notes_free(tac_notes *notes)
{
    free(notes->lines.items);
    tac_arena_free(&notes->arena);
    *notes = (tac_notes){0};
}

void tac_notes_json(const tac_notes *notes, tac_json *json, const char *key)
{
    tac_json_begin_array(json, key);
    for (int32_t i = 0; i < notes->lines.count; i++)
        tac_json_text(json, NULL, notes->lines.items[i]);
    tac_json_end_array(json);
}

void tac_notes_print(const tac_notes *notes, const char *heading, tac_buffer *out)
{
    if (notes->lines.count && heading) tac_buffer_print(out, "  %s\n", heading);
    for (int32_t i = 0; i < notes->lines.count; i++)
        tac_buffer_print(out, "    %s\n", notes->lines.items[i]);
}
