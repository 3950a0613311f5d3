/* Finding a tick's notices and flashes, or its effects: reading its events, and watching values
 * rise. */
#include "base/arrays.h"
#include "content/looks/look.h"
#include "logic/events.h"

enum { SEAT_SLOTS = TAC_MAX_SEATS + 1 };
/* On one tick. Effects are many, since only the caller knows which are near enough to matter. */
enum { MAX_NOTICES = 512, MAX_EFFECTS = 1 << 14 };

/* What is remembered of one reaction for one seat. */
typedef struct reaction_state {
    double level;        /* of `rises`, on the last tick */
    int32_t quiet_until; /* the first tick on which it may happen again */
} reaction_state;

typedef struct entity_level {
    tac_entity id; /* 0 if the slot is free */
    double level;
} entity_level;

/* The value of one reaction's `rises` for each entity, as a hash table. Its count is a power of
 * two.
 */
typedef TAC_ARRAY(entity_level) level_table;

struct tac_notifier {
    const tac_look *look;
    int32_t viewer;
    const tac_reaction *reactions;
    int32_t reaction_count, max_rows;
    level_table *levels; /* by reaction, on the last tick */
    level_table spare;
    tac_entity highest_id; /* that has been seen; a higher one has just been spawned */
    bool has_begun;
    bool keeps_event_order; /* its rows are in the order of the events, and not of the reactions */
    int32_t tick;
    reaction_state *states; /* by reaction, then by seat */
    tac_ints columns[TAC_NOTICES_COLUMN_COUNT];
    TAC_ARRAY(tac_event_values) events; /* by row; only those of lines of dialogue are set */
    TAC_ARRAY(tac_buffer) texts;        /* kept from tick to tick, so there may be spare ones */
};

static tac_notifier *create(const tac_look *look, int32_t viewer, const tac_reaction *reactions,
                            int32_t count, int32_t max_rows)
{
    TAC_ASSERT(viewer >= 0 && viewer <= TAC_MAX_SEATS);
    tac_notifier *n = TAC_NEW(tac_notifier);
    *n = (tac_notifier){look, viewer, reactions, count, max_rows};
    n->states = tac_allocate(tac_offset(count, SEAT_SLOTS) + 1, sizeof *n->states);
    n->levels = tac_allocate((size_t)count + 1, sizeof *n->levels);
    return n;
}

tac_notifier *tac_notifier_create(const tac_look *look, int32_t viewer)
{
    return create(look, viewer, look->reactions.items, look->reactions.count, MAX_NOTICES);
}

tac_notifier *tac_notifier_create_for_effects(const tac_look *look, int32_t viewer)
{
    return create(look, viewer, look->effects.items, look->effects.count, MAX_EFFECTS);
}

tac_notifier *tac_notifier_create_for_story(const tac_look *look, int32_t viewer)
{
    tac_notifier *n = create(look, viewer, look->story.items, look->story.count, MAX_NOTICES);
    n->keeps_event_order = true;
    return n;
}

void tac_notifier_destroy(tac_notifier *n)
{
    if (!n) return;
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) free(n->columns[c].items);
    for (int32_t i = 0; i < n->texts.count; i++) tac_buffer_free(&n->texts.items[i]);
    for (int32_t i = 0; i < n->reaction_count; i++) free(n->levels[i].items);
    TAC_FREE(n->events.items, n->texts.items, n->states, n->levels, n->spare.items, n);
}

static reaction_state *state_of(tac_notifier *n, const tac_reaction *r, int32_t seat)
{
    return &n->states[(r - n->reactions) * SEAT_SLOTS + seat];
}

/* Keeps an event's values, since a line's answers read them on later ticks. */
static void keep_event(tac_notifier *n, const tac_reaction *r, const tac_formula_scope *scope,
                       int32_t row)
{
    const tac_component *event = &n->look->schema->components.items[r->event];
    TAC_RESERVE(n->events, row + 1);
    tac_event_values *kept = &n->events.items[row];
    *kept = (tac_event_values){0};
    for (int32_t f = TAC_SHOWN_SENDER; f < event->field_count && f < TAC_COUNT(kept->values); f++)
        kept->values[f] = scope->event_values
                              ? scope->event_values[f]
                              : tac_world_get_item(scope->world, TAC_WORLD_ID,
                                                   event->first_field + f, scope->event);
}

