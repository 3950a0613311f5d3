/* Verifying a replay: simulating it again, and comparing each tick with both of its tracks. */
#include "tools/verify.h"

#include "logic/log.h"
#include <string.h>

#include "base/simd.h"
#include "world/delta.h"
#include "world/hash.h"
#include <tactus/timeline.h>

enum { MAX_LISTED_MESSAGES = 10000 }; /* of a whole replay */

typedef struct verifier {
    tac_replay *replay;
    const tac_verify_desc *desc;
    int32_t last_tick; /* or TAC_NONE */
    tac_verify_result *result;
    tac_content *own_content;
    const tac_content *content;
    tac_match *match;
    tac_pairing *pairing; /* it owns the match; NULL while entities are matched by id */
    bool is_other_game, has_same_fields;
    tac_timeline *recorded; /* simulates the replay's own game, where the state track has nothing */
    tac_world *keyframe;
    tac_hasher *hasher;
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
    bool game =
        v->pairing
            ? tac_pairing_reproduces(v->pairing)
            : v->is_other_game &&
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
        world && tac_world_hash(world, TAC_FILTER_ALL, v->hasher) == v->result->recorded_hash;
    if (*matches_hash && tac_replay_keyframe(v->replay, tick, &tick, &snapshot, failure)) {
        if (!tac_snapshot_restore(v->keyframe, snapshot, failure)) return NULL;
        *matches_hash =
            tac_world_hash(v->keyframe, TAC_FILTER_ALL, v->hasher) == v->result->recorded_hash;
        if (!*matches_hash) world = v->keyframe;
    }
    if (failure->status == TAC_ERROR_NOT_FOUND || world == v->keyframe) failure->status = TAC_OK;
    return world;
}

