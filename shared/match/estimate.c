/* Stepping the estimate, comparing it with each view, and correcting it. */
#include "match/estimate.h"

#include "base/sort.h"
#include "logic/rules.h"

/* A view does not say which ids are free. So predicted spawns take ids from this range, which a
 * match is unlikely ever to reach. */
enum { FIRST_PREDICTED_ID = 1 << 30, LAST_PREDICTED_ID = 3 << 29 };

/* A column that no view holds. If it has a list's lengths, the items go with it. */
typedef struct withheld_column {
    int32_t column;
    int32_t capacity; /* of a list, or 0 */
    int32_t copied;   /* the column that it is a private copy of, or -1 */
} withheld_column;

typedef struct type_plan {
    TAC_ARRAY(withheld_column) withheld;
    tac_ints predicted; /* the columns that a view holds and a predicted rule writes, but lists */
} type_plan;

/* A spawn that the estimate made, and the id that it has in the match. */
typedef struct renaming {
    tac_entity from, to;
} renaming;

struct tac_estimate {
    const tac_rules *rules;
    tac_match *match;
    tac_partial partial;
    type_plan *plans;      /* by type */
    tac_entity highest_id; /* in any view so far */
    tac_spawn_log spawns;
    tac_ints gained; /* the seat's entities that the estimate has not had as the seat's */
    TAC_ARRAY(renaming) renamings; /* by `from` */
    /* For each predicted entity: its id in the match, its type, the number of values that follow,
     * and its withheld values. */
    tac_ints kept;
    tac_buffer scratch;
};

/* Fog's fields and the lists of a tick's events describe only one tick, and the last id is kept
 * apart. */
static bool is_worth_keeping(const tac_schema *schema, int32_t field)
{
    const tac_component *component =
        &schema->components.items[schema->fields.items[field].component];
    if (component->event) return field == component->first_field + TAC_SHOWN_PENDING;
    return field != TAC_MATCH_LAST_ID &&
           !(schema->has_fog && (field == schema->fog_field || field == schema->fog_field + 1));
}

static int32_t column_of(const tac_schema *schema, const tac_type *type, int32_t field)
{
    const tac_part *part =
        field < 0 ? NULL : tac_type_part(type, schema->fields.items[field].component);
    return part ? part->first_column + schema->fields.items[field].column : -1;
}

static void plan_type(const tac_rules *rules, const tac_type *type, type_plan *plan)
{
    for (int32_t c = 0; c < type->column_count; c++) {
        const int32_t field = type->columns[c].field;
        if (field < 0 || type->columns[c].is_items) continue;
        const int32_t capacity = rules->schema->fields.items[field].max;
        const int32_t copied = capacity ? -1 : rules->prediction.copied[field];
        if (type->columns[c].send != TAC_SEND_NONE) {
            if (rules->prediction.written[field] && !capacity) TAC_APPEND(plan->predicted, c);
        } else if (is_worth_keeping(rules->schema, field)) {
            TAC_APPEND(plan->withheld,
                       (withheld_column){c, capacity, column_of(rules->schema, type, copied)});
        }
    }
}

tac_estimate *tac_estimate_create(const tac_content *content, int32_t seat, bool portable)
{
    tac_estimate *estimate = TAC_NEW(tac_estimate);
    const tac_schema *schema = tac_content_schema(content);
    estimate->rules = tac_content_rules(content);
    estimate->partial.seat = seat;
    estimate->match = tac_match_create_empty(content, portable);
    tac_sim_run(estimate->match->sim)->partial = &estimate->partial;
    tac_sim_log_spawns(estimate->match->sim);
    estimate->plans = tac_allocate((size_t)schema->types.count, sizeof(type_plan));
    for (int32_t t = 0; t < schema->types.count; t++)
        plan_type(estimate->rules, &schema->types.items[t], &estimate->plans[t]);
    return estimate;
}

