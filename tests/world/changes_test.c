/* Tests queued writes, removals, changes of type and spawns against a model that holds a struct for
 * each entity and takes the changes one at a time. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "logic/changes.h"
#include "support/game.h"
#include "world/delta.h"

static const char xml[] =
    "<game><components>"
    "<component name='A'><field name='n' type='int' default='5'/>"
    "  <field name='list' type='int' max='3' default='1, 2'/></component>"
    "<component name='B'><field name='n' type='int' default='-7'/>"
    "  <field name='list' type='int' max='70' default='9'/></component></components>"
    "<types><type name='t1'><component class='A'/></type>"
    "<type name='t2'><component class='B'/></type>"
    "<type name='t3'><component class='A'/><component class='B'/></type></types>"
    "<scenario name='s' min-seats='2'/></game>";

/* Type t has part p if bit p of t is set. */
enum { TYPES = 4, PARTS = 2, SEATS = 2, MOST_ROWS = 2048, LONGEST = 70, MOST_CHANGES = 600 };

typedef struct part {
    int32_t n, length, items[LONGEST];
} part;

static const part starts[PARTS] = {{5, 2, {1, 2}}, {-7, 1, {9}}};
static const int32_t list_sizes[PARTS] = {3, LONGEST};

typedef struct entity {
    int32_t id, owner;
    part parts[PARTS];
} entity;

typedef struct model {
    entity rows[TYPES][MOST_ROWS];
    int32_t row_counts[TYPES];
    int32_t last_id, span, alive;
    int64_t values_left; /* before the limit */
    int64_t lost_spawns, lost_items;
    int32_t n_fields[PARTS], list_fields[PARTS];
} model;

static bool has_part(int32_t type, int32_t p) { return type >> p & 1; }

/* A row holds the id, the owner and the switches, and then a number, a length and the items for
 * each part. */
static int32_t values_in_row(int32_t type)
{
    int32_t count = 3;
    for (int32_t p = 0; p < PARTS; p++) count += has_part(type, p) ? 2 + list_sizes[p] : 0;
    return count;
}

/* The living entity whose id agrees with this one in the bits of the mask. */
static entity *find(model *m, int32_t id, int32_t mask, int32_t *type)
{
    for (*type = 1; *type < TYPES; ++*type)
        for (entity *e = m->rows[*type]; e < m->rows[*type] + m->row_counts[*type]; e++)
            if (e->id && !((e->id ^ id) & mask)) return e;
    return NULL;
}

static entity *claim(model *m, int32_t type)
{
    int32_t row = 0;
    while (m->rows[type][row].id) row++;
    if (row == m->row_counts[type]) {
        if (m->values_left < values_in_row(type)) return NULL;
        m->values_left -= values_in_row(type);
        cr_assert_lt(++m->row_counts[type], MOST_ROWS);
    }
    for (int32_t p = 0; p < PARTS; p++)
        if (has_part(type, p)) m->rows[type][row].parts[p] = starts[p];
    return &m->rows[type][row];
}

static void vacate(model *m, entity *e, int32_t type)
{
    *e = (entity){0};
    while (m->row_counts[type] && !m->rows[type][m->row_counts[type] - 1].id) {
        m->row_counts[type]--;
        m->values_left += values_in_row(type);
    }
}

static int32_t combine(tac_write w, int32_t old)
{
    switch (w.op) {
    case TAC_WRITE_ADD: return old + w.value;
    case TAC_WRITE_MIN: return w.value < old ? w.value : old;
    case TAC_WRITE_MAX: return w.value > old ? w.value : old;
    default: return w.value;
    }
}

static void write_list(model *m, part *to, int32_t size, tac_write w)
{
    bool inside = w.index >= 0 && w.index < to->length;
    if (w.op == TAC_WRITE_PUSH && to->length == size) {
        m->lost_items++;
    } else if (w.op == TAC_WRITE_PUSH) {
        to->items[to->length++] = w.value;
    } else if (w.op == TAC_WRITE_CLEAR) {
        *to = (part){to->n};
    } else if (inside && w.op == TAC_WRITE_ERASE) {
        for (int32_t i = w.index; i + 1 < to->length; i++) to->items[i] = to->items[i + 1];
        to->items[--to->length] = 0;
    } else if (inside) {
        to->items[w.index] = combine(w, to->items[w.index]);
    }
}

