/* Reading a tick's events, and watching values rise. */
#include "scene/notifier.h"

#include "logic/events.h"
#include "scene/scene.h"

enum { MOST_TIDINGS = 512, SLOTS = TAC_MAX_SEATS + 1 };

static struct notifier_memory *memory_of(notifier *h, const tac_look *look, const tac_reaction *r,
                                         int32_t seat)
{
    return &h->memories[(r - look->reactions.items) * SLOTS + seat];
}

static void tell(notifier *h, const tac_look *look, const tac_reaction *r,
                 const tac_formula_scope *outlook, point place)
{
    if (h->tidings.count == MOST_TIDINGS || !tac_formula_holds(r->when, outlook)) return;
    int32_t seat = tac_formula_bits(r->seat, outlook, TAC_INT);
    int32_t viewer = outlook->viewer;
    if (seat < 0 || seat > TAC_MAX_SEATS || (viewer && r->seat && seat != viewer) ||
        (!viewer && r->kind == TAC_NOTICE_HINT))
        return;
    struct notifier_memory *memory = memory_of(h, look, r, seat);
    if (h->tick < memory->quiet_until) return;
    memory->quiet_until = h->tick + (int32_t)(r->every_seconds * (float)look->schema->tick_rate);
    h->text.size = 0;
    tac_phrase_print(look, r->text, outlook, &h->text);
    TAC_APPEND(h->tidings, (tiding){r, h->tick, seat, place.x != 0 || place.y != 0, place,
                                    (float)tac_formula_value(r->size, outlook),
                                    words_of("%s", tac_buffer_text(&h->text))});
}

static void hear_events(notifier *h, const tac_look *look, const tac_reaction *r,
                        tac_formula_scope outlook)
{
    const tac_world *world = outlook.world;
    int32_t first = look->schema->components.items[r->event].first_field;
    int32_t count = tac_world_get(world, TAC_WORLD_ID, first + TAC_SHOWN_SENDER);
    if (!look->schema->fields.items[first + TAC_SHOWN_SENDER].max) return;
    for (outlook.event = 0; outlook.event < count; outlook.event++) {
        int32_t values[TAC_SHOWN_ARGUMENTS];
        for (int32_t f = TAC_SHOWN_SENDER; f < TAC_SHOWN_ARGUMENTS; f++)
            values[f] = tac_world_get_item(world, TAC_WORLD_ID, first + f, outlook.event);
        outlook.self = values[TAC_SHOWN_SENDER];
        outlook.target = values[TAC_SHOWN_TARGET];
        tell(h, look, r, &outlook,
             (point){from_fixed(values[TAC_SHOWN_X]), from_fixed(values[TAC_SHOWN_Y])});
    }
}

/* One that names no seat is for all, and is watched only once. */
static void watch_level(notifier *h, const tac_look *look, const tac_reaction *r,
                        tac_formula_scope outlook, bool leapt)
{
    int32_t seats = tac_world_get(outlook.world, TAC_WORLD_ID, TAC_MATCH_SEATS);
    int32_t first = tac_max(outlook.viewer, 1);
    int32_t last = r->seat && !outlook.viewer ? tac_min(seats, TAC_MAX_SEATS) : first;
    for (int32_t seat = first; seat <= last; seat++) {
        outlook.self = tac_world_seat(outlook.world, seat);
        double *level = &memory_of(h, look, r, seat)->level;
        double now = tac_formula_value(r->rises, &outlook);
        if (now > *level && !leapt) tell(h, look, r, &outlook, (point){0});
        *level = now;
    }
}

void notifier_listen(notifier *h, const tac_look *look, tac_formula_scope outlook)
{
    int32_t count = look->reactions.count * SLOTS;
    bool leapt = !h->memories || outlook.world->tick != h->tick + 1;
    if (!h->memories) h->memories = tac_allocate((size_t)count + 1, sizeof *h->memories);
    for (int32_t i = 0; leapt && i < count; i++) h->memories[i].quiet_until = 0;
    h->tick = outlook.world->tick;
    h->tidings.count = 0;
    for (int32_t i = 0; i < look->reactions.count; i++) {
        const tac_reaction *r = &look->reactions.items[i];
        if (r->event >= 0)
            hear_events(h, look, r, outlook);
        else
            watch_level(h, look, r, outlook, leapt);
    }
}

void notifier_free(notifier *h)
{
    free(h->tidings.items);
    free(h->memories);
    tac_buffer_free(&h->text);
    *h = (notifier){0};
}
