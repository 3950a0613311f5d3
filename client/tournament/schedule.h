/* Which matches a tournament has, and what came of each. A schedule holds all that a report needs,
 * so that results can be merged without the game.
 *
 * The sweeps make a grid of points. Matches count from 0, by point, then by seed, and then by turn.
 * On each turn the levels rotate by a seat. */
#ifndef TACTUS_CLIENT_TOURNAMENT_SCHEDULE_H
#define TACTUS_CLIENT_TOURNAMENT_SCHEDULE_H

#include "base/bytes.h"
#include "base/limits.h"
#include "cli/options.h"

enum { MAX_SEEDS = 100000, MAX_SWEEPS = 8, MAX_POINTS = 1000, MAX_MATCHES = 5000000 };

/* A parameter, and the values that it takes in turn. */
typedef struct sweep {
    const char *name;
    const char *word; /* NAME=A,B,C, as it was given */
    const char **values;
    int32_t count;
} sweep;

typedef struct level {
    int32_t number; /* the game's, from 1; or 0 for random commands */
    const char *name;
} level;

typedef struct schedule {
    uint64_t first_seed;
    int32_t seeds, seats;
    level levels[TAC_MAX_SEATS]; /* by seat, on the first turn */
    sweep sweeps[MAX_SWEEPS];
    int32_t sweep_count;
    const char *replay_folder; /* NULL if nothing is recorded */

    int32_t points, turns, matches; /* schedule_count sets these */
    tac_arena arena;                /* it holds the texts; free it with tac_arena_free */
} schedule;

typedef enum outcome_kind { OUTCOME_PENDING, OUTCOME_PLAYED, OUTCOME_FAILED } outcome_kind;

typedef struct outcome {
    outcome_kind kind;
    int32_t ticks, winner;
    uint64_t winners; /* bit n is set if seat n + 1 is the winner, or is on the winner's team */
    uint64_t hash;
    bool is_waiting; /* it stopped because the game waits for a command that no player gives */
    int64_t failed_asserts;
    const char *message; /* the first failed assert, or why the match failed; never NULL once set */
    int status;          /* the exit status that a failed match calls for */
} outcome;

/* Adds NAME=A,B,C to the schedule that `context` points to. It suits tac_option.take. */
bool schedule_add_sweep(void *context, const char *word, tac_error *error);
/* Counts the points, turns and matches, once the rest is set. Fails if there are too many. */
bool schedule_count(schedule *s, tac_error *error);

int32_t schedule_point(const schedule *s, int32_t match);
uint64_t schedule_seed(const schedule *s, int32_t match);
/* Seats count from 1. */
level schedule_level(const schedule *s, int32_t match, int32_t seat);
/* Returns the value of the sweep at `index`. The last sweep changes fastest from point to point. */
const char *schedule_value(const schedule *s, int32_t point, int32_t index);

/* Appends "speed=2 size=9", or nothing if there are no sweeps. */
void schedule_print_point(const schedule *s, int32_t point, tac_buffer *out);
/* Appends "speed=2 size=9, seed 7", or only the seed. */
void schedule_print_match(const schedule *s, int32_t match, tac_buffer *out);
/* Appends the path of the match's replay. The schedule must have a folder for them. */
void schedule_print_replay(const schedule *s, int32_t match, tac_buffer *out);

#endif
