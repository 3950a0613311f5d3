/* Verifying a replay: simulating it again, and comparing each tick with both of its tracks. */
#include "tools/verify.h"

#include <string.h>

#include "base/simd.h"
#include "world/delta.h"
#include "world/hash.h"
#include <tactus/timeline.h>

typedef struct verifier {
    tac_replay *replay;
    const tac_verify_desc *desc;
    int32_t last_tick; /* or TAC_NONE */
    tac_verify_result *result;
    tac_content *own_content;
    const tac_content *content;
    tac_match *match;
    bool is_other_game, has_same_fields;
    tac_timeline *recorded; /* simulates the replay's own game, where the state track has nothing */
    tac_world *keyframe;
    tac_hasher hasher;
} verifier;

/* Handles a failed read. Damage becomes the result's finding, and any other failure is an error. */
static bool fail(verifier *v, const tac_error *failure, tac_error *error)
{
    if (failure->status != TAC_ERROR_MALFORMED) {
        *error = *failure;
        return false;
    }
    v->result->finding = TAC_FOUND_DAMAGE;
    v->result->damage = *failure;
    return true;
}

static void find(verifier *v, tac_verify_finding finding)
{
    v->result->finding = finding;
    tac_verify_result_explain(v->result, v->replay, v->match);
}

static bool same_build(tac_build a, tac_build b)
{
    size_t length = strlen(a.compiler); /* as recorded, it has lost any spaces at its end */
    return !strcmp(a.version, b.version) && !strncmp(a.compiler, b.compiler, length) &&
           !strcmp(a.architecture, b.architecture);
}

/* Decides what caused a difference, by running the replay's own game to the same tick. If this
 * build reproduces that, the game has changed and the engine has not. */
static void find_cause(verifier *v)
{
    const tac_header *header = tac_replay_header(v->replay);
    int32_t tick = v->result->ticks;
    bool game = v->is_other_game &&
                tac_timeline_simulate(v->recorded, tac_max(tick - 1, header->first_tick), NULL) &&
                tac_timeline_simulate(v->recorded, tick, NULL);
    tac_string_list *changes = &v->result->changes;
    tac_revisions_compare(header->bundle, tac_content_bundle(v->content), true, changes);
    tac_build now = tac_this_build();
    if (!game && same_build(header->build, now))
        tac_string_list_add(changes,
                            "this build has the version, compiler and architecture of the one "
                            "that recorded it");
    else if (!game)
        tac_string_list_add(changes, "recorded by Tactus %s (%s, %s); this is %s (%s, %s)",
                            header->build.version, header->build.compiler,
                            header->build.architecture, now.version, now.compiler,
                            now.architecture);
    tac_verify_result_compare_verdicts(v->result, v->replay, v->match);
    find(v, game ? TAC_FOUND_GAME_CHANGE : TAC_FOUND_ENGINE_CHANGE);
}

/* Returns the state track's world at the tick, or the tick's keyframe if only that is wrong, and
 * says whether it has the recorded hash. Where the track has nothing, it returns NULL with no
 * status. */
static const tac_world *read_track(verifier *v, int32_t tick, bool *matches_hash,
                                   tac_error *failure)
{
    const tac_world *world = tac_replay_follow(v->replay, tick, failure);
    tac_bytes snapshot;
    *matches_hash =
        world && tac_world_hash(world, TAC_FILTER_ALL, &v->hasher) == v->result->recorded_hash;
    if (*matches_hash && tac_replay_keyframe(v->replay, tick, &tick, &snapshot, failure)) {
        if (!tac_snapshot_restore(v->keyframe, snapshot, failure)) return NULL;
        *matches_hash =
            tac_world_hash(v->keyframe, TAC_FILTER_ALL, &v->hasher) == v->result->recorded_hash;
        if (!*matches_hash) world = v->keyframe;
    }
    if (failure->status == TAC_ERROR_NOT_FOUND || world == v->keyframe) failure->status = TAC_OK;
    return world;
}

static bool compare(verifier *v, int32_t tick, tac_error *error)
{
    tac_verify_result *result = v->result;
    const tac_world *world = tac_match_world(v->match);
    bool agreed = v->has_same_fields && result->hash == result->recorded_hash;
    tac_error failure = {0};
    bool matches_hash = false;
    const tac_world *expected = read_track(v, tick, &matches_hash, &failure);
    if (failure.status) return fail(v, &failure, error);
    if (expected && !matches_hash) {
        result->differing = tac_world_diff(expected, world, &result->difference);
        find(v, TAC_FOUND_BAD_TRACK);
        return true;
    }
    if (agreed) return true;

    if (!expected && v->is_other_game) expected = tac_timeline_seek(v->recorded, tick, NULL);
    /* The fields may differ only in what no hash covers, such as a shared one. */
    if (!expected && result->hash == result->recorded_hash) return true;
    result->differing = expected ? tac_world_diff(expected, world, &result->difference) : 0;
    if (!expected || result->differing || v->has_same_fields) find_cause(v);
    return true;
}

static bool step(verifier *v, tac_error *failure)
{
    if (!tac_match_step(v->match, failure)) return false;
    if (tac_match_tally(v->match, TAC_TALLY_DESYNCS)) {
        v->result->difference = v->result->fault.difference;
        v->result->differing = 1;
        v->result->ticks = tac_match_world(v->match)->tick;
        find(v, TAC_FOUND_FAULT);
    }
    return true;
}

