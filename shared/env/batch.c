/* A batch of worlds: their episodes, seats and rewards, and sharing them among threads. */
#include <stdalign.h>

#include "base/simd.h"
#include "env/coder.h"
#include "env/episode.h"
#include "sim/sim.h"
#include <tactus/match.h>

enum {
    MAX_WORLDS = 65536,
    PIECES_FOR_THREAD = 5, /* at most; see divide_worlds */
    SEED_BITS = 53,        /* a seed must survive JSON */
};

typedef struct seat_state {
    tac_env_coder *coder;    /* of an agent or a random player */
    tac_player *player;      /* of a computer player */
    int32_t *action;         /* of a random player */
    tac_long *reward_values; /* of an agent: the last value of each reward that is a change */
    tac_rng rng;
    size_t index; /* of an agent, in the buffers */
    bool is_done; /* an agent has terminated or been truncated */
} seat_state;

typedef struct world_state {
    alignas(64) tac_sim *sim;
    seat_state *seats;
    bool is_over; /* its next step starts another episode */
    uint64_t seed, episode_count;
    tac_episode episode, previous;
    tac_run run; /* of the environment's rules, on the simulation's world */
} world_state;

/* Consecutive worlds that one thread steps. They share their working memory, which then stays in
 * the cache. A world always belongs to the same piece, since its bindings point into the stack. */
typedef struct piece {
    alignas(64) tac_range worlds;
    tac_stack stack;
    tac_commands commands;
    tac_error error; /* the first, if an episode could not start */
} piece;

struct tac_env_batch {
    tac_env_batch_desc desc; /* its seats are those below */
    tac_env_seat seats[TAC_MAX_SEATS];
    world_state *worlds;
    piece *pieces;
    int32_t piece_count;
};

/* The arguments of a call that every piece takes part in. */
typedef struct request {
    tac_env_batch *batch;
    const int32_t *actions;
    int32_t *samples;
    const bool *which;
    const uint64_t *seeds;
    float *const *parts;
    uint64_t *versions;
} request;

static void swap_stacks(tac_run *run, piece *p)
{
    if (!run) return;
    const tac_stack own = run->vm.stack;
    run->vm.stack = p->stack;
    p->stack = own;
}

/* --- What the agents are told. */

static double sum_rewards(const tac_environment_decl *decl, tac_scope *scope, seat_state *seat)
{
    double sum = 0;
    for (int32_t r = 0; r < decl->reward_count; r++) {
        const tac_long value = tac_evaluate_long(scope, decl->rewards[r].value);
        sum += decl->rewards[r].weight * ((double)value - (double)seat->reward_values[r]);
        if (decl->rewards[r].is_change) seat->reward_values[r] = value;
    }
    return sum;
}

/* A seat's team may win after the seat is defeated, but its episode has ended by then. */
static int32_t outcome_of(const tac_env *env, const tac_world *world, int32_t seat)
{
    const int32_t winner = tac_world_ended(world) ? tac_world_winner(world) : 0;
    if (winner) return tac_seats_are_friends(world, winner, seat) ? 1 : -1;
    return tac_content_is_defeated(env->content, world, seat) ? -1 : 0;
}

static void judge(const tac_env_batch *batch, world_state *w, int32_t number)
{
    const tac_environment_decl *decl = batch->desc.env->decl;
    const tac_env_buffers *out = &batch->desc.buffers;
    const tac_world *world = w->run.world;
    seat_state *seat = &w->seats[number - 1];
    out->rewards[seat->index] = 0;
    if (seat->is_done) return;
    tac_scope scope;
    tac_env_scope_enter(&scope, &w->run, number, 0);
    const double reward = sum_rewards(decl, &scope, seat);
    const bool has_stepped = w->episode.ticks;
    const int32_t outcome = has_stepped ? outcome_of(batch->desc.env, world, number) : 0;
    const bool has_terminated = has_stepped && (outcome || tac_world_ended(world) ||
                                                tac_evaluate_or(&scope, decl->ends, false));
    seat->is_done = has_terminated || w->episode.ticks >= batch->desc.max_ticks;
    if (has_stepped)
        out->rewards[seat->index] = (float)(reward + (outcome > 0   ? decl->win
                                                      : outcome < 0 ? decl->loss
                                                                    : 0));
    /* Every thread's flags are in the same few cache lines, so they are written only to change. */
    if (has_stepped && !seat->is_done) return;
    out->terminated[seat->index] = has_terminated;
    out->truncated[seat->index] = seat->is_done && !has_terminated;
    if (out->outcomes) out->outcomes[seat->index] = outcome;
}