static void model_write(model *m, tac_entity id, tac_write w)
{
    int32_t type = 0;
    entity *e = find(m, id, -1, &type);
    for (int32_t p = 0; e && p < PARTS; p++) {
        if (!has_part(type, p)) continue;
        if (w.field == m->n_fields[p]) e->parts[p].n = combine(w, e->parts[p].n);
        if (w.field == m->list_fields[p]) write_list(m, &e->parts[p], list_sizes[p], w);
    }
}

/* Each of these gives the entity that takes the spawn's writes, or 0 if the spawn is lost. */

static tac_entity model_become(model *m, tac_spawn spawn)
{
    int32_t type = 0;
    entity *from = find(m, spawn.becomes, -1, &type);
    if (!from || type == spawn.type) return spawn.becomes;
    entity *to = claim(m, spawn.type);
    if (!to) return 0;
    to->id = from->id;
    to->owner = from->owner;
    for (int32_t p = 0; p < PARTS; p++)
        if (has_part(type & spawn.type, p)) to->parts[p] = from->parts[p];
    vacate(m, from, type);
    return to->id;
}

static tac_entity model_spawn(model *m, tac_spawn spawn)
{
    if (m->alive >= m->span / 2) m->span *= 2;
    entity *e = claim(m, spawn.type);
    if (!e) return 0;
    int32_t type = 0;
    m->last_id++;
    while (find(m, m->last_id, m->span - 1, &type)) m->last_id++;
    m->alive++;
    e->id = m->last_id;
    e->owner = spawn.owner > 0 && spawn.owner <= SEATS ? spawn.owner : 0;
    return e->id;
}

/* Writers and spawners are numbered from 1 to WRITERS. The model sorts by going through them. */
enum { WRITERS = 40 };

static void model_settle(model *m, const tac_changes *changes)
{
    for (int op = 0; op < TAC_WRITE_OP_COUNT; op++) {
        for (int32_t turn = 1; turn <= WRITERS; turn++) {
            int32_t writer = op == TAC_WRITE_SET ? WRITERS + 1 - turn : turn;
            for (int32_t i = 0; i < changes->writes[op].count; i++) {
                tac_write w = changes->writes[op].items[i];
                if (w.writer == writer) model_write(m, w.entity, w);
            }
        }
    }
}

static void model_spawns(model *m, const tac_changes *changes, bool becomes, int32_t spawner)
{
    for (int32_t i = 0; i < changes->spawns.count; i++) {
        tac_spawn spawn = changes->spawns.items[i];
        if (spawn.spawner != spawner || (spawn.becomes != 0) != becomes) continue;
        tac_entity id = becomes ? model_become(m, spawn) : model_spawn(m, spawn);
        m->lost_spawns += !id;
        for (int32_t w = 0; id && w < spawn.write_count; w++)
            model_write(m, id, changes->spawn_writes.items[spawn.first_write + w]);
    }
}

static void model_commit(model *m, const tac_changes *changes)
{
    for (int32_t i = 0; i < changes->removals.count; i++) {
        int32_t type = 0;
        entity *e = find(m, changes->removals.items[i], -1, &type);
        if (!e) continue;
        vacate(m, e, type);
        m->alive--;
    }
    for (int32_t spawner = 1; spawner <= WRITERS; spawner++)
        model_spawns(m, changes, true, spawner);
    for (int32_t spawner = 1; spawner <= WRITERS; spawner++)
        model_spawns(m, changes, false, spawner);
}

static bool row_agrees(const model *m, const tac_world *world, int32_t type, int32_t row)
{
    const entity *e = &m->rows[type][row];
    const tac_column *columns = world->tables[type].columns;
    const tac_place *place = tac_world_locate(world, e->id);
    int32_t switches = type == TYPES - 1 ? 3 : 1;
    bool agrees = columns[TAC_COLUMN_ID].values[row] == e->id &&
                  columns[TAC_COLUMN_OWNER].values[row] == e->owner &&
                  columns[TAC_COLUMN_SWITCHES].values[row] == (e->id ? switches : 0) &&
                  (!e->id || (place && place->type == type && place->row == row));
    for (int32_t p = 0; p < PARTS; p++) {
        if (!has_part(type, p)) continue;
        tac_values list = tac_world_values(world, type, m->list_fields[p]);
        agrees &= tac_world_values(world, type, m->n_fields[p]).values[row] == e->parts[p].n &&
                  list.lengths[row] == e->parts[p].length &&
                  !memcmp(list.values + tac_offset(row, list.stride), e->parts[p].items,
                          (size_t)list_sizes[p] * sizeof(int32_t));
    }
    return agrees;
}

