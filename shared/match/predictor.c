/* The predictor: deciding when a prediction is out of date, and making it again.
 *
 * A match is a function of its commands. So a verified tick equals its prediction if it follows the
 * last one and has the commands that were assumed, and no state need be kept or compared. A view
 * hides other seats' commands, so there the estimate compares. */
#include <tactus/predictor.h>

#include "logic/event_list.h"
#include "match/corrections.h"
#include "match/estimate.h"
#include "match/predicted_events.h"

/* An event or a spawn is still the same one if it comes this much earlier or later. */
enum { TOLERANCE_MS = 100, LEAST_TOLERANCE_TICKS = 2 };

/* Commands, in the order in which they run, and the tick of each. */
typedef struct schedule {
    tac_commands commands;
    tac_ints ticks;
} schedule;

struct tac_predictor {
    const tac_rules *rules;
    int32_t seat, max_ticks;
    tac_estimate *estimate; /* NULL unless it predicts from a view */
    tac_sim *verified;      /* borrowed: the caller's, or the estimate's */
    uint64_t verified_jumps;

    tac_match *match;
    bool is_current;  /* the match follows from the verified tick by the assumed commands */
    schedule assumed; /* those after the verified tick, up to the match's */
    schedule planned; /* scratch: the pending commands */
    tac_commands ran; /* scratch: the commands of a verified tick that bear on the prediction */

    tac_keys keys;
    tac_predicted_events events;
    tac_corrections corrections;
    tac_ints columns[TAC_PREDICTOR_COLUMN_COUNT];
    bool has_lent_results;
    tac_predictor_status status;
};

tac_predictor *tac_predictor_create(const tac_predictor_desc *desc)
{
    TAC_ASSERT(desc->content && desc->seat >= 1 && desc->seat <= TAC_MAX_SEATS);
    TAC_ASSERT(desc->max_ticks >= 0 && desc->max_ticks <= TAC_MAX_PREDICTED_TICKS);
    tac_predictor *p = TAC_NEW(tac_predictor);
    p->rules = tac_content_rules(desc->content);
    p->seat = desc->seat;
    p->max_ticks = desc->max_ticks ? desc->max_ticks : p->rules->prediction.settings.max_ticks;
    p->match = tac_match_create_empty(desc->content, desc->portable);
    tac_sim_log_spawns(p->match->sim);
    if (desc->from_view) {
        p->estimate = tac_estimate_create(desc->content, desc->seat, desc->portable);
        tac_sim_run(p->match->sim)->partial = tac_estimate_partial(p->estimate);
    }
    p->events = (tac_predicted_events){p->rules, p->seat,    desc->from_view,
                                       &p->keys, p->columns, tac_event_list_create()};
    p->keys.spawns.tolerance_ticks = p->events.unsettled.tolerance_ticks =
        tac_max(p->rules->schema->tick_rate * TOLERANCE_MS / 1000, LEAST_TOLERANCE_TICKS);
    p->status.verified_tick = p->status.predicted_tick = -1;
    return p;
}

void tac_predictor_destroy(tac_predictor *p)
{
    if (!p) return;
    tac_match_destroy(p->match);
    tac_estimate_destroy(p->estimate);
    tac_commands_free(&p->assumed.commands);
    tac_commands_free(&p->planned.commands);
    tac_commands_free(&p->ran);
    tac_keys_free(&p->keys);
    tac_event_list_destroy(p->events.shown);
    tac_occurrences_free(&p->events.unsettled);
    tac_corrections_free(&p->corrections);
    for (int c = 0; c < TAC_PREDICTOR_COLUMN_COUNT; c++) free(p->columns[c].items);
    TAC_FREE(p->assumed.ticks.items, p->planned.ticks.items, p);
}

/* --- Commands. */

