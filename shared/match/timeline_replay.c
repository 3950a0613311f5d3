/* A replay's timeline: the state track where there is one, and simulation everywhere else. */
#include "match/reload.h"
#include "match/replay_source.h"
#include "match/timeline.h"
#include "replay/translate.h"

enum { CHECKPOINT_TICKS = 100, MAX_CHECKPOINT_BYTES = 128 << 20 };

tac_timeline *tac_timeline_open(tac_replay *replay, const tac_verify_desc *desc)
{
    tac_timeline *timeline = TAC_NEW(tac_timeline);
    timeline->desc = *desc;
    timeline->seeker.replay = timeline->simulator.replay = replay;
    return timeline;
}

static int32_t tick_of(const tac_playhead *head) { return tac_match_world(head->match)->tick; }

/* Checks the match against the recorded hash. A match that fails is of no further use, so this
 * destroys it. */
static bool check_hash(tac_playhead *head, tac_error *error)
{
    int32_t tick = tick_of(head);
    tac_frame frame;
    bool is_read = tac_replay_frame(head->replay, tick, &frame, error);
    head->checked_tick = tick;
    if (is_read && tac_match_hash(head->match) == frame.hash) return true;
    tac_match_destroy(head->match);
    head->match = NULL;
    tac_build build = tac_replay_header(head->replay)->build;
    return is_read &&
           TAC_FAIL(error, TAC_ERROR_VERSION,
                    "this build does not reproduce the replay at tick %d; it was recorded by "
                    "Tactus %s (%s, %s), and 'tactus replay verify' says more",
                    tick, build.version, build.compiler, build.architecture);
}

/* Returns the latest keyframe or checkpoint from `earliest` to `tick`, or no bytes if there is
 * none. A damaged keyframe is not used. */
static tac_bytes find_start(tac_timeline *timeline, tac_replay *replay, int32_t earliest,
                            int32_t tick)
{
    tac_bytes snapshot = {0};
    const tac_checkpoint *checkpoint = tac_checkpoints_find(&timeline->checkpoints, tick);
    if (checkpoint && checkpoint->tick >= earliest) {
        snapshot = tac_checkpoint_snapshot(checkpoint);
        earliest = checkpoint->tick + 1;
    }
    tac_bytes keyframe;
    return earliest <= tick && tac_replay_keyframe(replay, earliest, &tick, &keyframe, NULL)
               ? keyframe
               : snapshot;
}

/* Moves the match to the latest state from which it can step to the tick. */
static bool jump_toward(tac_timeline *timeline, tac_playhead *head, int32_t tick, tac_error *error)
{
    if (head->match && tick_of(head) != head->checked_tick) check_hash(head, NULL);
    bool is_behind = head->match && tick_of(head) <= tick;
    tac_bytes snapshot =
        find_start(timeline, head->replay, is_behind ? tick_of(head) + 2 : 1, tick);
    if (is_behind && !snapshot.size) return true;

    const tac_content *content =
        tac_replay_content(head->replay, &timeline->desc, &timeline->own_content, error);
    if (!content) return false;
    if (!tac_replay_fits(head->replay, content))
        return TAC_FAIL(error, TAC_ERROR_VERSION,
                        "this build gives the replay's game other fields than it was recorded "
                        "with; 'tactus replay rerecord' brings it up to date");
    tac_match_destroy(head->match);
    head->match = tac_match_of_replay(head->replay, content, &timeline->desc, snapshot, error);
    if (head->match) tac_match_add_replay(head->match, head->replay);
    return head->match && check_hash(head, error);
}

static tac_match *simulate(tac_timeline *timeline, tac_playhead *head, int32_t tick,
                           tac_error *error)
{
    const tac_verify_desc *desc = &timeline->desc;
    if (!tac_replay_has_tick(head->replay, tick, error) ||
        !jump_toward(timeline, head, tick, error))
        return NULL;
    while (tick_of(head) < tick) {
        if (!tac_match_step(head->match, error) || !check_hash(head, error)) return NULL;
        tac_tell_progress(desc, tick_of(head), tick);
    }
    return head->match;
}

tac_match *tac_timeline_simulate(tac_timeline *timeline, int32_t tick, tac_error *error)
{
    TAC_ASSERT(timeline->simulator.replay);
    return simulate(timeline, &timeline->simulator, tick, error);
}

static const tac_world *seek(tac_timeline *timeline, tac_playhead *head, int32_t tick,
                             tac_error *error)
{
    /* Within a gap in the state track, looking back for a keyframe on every tick would be slow. */
    bool is_in_gap = head->simulating && head->match && tick_of(head) + 1 == tick;
    tac_error failure = {TAC_ERROR_NOT_FOUND};
    if (!is_in_gap || tac_replay_follow(head->replay, tick, &failure)) {
        const tac_world *world = tac_replay_seek(head->replay, tick, &failure);
        head->simulating = false;
        if (world) return world;
    }
    if (failure.status != TAC_ERROR_NOT_FOUND) {
        if (error) *error = failure;
        return NULL;
    }
    head->simulating = true;
    return simulate(timeline, head, tick, error) ? tac_match_world(head->match) : NULL;
}

