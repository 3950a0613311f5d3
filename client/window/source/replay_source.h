/* A replay on disk, as the source of a scene's ticks. */
#ifndef TACTUS_WINDOW_SOURCE_REPLAY_SOURCE_H
#define TACTUS_WINDOW_SOURCE_REPLAY_SOURCE_H

#include "cli/replay_file.h"
#include "scene/match_stats.h"
#include <tactus/timeline.h>

/* A zeroed struct is closed. */
typedef struct replay_source {
    char *path;
    tac_replay_file file;
    tac_timeline *timeline;
    int32_t next_scanned; /* the first tick that replay_source_scan has not read */
    tac_error scan_error;
} replay_source;

/* Errors from this function and from replay_source_show name the path. */
bool replay_source_open(replay_source *r, const char *path, tac_natives natives, tac_error *error);
void replay_source_close(replay_source *r);

/* Makes an empty scene for the replay's game and seats. The caller destroys it. */
scene *replay_source_scene(const replay_source *r);
/* Shows a tick. It shows the tick before that first, so that motion and changes can be seen. */
bool replay_source_show(replay_source *r, scene *s, int32_t tick, tac_error *error);
/* Reads ahead for a few milliseconds, to gather statistics. Returns whether there is more to do. */
bool replay_source_scan(replay_source *r, const scene *s, match_stats *stats);

#endif