/* A truncated agent keeps its mask, since a learner may value the state that it stopped in. */
static void observe(const tac_env_batch *batch, piece *p, world_state *w, bool follows)
{
    tac_env_run_refresh(&w->run);
    swap_stacks(&w->run, p);
    w->is_over = true;
    for (int32_t s = 0; s < batch->desc.seat_count; s++) {
        if (batch->seats[s].control != TAC_ENV_AGENT) continue;
        judge(batch, w, s + 1);
        w->is_over &= w->seats[s].is_done;
    }
    if (batch->desc.env->needs_view) swap_stacks(&w->run, p);
    for (int32_t s = 0; s < batch->desc.seat_count; s++) {
        const seat_state *seat = &w->seats[s];
        if (!seat->coder) continue;
        swap_stacks(seat->coder->own_run, p);
        tac_coder_update(seat->coder, w->run.world, follows,
                         !seat->is_done || !batch->desc.buffers.terminated[seat->index]);
        swap_stacks(seat->coder->own_run, p);
    }
    if (!batch->desc.env->needs_view) swap_stacks(&w->run, p);
}

/* --- Episodes. */

static void give_up_episode(const tac_env_batch *batch, world_state *w)
{
    const tac_env_buffers *out = &batch->desc.buffers;
    w->is_over = true;
    for (int32_t s = 0; s < batch->desc.seat_count; s++) {
        if (w->seats[s].coder) tac_update_choices(w->seats[s].coder, false);
        if (batch->seats[s].control != TAC_ENV_AGENT) continue;
        const size_t index = w->seats[s].index;
        out->rewards[index] = 0;
        out->terminated[index] = false;
        out->truncated[index] = true;
        if (out->outcomes) out->outcomes[index] = 0;
    }
}

static void start_episode(const tac_env_batch *batch, piece *p, world_state *w)
{
    const tac_env_batch_desc *desc = &batch->desc;
    const uint64_t seed =
        tac_mix64(tac_mix64(w->seed + 1) + w->episode_count++) >> (64 - SEED_BITS);
    tac_ints spare = w->previous.commands;
    spare.count = 0;
    w->previous = w->episode;
    w->episode = (tac_episode){.seed = seed, .commands = spare};
    swap_stacks(tac_sim_run(w->sim), p);
    w->episode.exists =
        tac_sim_restart(w->sim, seed, desc->seat_count, p->error.status ? NULL : &p->error);
    swap_stacks(tac_sim_run(w->sim), p);
    for (int32_t s = 0; s < desc->seat_count; s++) {
        seat_state *seat = &w->seats[s];
        seat->is_done = false;
        seat->rng.state = tac_mix64(seed ^ tac_mix64((uint64_t)s + 1));
        if (batch->seats[s].control == TAC_ENV_AGENT && desc->buffers.refused)
            desc->buffers.refused[seat->index] = 0;
        if (batch->seats[s].control != TAC_ENV_COMPUTER) continue;
        tac_player_destroy(seat->player);
        seat->player = tac_player_create(desc->env->content, s + 1, seed, batch->seats[s].level);
    }
    if (w->episode.exists)
        observe(batch, p, w, false);
    else
        give_up_episode(batch, w);
}

/* `actions` is NULL on the later ticks of a step, when only computer players act. */
static void gather_commands(const tac_env_batch *batch, piece *p, world_state *w,
                            const int32_t *actions)
{
    const tac_env_batch_desc *desc = &batch->desc;
    tac_commands_clear(&p->commands);
    for (int32_t s = 0; s < desc->seat_count; s++) {
        seat_state *seat = &w->seats[s];
        if (seat->player) tac_player_think(seat->player, w->run.world, &p->commands);
        if (!actions || !seat->coder) continue;
        const int32_t *action = seat->action;
        if (action)
            tac_coder_sample(seat->coder, &seat->rng, seat->action);
        else
            action = actions + seat->index * (size_t)desc->env->layout.action_size;
        const int32_t refused = tac_env_coder_act(seat->coder, action, &p->commands);
        if (!seat->action && desc->buffers.refused) desc->buffers.refused[seat->index] = refused;
    }
}

