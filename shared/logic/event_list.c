/* Collecting one tick's events into columns, from a simulation or from a world's state. */
#include "logic/event_list.h"

#include "base/sort.h"

enum { COLUMN_COUNT = TAC_EVENTS_ARGUMENT + TAC_MAX_ARGUMENTS };

/* One handler's turn with one event of the round that is being delivered. */
typedef struct handling {
    int32_t serial; /* first, for tac_int_precedes */
    int32_t component;
    tac_entity entity;
} handling;

/* What an event has besides its columns. */
typedef struct event_row {
    const tac_argument *arguments;
    int32_t argument_count;
    int32_t first_handler, handler_count;
} event_row;

struct tac_event_list {
    tac_ints columns[COLUMN_COUNT];
    TAC_ARRAY(event_row) rows;
    tac_ints handlers; /* pairs of a component and an entity */
    tac_arena arena;   /* for the arguments of presentation events */

    const tac_world *world;
    tac_event_tracer tracer;
    TAC_ARRAY(handling) round;
    int32_t next_handling;
};

tac_event_list *tac_event_list_create(void) { return TAC_NEW(tac_event_list); }

void tac_event_list_destroy(tac_event_list *events)
{
    if (!events) return;
    for (int32_t c = 0; c < COLUMN_COUNT; c++) free(events->columns[c].items);
    free(events->rows.items);
    free(events->handlers.items);
    free(events->round.items);
    tac_arena_free(&events->arena);
    free(events);
}

static void clear(tac_event_list *events, const tac_world *world)
{
    for (int32_t c = 0; c < COLUMN_COUNT; c++) events->columns[c].count = 0;
    events->rows.count = events->handlers.count = 0;
    tac_arena_free(&events->arena);
    events->world = world;
}

static void append(tac_event_list *events, const int32_t values[COLUMN_COUNT], event_row row)
{
    for (int32_t c = 0; c < COLUMN_COUNT; c++) TAC_APPEND(events->columns[c], values[c]);
    TAC_APPEND(events->rows, row);
}

/* --- From a simulation. */

static void note_handling(void *context, const int32_t *event, int32_t component, tac_entity entity)
{
    tac_event_list *events = context;
    TAC_APPEND(events->round, (handling){event[TAC_EVENT_SERIAL], component, tac_max(entity, 0)});
}

/* A round's events are delivered in the order of their serial numbers, once every handler has had
 * them. An event that goes on waiting is not delivered, and has had no handler. */
static void note_delivery(void *context, const tac_event_rule *kind, const int32_t *event)
{
    tac_event_list *events = context;
    if (!events->next_handling && events->round.count)
        tac_sort(events->round.items, events->round.count, sizeof(handling), tac_int_precedes,
                 NULL);
    event_row row = {kind->arguments, kind->argument_count, events->handlers.count};
    for (; events->next_handling < events->round.count; events->next_handling++) {
        handling next = events->round.items[events->next_handling];
        if (next.serial != event[TAC_EVENT_SERIAL]) break;
        TAC_APPEND(events->handlers, next.component);
        TAC_APPEND(events->handlers, next.entity);
        row.handler_count++;
    }
    if (events->next_handling == events->round.count)
        events->next_handling = events->round.count = 0;

    int32_t values[COLUMN_COUNT] = {
        [TAC_EVENTS_KIND] = tac_field_component(events->world, kind->first_field),
        [TAC_EVENTS_SENDER] = event[TAC_EVENT_SENDER],
        [TAC_EVENTS_SENDER_TYPE] = event[TAC_EVENT_TYPE],
        [TAC_EVENTS_TARGET] = tac_max(event[TAC_EVENT_TARGET], 0),
        [TAC_EVENTS_X] = event[TAC_EVENT_X],
        [TAC_EVENTS_Y] = event[TAC_EVENT_Y],
        [TAC_EVENTS_DROPPED] = event[TAC_EVENT_STATE] == TAC_EVENT_DROPPED,
    };
    for (int32_t a = 0; a < kind->argument_count; a++)
        values[TAC_EVENTS_ARGUMENT + a] = event[TAC_EVENT_ARGUMENTS + a];
    append(events, values, row);
}

const tac_event_tracer *tac_event_list_trace(tac_event_list *events, const tac_world *world)
{
    clear(events, world);
    events->tracer = (tac_event_tracer){note_handling, note_delivery, events};
    return &events->tracer;
}

/* --- From a world. The schema alone describes a presentation event: it is a component of parallel
 * lists. Those at its end that are not sent say whom each event is hidden from. */

