/* Collects and prints the reports of overflows. */
#include "logic/overflows.h"

#include "base/limits.h"

static tac_overflow *find(const tac_overflows *all, const char *file, int32_t line)
{
    for (int32_t i = 0; i < all->count; i++)
        if (all->items[i].line == line && all->items[i].file == file) return &all->items[i];
    return NULL;
}

static bool comes_first(const tac_overflow *known, int32_t tick, tac_entity entity)
{
    return !known || (tick == known->tick && entity < known->entity);
}

void tac_overflows_add(tac_overflows *all, tac_overflow overflow)
{
    tac_overflow *known = find(all, overflow.file, overflow.line);
    if (!known)
        TAC_APPEND(*all, overflow);
    else if (comes_first(known, overflow.tick, overflow.entity))
        *known = overflow;
}

static void note(tac_overflows *all, tac_source_span spot, int32_t tick, tac_entity entity,
                 bool is_range)
{
    if (!spot.source) return;
    tac_overflow overflow = {
        spot.source->name, tac_source_span_line(spot), 0, tick, tac_max(entity, 0), is_range};
    if (!comes_first(find(all, overflow.file, overflow.line), tick, overflow.entity)) return;
    overflow.column = tac_source_span_column(spot);
    tac_overflows_add(all, overflow);
}

void tac_overflows_note(tac_overflows *all, tac_source_span spot, int32_t tick, tac_entity entity)
{
    note(all, spot, tick, entity, false);
}

void tac_overflows_note_range(tac_overflows *all, tac_source_span spot, int32_t tick,
                              tac_entity entity)
{
    note(all, spot, tick, entity, true);
}

void tac_overflow_print(const tac_overflow *overflow, tac_buffer *out)
{
    tac_buffer_print(out, "%s", overflow->file);
    if (overflow->line) tac_buffer_print(out, ":%d:%d", overflow->line, overflow->column);
    tac_buffer_print(out, ": %s, first at tick %d",
                     overflow->is_range ? "a range is too long" : "a fixed value overflows",
                     overflow->tick);
    if (overflow->entity) tac_buffer_print(out, " for entity %d", overflow->entity);
    if (overflow->is_range)
        tac_buffer_print(out, "; it stops at the limit of %d numbers", TAC_MAX_RANGE);
    else
        tac_buffer_print(out, "; it stops at the end of the range, -32768 to just under 32768");
}

void tac_overflow_json(const tac_overflow *overflow, tac_json *json, const char *key)
{
    tac_json_begin_object(json, key);
    tac_json_text(json, "file", overflow->line ? overflow->file : NULL);
    tac_json_id(json, "line", overflow->line);
    tac_json_id(json, "column", overflow->column);
    if (!overflow->line) tac_json_text(json, "component", overflow->file);
    tac_json_int(json, "tick", overflow->tick);
    tac_json_id(json, "entity", overflow->entity);
    if (overflow->is_range) tac_json_bool(json, "range", true);
    tac_json_end_object(json);
}