/* It looks past each table's last row too, where everything must be zero. */
static bool world_agrees(const model *m, const tac_world *world)
{
    bool agrees = world->entity_count == m->alive &&
                  tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID) == m->last_id &&
                  tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN) == m->span;
    for (int32_t type = 1; type < TYPES; type++) {
        agrees &= world->tables[type].rows == m->row_counts[type];
        for (int32_t row = 0; row < tac_min(world->tables[type].capacity, MOST_ROWS); row++)
            agrees &= row_agrees(m, world, type, row);
    }
    return agrees;
}

/* Makes up one tick's changes. In some ticks they are all alike, so that there are long runs. */
typedef struct maker {
    tac_rng *rng;
    const model *m;
    bool alike;
    int32_t from_type, to_type, part;
} maker;

static int32_t pick(const maker *k, int32_t usual, int32_t low, int32_t high)
{
    return k->alike && tac_rng_between(k->rng, 0, 199) ? usual : tac_rng_between(k->rng, low, high);
}

/* Mostly a living entity, but also none, the world, or an id that may be stale. */
static tac_entity pick_entity(const maker *k)
{
    if (!pick(k, 1, 0, 9)) return tac_rng_between(k->rng, -2, k->m->last_id + 1);
    int32_t type = pick(k, k->from_type, 1, TYPES - 1);
    return k->m->rows[type][tac_rng_between(k->rng, 0, k->m->row_counts[type])].id;
}

static int32_t pick_count(const maker *k, int32_t most)
{
    return tac_rng_between(k->rng, 0, tac_rng_between(k->rng, 0, 2) ? most : 3);
}

static tac_write make_write(const maker *k)
{
    tac_write w = {(tac_write_op)tac_rng_between(k->rng, TAC_WRITE_SET, TAC_WRITE_PUSH)};
    int32_t p = pick(k, k->part, 0, PARTS - 1);
    bool to_list = w.op > TAC_WRITE_MAX || pick(k, 0, 0, 1);
    if (w.op == TAC_WRITE_CLEAR && tac_rng_between(k->rng, 0, 9)) w.op = TAC_WRITE_PUSH;
    w.field = to_list ? k->m->list_fields[p] : k->m->n_fields[p];
    w.writer = tac_rng_between(k->rng, 1, WRITERS);
    w.entity = pick_entity(k);
    w.index = tac_rng_between(k->rng, -1, 3);
    w.value = tac_rng_between(k->rng, -1000, 1000);
    return w;
}

static void queue_changes(const maker *k, tac_changes *changes, const tac_world *world)
{
    for (int32_t n = pick_count(k, 3 * MOST_CHANGES); n; n--)
        tac_changes_write(changes, make_write(k));
    for (int32_t n = pick_count(k, MOST_CHANGES); n; n--) {
        tac_entity removed = pick_entity(k);
        TAC_APPEND(changes->removals, removed);
    }
    int32_t spawns = k->m->alive < MOST_ROWS / 2 ? pick_count(k, MOST_CHANGES) : 0;
    for (int32_t n = spawns + pick_count(k, MOST_CHANGES); n; n--) {
        int32_t spawner = tac_rng_between(k->rng, 1, WRITERS);
        int32_t type = pick(k, k->to_type, 1, TYPES - 1);
        bool queued = n <= spawns
                          ? tac_changes_spawn(changes, world, spawner, type,
                                              tac_rng_between(k->rng, -1, 3), 0)
                          : tac_changes_become(changes, world, spawner, pick_entity(k), type);
        int32_t count = queued ? tac_rng_between(k->rng, 0, 3) : 0;
        tac_write *writes = queued ? tac_changes_spawn_writes(changes, count) : NULL;
        for (int32_t w = 0; w < count; w++) writes[w] = make_write(k);
    }
}

