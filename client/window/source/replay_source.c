/* Opening a replay, and showing any tick of it. */
#include "source/replay_source.h"

#include <string.h>

bool replay_source_open(replay_source *r, const char *path, tac_natives natives, tac_error *error)
{
    *r = (replay_source){tac_duplicate(path), tac_input_file_open(path, error)};
    if (r->input) r->replay = tac_replay_open(tac_input_file_storage(r->input), error);
    if (r->input && !r->replay) tac_error_prefix(error, "%s", path);
    r->playback = (tac_playback){r->replay, natives};
    if (!r->replay) replay_source_close(r);
    return r->replay;
}

void replay_source_close(replay_source *r)
{
    tac_rerun_close(&r->playback.rerun);
    tac_replay_close(r->replay);
    tac_input_file_close(r->input);
    free(r->path);
    *r = (replay_source){0};
}

scene *replay_source_scene(const replay_source *r)
{
    const tac_header *header = tac_replay_header(r->replay);
    scene *s = scene_of_bundle(header->schema, header->bundle);
    for (int32_t seat = 1; seat <= header->seats; seat++) {
        const char *name = header->seat_names[seat - 1];
        int32_t bearers = 0;
        for (int32_t i = 0; i < header->seats; i++) bearers += !strcmp(header->seat_names[i], name);
        scene_name_seat(s, seat, *name && bearers > 1 ? words_of("%s %d", name, seat).text : name);
    }
    return s;
}

bool replay_source_show(replay_source *r, scene *s, int32_t tick, tac_error *error)
{
    bool follows = scene_world(s)->entity_count && scene_tick(s) == tick - 1;
    const tac_world *world = NULL;
    if (!follows && tick > tac_replay_first_tick(r->replay))
        world = tac_playback_seek(&r->playback, tick - 1, &(tac_error){0});
    if (world) scene_show(s, world, false);
    world = tac_playback_seek(&r->playback, tick, error);
    if (world)
        scene_show(s, world, false);
    else
        tac_error_prefix(error, "%s", r->path);
    return world;
}