void tac_estimate_destroy(tac_estimate *estimate)
{
    if (!estimate) return;
    for (int32_t t = 0; t < estimate->rules->schema->types.count; t++)
        TAC_FREE(estimate->plans[t].withheld.items, estimate->plans[t].predicted.items);
    tac_match_destroy(estimate->match);
    tac_buffer_free(&estimate->scratch);
    TAC_FREE(estimate->plans, estimate->partial.adopted.items, estimate->spawns.items,
             estimate->gained.items, estimate->renamings.items, estimate->kept.items, estimate);
}

tac_sim *tac_estimate_sim(tac_estimate *estimate) { return estimate->match->sim; }
const tac_partial *tac_estimate_partial(const tac_estimate *estimate) { return &estimate->partial; }
const tac_spawn_log *tac_estimate_spawns(const tac_estimate *estimate) { return &estimate->spawns; }

bool tac_estimate_accepts(const tac_estimate *estimate, const tac_world *view)
{
    return view->tables[TAC_WORLD_TYPE].rows && tac_world_fits(view, estimate->rules->schema);
}

/* --- Spawns. */

/* Ids only rise, so an entity is new if its id is higher than any so far. */
static void list_spawns(tac_estimate *estimate, const tac_world *view)
{
    const tac_world *world = tac_match_world(estimate->match);
    tac_spawn_log *spawns = &estimate->spawns;
    spawns->count = estimate->gained.count = 0;
    for (int32_t type = TAC_WORLD_TYPE + 1; type < view->schema->types.count; type++) {
        const tac_table *table = &view->tables[type];
        for (int32_t row = 0; row < table->rows; row++) {
            tac_entity id = table->columns[TAC_COLUMN_ID].values[row];
            int32_t owner = table->columns[TAC_COLUMN_OWNER].values[row];
            if (id && owner == estimate->partial.seat &&
                (id > estimate->highest_id || tac_world_owner(world, id) != owner))
                TAC_APPEND(estimate->gained, id);
            if (id <= estimate->highest_id) continue;
            TAC_APPEND(*spawns, (tac_logged_spawn){
                                    id, 0, type, owner > 0 && owner <= TAC_MAX_SEATS ? owner : 0});
        }
    }
    tac_sort(spawns->items, spawns->count, sizeof *spawns->items, tac_int_precedes,
             &estimate->scratch);
    if (spawns->count) estimate->highest_id = spawns->items[spawns->count - 1].id;
}

/* Returns the id that an entity of the estimate has in the match, or 0. */
static tac_entity id_in_match(const tac_estimate *estimate, tac_entity id)
{
    if (id <= estimate->partial.last_verified_id) return id;
    const renaming *renamings = estimate->renamings.items;
    int32_t at = tac_lower_bound(renamings, estimate->renamings.count, sizeof *renamings, id);
    return at < estimate->renamings.count && renamings[at].from == id ? renamings[at].to : 0;
}

/* The match made the estimate's own spawns in the same order, among others. */
static void pair_spawns(tac_estimate *estimate)
{
    const tac_spawn_log *own = tac_sim_spawns(estimate->match->sim);
    tac_spawn_log *seen = &estimate->spawns;
    for (int32_t i = 0, next = 0; i < own->count; i++) {
        const tac_logged_spawn spawn = own->items[i];
        int32_t at = next;
        while (at < seen->count &&
               (seen->items[at].type != spawn.type || seen->items[at].owner != spawn.owner))
            at++;
        if (at == seen->count) continue;
        next = at + 1;
        seen->items[at].spawner = id_in_match(estimate, spawn.spawner);
        TAC_APPEND(estimate->renamings, (renaming){spawn.id, seen->items[at].id});
        if (spawn.owner != estimate->partial.seat)
            TAC_APPEND(estimate->partial.adopted, seen->items[at].id);
    }
}

static void forget_dead_adoptees(tac_ints *adopted, const tac_world *view)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < adopted->count; i++)
        if (tac_world_locate(view, adopted->items[i])) adopted->items[kept++] = adopted->items[i];
    adopted->count = kept;
}

/* --- Comparing. */