static bool is_same_command(const tac_command *a, const tac_command *b)
{
    size_t arguments = (size_t)tac_min(tac_max(a->argument_count, 0), TAC_MAX_ARGUMENTS);
    return a->kind == b->kind && a->seat == b->seat && a->argument_count == b->argument_count &&
           a->unit_count == b->unit_count &&
           !memcmp(a->arguments, b->arguments, arguments * sizeof *a->arguments) &&
           !memcmp(a->units, b->units, (size_t)a->unit_count * sizeof *a->units);
}

/* Appends one of the seat's commands, unless it is not predicted. Returns whether it did. */
static bool add_own_command(const tac_predictor *p, tac_command command, tac_commands *list)
{
    if (p->estimate && (command.kind < 0 || command.kind >= p->rules->schema->commands.count ||
                        !p->rules->commands[command.kind].is_predicted))
        return false;
    command.seat = p->seat;
    tac_commands_add(list, &command);
    return true;
}

/* Returns the index of the first command that is for `tick` or later. */
static int32_t first_at(const schedule *s, int32_t tick)
{
    return tac_lower_bound(s->ticks.items, s->ticks.count, sizeof tick, tick);
}

static bool ran_as_assumed(const tac_predictor *p, int32_t tick)
{
    const schedule *assumed = &p->assumed;
    int32_t at = first_at(assumed, tick);
    for (int32_t i = 0; i < p->ran.count; i++, at++)
        if (at == assumed->ticks.count || assumed->ticks.items[at] != tick ||
            !is_same_command(&p->ran.items[i], &assumed->commands.items[at]))
            return false;
    return at == assumed->ticks.count || assumed->ticks.items[at] != tick;
}

/* A seat's commands run in the order in which it gave them, so none is put before an earlier one.
 */
static void plan_commands(tac_predictor *p, const tac_commands *pending, const int32_t *ticks)
{
    tac_commands_clear(&p->planned.commands);
    p->planned.ticks.count = 0;
    int32_t tick = tac_int_saturate((int64_t)p->status.verified_tick + 1);
    for (int32_t i = 0; pending && i < pending->count; i++) {
        tick = tac_max(tick, ticks[i]);
        if (add_own_command(p, pending->items[i], &p->planned.commands))
            TAC_APPEND(p->planned.ticks, tick);
    }
}

/* Returns the first tick for which the planned commands are not the assumed ones, or INT32_MAX. */
static int32_t first_changed_tick(const tac_predictor *p)
{
    const schedule *old = &p->assumed;
    const schedule *new = &p->planned;
    int32_t at = first_at(old, tac_int_saturate((int64_t)p->status.verified_tick + 1));
    for (int32_t i = 0;; i++, at++) {
        int32_t old_tick = at < old->ticks.count ? old->ticks.items[at] : INT32_MAX;
        int32_t new_tick = i < new->ticks.count ? new->ticks.items[i] : INT32_MAX;
        if (old_tick != new_tick || old_tick == INT32_MAX ||
            !is_same_command(&old->commands.items[at], &new->commands.items[i]))
            return tac_min(old_tick, new_tick);
    }
}

/* --- Rolling back. */

static int32_t predicted_tick(const tac_predictor *p) { return tac_match_world(p->match)->tick; }

static void forget_lent_results(tac_predictor *p)
{
    if (!p->has_lent_results) return;
    p->has_lent_results = false;
    tac_event_list_clear(p->events.shown);
    for (int c = 0; c < TAC_PREDICTOR_COLUMN_COUNT; c++) p->columns[c].count = 0;
}

static void count_rollback(tac_predictor *p, int32_t first_wrong_tick)
{
    if (!p->is_current || first_wrong_tick > predicted_tick(p)) return;
    int32_t length = predicted_tick(p) - first_wrong_tick + 1;
    p->status.rollbacks++;
    p->status.rollback_ticks += length;
    p->status.longest_rollback_ticks = tac_max(p->status.longest_rollback_ticks, length);
}

