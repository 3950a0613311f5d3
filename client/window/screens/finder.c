/* The inspector's list of entities, which reaches those that cannot be clicked. */
#include <string.h>

#include "base/fixed.h"
#include "play/values.h"
#include "screens/stage.h"

enum { ROW = 22, MOST_FOUND = 200 };

static void add(tac_ints *found, const tac_world *world, tac_entity entity)
{
    if (entity <= 0 || found->count == MOST_FOUND || !tac_world_locate(world, entity)) return;
    for (int32_t i = 0; i < found->count; i++)
        if (found->items[i] == entity) return;
    TAC_APPEND(*found, entity);
}

/* By id, then by name, then by type; and of the types, first those that are not on the map. */
static tac_ints find(const scene *s, const char *text)
{
    const tac_world *world = scene_world(s);
    const tac_schema *schema = s->schema;
    int32_t named = tac_schema_component(schema, "Named");
    int32_t position = tac_schema_component(schema, "Position");
    tac_ints found = {0};
    int32_t id = 0;
    if (tac_int_parse(text, strlen(text), &id)) add(&found, world, id);
    for (int32_t f = 0; f < schema->fields.count; f++)
        if (schema->fields.items[f].component == named &&
            strstr(schema->fields.items[f].name, text + (*text == '@')))
            add(&found, world, tac_world_get(world, TAC_WORLD_ID, f));
    for (int placed = 0; placed < 2; placed++) {
        for (int32_t t = 1; t < schema->types.count; t++) {
            const tac_type *type = &schema->types.items[t];
            if ((tac_type_part(type, position) != NULL) != placed || !strstr(type->name, text))
                continue;
            int32_t rows = 0;
            const tac_entity *ids = tac_world_ids(world, t, &rows);
            for (int32_t row = 0; row < rows && found.count < MOST_FOUND; row++)
                add(&found, world, ids[row]);
        }
    }
    return found;
}

tac_entity finder_draw(stage *st, ui *u, box b)
{
    const scene *s = st->scene;
    const tac_world *world = scene_world(s);
    inspector *in = &st->inspector;
    bool entered = ui_field(u, cut_top(&b, 26, 6), "An id, a name or a type", in->sought,
                            sizeof in->sought, 0);
    tac_ints found = find(s, in->sought);
    tac_entity chosen = entered && found.count ? found.items[0] : 0;
    box list = ui_scroll_begin(u, b, &in->scroll);
    for (int32_t i = 0; i < found.count; i++) {
        tac_entity entity = found.items[i];
        box row = cut_top(&list, ROW, 0);
        if (!boxes_meet(row, b)) continue;
        words label = entity_words(world, entity);
        int32_t owner = tac_world_owner(world, entity);
        if (ui_plate(u, row, label.text, IS_FLAT)) chosen = entity;
        row = box_inset(row, 8, 0);
        cut_left(&row, text_put(u->canvas, row, CODE, label.text), 8);
        if (owner >= 1 && owner <= s->seats)
            text_put(u->canvas, row, pen_at(pen_in(SMALL, seat_ink(owner)), ALIGN_RIGHT),
                     s->seat_names[owner - 1]);
    }
    if (!found.count || found.count == MOST_FOUND)
        text_put(u->canvas, box_inset(cut_top(&list, ROW, 0), 8, 0), SMALL,
                 found.count ? "Type more to narrow this down." : "Nothing here matches that.");
    ui_scroll_end(u, b, &in->scroll, list);
    free(found.items);
    return chosen;
}
