/* Keeping and printing a list of lines. */
#include "base/string_list.h"

#include "base/text.h"

void tac_string_list_add(tac_string_list *list, const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    char *line = tac_arena_allocate(&list->arena, text.size + 1, 1);
    tac_text_copy_printable(line, text.size + 1, (const char *)text.data, text.size);
    TAC_APPEND(list->lines, line);
    tac_buffer_free(&text);
}

void tac_string_list_free(tac_string_list *list)
{
    free(list->lines.items);
    tac_arena_free(&list->arena);
    *list = (tac_string_list){0};
}

void tac_string_list_json(const tac_string_list *list, tac_json *json, const char *key)
{
    tac_json_begin_array(json, key);
    for (int32_t i = 0; i < list->lines.count; i++) tac_json_text(json, NULL, list->lines.items[i]);
    tac_json_end_array(json);
}

void tac_string_list_print(const tac_string_list *list, const char *heading, tac_buffer *out)
{
    if (list->lines.count && heading) tac_buffer_print(out, "  %s\n", heading);
    for (int32_t i = 0; i < list->lines.count; i++)
        tac_buffer_print(out, "    %s\n", list->lines.items[i]);
}
