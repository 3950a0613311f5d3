/* A replay on disk, as the source of a scene. */
#ifndef TACTUS_WINDOW_SOURCE_REPLAY_SOURCE_H
#define TACTUS_WINDOW_SOURCE_REPLAY_SOURCE_H

#include "replay/rerun.h"
#include "scene/scene.h"
#include <tactus/disk.h>

/* Zero is closed. */
typedef struct replay_source {
    char *path;
    tac_input_file *input;
    tac_replay *replay;
    tac_playback playback;
} replay_source;

/* Messages name the path. */
bool replay_source_open(replay_source *r, const char *path, tac_natives natives, tac_error *error);
void replay_source_close(replay_source *r);

/* One that has been shown no tick yet. */
scene *replay_source_scene(const replay_source *r);
/* Shows the tick, after the one before it, so that motion and changes can be seen. */
bool replay_source_show(replay_source *r, scene *s, int32_t tick, tac_error *error);

#endif