static void run_tick(const tac_env_batch *batch, piece *p, world_state *w)
{
    int32_t *refused = batch->desc.buffers.refused;
    swap_stacks(tac_sim_run(w->sim), p);
    tac_sim_step(w->sim, p->commands.items, p->commands.count);
    swap_stacks(tac_sim_run(w->sim), p);
    w->episode.ticks++;
    const tac_verdict *verdicts = tac_sim_verdicts(w->sim);
    for (int32_t i = 0; i < p->commands.count; i++) {
        const tac_command *command = &p->commands.items[i];
        if (!verdicts[i].refusal)
            tac_episode_add(&w->episode, command);
        else if (refused && batch->seats[command->seat - 1].control == TAC_ENV_AGENT)
            refused[w->seats[command->seat - 1].index]++;
    }
}

static void step_world(const tac_env_batch *batch, piece *p, world_state *w, const int32_t *actions)
{
    const int32_t ticks =
        tac_min(batch->desc.env->layout.frame_skip, batch->desc.max_ticks - w->episode.ticks);
    for (int32_t i = 0; i < ticks && (!i || !tac_world_ended(w->run.world)); i++) {
        gather_commands(batch, p, w, i ? NULL : actions);
        run_tick(batch, p, w);
    }
    observe(batch, p, w, ticks == 1);
}

/* --- Sharing the worlds among threads. */

static void step_piece(void *data, int32_t number)
{
    const request *r = data;
    piece *p = &r->batch->pieces[number];
    for (int32_t i = p->worlds.first; i < p->worlds.end; i++) {
        world_state *w = &r->batch->worlds[i];
        if (w->is_over)
            start_episode(r->batch, p, w);
        else
            step_world(r->batch, p, w, r->actions);
    }
}

static void reset_piece(void *data, int32_t number)
{
    const request *r = data;
    piece *p = &r->batch->pieces[number];
    for (int32_t i = p->worlds.first; i < p->worlds.end; i++) {
        world_state *w = &r->batch->worlds[i];
        if (r->which && !r->which[i]) continue;
        if (r->seeds) {
            w->seed = r->seeds[i];
            w->episode_count = 0;
        }
        start_episode(r->batch, p, w);
    }
}

static void sample_piece(void *data, int32_t number)
{
    const request *r = data;
    const tac_env_batch *batch = r->batch;
    const size_t size = (size_t)batch->desc.env->layout.action_size;
    for (int32_t i = batch->pieces[number].worlds.first; i < batch->pieces[number].worlds.end;
         i++) {
        for (int32_t s = 0; s < batch->desc.seat_count; s++) {
            seat_state *seat = &batch->worlds[i].seats[s];
            if (batch->seats[s].control != TAC_ENV_AGENT) continue;
            int32_t *action = memset(r->samples + seat->index * size, 0, size * sizeof(int32_t));
            tac_coder_sample(seat->coder, &seat->rng, action);
        }
    }
}

static void copy_piece(void *data, int32_t number)
{
    const request *r = data;
    const tac_env_batch *batch = r->batch;
    const tac_range worlds = batch->pieces[number].worlds;
    for (const world_state *w = batch->worlds + worlds.first; w < batch->worlds + worlds.end; w++)
        for (int32_t s = 0; s < batch->desc.seat_count; s++)
            if (batch->seats[s].control == TAC_ENV_AGENT)
                tac_coder_update_copy(w->seats[s].coder, r->parts, r->versions, w->seats[s].index);
}

/* Returns false, with the error of the first world that had one. */
static bool run_pieces(tac_job *job, request r, tac_error *error)
{
    bool is_good = true;
    tac_share_run(r.batch->desc.host, job, &r, r.batch->piece_count);
    for (piece *p = r.batch->pieces; p < r.batch->pieces + r.batch->piece_count; p++) {
        if (!p->error.status) continue;
        if (is_good && error) *error = p->error;
        p->error.status = TAC_OK;
        is_good = false;
    }
    return is_good;
}

