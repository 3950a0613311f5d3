/* Simulating a replay's match again, under its own game or another version of it. */
#ifndef TAC_MATCH_REPLAY_SOURCE_H
#define TAC_MATCH_REPLAY_SOURCE_H

#include "match/match.h"
#include "replay/reader.h"

/* The content that `desc` names, or else the replay's own game. That is loaded into `*own`, unless
 * it is there already, for the caller to destroy. */
const tac_content *tac_replay_content(const tac_replay *replay, const tac_verify_desc *desc,
                                      tac_content **own, tac_error *error);
/* Whether the content's hashes can be compared with the replay's. */
bool tac_replay_fits(const tac_replay *replay, const tac_content *content);

/* Makes a match with the replay's seed and seats, and no sources. It starts from a snapshot in the
 * replay's terms, or if that is empty, at the replay's first tick. */
tac_match *tac_match_of_replay(tac_replay *replay, const tac_content *content,
                               const tac_verify_desc *desc, tac_bytes snapshot, tac_error *error);

/* Appends a frame's commands in the terms of the match's game, but for those of seats that the
 * computer plays. */
void tac_match_translate(const tac_match *match, const tac_replay *replay, const tac_frame *frame,
                         tac_commands *commands);

#endif
