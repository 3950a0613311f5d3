/* The inspector's Find tab, which also reaches entities that cannot be clicked. */
#include <string.h>

#include "base/fixed.h"
#include "play/values.h"
#include "screens/match_view.h"

enum { ROW = 22, MAX_FOUND = 200 };

static void add(tac_ints *found, const tac_world *world, tac_entity entity)
{
    if (entity <= 0 || found->count == MAX_FOUND || !tac_world_alive(world, entity)) return;
    for (int32_t i = 0; i < found->count; i++)
        if (found->items[i] == entity) return;
    TAC_APPEND(*found, entity);
}

/* Lists matches by id, then by name, and then by type. Types that have no Position come first. */
static tac_ints find(const scene *s, const char *text)
{
    const tac_world *world = scene_world(s);
    int32_t position = tac_world_component(world, "Position");
    const char *name = NULL;
    tac_ints found = {0};
    int32_t id = 0;
    if (tac_int_parse(text, strlen(text), &id)) add(&found, world, id);
    for (int32_t i = 0; (name = tac_world_entity_name(world, i)); i++)
        if (strstr(name, text + (*text == '@'))) add(&found, world, tac_world_named(world, name));
    for (int placed = 0; placed < 2; placed++) {
        for (int32_t t = 1; t < s->type_count; t++) {
            if (tac_type_has(world, t, position) != placed ||
                !strstr(tac_world_type_name(world, t), text))
                continue;
            int32_t rows = 0;
            const tac_entity *ids = tac_world_ids(world, t, &rows);
            for (int32_t row = 0; row < rows && found.count < MAX_FOUND; row++)
                add(&found, world, ids[row]);
        }
    }
    return found;
}

tac_entity entity_search_draw(match_view *mv, ui *u, box b)
{
    const scene *s = mv->scene;
    const tac_world *world = scene_world(s);
    inspector *in = &mv->inspector;
    bool entered = ui_field(u, cut_top(&b, 26, 6), "An id, a name or a type", in->sought,
                            sizeof in->sought, 0);
    tac_ints found = find(s, in->sought);
    tac_entity chosen = entered && found.count ? found.items[0] : 0;
    box list = ui_scroll_begin(u, b, &in->scroll);
    for (int32_t i = 0; i < found.count; i++) {
        tac_entity entity = found.items[i];
        box row = cut_top(&list, ROW, 0);
        if (!boxes_overlap(row, b)) continue;
        short_string label = entity_string(world, entity);
        int32_t owner = tac_world_owner(world, entity);
        if (ui_blank_button(u, row, label.text, IS_FLAT)) chosen = entity;
        row = box_inset(row, 8, 0);
        cut_left(&row, text_put(u->canvas, row, CODE, label.text), 8);
        if (owner >= 1 && owner <= s->seats)
            text_put(u->canvas, row, pen_at(pen_in(SMALL, seat_ink(s, owner)), ALIGN_RIGHT),
                     s->seat_names[owner - 1]);
    }
    if (!found.count || found.count == MAX_FOUND)
        text_put(u->canvas, box_inset(cut_top(&list, ROW, 0), 8, 0), SMALL,
                 found.count ? "Type more to narrow this down." : "Nothing here matches that.");
    ui_scroll_end(u, b, &in->scroll, list);
    free(found.items);
    return chosen;
}