bool tac_env_batch_step(tac_env_batch *batch, const int32_t *actions, tac_error *error)
{
    TAC_ASSERT(actions);
    return run_pieces(step_piece, (request){batch, actions}, error);
}

bool tac_env_batch_reset(tac_env_batch *batch, const bool *which, const uint64_t *seeds,
                         tac_error *error)
{
    return run_pieces(reset_piece, (request){batch, .which = which, .seeds = seeds}, error);
}

void tac_env_batch_sample(tac_env_batch *batch, int32_t *actions)
{
    TAC_ASSERT(actions);
    run_pieces(sample_piece, (request){batch, .samples = actions}, NULL);
}

void tac_env_batch_copy_observations(tac_env_batch *batch, float *const *parts, uint64_t *versions)
{
    TAC_ASSERT(parts && versions);
    run_pieces(copy_piece, (request){batch, .parts = parts, .versions = versions}, NULL);
}

/* --- The batch's lifetime. */

static bool check_desc(const tac_env_batch_desc *desc, tac_error *error)
{
    const tac_env_buffers *out = &desc->buffers;
    if (!desc->env || !desc->seats || !out->observations || !out->masks || !out->rewards ||
        !out->terminated || !out->truncated)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a batch needs an environment, seats and buffers");
    if (desc->world_count < 1 || desc->world_count > MAX_WORLDS)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a batch has from 1 to %d worlds, not %d",
                        MAX_WORLDS, desc->world_count);
    if (desc->seat_count < 1 || desc->seat_count > TAC_MAX_SEATS)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a batch has from 1 to %d seats, not %d",
                        TAC_MAX_SEATS, desc->seat_count);
    if (desc->max_ticks < 0 || desc->max_ticks > TAC_MAX_TICK)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "an episode has from 1 to %d ticks, not %d",
                        TAC_MAX_TICK, desc->max_ticks);
    bool has_agent = false;
    for (int32_t s = 0; s < desc->seat_count; s++) {
        const tac_env_seat seat = desc->seats[s];
        if ((unsigned)seat.control > TAC_ENV_IDLE)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "seat %d has no valid control", s + 1);
        if (seat.control == TAC_ENV_COMPUTER && seat.level &&
            !tac_content_level_name(desc->env->content, seat.level))
            return TAC_FAIL(error, TAC_ERROR_USAGE, "the computer player has no level %d",
                            seat.level);
        has_agent |= seat.control == TAC_ENV_AGENT;
    }
    return has_agent || TAC_FAIL(error, TAC_ERROR_USAGE, "at least one seat must be an agent");
}

/* `*agents` counts those that have been given their places in the buffers. */
static void create_world(const tac_env_batch *batch, world_state *w, size_t *agents)
{
    const tac_env *env = batch->desc.env;
    const tac_env_buffers *out = &batch->desc.buffers;
    w->sim = tac_sim_create_empty(env->content, false);
    tac_run_init(&w->run, &env->model.rules, tac_sim_run(w->sim)->world, 0, tac_sim_simd(w->sim));
    w->seats = tac_allocate((size_t)batch->desc.seat_count, sizeof *w->seats);
    for (int32_t s = 0; s < batch->desc.seat_count; s++) {
        seat_state *seat = &w->seats[s];
        if (batch->seats[s].control == TAC_ENV_RANDOM) {
            seat->coder = tac_coder_create(env, s + 1, &w->run, NULL, NULL);
            seat->action = tac_allocate((size_t)env->layout.action_size, sizeof(int32_t));
        } else if (batch->seats[s].control == TAC_ENV_AGENT) {
            seat->index = (*agents)++;
            seat->reward_values = tac_allocate((size_t)env->decl->reward_count, sizeof(tac_long));
            seat->coder = tac_coder_create(
                env, s + 1, &w->run,
                out->observations + seat->index * (size_t)env->layout.observation_size,
                out->masks + seat->index * (size_t)env->layout.mask_size);
        }
    }
}

/* A thread starts on its own share of the pieces, in order, and then takes any that are left of the
 * others'. Each piece has half of the worlds that remain in its share. So the last are small, the
 * threads finish close together, and few worlds move from one core's cache to another's. */