const tac_world *tac_timeline_seek_replay(tac_timeline *timeline, int32_t tick, tac_error *error)
{
    return seek(timeline, &timeline->seeker, tick, error);
}

/* Adds a checkpoint if one is due. When the checkpoints take too much memory, every other one is
 * removed and their spacing doubles. */
static void leave_checkpoint(tac_timeline *timeline, const tac_world *world)
{
    tac_checkpoints *all = &timeline->checkpoints;
    if (world->tick % ((int64_t)CHECKPOINT_TICKS << timeline->halvings)) return;
    tac_checkpoints_add(all, world);
    if (all->count < 4 || all->size < MAX_CHECKPOINT_BYTES) return;
    for (int32_t i = 1; i < all->count; i++) tac_checkpoints_remove(all, i);
    timeline->halvings++;
}

const tac_world *tac_timeline_scan(tac_timeline *timeline, tac_error *error)
{
    TAC_ASSERT(timeline->seeker.replay);
    tac_playhead *head = &timeline->scanner;
    int32_t tick = tac_timeline_first_tick(timeline) + timeline->scanned;
    if (tick > tac_timeline_last_tick(timeline)) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "the replay ends at tick %d", tick - 1);
        return NULL;
    }
    if (!head->replay)
        head->replay = tac_replay_open(tac_replay_chunks(timeline->seeker.replay)->storage, error);
    if (!head->replay ||
        (tick > tac_replay_last_tick(head->replay) && !tac_replay_refresh(head->replay, error)))
        return NULL;
    const tac_world *world = head->simulating ? NULL : tac_replay_follow(head->replay, tick, NULL);
    if (!world) world = seek(timeline, head, tick, error);
    if (world && head->simulating) leave_checkpoint(timeline, world);
    timeline->scanned += world != NULL;
    return world;
}

/* Makes a match that continues from `reached` under the newest rules. At tick 0 it runs the
 * scenario again, because a replay that starts there is verified from its scenario. */
static tac_match *continue_from(tac_timeline *timeline, tac_match *reached, tac_error *error)
{
    tac_replay *replay = timeline->simulator.replay;
    const tac_verify_desc *desc = &timeline->desc;
    tac_content *own = NULL;
    if (!desc->content && tac_bundle_is_outdated(tac_replay_bundle(replay), desc->natives)) {
        own = tac_bundle_load_newest(tac_replay_bundle(replay), desc->natives, error);
        if (!own) return NULL;
    }
    tac_bytes snapshot =
        tac_match_world(reached)->tick ? tac_sim_snapshot(reached->sim) : (tac_bytes){0};
    tac_match *match = tac_match_of_replay(replay, own ? own : tac_sim_content(reached->sim), desc,
                                           snapshot, error);
    if (!match) {
        tac_content_destroy(own);
        return NULL;
    }
    match->own_content = own ? own : timeline->own_content;
    if (!own) timeline->own_content = NULL;
    return match;
}

/* Makes a match that continues from `reached` under the other game that `desc` has. */
static tac_match *continue_reloaded(tac_replay *replay, tac_match *reached,
                                    const tac_verify_desc *desc, tac_error *error)
{
    tac_reload_news news = {0};
    tac_files_changed(tac_replay_bundle(replay), tac_content_bundle(desc->content), &news.files);
    const tac_sim_desc how = {desc->content, .portable = desc->portable, .host = desc->host};
    tac_match *match =
        tac_match_world(reached)->tick
            ? tac_match_reload(reached, &how, &news, error)
            : tac_match_of_replay(replay, desc->content, desc, (tac_bytes){0}, error);
    if (match) tac_reload_news_post(&news, match);
    tac_reload_news_free(&news);
    return match;
}

tac_match *tac_match_resume(tac_replay *replay, int32_t tick, const tac_verify_desc *desc,
                            tac_error *error)
{
    const bool reloads = desc->content && !tac_bundles_identical(tac_replay_bundle(replay),
                                                                 tac_content_bundle(desc->content));
    tac_verify_desc own_game = *desc;
    if (reloads) own_game.content = NULL;
    tac_timeline *timeline = tac_timeline_open(replay, &own_game);
    tac_match *reached = tac_timeline_simulate(timeline, tick, error);
    tac_match *match = NULL;
    if (reached && tac_world_seat_count(tac_match_world(reached)) != tac_replay_seat_count(replay))
        tac_error_set(error, TAC_ERROR_MALFORMED,
                      "the replay's header and state disagree on the seats");
    else if (reached && reloads)
        match = continue_reloaded(replay, reached, desc, error);
    else if (reached && !(match = continue_from(timeline, reached, error)))
        tac_error_prefix(error, "the match cannot go on under this build's rules");
    tac_timeline_destroy(timeline);
    return match;
}
