/* Saved matches. A save is a copy of the match's replay, in the user's folder of saves. Beside it
 * are its notes: a JSON object with its name, and what only the window knows (save_notes.h). */
#ifndef TACTUS_WINDOW_SOURCE_SAVES_H
#define TACTUS_WINDOW_SOURCE_SAVES_H

#include <jansson.h>

#include "platform/paths.h"

enum { SAVE_NAME_SIZE = 128, KEPT_AUTOSAVES = 5 };

/* Returns the notes of the save at this path, which the caller releases. Returns NULL if they are
 * damaged or missing, as they are for any other replay. */
json_t *save_notes_read(const char *save);
/* Makes the notes of a new save. A NULL name makes it an autosave. */
json_t *save_notes_create(const char *name);
/* Both accept NULL. The name is lent, and is NULL if the user gave none. */
const char *save_notes_name(const json_t *notes);
bool save_notes_are_automatic(const json_t *notes);

/* Appends the paths of the replays in one of the user's folders, with the newest first. */
void user_replays_list(const char *folder, tac_paths *paths, tac_arena *arena);
bool save_name_is_taken(const char *name);
/* Returns false if the file is still there. */
bool save_delete(const char *save);

/* A save that is being written, on a thread of its own. */
typedef struct save_job save_job;

/* Copies a replay that is being recorded, once it has reached the tick. It then deletes the saves
 * that this one replaces: those of the same name, or the oldest autosaves. It takes the reference
 * to the notes, which nothing else may share. */
save_job *save_job_start(const char *replay, int32_t tick, json_t *notes);
bool save_job_is_done(const save_job *job);
/* Makes a job that is still waiting for its tick fail soon. */
void save_job_cancel(save_job *job);
/* Waits for the job, and frees it. Returns the last tick of the save, or -1 on failure. */
int32_t save_job_finish(save_job *job, tac_error *error);

#endif
