/* Simulating a replay's match again, under its own game or another version of it. */
#ifndef TAC_MATCH_REPLAY_SOURCE_H
#define TAC_MATCH_REPLAY_SOURCE_H

#include "match/match.h"
#include "replay/reader.h"

/* Returns the content that `desc` names, or else the replay's own game. It loads that game into
 * `*own`, unless it is there already, and the caller destroys it. */
const tac_content *tac_replay_content(const tac_replay *replay, const tac_verify_desc *desc,
                                      tac_content **own, tac_error *error);
/* Returns whether the content's hashes can be compared with the replay's. */
bool tac_replay_fits(const tac_replay *replay, const tac_content *content);
/* Returns whether the content has the replay's files, scenario, parameters and revisions. */
bool tac_replay_is_of(const tac_replay *replay, const tac_content *content);

/* Makes a match with the replay's seed and seats, and no sources. It starts from `snapshot`, which
 * has the replay's schema, or if that is empty, from the replay's first tick. */
tac_match *tac_match_of_replay(tac_replay *replay, const tac_content *content,
                               const tac_verify_desc *desc, tac_bytes snapshot, tac_error *error);
/* Makes one at the replay's first tick, whose simulation is as tac_sim_create_logged makes it. */
tac_match *tac_logged_match_of_replay(tac_replay *replay, const tac_content *content,
                                      const tac_verify_desc *desc, tac_id_chooser chooser,
                                      tac_error *error);

/* A tac_command_source's function, whose context is a tac_replay. The tick after the replay's last
 * has commands too, if the recording crashed in it. */
bool tac_replay_gather(void *replay, tac_match *match, tac_commands *commands, tac_error *error);
/* Appends a frame's commands, translated for the match's game. It leaves out those of seats that
 * the computer plays. */
void tac_match_translate(const tac_match *match, const tac_replay *replay, const tac_frame *frame,
                         tac_commands *commands);

#endif