static void divide_worlds(tac_env_batch *batch)
{
    const int32_t worlds = batch->desc.world_count;
    const int32_t threads = batch->desc.host ? tac_min(tac_max(batch->desc.host->threads, 1),
                                                       tac_min(worlds, TAC_MAX_PIECES))
                                             : 1;
    int32_t each = threads > 1 ? tac_min(PIECES_FOR_THREAD, TAC_MAX_PIECES / threads) : 1;
    while (each > 1 && worlds / threads < 1 << (each - 1)) each--;
    batch->piece_count = threads * each;
    batch->pieces = tac_allocate_aligned((size_t)batch->piece_count, sizeof *batch->pieces);
    piece *p = batch->pieces;
    for (int32_t thread = 0; thread < threads; thread++) {
        tac_range rest = tac_share_of(worlds, 1, thread, threads);
        for (int32_t i = 1; i <= each; i++, p++) {
            const int32_t end = i == each ? rest.end : (rest.first + rest.end) / 2;
            p->worlds = (tac_range){rest.first, end};
            rest.first = end;
            tac_stack_grow(&p->stack, 0);
        }
    }
}

tac_env_batch *tac_env_batch_create(const tac_env_batch_desc *desc, tac_error *error)
{
    if (!check_desc(desc, error)) return NULL;
    tac_env_batch *batch = TAC_NEW(tac_env_batch);
    batch->desc = *desc;
    batch->desc.seats =
        memcpy(batch->seats, desc->seats, (size_t)desc->seat_count * sizeof *desc->seats);
    if (!desc->max_ticks) batch->desc.max_ticks = desc->env->layout.max_ticks;
    batch->worlds = tac_allocate_aligned((size_t)desc->world_count, sizeof *batch->worlds);
    size_t agents = 0;
    for (int32_t i = 0; i < desc->world_count; i++) {
        create_world(batch, &batch->worlds[i], &agents);
        batch->worlds[i].seed = desc->seed + (uint64_t)i;
    }
    divide_worlds(batch);
    if (tac_env_batch_reset(batch, NULL, NULL, error)) return batch;
    tac_env_batch_destroy(batch);
    return NULL;
}

void tac_env_batch_destroy(tac_env_batch *batch)
{
    if (!batch) return;
    for (world_state *w = batch->worlds; w < batch->worlds + batch->desc.world_count; w++) {
        for (seat_state *seat = w->seats; seat < w->seats + batch->desc.seat_count; seat++) {
            tac_env_coder_destroy(seat->coder);
            tac_player_destroy(seat->player);
            TAC_FREE(seat->action, seat->reward_values);
        }
        tac_run_free(&w->run);
        tac_sim_destroy(w->sim);
        TAC_FREE(w->seats, w->episode.commands.items, w->previous.commands.items);
    }
    for (int32_t i = 0; i < batch->piece_count; i++) {
        tac_stack_free(&batch->pieces[i].stack);
        tac_commands_free(&batch->pieces[i].commands);
    }
    tac_free_aligned(batch->pieces);
    tac_free_aligned(batch->worlds);
    free(batch);
}

tac_sim *tac_env_batch_sim(tac_env_batch *batch, int32_t world)
{
    return world >= 0 && world < batch->desc.world_count ? batch->worlds[world].sim : NULL;
}

bool tac_env_batch_record(const tac_env_batch *batch, int32_t world, bool previous,
                          const tac_sink *sink, tac_error *error)
{
    static const char *const words[] = {"agent", "computer", "random", "idle"};
    const tac_env_batch_desc *desc = &batch->desc;
    if (world < 0 || world >= desc->world_count)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the batch's worlds are from 0 to %d, not %d",
                        desc->world_count - 1, world);
    const tac_episode *episode =
        previous ? &batch->worlds[world].previous : &batch->worlds[world].episode;
    if (!episode->exists)
        return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "world %d has no such episode", world);
    const char *names[TAC_MAX_SEATS];
    for (int32_t s = 0; s < desc->seat_count; s++) names[s] = words[batch->seats[s].control];
    return tac_episode_record(episode, desc->env->content, names, desc->seat_count, sink, error);
}
