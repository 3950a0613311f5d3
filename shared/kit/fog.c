/* Fog of war: Vision, which lets a team see round an entity, and Seen, which records the seats that
 * an entity is hidden from. They run after movement, so that a tick's view matches its final
 * positions. */
#include <stdlib.h>

#include "kit/visibility.h"

static const tac_field_desc vision_fields[] = {{"range", TAC_FIXED, 8 * TAC_ONE, .shared = true}};

const tac_component_desc tac_kit_vision = {
    .name = "Vision",
    .revision = 1,
    .phase = TAC_PHASE_EVENTS,
    .requires_components = "Position",
    .fields = vision_fields,
    .field_count = KIT_COUNT(vision_fields),
};

typedef struct cache {
    tac_visibility visibility;
    const tac_rows *tables; /* the tables that have Seen, on this tick */
    int32_t table_count;
    uint64_t everyone; /* a bit for each seat */
} cache;

static void *create_cache(void) { return tac_kit_allocate(sizeof(cache)); }

static void destroy_cache(void *memory)
{
    tac_visibility_free(&((cache *)memory)->visibility);
    free(memory);
}

/* `hidden` and `hidden_high` have a bit for each seat. A new entity is hidden from all until Seen
 * has run for it. */
static const tac_field_desc seen_fields[] = {
    {"hidden", TAC_INT, -1, .send = TAC_SEND_NONE},
    {"hidden_high", TAC_INT, -1, .send = TAC_SEND_NONE},
    {"remembered", TAC_BOOL, .shared = true},
};

enum { HIDDEN = KIT_AFTER_VISIBILITY_USES, HIDDEN_HIGH, REMEMBERED };

static const tac_use seen_uses[] = {
    KIT_VISIBILITY_USES,
    [HIDDEN] = {"Seen.hidden", TAC_WRITE},
    [HIDDEN_HIGH] = {"Seen.hidden_high", TAC_WRITE},
    [REMEMBERED] = {"Seen.remembered", TAC_READ_OTHERS},
};

static void begin_hiding(tac_step *step)
{
    cache *c = tac_step_cache(step);
    tac_visibility_read_teams(&c->visibility, step);
    tac_visibility_update(&c->visibility, step);
    c->tables = tac_step_tables(step, REMEMBERED, &c->table_count);
    c->everyone = 0;
    for (int32_t team = 0; team < c->visibility.team_count; team++)
        c->everyone |= c->visibility.teams[team].members;
}

static void hide(tac_step *step, const tac_rows *given)
{
    cache *c = tac_step_cache(step);
    tac_visibility *visibility = &c->visibility;
    const tac_rows rows = *given;
    const tac_rows *table = c->tables;
    while (table->type != rows.type) table++;
    const tac_fixed *xs = table->fields[KIT_OTHER_X].values;
    const tac_fixed *ys = table->fields[KIT_OTHER_Y].values;
    const bool has_area = table->fields[KIT_AREA_WIDTH].values;
    int32_t *low = rows.fields[HIDDEN].values;
    int32_t *high = rows.fields[HIDDEN_HIGH].values;

    for (int32_t row = 0; row < rows.count; row++) {
        if (!rows.ids[row]) continue;
        uint64_t hidden = c->everyone & ~tac_visibility_friends(visibility, rows.owners[row]);
        if (tac_mask_test(rows.active, row))
            hidden &= ~(has_area ? tac_visibility_seats(visibility, tac_area_of(table, row), hidden)
                                 : tac_visibility_seats(
                                       visibility, (tac_obstacle){{xs[row], ys[row]}}, hidden));
        low[row] = tac_int_wrap((uint32_t)hidden);
        high[row] = tac_int_wrap((uint32_t)(hidden >> 32));
    }
}

const tac_component_desc tac_kit_seen = {
    .name = "Seen",
    .revision = 1,
    .phase = TAC_PHASE_EVENTS,
    .requires_components = "Position",
    .fields = seen_fields,
    .field_count = KIT_COUNT(seen_fields),
    .uses = seen_uses,
    .use_count = KIT_COUNT(seen_uses),
    .begin = begin_hiding,
    .update = hide,
    .hides_entities = true,
    .every_tick = true,
    .whole_tables = true,
    .sees_inactive = true,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
    .no_secrets = true,
};