static void react(tac_notifier *n, const tac_reaction *r, const tac_formula_scope *scope,
                  tac_fixed x, tac_fixed y)
{
    int32_t row = n->columns[0].count;
    if (row == n->max_rows ||
        (r->types && !r->types[tac_world_type_of(scope->world, scope->self)]) ||
        !tac_formula_holds(r->when, scope))
        return;
    int32_t seat = tac_formula_bits(r->seat, scope, TAC_INT);
    if (seat < 0 || seat > TAC_MAX_SEATS || (n->viewer && r->seat && seat != n->viewer) ||
        (!n->viewer && r->kind == TAC_NOTICE_HINT))
        return;
    reaction_state *state = state_of(n, r, seat);
    if (n->tick < state->quiet_until) return;
    state->quiet_until = n->tick + (int32_t)(r->every_seconds * (float)n->look->schema->tick_rate);

    const int32_t values[TAC_NOTICES_COLUMN_COUNT] = {
        [TAC_NOTICES_KIND] = (int32_t)r->kind,
        [TAC_NOTICES_SEAT] = seat,
        [TAC_NOTICES_X] = r->x ? tac_formula_bits(r->x, scope, TAC_FIXED) : x,
        [TAC_NOTICES_Y] = r->y ? tac_formula_bits(r->y, scope, TAC_FIXED) : y,
        [TAC_NOTICES_SIZE] = tac_formula_bits(r->size, scope, TAC_FIXED),
        [TAC_NOTICES_FILL] = tac_int_wrap(tac_colour_bits(r->colour)),
        [TAC_NOTICES_EVENT] = scope->event_values ? scope->event : -1,
        [TAC_NOTICES_ENTITY] = r->kind == TAC_NOTICE_SHOT
                                   ? tac_formula_bits(r->follows, scope, TAC_ENTITY)
                                   : scope->self,
        [TAC_NOTICES_SOUND] = r->sound,
        [TAC_NOTICES_PARTICLES] = r->particles,
        [TAC_NOTICES_WIDGET] = r->widget,
        [TAC_NOTICES_SECONDS] = (int32_t)(r->seconds * TAC_ONE),
    };
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) TAC_APPEND(n->columns[c], values[c]);
    if (r->kind == TAC_NOTICE_EFFECT) return;
    if (r->kind == TAC_NOTICE_DIALOGUE) keep_event(n, r, scope, row);
    if (row == n->texts.count) TAC_APPEND(n->texts, (tac_buffer){0});
    n->texts.items[row].size = 0;
    tac_phrase_print(n->look, r->text, scope, &n->texts.items[row]);
    tac_buffer_text(&n->texts.items[row]);
}

/* Gives an event to the reaction. If the order of events is kept, this is the first reaction to its
 * kind, and the later ones get it too. */
static void react_to_event(tac_notifier *n, const tac_reaction *first,
                           const tac_formula_scope *scope, const int32_t *values)
{
    const tac_reaction *end = n->keeps_event_order ? n->reactions + n->reaction_count : first + 1;
    for (const tac_reaction *r = first; r < end; r++)
        if (r->event == first->event) react(n, r, scope, values[TAC_SHOWN_X], values[TAC_SHOWN_Y]);
}

static void read_events(tac_notifier *n, const tac_reaction *r, const tac_world *world)
{
    int32_t first = n->look->schema->components.items[r->event].first_field;
    if (!n->look->schema->fields.items[first + TAC_SHOWN_SENDER].max) return;
    int32_t count = tac_world_get(world, TAC_WORLD_ID, first + TAC_SHOWN_SENDER);
    for (int32_t event = 0; event < count; event++) {
        int32_t values[TAC_SHOWN_ARGUMENTS];
        for (int32_t f = TAC_SHOWN_SENDER; f < TAC_SHOWN_ARGUMENTS; f++)
            values[f] = tac_world_get_item(world, TAC_WORLD_ID, first + f, event);
        tac_formula_scope scope = {world, values[TAC_SHOWN_SENDER], values[TAC_SHOWN_TARGET],
                                   n->viewer, event};
        react_to_event(n, r, &scope, values);
    }
}