static bool is_same_column(const tac_table *a, const tac_table *b, const tac_layout *layout,
                           int32_t c)
{
    if (!layout->is_items)
        return !memcmp(a->columns[c].values, b->columns[c].values,
                       (size_t)a->rows * sizeof(int32_t));
    for (int32_t row = 0; row < a->rows; row++) {
        size_t first = tac_offset(row, layout->stride);
        if (memcmp(a->columns[c].values + first, b->columns[c].values + first,
                   (size_t)a->columns[c - 1].values[row] * sizeof(int32_t)) != 0)
            return false;
    }
    return true;
}

static bool holds_the_view(const tac_world *world, const tac_world *view)
{
    for (int32_t t = world->schema->types.count - 1; t >= 0; t--) {
        const tac_type *type = &world->schema->types.items[t];
        if (world->tables[t].rows != view->tables[t].rows) return false;
        for (int32_t c = 0; world->tables[t].rows && c < type->column_count; c++)
            if (type->columns[c].send != TAC_SEND_NONE &&
                !is_same_column(&world->tables[t], &view->tables[t], &type->columns[c], c))
                return false;
    }
    return true;
}

static bool was_predicted_rightly(const tac_estimate *estimate, tac_place place,
                                  const tac_world *view, const tac_place *seen)
{
    if (!seen || seen->type != place.type) return false;
    const tac_schema *schema = estimate->rules->schema;
    const tac_column *own = tac_match_world(estimate->match)->tables[place.type].columns;
    if (own[TAC_COLUMN_OWNER].values[place.row] !=
        view->tables[place.type].columns[TAC_COLUMN_OWNER].values[seen->row])
        return false;
    const tac_ints *columns = &estimate->plans[place.type].predicted;
    for (int32_t i = 0; i < columns->count; i++) {
        const int32_t c = columns->items[i];
        const int32_t value = own[c].values[place.row];
        const int32_t actual = view->tables[place.type].columns[c].values[seen->row];
        if (value == actual) continue;
        const int32_t field = schema->types.items[place.type].columns[c].field;
        if (schema->fields.items[field].kind != TAC_ENTITY ||
            id_in_match(estimate, value) != actual)
            return false;
    }
    return true;
}

/* --- Correcting. */

static void keep_row(tac_estimate *estimate, tac_place place, tac_entity id)
{
    const tac_column *columns = tac_match_world(estimate->match)->tables[place.type].columns;
    const type_plan *plan = &estimate->plans[place.type];
    tac_ints *kept = &estimate->kept;
    const int32_t start = kept->count;
    TAC_EXTEND(*kept, ((int32_t[]){id, place.type, 0}), 3);
    for (int32_t i = 0; i < plan->withheld.count; i++) {
        const withheld_column w = plan->withheld.items[i];
        const int32_t value = columns[w.column].values[place.row];
        TAC_APPEND(*kept, value);
        if (w.copied >= 0) TAC_APPEND(*kept, value == columns[w.copied].values[place.row]);
        if (w.capacity)
            TAC_EXTEND(*kept, columns[w.column + 1].values + tac_offset(place.row, w.capacity),
                       value);
    }
    kept->items[start + 2] = kept->count - start - 3;
}

/* Keeps the predicted entities' withheld values, and returns whether the view agrees with the
 * rest of what was predicted of them. */
static bool keep_and_compare(tac_estimate *estimate, const tac_world *view)
{
    const tac_world *world = tac_match_world(estimate->match);
    bool agrees = true;
    for (int32_t type = 0; type < world->schema->types.count; type++) {
        const tac_table *table = &world->tables[type];
        for (int32_t row = 0; row < table->rows; row++) {
            const tac_place place = {table->columns[TAC_COLUMN_ID].values[row], type, row};
            if (!tac_partial_predicts(&estimate->partial, place.id,
                                      table->columns[TAC_COLUMN_OWNER].values[row]))
                continue;
            const tac_place *seen = tac_world_locate(view, id_in_match(estimate, place.id));
            agrees = agrees && was_predicted_rightly(estimate, place, view, seen);
            if (seen && seen->type == type) keep_row(estimate, place, seen->id);
        }
    }
    return agrees;
}

