/* Vision, which gives a team sight; Seen, which says who is denied it; and LastSeen, in which a
 * seat remembers what it has seen. They run after movement, so a tick's view is true of its end. */
#include <stdlib.h>

#include "kit/lit_ground.h"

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
    tac_lit_ground ground;
    const tac_rows *tables; /* that have Seen, on this tick */
    int32_t table_count;
} cache;

static void *create_cache(void) { return tac_kit_allocate(sizeof(cache)); }

static void destroy_cache(void *memory)
{
    tac_lit_ground_free(&((cache *)memory)->ground);
    free(memory);
}

/* The table must be one of tac_step_tables. */
static tac_obstacle place_of(const tac_rows *table, int32_t row)
{
    const tac_values *f = table->fields;
    tac_obstacle place = {{f[KIT_OTHER_X].values[row], f[KIT_OTHER_Y].values[row]}};
    if (f[KIT_AREA_WIDTH].values && f[KIT_AREA_HEIGHT].values)
        place.size = (tac_xy){f[KIT_AREA_WIDTH].values[row], f[KIT_AREA_HEIGHT].values[row]};
    return place;
}

/* A new entity is hidden until the next tick has looked at it. */
static const tac_field_desc seen_fields[] = {
    {"hidden", TAC_INT, -1, .send = TAC_SEND_NONE},
    {"hidden_high", TAC_INT, -1, .send = TAC_SEND_NONE},
    {"remembered", TAC_BOOL, .shared = true},
};

enum { HIDDEN = KIT_LIGHT_USES, HIDDEN_HIGH, REMEMBERED, RECORDS };

static const tac_use seen_uses[] = {
    KIT_LIT_GROUND_USES,
    [HIDDEN] = {"Seen.hidden", TAC_WRITE},
    [HIDDEN_HIGH] = {"Seen.hidden_high", TAC_WRITE},
    [REMEMBERED] = {"Seen.remembered", TAC_READ_OTHERS},
};

static void look(tac_step *step, bool lights)
{
    cache *c = tac_step_cache(step);
    tac_lit_ground_read_teams(&c->ground, step);
    if (lights) tac_lit_ground_light(&c->ground, step);
    c->tables = tac_step_tables(step, REMEMBERED, &c->table_count);
}

static void begin_hiding(tac_step *step) { look(step, true); }