static void read_listed_events(tac_notifier *n, const tac_reaction *r, const tac_world *world,
                               const tac_event_list *events)
{
    static const tac_event_column columns[TAC_SHOWN_ARGUMENTS] = {
        [TAC_SHOWN_SENDER] = TAC_EVENTS_SENDER, TAC_EVENTS_TARGET, TAC_EVENTS_X, TAC_EVENTS_Y};
    for (int32_t row = 0; row < tac_event_list_count(events); row++) {
        if (tac_event_list_column(events, TAC_EVENTS_KIND)[row] != r->event) continue;
        int32_t values[TAC_SHOWN_ARGUMENTS + TAC_MAX_ARGUMENTS] = {0};
        for (int32_t f = TAC_SHOWN_SENDER; f < TAC_SHOWN_ARGUMENTS; f++)
            values[f] = tac_event_list_column(events, (int32_t)columns[f])[row];
        for (int32_t a = 0; a < TAC_MAX_ARGUMENTS; a++)
            values[TAC_SHOWN_ARGUMENTS + a] =
                tac_event_list_column(events, TAC_EVENTS_ARGUMENT + a)[row];
        tac_formula_scope scope = {
            world, values[TAC_SHOWN_SENDER], values[TAC_SHOWN_TARGET], n->viewer,
            row,   .event_values = values};
        react_to_event(n, r, &scope, values);
    }
}

/* A reaction that names no seat is for everyone, so it is watched for only one seat. */
static void watch_level(tac_notifier *n, const tac_reaction *r, const tac_world *world, bool jumped)
{
    int32_t first = tac_max(n->viewer, 1);
    int32_t last = r->seat && !n->viewer ? tac_world_seat_count(world) : first;
    for (int32_t seat = first; seat <= last; seat++) {
        tac_formula_scope scope = {world, tac_world_seat(world, seat), .viewer = n->viewer};
        double *level = &state_of(n, r, seat)->level;
        double now = tac_formula_value(r->rises, &scope);
        if (now > *level && !jumped) react(n, r, &scope, 0, 0);
        *level = now;
    }
}

/* Returns an entity's slot, or the free one where it would go. The table must not be full. */
static entity_level *slot_of(const level_table *table, tac_entity id)
{
    uint32_t mask = (uint32_t)table->count - 1;
    uint32_t at = (uint32_t)id * 2654435761U >> 8 & mask;
    while (table->items[at].id && table->items[at].id != id) at = (at + 1) & mask;
    return &table->items[at];
}

static void empty_table(level_table *table, const tac_reaction *r, const tac_world *world)
{
    int32_t total = 0;
    for (int32_t type = 1; type < world->schema->types.count; type++) {
        int32_t rows = 0;
        if (r->types[type]) tac_world_ids(world, type, &rows);
        total += rows;
    }
    for (table->count = 1; table->count <= total + total / 2;) table->count *= 2;
    TAC_RESERVE(*table, table->count);
    memset(table->items, 0, (size_t)table->count * sizeof *table->items);
}

/* An entity that has just been spawned rises from zero. One that has only come into sight does not
 * rise. */
static void watch_entities(tac_notifier *n, const tac_reaction *r, const tac_world *world,
                           bool jumped)
{
    const int32_t *position = world->schema->position;
    level_table before = n->levels[r - n->reactions];
    level_table now = n->spare;
    empty_table(&now, r, world);
    for (int32_t type = 1; type < world->schema->types.count; type++) {
        int32_t rows = 0;
        const tac_entity *ids = r->types[type] ? tac_world_ids(world, type, &rows) : NULL;
        for (int32_t row = 0; row < rows; row++) {
            tac_entity id = ids[row];
            if (!id) continue;
            tac_formula_scope scope = {world, id, .viewer = n->viewer};
            double level = tac_formula_value(r->rises, &scope);
            *slot_of(&now, id) = (entity_level){id, level};
            const entity_level *was = jumped ? NULL : slot_of(&before, id);
            if (was && (was->id || id > n->highest_id) && level > was->level)
                react(n, r, &scope, tac_world_get(world, id, position[0]),
                      tac_world_get(world, id, position[1]));
        }
    }
    n->levels[r - n->reactions] = now;
    n->spare = before;
}