static void write_withheld(tac_column *columns, int32_t row, withheld_column w, int32_t value,
                           const int32_t *items)
{
    int32_t *held = &columns[w.column].values[row];
    if (w.capacity && (value || *held)) {
        int32_t *list = columns[w.column + 1].values + tac_offset(row, w.capacity);
        memset(list, 0, (size_t)*held * sizeof *list);
        if (value) memcpy(list, items, (size_t)value * sizeof *list);
    }
    *held = value;
}

/* An entity that the estimate has not had before starts with its type's values. */
static void give_defaults(const tac_estimate *estimate, tac_world *world, tac_place place)
{
    const tac_table *table = &world->tables[place.type];
    const type_plan *plan = &estimate->plans[place.type];
    for (int32_t i = 0; i < plan->withheld.count; i++) {
        const withheld_column w = plan->withheld.items[i];
        const tac_constant start = table->starting_row[w.column];
        write_withheld(table->columns, place.row, w,
                       w.copied < 0 ? start.value : table->columns[w.copied].values[place.row],
                       start.items);
    }
}

static void give_kept(const tac_estimate *estimate, tac_world *world, tac_place place,
                      const int32_t *values)
{
    tac_column *columns = world->tables[place.type].columns;
    const type_plan *plan = &estimate->plans[place.type];
    for (int32_t i = 0; i < plan->withheld.count; i++) {
        const withheld_column w = plan->withheld.items[i];
        int32_t value = *values++;
        if (w.copied >= 0 && *values++) value = columns[w.copied].values[place.row];
        write_withheld(columns, place.row, w, value, values);
        if (w.capacity) values += value;
    }
}

static void fill_withheld(const tac_estimate *estimate, tac_world *world, bool is_first)
{
    if (is_first) give_defaults(estimate, world, *tac_world_locate(world, TAC_WORLD_ID));
    for (int32_t i = 0; i < estimate->gained.count; i++) {
        const tac_place *place = tac_world_locate(world, estimate->gained.items[i]);
        if (place) give_defaults(estimate, world, *place);
    }
    for (int32_t at = 0; at < estimate->kept.count; at += 3 + estimate->kept.items[at + 2]) {
        const int32_t *record = estimate->kept.items + at;
        give_kept(estimate, world, *tac_world_locate(world, record[0]), record + 3);
    }
}

/* Predicted ids go on rising, so that a withheld reference to an old one finds nothing. */
static void choose_ids(tac_estimate *estimate, tac_world *world, tac_entity last_id)
{
    if (last_id < FIRST_PREDICTED_ID || last_id > LAST_PREDICTED_ID) last_id = FIRST_PREDICTED_ID;
    estimate->partial.last_verified_id = tac_max(last_id, estimate->highest_id);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, estimate->partial.last_verified_id);
}

tac_agreement tac_estimate_update(tac_estimate *estimate, const tac_world *view,
                                  const tac_commands *commands)
{
    const tac_world *world = tac_match_world(estimate->match);
    const bool is_first = !world->tables[TAC_WORLD_TYPE].rows || view->tick < world->tick;
    const bool is_next = !is_first && view->tick - 1 == world->tick;
    /* A whole world has a last id, and withholds nothing. */
    const bool is_whole = tac_world_get(view, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    estimate->renamings.count = estimate->kept.count = 0;
    if (is_first) estimate->highest_id = estimate->partial.adopted.count = 0;
    if (is_next) tac_match_step_with(estimate->match, commands->items, commands->count);
    list_spawns(estimate, view);
    if (is_next) pair_spawns(estimate);

    const tac_entity last_id = is_first ? 0 : tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    if (!is_first && !is_whole && world->tick == view->tick &&
        last_id == estimate->partial.last_verified_id && holds_the_view(world, view))
        return TAC_AGREES;
    const bool agrees = is_first || keep_and_compare(estimate, view);

    tac_world *corrected = tac_sim_tamper(estimate->match->sim);
    tac_world_copy(corrected, view);
    if (!is_whole) fill_withheld(estimate, corrected, is_first);
    forget_dead_adoptees(&estimate->partial.adopted, view);
    choose_ids(estimate, corrected, last_id);
    return agrees ? TAC_DIFFERS_OUTSIDE : TAC_DISAGREES;
}