bool tac_event_is_shown(const tac_world *world, int32_t component)
{
    int32_t count = 0;
    int32_t first = tac_component_fields(world, component, &count);
    return tac_component_event(world, component) && count >= TAC_SHOWN_ARGUMENTS &&
           tac_field_capacity(world, first + TAC_SHOWN_SENDER);
}

static const tac_field *argument_fields(const tac_world *world, int32_t kind, int32_t *count)
{
    const tac_component *component = &world->schema->components.items[kind];
    const tac_field *fields =
        &world->schema->fields.items[component->first_field + TAC_SHOWN_ARGUMENTS];
    *count = tac_min(component->field_count - TAC_SHOWN_ARGUMENTS, TAC_MAX_ARGUMENTS);
    while (*count && fields[*count - 1].send != TAC_SEND_ALL) --*count;
    return fields;
}

int32_t tac_event_argument_field(const tac_world *world, int32_t component, int32_t index)
{
    if (!tac_event_is_shown(world, component)) return -1;
    int32_t count = 0;
    const tac_field *fields = argument_fields(world, component, &count);
    return index >= 0 && index < count ? (int32_t)(fields - world->schema->fields.items) + index
                                       : -1;
}

static event_row declare_arguments(tac_event_list *events, int32_t kind)
{
    int32_t count = 0;
    const tac_field *fields = argument_fields(events->world, kind, &count);
    tac_argument *arguments = TAC_ARENA_NEW(&events->arena, tac_argument, count);
    for (int32_t a = 0; a < count; a++)
        arguments[a] = (tac_argument){fields[a].name, fields[a].kind, fields[a].labels,
                                      INT32_MIN,      INT32_MAX,      -1};
    return (event_row){arguments, count};
}

static void append_shown(tac_event_list *events, const tac_world *world, int32_t first, int32_t i,
                         event_row row)
{
    int32_t values[COLUMN_COUNT] = {
        [TAC_EVENTS_KIND] = tac_field_component(world, first),
        [TAC_EVENTS_SENDER] = tac_world_get_item(world, TAC_WORLD_ID, first + TAC_SHOWN_SENDER, i),
        [TAC_EVENTS_TARGET] =
            tac_max(tac_world_get_item(world, TAC_WORLD_ID, first + TAC_SHOWN_TARGET, i), 0),
        [TAC_EVENTS_X] = tac_world_get_item(world, TAC_WORLD_ID, first + TAC_SHOWN_X, i),
        [TAC_EVENTS_Y] = tac_world_get_item(world, TAC_WORLD_ID, first + TAC_SHOWN_Y, i),
    };
    for (int32_t a = 0; a < row.argument_count; a++)
        values[TAC_EVENTS_ARGUMENT + a] =
            tac_world_get_item(world, TAC_WORLD_ID, first + TAC_SHOWN_ARGUMENTS + a, i);
    append(events, values, row);
}

static void read_kind(tac_event_list *events, int32_t kind)
{
    const tac_world *world = events->world;
    int32_t first = world->schema->components.items[kind].first_field;
    int32_t count = tac_world_get(world, TAC_WORLD_ID, first + TAC_SHOWN_SENDER);
    event_row row = count ? declare_arguments(events, kind) : (event_row){0};
    for (int32_t i = 0; i < count; i++) append_shown(events, world, first, i, row);
}

void tac_event_list_clear(tac_event_list *events) { clear(events, NULL); }

void tac_event_list_add_shown(tac_event_list *events, const tac_world *world,
                              const tac_event_rule *rule, int32_t index)
{
    append_shown(events, world, rule->first_field, index,
                 (event_row){rule->arguments, rule->argument_count});
}

void tac_event_list_read(tac_event_list *events, const tac_world *world)
{
    clear(events, world);
    for (int32_t kind = 0; kind < tac_component_count(world); kind++)
        if (tac_event_is_shown(world, kind)) read_kind(events, kind);
}

/* --- Reading the list. */

int32_t tac_event_list_count(const tac_event_list *events) { return events->rows.count; }

const int32_t *tac_event_list_column(const tac_event_list *events, int32_t column)
{
    TAC_ASSERT(column >= 0 && column < COLUMN_COUNT);
    return events->columns[column].items;
}

const tac_argument *tac_event_list_argument(const tac_event_list *events, int32_t row,
                                            int32_t index)
{
    TAC_ASSERT(row >= 0 && row < events->rows.count);
    const event_row *event = &events->rows.items[row];
    return index >= 0 && index < event->argument_count ? &event->arguments[index] : NULL;
}

const int32_t *tac_event_list_handlers(const tac_event_list *events, int32_t row, int32_t *count)
{
    TAC_ASSERT(row >= 0 && row < events->rows.count);
    *count = events->rows.items[row].handler_count;
    return *count ? events->handlers.items + events->rows.items[row].first_handler : NULL;
}
