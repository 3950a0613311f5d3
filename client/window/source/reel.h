/* A replay on disk, as the source of a scene. */
#ifndef TACTUS_WINDOW_SOURCE_REEL_H
#define TACTUS_WINDOW_SOURCE_REEL_H

#include "host/disk.h"
#include "replay/rerun.h"
#include "scene/scene.h"

/* Zero is closed. */
typedef struct reel {
    char *path;
    tac_input_file *input;
    tac_replay *replay;
    tac_playback playback;
} reel;

/* Messages name the path. */
bool reel_open(reel *r, const char *path, tac_natives natives, tac_error *error);
void reel_close(reel *r);

/* One that has been shown no tick yet. */
scene *reel_scene(const reel *r);
/* Shows the tick, after the one before it, so that motion and changes can be seen. */
bool reel_show(reel *r, scene *s, int32_t tick, tac_error *error);

#endif