static void discard_prediction(tac_predictor *p)
{
    if (!p->is_current) return;
    p->is_current = false;
    if (predicted_tick(p) > p->status.verified_tick)
        tac_corrections_keep(&p->corrections, tac_match_world(p->match), &p->keys,
                             p->status.last_verified_id, tac_sim_run(p->match->sim)->partial);
    tac_keys_discard(&p->keys, p->status.last_verified_id);
    tac_occurrences_reopen(&p->events.unsettled);
}

/* Does what each new tick needs, whether it is predicted or verified. Open events and spawns last
 * for as long as some tick that is yet to be verified could match them. */
static void finish_tick(tac_predictor *p, const tac_world *world)
{
    const int64_t first = (int64_t)p->status.verified_tick + 1;
    tac_occurrences_expire(&p->keys.spawns, first, first + p->max_ticks, NULL);
    tac_occurrences_expire(&p->events.unsettled, first, first + p->max_ticks,
                           &p->columns[TAC_PREDICTOR_CANCELLED]);
    tac_corrections_measure(&p->corrections, world, &p->keys,
                            p->rules->prediction.settings.snap_distance, p->columns);
}

static void cancel_open_events(tac_predictor *p)
{
    discard_prediction(p);
    tac_occurrences_expire(&p->events.unsettled, INT64_MAX, 0,
                           &p->columns[TAC_PREDICTOR_CANCELLED]);
}

/* --- Verified ticks. */

/* Takes the tick that `p->verified` has reached. `spawns` is NULL if they are not known. */
static void take_verified(tac_predictor *p, bool is_as_predicted, const tac_spawn_log *spawns)
{
    const tac_world *world = tac_sim_world(p->verified);
    const int32_t last_tick = p->status.verified_tick;
    is_as_predicted = is_as_predicted && p->is_current && world->tick <= predicted_tick(p);
    if (!is_as_predicted) discard_prediction(p);
    p->status.verified_tick = world->tick;
    p->status.last_verified_id = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);

    if (world->tick < last_tick) {
        tac_keys_prune(&p->keys, world, INT32_MAX, NULL, true);
    } else if (world->tick > last_tick) {
        if (is_as_predicted)
            tac_occurrences_confirm(&p->keys.spawns, world->tick, NULL);
        else if (spawns)
            tac_keys_add_verified(&p->keys, spawns, world->tick);
        tac_predicted_events_verify(&p->events, world, is_as_predicted);
        tac_keys_prune(&p->keys, world, p->status.last_verified_id, &p->events.unsettled, false);
    }
    finish_tick(p, world);
    if (tac_world_ended(world)) cancel_open_events(p);
}

/* A command that is refused changes nothing, so another seat's does not count. */
static void list_ran(tac_predictor *p, const tac_match *match)
{
    tac_commands_clear(&p->ran);
    for (int32_t i = 0; i < match->current.count; i++)
        if (match->current.items[i].seat == p->seat || !tac_sim_refusal(match->sim, i))
            tac_commands_add(&p->ran, &match->current.items[i]);
}

void tac_predictor_verify_match(tac_predictor *p, tac_match *match)
{
    TAC_ASSERT(!p->estimate && tac_sim_content(match->sim) == tac_sim_content(p->match->sim));
    forget_lent_results(p);
    const int32_t tick = tac_match_world(match)->tick;
    const bool follows = match->sim == p->verified && tac_sim_spawns(match->sim) &&
                         tac_sim_jumps(match->sim) == p->verified_jumps;
    if (follows && tick == p->status.verified_tick) return;
    p->verified = match->sim;
    p->verified_jumps = tac_sim_jumps(match->sim);
    tac_sim_log_spawns(match->sim);
    if (!follows || tick - 1 != p->status.verified_tick) {
        take_verified(p, false, NULL);
        return;
    }
    list_ran(p, match);
    bool is_as_predicted = ran_as_assumed(p, tick);
    if (!is_as_predicted) count_rollback(p, tick);
    take_verified(p, is_as_predicted, tac_sim_spawns(match->sim));
}

