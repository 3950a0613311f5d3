/* Reading a match that is to be resumed: its replay, its tokens file and its settings. */
#ifndef TACTUS_SERVER_RESUME_H
#define TACTUS_SERVER_RESUME_H

#include "cli/replay_file.h"
#include "settings.h"

/* A zeroed struct is for a match that is not resumed. */
typedef struct resumed_match {
    tac_replay_file file;
    tac_buffer tokens;      /* empty if the match has no tokens file */
    tac_roster_info roster; /* from the tokens, or zero */
    match_settings settings;
    tac_content *new_game; /* NULL unless --game gives one that differs from the replay's */
} resumed_match;

/* Opens the match that the options name, gives them its settings, and fills in `resume` and
 * `computer_seats` in the descriptor. The match must outlive both. Close it even if this fails. */
bool resumed_match_open(resumed_match *match, server_options *options, tac_room_desc *desc,
                        tac_error *error);
void resumed_match_close(resumed_match *match);

#endif