static void play_tick(tac_rng *rng, model *m, tac_changes *changes, tac_world *world)
{
    maker k = {rng, m, tac_rng_between(rng, 0, 1)};
    k.from_type = tac_rng_between(rng, 1, TYPES - 1);
    k.to_type = tac_rng_between(rng, 1, TYPES - 1);
    k.part = tac_rng_between(rng, 0, PARTS - 1);
    queue_changes(&k, changes, world);
    model_settle(m, changes);
    model_commit(m, changes);

    /* The world is made to seem as near to the limit on its size as the model is. */
    int64_t padding = TAC_MAX_STATE_VALUES - m->values_left;
    for (int32_t t = 1; t < TYPES; t++)
        padding -= (int64_t)(m->row_counts[t] - world->tables[t].rows) * values_in_row(t);
    padding -= world->value_count;
    world->tick++;
    tac_world_clear_dirty(world);
    world->value_count += padding;
    tac_changes_flush(changes, world);
    tac_changes_commit(changes, world, NULL);
    world->value_count -= padding;
}

/* A mirror follows by deltas, which shows that every change is marked. At times the two trade
 * places, or a snapshot is restored, so that ticks start from worlds whose ids a decoder wrote. */
static void play(const tac_schema *schema, int seed, int64_t values_allowed)
{
    tac_rng rng = {(uint64_t)seed};
    tac_world *worlds[] = {tac_world_create(schema), tac_world_create(schema)};
    tac_world_begin(worlds[0], SEATS);
    tac_world_begin(worlds[1], SEATS);
    model *m = TAC_NEW(model);
    m->span = 64;
    m->values_left = values_allowed;
    for (int32_t p = 0; p < PARTS; p++) {
        m->n_fields[p] = tac_world_field(worlds[0], p ? "B.n" : "A.n");
        m->list_fields[p] = tac_world_field(worlds[0], p ? "B.list" : "A.list");
    }
    tac_delta_writer *view = tac_delta_writer_create(worlds[0], TAC_FILTER_ALL);
    tac_changes changes = {0};
    tac_buffer bytes = {0};
    for (int tick = 0; tick < 40; tick++) {
        tac_world *world = worlds[tick / 3 % 2];
        tac_world *mirror = worlds[1 - tick / 3 % 2];
        play_tick(&rng, m, &changes, world);
        cr_assert(world_agrees(m, world), "seed %d, tick %d", seed, tick);
        cr_assert_eq(changes.losses[TAC_LOST_SPAWNS].count, m->lost_spawns, "seed %d", seed);
        cr_assert_eq(changes.losses[TAC_LOST_ITEMS].count, m->lost_items, "seed %d", seed);

        bytes.size = 0;
        tac_delta_writer_advance(view, world, &bytes);
        cr_assert(tac_delta_apply(mirror, tac_buffer_bytes(&bytes), NULL));
        cr_assert(world_agrees(m, mirror), "seed %d, tick %d, in the mirror", seed, tick);
        if (tick % 7) continue;
        bytes.size = 0;
        tac_snapshot_write(mirror, TAC_FILTER_ALL, &bytes);
        cr_assert(tac_snapshot_restore(world, tac_buffer_bytes(&bytes), NULL));
    }
    cr_assert_eq(m->lost_spawns > 0, values_allowed < TAC_MAX_STATE_VALUES / 2, "seed %d", seed);
    tac_buffer_free(&bytes);
    tac_changes_free(&changes);
    tac_delta_writer_destroy(view);
    tac_world_destroy(worlds[0]);
    tac_world_destroy(worlds[1]);
    free(m);
}

Test(changes, come_to_what_they_would_one_at_a_time)
{
    tac_content *content = load_xml(xml);
    for (int seed = 0; seed < 8; seed++)
        play(tac_content_schema(content), seed, TAC_MAX_STATE_VALUES / 2);
    tac_content_destroy(content);
}

Test(changes, lose_the_same_spawns_at_the_limit_as_they_would_one_at_a_time)
{
    tac_content *content = load_xml(xml);
    for (int seed = 0; seed < 16; seed++) play(tac_content_schema(content), seed, 300 << seed % 6);
    tac_content_destroy(content);
}