bool tac_predictor_verify_view(tac_predictor *p, const tac_world *view,
                               const tac_commands *commands, tac_error *error)
{
    TAC_ASSERT(p->estimate);
    if (!tac_estimate_accepts(p->estimate, view))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the view is empty, or is not of the game '%s'",
                        p->rules->schema->game);
    forget_lent_results(p);
    const bool is_next = p->verified && view->tick > p->status.verified_tick &&
                         view->tick - 1 == p->status.verified_tick;
    tac_commands_clear(&p->ran);
    for (int32_t i = 0; commands && i < commands->count; i++)
        add_own_command(p, commands->items[i], &p->ran);
    const bool has_same_commands = !is_next || ran_as_assumed(p, view->tick);
    const tac_agreement agreement = tac_estimate_update(p->estimate, view, &p->ran);
    if (is_next && (!has_same_commands || agreement == TAC_DISAGREES))
        count_rollback(p, view->tick);
    p->verified = tac_estimate_sim(p->estimate);
    take_verified(p, has_same_commands && agreement == TAC_AGREES,
                  tac_estimate_spawns(p->estimate));
    return true;
}

/* --- Predicting. */

static void step(tac_predictor *p)
{
    const tac_world *world = tac_match_world(p->match);
    const int32_t first = first_at(&p->planned, world->tick + 1);
    int32_t count = 0;
    while (first + count < p->planned.ticks.count &&
           p->planned.ticks.items[first + count] == world->tick + 1)
        count++;
    tac_match_step_with(p->match, count ? p->planned.commands.items + first : NULL, count);
    p->status.steps++;
    tac_keys_add_predicted(&p->keys, tac_sim_spawns(p->match->sim), world->tick);
    tac_predicted_events_add(&p->events, world);
    finish_tick(p, world);
}

const tac_world *tac_predictor_predict(tac_predictor *p, int32_t tick, const tac_commands *pending,
                                       const int32_t *ticks)
{
    TAC_ASSERT(p->verified && tac_sim_world(p->verified)->tick == p->status.verified_tick);
    TAC_ASSERT(!pending || !pending->count || ticks);
    forget_lent_results(p);
    const tac_world *world = tac_match_world(p->match);
    const int32_t farthest = tac_int_saturate((int64_t)p->status.verified_tick + p->max_ticks);
    tick = tac_min(tac_max(tick, p->status.verified_tick), farthest);
    plan_commands(p, pending, ticks);
    const int32_t changed = first_changed_tick(p);
    count_rollback(p, changed);
    if (changed <= world->tick || tick < world->tick) discard_prediction(p);

    if (!p->is_current) tac_sim_copy(p->match->sim, p->verified);
    p->is_current = true;
    while (world->tick < tick && !tac_world_ended(world)) step(p);

    const schedule spare = p->assumed;
    p->assumed = p->planned;
    p->planned = spare;
    tac_corrections_forget(&p->corrections);
    p->status.predicted_tick = world->tick;
    p->has_lent_results = true;
    return world;
}

const tac_world *tac_predictor_finish(tac_predictor *p)
{
    forget_lent_results(p);
    cancel_open_events(p);
    return tac_predictor_predict(p, 0, NULL, NULL);
}

/* --- Results. */

const tac_event_list *tac_predictor_events(const tac_predictor *p) { return p->events.shown; }

const int32_t *tac_predictor_read(const tac_predictor *p, tac_predictor_column column,
                                  int32_t *count)
{
    TAC_ASSERT(column < TAC_PREDICTOR_COLUMN_COUNT);
    *count = p->columns[column].count;
    return p->columns[column].items;
}

void tac_predictor_keys(const tac_predictor *p, const tac_entity *entities, int32_t count,
                        int32_t *keys)
{
    for (int32_t i = 0; i < count; i++) keys[i] = tac_keys_find(&p->keys, entities[i]);
}

tac_predictor_status tac_predictor_status_of(const tac_predictor *p) { return p->status; }