/* Compares matched entities. `track` is the state track's world, or NULL. */
static void compare_paired(verifier *v, const tac_world *track)
{
    tac_verify_result *result = v->result;
    const tac_world *own = tac_pairing_recorded_world(v->pairing);
    if (tac_pairing_reproduces(v->pairing)) {
        result->differing = tac_pairing_diff(v->pairing, own, &result->difference);
        if (!result->differing) return;
    } else {
        result->differing = track ? tac_world_diff(track, own, &result->difference) : 0;
    }
    find_cause(v);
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
    if (v->pairing && !(agreed && tac_pairing_reproduces(v->pairing))) compare_paired(v, expected);
    if (v->pairing || agreed) return true;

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

static void keep_log(verifier *v)
{
    tac_verify_result *result = v->result;
    const tac_log log = tac_sim_log(v->match->sim);
    if (!v->desc->content) return;
    result->failed_asserts += log.failed_asserts;
    result->dropped_messages += log.dropped;
    for (int32_t i = 0; i < log.count; i++) {
        const tac_log_message *message = &log.messages[i];
        if (message->test ? result->listed_failures == TAC_MAX_FAILED_ASSERTS
                          : result->log.lines.count >= MAX_LISTED_MESSAGES) {
            result->dropped_messages++;
            continue;
        }
        if (message->test && !result->listed_failures++)
            result->first_failure = result->log.lines.count;
        tac_buffer line = {0};
        tac_json object = {0};
        tac_log_message_print(message, &line);
        tac_log_message_json(message, &object);
        TAC_APPEND(result->log.lines,
                   tac_arena_duplicate(&result->log.arena, tac_buffer_text(&line)));
        TAC_APPEND(result->log_json.lines,
                   tac_arena_duplicate(&result->log_json.arena, tac_buffer_text(&object.text)));
        tac_buffer_free(&line);
        tac_buffer_free(&object.text);
    }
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
        keep_log(v);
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

/* Checks the ticks of the verifier's match, and fills in its result. */
static bool check_match(verifier *v, bool is_paranoid, tac_error *error)
{
    tac_verify_result *result = v->result;
    if (is_paranoid && !tac_twin_attach(v->match, &result->fault, error)) return false;
    if (!check_ticks(v, error)) return false;

    const tac_overflows *overflows = tac_sim_overflows(v->match->sim);
    for (int32_t i = 0; i < overflows->count; i++) {
        tac_overflow overflow = overflows->items[i];
        overflow.file = tac_arena_duplicate(&result->changes.arena, overflow.file);
        TAC_APPEND(result->overflows, overflow);
    }
    return true;
}

/* --- Under another game, a difference may be only one of ids. */

/* Verifies from the start again, with entities matched by origin. `again` gets its own pairing and
 * `result`, and the caller frees both. */
static bool verify_paired(const verifier *v, tac_pairing_mode mode, verifier *again,
                          tac_verify_result *result, tac_error *error)
{
    *result = (tac_verify_result){.complete = v->result->complete, .scan = v->result->scan};
    *again = *v;
    again->result = result;
    again->pairing = tac_pairing_create(v->replay, v->content, v->desc, mode, error);
    if (!again->pairing) return false;
    again->match = tac_pairing_match(again->pairing);
    compare_games(again);
    /* A twin could not be given the same ids. */
    if (!check_match(again, v->desc->paranoid && mode == TAC_PAIRING_COMPARES, error)) return false;
    result->has_shifted = tac_pairing_has_shifted(again->pairing);
    tac_pairing_list_new(again->pairing, &result->new_types);
    return true;
}

static void swap_results(tac_verify_result *a, tac_verify_result *b)
{
    const tac_verify_result held = *a;
    *a = *b;
    *b = held;
}

/* Lets the twin see the rest of the ticks, which are no longer compared with the replay. Returns
 * whether it finds a fault. */
static bool finds_later_fault(verifier *v, int32_t last_tick)
{
    tac_verify_result *result = v->result;
    tac_error failure;
    tac_string_list_free(&result->writers);
    tac_string_list_free(&result->commands);
    result->writers = result->commands = (tac_string_list){0};
    while (result->finding != TAC_FOUND_FAULT && tac_match_world(v->match)->tick < last_tick)
        if (!step(v, &failure)) break;
    return result->finding == TAC_FOUND_FAULT;
}

/* Random draws, ties and staggered work all depend on ids. So once ids have shifted, a difference
 * says nothing about the game's rules. This plays the match again with the recorded ids, and puts
 * what it finds in the verifier's result. */
static bool rule_out_ids(verifier *shifted, tac_error *error)
{
    verifier again = {0};
    tac_verify_result kept;
    const tac_difference drift = shifted->result->difference;
    bool answered = verify_paired(shifted, TAC_PAIRING_KEEPS_IDS, &again, &kept, error);
    if (answered && tac_pairing_is_exhausted(again.pairing)) {
        shifted->result->may_be_drift = true;
    } else if (answered && (kept.finding || !shifted->desc->paranoid ||
                            !finds_later_fault(shifted, kept.ticks))) {
        kept.has_drift = !kept.finding || kept.ticks > drift.tick;
        kept.drift = drift;
        swap_results(shifted->result, &kept);
    }
    tac_pairing_destroy(again.pairing);
    tac_verify_result_free(&kept);
    return answered;
}

/* Replaces the verifier's result, in which the game has changed, with that of matching entities by
 * origin. If the replay's own game cannot be run from its start, the result stands. */
static bool verify_by_origin(verifier *v, tac_error *error)
{
    verifier again = {0};
    tac_verify_result result;
    bool answered = verify_paired(v, TAC_PAIRING_COMPARES, &again, &result, error);
    if (answered && result.finding == TAC_FOUND_GAME_CHANGE && result.has_shifted)
        answered = rule_out_ids(&again, error);
    if (answered) swap_results(v->result, &result);
    tac_pairing_destroy(again.pairing);
    tac_verify_result_free(&result);
    return answered || error->status == TAC_ERROR_VERSION;
}

static bool run(verifier *v, tac_error *error)
{
    v->content = tac_replay_content(v->replay, v->desc, &v->own_content, error);
    if (!v->content) return false;
    compare_games(v);

    tac_error failure;
    v->match = tac_match_of_replay(v->replay, v->content, v->desc, (tac_bytes){0}, &failure);
    if (!v->match) return fail(v, &failure, error);
    tac_match_add_replay(v->match, v->replay);
    return check_match(v, v->desc->paranoid, error) &&
           (v->result->finding != TAC_FOUND_GAME_CHANGE || v->desc->matches_by_id ||
            verify_by_origin(v, error));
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
    tac_hasher hasher = {.simd = !desc->portable && tac_simd_available()};
    verifier v = {replay,
                  desc,
                  last_tick,
                  result,
                  .recorded = tac_timeline_open(replay, &own_game),
                  .keyframe = tac_world_create(tac_replay_header(replay)->schema),
                  .hasher = &hasher};
    tac_error failure = {0};
    bool answered = run(&v, &failure);
    if (!answered && error) *error = failure;
    tac_match_destroy(v.match);
    tac_content_destroy(v.own_content);
    tac_timeline_destroy(v.recorded);
    tac_world_destroy(v.keyframe);
    tac_hasher_free(&hasher);
    return answered;
}

void tac_verify_result_free(tac_verify_result *result)
{
    tac_string_list *all[] = {&result->writers,  &result->commands, &result->changes,
                              &result->added,    &result->removed,  &result->refused,
                              &result->accepted, &result->log,      &result->log_json};
    for (int32_t i = 0; i < TAC_COUNT(all); i++) tac_string_list_free(all[i]);
    free(result->overflows.items);
    free(result->new_types.items);
}

bool tac_replay_verify(tac_replay *replay, const tac_verify_desc *desc, tac_error *error)
{
    tac_verify_result result;
    bool answered = tac_verify(replay, desc, TAC_NONE, &result, error);
    const bool has_failed = result.finding || result.failed_asserts;
    if (answered && has_failed) {
        tac_buffer text = {0};
        tac_verify_result_headline(&result, &text);
        tac_error_set(
            error, result.finding == TAC_FOUND_DAMAGE ? TAC_ERROR_MALFORMED : TAC_ERROR_DIFFERENT,
            "%s", tac_buffer_text(&text));
        tac_buffer_free(&text);
    }
    tac_verify_result_free(&result);
    return answered && !has_failed;
}
