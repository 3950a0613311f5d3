/* The helpers that the tests of the public API share. */
#ifndef TESTS_MATCH_GAMES_H
#define TESTS_MATCH_GAMES_H

#include <criterion/criterion.h>

#include "base/bytes.h"
#include <tactus/fixed.h>
#include <tactus/kit.h>
#include <tactus/match.h>

/* A small game whose results can be worked out by hand. `sandbox` gives it the editing commands. */
tac_content *load_pond(bool sandbox);
tac_content *load_game(const char *name, const char *scenario);
tac_match *start_match(const tac_content *content, uint64_t seed, int32_t seats);
/* Gives the commands in script syntax, and steps once. */
void step_with(tac_match *match, int32_t seat, const char *text);
void step_to(tac_match *match, int32_t tick);
int32_t read_field(const tac_world *world, tac_entity entity, const char *field);

tac_sink sink_into(tac_buffer *bytes);
tac_replay *open_bytes(tac_buffer *bytes);

#endif
