/* A stage's life, and what it does on each tick. */
#include "screens/stage.h"

#include <string.h>

void stage_close(stage *st)
{
    scene_destroy(st->scene);
    selection_free(&st->selection);
    orders_free(&st->orders);
    match_stats_free(&st->match_stats);
    free(st->figures.items);
    tac_buffer_free(&st->inspector.why);
    memset(st, 0, sizeof *st);
}

void stage_open(stage *st, scene *s)
{
    bulletin said = st->bulletin;
    inspector was = st->inspector;
    bool shows_figures = st->shows_figures;
    stage_close(st);
    st->scene = s;
    st->bulletin = said;
    st->shows_figures = shows_figures;
    st->inspector = (inspector){was.open, was.tab};
    memcpy(st->inspector.overlays, was.overlays, sizeof was.overlays);
}

void stage_hear(stage *st)
{
    const scene *s = st->scene;
    for (int32_t i = 0; i < s->notifier.tidings.count; i++) {
        const tiding *t = &s->notifier.tidings.items[i];
        note n = {(int32_t)t->reaction->kind, t->text, .placed = t->placed, .place = t->place};
        if (t->seat && !s->viewer) {
            n.seat = t->seat;
            n.text = words_of("%s: %s", s->seat_names[t->seat - 1], t->text.text);
        }
        if (!t->reaction->size) bulletin_post(&st->bulletin, n);
    }
}

void meter_note(meter *m, const tac_world *world, int64_t time_ns, size_t bytes)
{
    if (m->count == METERED_TICKS) {
        m->count--;
        memmove(m->milliseconds, m->milliseconds + 1, (size_t)m->count * sizeof(float));
        memmove(m->bytes, m->bytes + 1, (size_t)m->count * sizeof(float));
    }
    m->milliseconds[m->count] = (float)time_ns / 1e6F;
    m->bytes[m->count++] = (float)bytes;
    m->blocks = m->dirty_blocks = 0;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        const tac_table *table = &world->tables[t];
        for (int32_t c = 0; table->rows && c < type->column_count; c++) {
            for (size_t at = 0; at < tac_offset(table->rows, type->columns[c].stride);
                 at += TAC_BLOCK) {
                m->blocks++;
                m->dirty_blocks += table->columns[c].dirty[at / TAC_BLOCK];
            }
        }
    }
}

void stage_take_keys(stage *st, ui *u)
{
    if (ui_key(u, KEY_F1))
        st->dialogue = st->dialogue == DIALOGUE_KEYS ? DIALOGUE_NONE : DIALOGUE_KEYS;
    if (ui_key(u, KEY_ESCAPE)) st->dialogue = st->dialogue ? DIALOGUE_NONE : DIALOGUE_MENU;
}
