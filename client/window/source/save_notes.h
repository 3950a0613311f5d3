/* What a save's notes hold besides its name: the player's camera, groups and graphs, the speed, and
 * where the game's files are. The notes are input, so whatever is missing or wrong in them is
 * skipped. */
#ifndef TACTUS_WINDOW_SOURCE_SAVE_NOTES_H
#define TACTUS_WINDOW_SOURCE_SAVE_NOTES_H

#include "source/local_match.h"
#include "source/saves.h"

void save_notes_add_view(json_t *notes, const match_view *mv);
/* Does nothing unless the view is of the seat that was saved. */
void save_notes_restore_view(const json_t *notes, match_view *mv);

/* The replay has only the speed that its server started with, so the notes hold the one that the
 * host has chosen since. The second returns 0 if they have none. */
void save_notes_add_speed(json_t *notes, tac_fixed speed);
tac_fixed save_notes_speed(const json_t *notes);

/* Adds the paths of the game and its add-ons, so that the resumed match can be reloaded. */
void save_notes_add_game(json_t *notes, const game_watch *watch);
/* Returns the game's path, or NULL, and appends those of its add-ons. The notes lend them. */
const char *save_notes_game(const json_t *notes, tac_words *add_ons);

#endif