static void note_highest_id(tac_notifier *n, const tac_world *world, bool jumped)
{
    if (jumped) n->highest_id = 0;
    for (int32_t type = 1; type < world->schema->types.count; type++) {
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        for (int32_t row = 0; row < rows; row++) n->highest_id = tac_max(n->highest_id, ids[row]);
    }
}

static void read_kind(tac_notifier *n, const tac_reaction *r, const tac_world *verified,
                      const tac_world *predicted, const tac_event_list *events)
{
    if (events)
        read_listed_events(n, r, predicted, events);
    else
        read_events(n, r, verified);
}

/* Returns the first reaction to the next kind of event after `event`, or NULL. */
static const tac_reaction *next_kind(const tac_notifier *n, int32_t event)
{
    const tac_reaction *found = NULL;
    for (int32_t i = 0; i < n->reaction_count; i++) {
        const tac_reaction *r = &n->reactions[i];
        if (r->event > event && (!found || r->event < found->event)) found = r;
    }
    return found;
}

/* If `events` is NULL, the events are those of the verified world's own tick. */
static int32_t update(tac_notifier *n, const tac_world *verified, const tac_world *predicted,
                      const tac_event_list *events, bool jumped)
{
    const tac_look *look = n->look;
    TAC_ASSERT(verified->schema->fields.count == look->schema->fields.count &&
               predicted->schema->fields.count == look->schema->fields.count);
    for (int32_t i = 0; jumped && i < n->reaction_count * SEAT_SLOTS; i++)
        n->states[i].quiet_until = 0;
    bool has_moved = jumped || verified->tick != n->tick;
    bool watches_entities = false;
    n->has_begun = true;
    n->tick = verified->tick;
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) n->columns[c].count = 0;
    for (int32_t i = 0; i < n->reaction_count; i++) {
        const tac_reaction *r = &n->reactions[i];
        if (r->event < 0 && r->types) {
            if (has_moved) watch_entities(n, r, verified, jumped);
            watches_entities = has_moved;
            continue;
        }
        if (r->event < 0)
            watch_level(n, r, verified, jumped);
        else if (!n->keeps_event_order)
            read_kind(n, r, verified, predicted, events);
    }
    for (const tac_reaction *r = n->keeps_event_order ? next_kind(n, -1) : NULL; r;
         r = next_kind(n, r->event))
        read_kind(n, r, verified, predicted, events);
    if (watches_entities) note_highest_id(n, verified, jumped);
    return n->columns[0].count;
}

int32_t tac_notifier_update(tac_notifier *n, const tac_world *world)
{
    return update(n, world, world, NULL, !n->has_begun || world->tick != n->tick + 1);
}

int32_t tac_notifier_update_predicted(tac_notifier *n, const tac_world *verified,
                                      const tac_world *predicted, const tac_event_list *events)
{
    return update(n, verified, predicted, events, !n->has_begun || verified->tick < n->tick);
}

const int32_t *tac_notifier_column(const tac_notifier *n, tac_notice_column column)
{
    TAC_ASSERT(column < TAC_NOTICES_COLUMN_COUNT);
    return n->columns[column].items;
}

tac_screen *tac_screen_create_for_line(const tac_notifier *n, int32_t row)
{
    TAC_ASSERT(row >= 0 && row < n->columns[0].count &&
               n->columns[TAC_NOTICES_KIND].items[row] == TAC_NOTICE_DIALOGUE);
    return tac_screen_of_event(n->look, n->columns[TAC_NOTICES_WIDGET].items[row],
                               &n->events.items[row]);
}

const char *tac_notifier_text(const tac_notifier *n, int32_t row)
{
    TAC_ASSERT(row >= 0 && row < n->columns[0].count);
    return row < n->texts.count ? (const char *)n->texts.items[row].data : "";
}
