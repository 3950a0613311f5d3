/* Finding a tick's notices and flashes: reading its events, and watching values rise. */
#include "content/looks/look.h"
#include "logic/events.h"

enum { MAX_NOTICES = 512 /* on one tick */, SEAT_SLOTS = TAC_MAX_SEATS + 1 };

/* What is remembered of one reaction for one seat. */
typedef struct reaction_state {
    double level;        /* of `rises`, on the last tick */
    int32_t quiet_until; /* the first tick on which it may happen again */
} reaction_state;

struct tac_notifier {
    const tac_look *look;
    int32_t viewer;
    bool has_begun;
    int32_t tick;
    reaction_state *states; /* by reaction, then by seat */
    tac_ints columns[TAC_NOTICES_COLUMN_COUNT];
    TAC_ARRAY(tac_buffer) texts; /* kept from tick to tick, so there may be spare ones */
};

tac_notifier *tac_notifier_create(const tac_look *look, int32_t viewer)
{
    TAC_ASSERT(viewer >= 0 && viewer <= TAC_MAX_SEATS);
    tac_notifier *n = TAC_NEW(tac_notifier);
    *n = (tac_notifier){look, viewer};
    n->states = tac_allocate(tac_offset(look->reactions.count, SEAT_SLOTS) + 1, sizeof *n->states);
    return n;
}

void tac_notifier_destroy(tac_notifier *n)
{
    if (!n) return;
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) free(n->columns[c].items);
    for (int32_t i = 0; i < n->texts.count; i++) tac_buffer_free(&n->texts.items[i]);
    free(n->texts.items);
    free(n->states);
    free(n);
}

static reaction_state *state_of(tac_notifier *n, const tac_reaction *r, int32_t seat)
{
    return &n->states[(r - n->look->reactions.items) * SEAT_SLOTS + seat];
}

static void react(tac_notifier *n, const tac_reaction *r, const tac_formula_scope *scope,
                  tac_fixed x, tac_fixed y)
{
    int32_t row = n->columns[0].count;
    if (row == MAX_NOTICES || !tac_formula_holds(r->when, scope)) return;
    int32_t seat = tac_formula_bits(r->seat, scope, TAC_INT);
    if (seat < 0 || seat > TAC_MAX_SEATS || (n->viewer && r->seat && seat != n->viewer) ||
        (!n->viewer && r->kind == TAC_NOTICE_HINT))
        return;
    reaction_state *state = state_of(n, r, seat);
    if (n->tick < state->quiet_until) return;
    state->quiet_until = n->tick + (int32_t)(r->every_seconds * (float)n->look->schema->tick_rate);

    const int32_t values[TAC_NOTICES_COLUMN_COUNT] = {
        [TAC_NOTICES_KIND] = r->size ? TAC_NOTICE_FLASH : (int32_t)r->kind,
        [TAC_NOTICES_SEAT] = seat,
        [TAC_NOTICES_X] = x,
        [TAC_NOTICES_Y] = y,
        [TAC_NOTICES_SIZE] = tac_formula_bits(r->size, scope, TAC_FIXED),
        [TAC_NOTICES_FILL] = tac_int_wrap(tac_colour_bits(r->colour)),
        [TAC_NOTICES_EVENT] = scope->event_values ? scope->event : -1,
    };
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) TAC_APPEND(n->columns[c], values[c]);
    if (row == n->texts.count) TAC_APPEND(n->texts, (tac_buffer){0});
    n->texts.items[row].size = 0;
    tac_phrase_print(n->look, r->text, scope, &n->texts.items[row]);
    tac_buffer_text(&n->texts.items[row]);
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
        react(n, r, &scope, values[TAC_SHOWN_X], values[TAC_SHOWN_Y]);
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
        react(n, r, &scope, values[TAC_SHOWN_X], values[TAC_SHOWN_Y]);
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

/* If `events` is NULL, the events are those of the verified world's own tick. */
static int32_t update(tac_notifier *n, const tac_world *verified, const tac_world *predicted,
                      const tac_event_list *events, bool jumped)
{
    const tac_look *look = n->look;
    TAC_ASSERT(verified->schema->fields.count == look->schema->fields.count &&
               predicted->schema->fields.count == look->schema->fields.count);
    for (int32_t i = 0; jumped && i < look->reactions.count * SEAT_SLOTS; i++)
        n->states[i].quiet_until = 0;
    n->has_begun = true;
    n->tick = verified->tick;
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++) n->columns[c].count = 0;
    for (int32_t i = 0; i < look->reactions.count; i++) {
        const tac_reaction *r = &look->reactions.items[i];
        if (r->event < 0)
            watch_level(n, r, verified, jumped);
        else if (events)
            read_listed_events(n, r, predicted, events);
        else
            read_events(n, r, verified);
    }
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

const char *tac_notifier_text(const tac_notifier *n, int32_t row)
{
    TAC_ASSERT(row >= 0 && row < n->columns[0].count);
    return (const char *)n->texts.items[row].data;
}