static void hide(tac_step *step, const tac_rows *rows)
{
    const cache *c = tac_step_cache(step);
    const tac_lit_ground *ground = &c->ground;
    const tac_rows *table = c->tables;
    while (table->type != rows->type) table++;
    uint64_t everyone = 0;
    for (int32_t team = 0; team < ground->team_count; team++) everyone |= ground->members[team];

    for (int32_t row = 0; row < rows->count; row++) {
        if (!rows->ids[row]) continue;
        uint64_t hidden = everyone & ~tac_lit_ground_friends(ground, rows->owners[row]);
        if (tac_mask_test(rows->active, row))
            hidden &= ~tac_lit_ground_seats(ground, place_of(table, row), hidden);
        rows->fields[HIDDEN].values[row] = tac_int_wrap((uint32_t)hidden);
        rows->fields[HIDDEN_HIGH].values[row] = tac_int_wrap((uint32_t)(hidden >> 32));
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
    .every_tick = true,
    .whole_tables = true,
    .sees_inactive = true,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
};

/* A record never moves, so that one which does not change costs no bytes. A free one is zeros. */
enum { ID, TYPE, IN_SIGHT, X, Y, WIDTH, HEIGHT, VALUES, RECORD = 24 };
enum { MOST_RECORDS = 768, TICKS_BETWEEN_CHECKS = 8 };

static const tac_field_desc last_seen_fields[] = {
    {"records", TAC_INT, .max = MOST_RECORDS * RECORD, .send = TAC_SEND_OWNER}};

static const tac_use last_seen_uses[] = {
    KIT_LIT_GROUND_USES,
    [HIDDEN] = {"Seen.hidden", TAC_READ_OTHERS},
    [HIDDEN_HIGH] = {"Seen.hidden_high", TAC_READ_OTHERS},
    [REMEMBERED] = {"Seen.remembered", TAC_READ_OTHERS},
    [RECORDS] = {"LastSeen.records", TAC_WRITE},
};

typedef struct memory {
    int32_t *records, *length;
    int32_t seat;
} memory;

static bool checks_places(const tac_step *step)
{
    return tac_step_tick(step) % TICKS_BETWEEN_CHECKS == 0;
}

static void begin_remembering(tac_step *step) { look(step, checks_places(step)); }

static void note(tac_step *step, memory m, const tac_rows *table, int32_t row)
{
    int32_t *record = NULL;
    int32_t *end = m.records + (*m.length - *m.length % RECORD);
    for (int32_t *r = m.records; r < end && (!record || !record[ID]); r += RECORD)
        if (r[ID] == table->ids[row] || (!r[ID] && !record)) record = r;
    if (!record && end == m.records + (ptrdiff_t)MOST_RECORDS * RECORD) return;
    if (!record) {
        record = end;
        *m.length = (int32_t)(end - m.records) + RECORD;
    }
    tac_obstacle place = place_of(table, row);
    const int32_t head[VALUES] = {table->ids[row], table->type,  true,        place.centre.x,
                                  place.centre.y,  place.size.x, place.size.y};
    for (int32_t i = 0; i < VALUES; i++) record[i] = head[i];
    tac_step_glimpse(step, table->ids[row], record + VALUES, RECORD - VALUES);
}

static void note_all(tac_step *step, memory m)
{
    const cache *c = tac_step_cache(step);
    uint64_t friends = tac_lit_ground_friends(&c->ground, m.seat);
    for (const tac_rows *table = c->tables; table < c->tables + c->table_count; table++) {
        const int32_t *hidden = table->fields[m.seat > 32 ? HIDDEN_HIGH : HIDDEN].values;
        for (int32_t row = 0; *table->fields[REMEMBERED].values && row < table->count; row++)
            if (table->ids[row] && !((uint32_t)hidden[row] >> (m.seat - 1) % 32 & 1) &&
                tac_lit_ground_friends(&c->ground, table->owners[row]) != friends)
                note(step, m, table, row);
    }
}

/* One that was in sight a tick ago and is gone is forgotten at once. Any other is forgotten when
 * its place is seen to be empty. */
static void forget(tac_step *step, memory m)
{
    const tac_lit_ground *ground = &((const cache *)tac_step_cache(step))->ground;
    for (int32_t *r = m.records; r + RECORD <= m.records + *m.length; r += RECORD) {
        if (!r[ID] || (!r[IN_SIGHT] && !checks_places(step))) continue;
        bool alive =
            tac_step_has(step, r[ID], REMEMBERED) && tac_step_read(step, r[ID], REMEMBERED);
        uint32_t hidden = (uint32_t)tac_step_read(step, r[ID], m.seat > 32 ? HIDDEN_HIGH : HIDDEN);
        if (alive && !(hidden >> (m.seat - 1) % 32 & 1)) continue;
        tac_obstacle place = {{r[X], r[Y]}, {r[WIDTH], r[HEIGHT]}};
        bool missed = (r[IN_SIGHT] && !alive) ||
                      (checks_places(step) &&
                       tac_lit_ground_seats(ground, place, UINT64_C(1) << (m.seat - 1)));
        r[IN_SIGHT] = false;
        for (int32_t i = 0; missed && i < RECORD; i++) r[i] = 0;
    }
}

static void remember(tac_step *step, const tac_rows *rows)
{
    const cache *c = tac_step_cache(step);
    tac_values list = rows->fields[RECORDS];
    for (int32_t row = 0; row < rows->count; row++) {
        memory m = {list.values + (ptrdiff_t)row * list.stride, list.lengths + row,
                    rows->owners[row]};
        if (!tac_mask_test(rows->active, row) || !tac_lit_ground_friends(&c->ground, m.seat))
            continue;
        forget(step, m);
        note_all(step, m);
    }
}

const tac_component_desc tac_kit_last_seen = {
    .name = "LastSeen",
    .revision = 1,
    .phase = TAC_PHASE_EVENTS,
    .fields = last_seen_fields,
    .field_count = KIT_COUNT(last_seen_fields),
    .uses = last_seen_uses,
    .use_count = KIT_COUNT(last_seen_uses),
    .begin = begin_remembering,
    .update = remember,
    .every_tick = true,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
};
