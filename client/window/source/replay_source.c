/* Opening a replay, showing any tick of it, and scanning it. */
#include "source/replay_source.h"

#include <string.h>

#include "platform/clock.h"

enum { SCAN_SLICE_NS = 8000000 };

bool replay_source_open(replay_source *r, const char *path, tac_natives natives, tac_error *error)
{
    *r = (replay_source){0};
    if (!tac_replay_file_open(&r->file, path, error)) return false;
    r->path = tac_duplicate(path);
    r->timeline = tac_timeline_open(r->file.replay, &(tac_verify_desc){natives});
    r->next_scanned = tac_timeline_first_tick(r->timeline);
    return true;
}

void replay_source_close(replay_source *r)
{
    tac_timeline_destroy(r->timeline);
    tac_replay_file_close(&r->file);
    free(r->path);
    *r = (replay_source){0};
}

scene *replay_source_scene(const replay_source *r)
{
    const tac_replay *replay = r->file.replay;
    TAC_ASSERT(replay);
    scene *s = scene_create(tac_replay_empty_world(replay), tac_replay_bundle(replay));
    int32_t seats = tac_replay_seat_count(replay);
    for (int32_t seat = 1; seat <= seats; seat++) {
        const char *name = tac_replay_seat_name(replay, seat);
        int32_t bearers = 0;
        for (int32_t i = 1; i <= seats; i++)
            bearers += !strcmp(tac_replay_seat_name(replay, i), name);
        scene_name_seat(s, seat, *name && bearers > 1 ? string_of("%s %d", name, seat).text : name);
        scene_colour_seat(s, seat, tac_replay_seat_colour(replay, seat));
    }
    return s;
}

bool replay_source_show(replay_source *r, scene *s, int32_t tick, tac_error *error)
{
    bool follows = tac_world_entity_count(scene_world(s)) && scene_tick(s) == tick - 1;
    const tac_world *world = NULL;
    if (!follows && tick > tac_timeline_first_tick(r->timeline))
        world = tac_timeline_seek(r->timeline, tick - 1, NULL);
    if (world) scene_show(s, world);
    world = tac_timeline_seek(r->timeline, tick, error);
    if (world)
        scene_show(s, world);
    else
        tac_error_prefix(error, "%s", r->path);
    return world;
}

bool replay_source_scan(replay_source *r, const scene *s, match_stats *stats)
{
    TAC_ASSERT(r->timeline);
    if (r->scan_error.status) return false;
    int32_t last = tac_timeline_last_tick(r->timeline);
    for (int64_t end_ns = tac_clock_ns() + SCAN_SLICE_NS;
         r->next_scanned <= last && tac_clock_ns() < end_ns; r->next_scanned++) {
        tac_error error = {0};
        const tac_world *world = tac_timeline_scan(r->timeline, &error);
        if (!world) {
            r->scan_error = error;
            return false;
        }
        match_stats_add_tick(stats, s, world, r->next_scanned == last);
    }
    return r->next_scanned <= last;
}