static bool check_ticks(verifier *v, tac_error *error)
{
    tac_verify_result *result = v->result;
    int32_t first = tac_replay_first_tick(v->replay);
    int32_t last = tac_replay_last_tick(v->replay);
    bool is_partial = v->last_tick != TAC_NONE && v->last_tick <= last;
    int32_t until = is_partial ? tac_max(first, v->last_tick) : last;
    tac_error failure;
    for (int32_t tick = first; tick <= until && !result->finding; tick++) {
        tac_frame frame;
        if (!tac_replay_frame(v->replay, tick, &frame, &failure) ||
            (tick > first && !step(v, &failure)))
            return fail(v, &failure, error);
        result->recorded_hash = frame.hash;
        result->ticks = tick;
        result->hash = tac_match_hash(v->match);
        if (!result->finding && !compare(v, tick, error)) return false;
        tac_tell_progress(v->desc, tick, until);
    }
    if (result->finding || is_partial) return true;

    tac_replay_ending ending;
    if (!tac_replay_read_ending(v->replay, &ending, &failure) ||
        (ending.crashed && !step(v, &failure)))
        return fail(v, &failure, error);
    result->survived_fatal_tick = ending.crashed;
    return true;
}

static void compare_games(verifier *v)
{
    const tac_header *header = tac_replay_header(v->replay);
    const tac_schema *schema = tac_content_schema(v->content);
    const tac_bundle *bundle = tac_content_bundle(v->content);
    tac_fields_missing(schema, header->schema, &v->result->added);
    tac_fields_missing(header->schema, schema, &v->result->removed);
    tac_bundles_compare(header->bundle, bundle, &v->result->changes);
    v->has_same_fields = tac_replay_fits(v->replay, v->content);
    v->is_other_game = v->result->changes.lines.count > 0 ||
                       header->bundle->rules_revision != bundle->rules_revision;
}

static bool run(verifier *v, tac_error *error)
{
    tac_verify_result *result = v->result;
    v->content = tac_replay_content(v->replay, v->desc, &v->own_content, error);
    if (!v->content) return false;
    compare_games(v);

    tac_error failure;
    v->match = tac_match_of_replay(v->replay, v->content, v->desc, (tac_bytes){0}, &failure);
    if (!v->match) return fail(v, &failure, error);
    tac_match_add_replay(v->match, v->replay);
    if (v->desc->paranoid && !tac_twin_attach(v->match, &result->fault, error)) return false;
    if (!check_ticks(v, error)) return false;

    const tac_overflows *overflows = tac_sim_overflows(v->match->sim);
    for (int32_t i = 0; i < overflows->count; i++) {
        tac_overflow overflow = overflows->items[i];
        overflow.file = tac_arena_duplicate(&result->changes.arena, overflow.file);
        TAC_APPEND(result->overflows, overflow);
    }
    return true;
}

bool tac_verify(tac_replay *replay, const tac_verify_desc *desc, int32_t last_tick,
                tac_verify_result *result, tac_error *error)
{
    *result = (tac_verify_result){.ticks = tac_replay_first_tick(replay),
                                  .complete = tac_replay_complete(replay)};
    tac_verify_desc own_game = {desc->natives, .portable = desc->portable, .host = desc->host};
    if (!tac_replay_scan_chunks(replay, &result->scan, &own_game, error)) return false;
    if (result->scan.damage_count) {
        result->finding = TAC_FOUND_DAMAGE;
        return true;
    }
    verifier v = {replay,
                  desc,
                  last_tick,
                  result,
                  .recorded = tac_timeline_open(replay, &own_game),
                  .keyframe = tac_world_create(tac_replay_header(replay)->schema),
                  .hasher = {.simd = !desc->portable && tac_simd_available()}};
    tac_error failure = {0};
    bool answered = run(&v, &failure);
    if (!answered && error) *error = failure;
    tac_match_destroy(v.match);
    tac_content_destroy(v.own_content);
    tac_timeline_destroy(v.recorded);
    tac_world_destroy(v.keyframe);
    tac_hasher_free(&v.hasher);
    return answered;
}

void tac_verify_result_free(tac_verify_result *result)
{
    tac_string_list *all[] = {&result->writers, &result->commands, &result->changes, &result->added,
                              &result->removed, &result->refused,  &result->accepted};
    for (int32_t i = 0; i < TAC_COUNT(all); i++) tac_string_list_free(all[i]);
    free(result->overflows.items);
}

bool tac_replay_verify(tac_replay *replay, const tac_verify_desc *desc, tac_error *error)
{
    tac_verify_result result;
    bool answered = tac_verify(replay, desc, TAC_NONE, &result, error);
    if (answered && result.finding) {
        tac_buffer text = {0};
        tac_verify_result_headline(&result, &text);
        tac_error_set(
            error, result.finding == TAC_FOUND_DAMAGE ? TAC_ERROR_MALFORMED : TAC_ERROR_DIFFERENT,
            "%s", tac_buffer_text(&text));
        tac_buffer_free(&text);
    }
    tac_verify_result_free(&result);
    return answered && !result.finding;
}
