/* The match driver. On each step it gathers commands from its sources, steps a simulation, and
 * tells its observers. Offline play, the server, lockstep clients and every replay tool use it. */
#ifndef TACTUS_MATCH_H
#define TACTUS_MATCH_H

#include <tactus/replay.h>
#include <tactus/report.h>

typedef struct tac_match tac_match;

/* Makes a match, with a simulation of its own. It fails as tac_sim_create does. */
TAC_API tac_match *tac_match_create(const tac_sim_desc *desc, tac_error *error);
/* Makes a match that goes on from a tick of a replay, with no sources. The ticks up to there are
 * checked under the replay's own rules, and later ones use the newest. The match owns its content,
 * and keeps nothing of the replay. */
TAC_API tac_match *tac_match_resume(tac_replay *replay, int32_t tick, const tac_verify_desc *desc,
                                    tac_error *error);
/* Calls `finish` of any observer that is left, and destroys the match. */
TAC_API void tac_match_destroy(tac_match *match);

/* Both are lent for the life of the match. Step the simulation only through the match. */
TAC_API tac_sim *tac_match_sim(tac_match *match);
TAC_API const tac_world *tac_match_world(const tac_match *match);

/* --- Sources of commands. */

/* Copies a command for the next step. If its sequence number is 0, it gets the seat's next, which
 * is returned. In a sandbox, "undo" and "redo" reverse the seat's edits, and edits that share a
 * sequence number are reversed together. */
TAC_API uint32_t tac_match_give(tac_match *match, const tac_command *command);
/* Lets the computer play a seat from the next step on, at a level from 1, or at the game's default
 * level with 0. TAC_NONE takes the seat back. */
TAC_API void tac_match_set_computer(tac_match *match, int32_t seat, int32_t level);
/* Plays a replay's commands on their own ticks, except for seats that the computer plays. Commands
 * go by name, so the replay may be of another version of the game. It must outlive the match. */
TAC_API void tac_match_add_replay(tac_match *match, tac_replay *replay);

typedef struct tac_command_source {
    void *context;
    /* Appends the commands for the next tick. Returning false, with the error, cancels the step. */
    bool (*gather)(void *context, tac_match *match, tac_commands *commands, tac_error *error);
} tac_command_source;

/* The context must outlive the match. Sources are asked in the order in which they were added. */
TAC_API void tac_match_add_source(tac_match *match, const tac_command_source *source);

/* --- Observers. */

/* Each function may be NULL. None may step the match or change its simulation. */
typedef struct tac_observer {
    void *context;
    void (*before_step)(void *context, tac_match *match); /* the tick's commands are known */
    /* After each part of the tick that tac_content_stage_name lists. */
    void (*after_stage)(void *context, tac_match *match, int32_t stage);
    void (*after_step)(void *context, tac_match *match);
    void (*finish)(void *context, tac_match *match); /* once, and nothing is called after it */
} tac_observer;

/* The context must last until `finish`. Observers are told in the order in which they were added.
 */
TAC_API void tac_match_add_observer(tac_match *match, const tac_observer *observer);
/* Records each later step. The recorder must be of this match's simulation, and stays yours to
 * finish, after the last step. */
TAC_API void tac_match_add_recorder(tac_match *match, tac_recorder *recorder);
/* Looks for desyncs, as --paranoid does, by running a twin simulation beside the match's. The first
 * that it finds is reported through tac_match_poll. */
TAC_API bool tac_match_add_twin(tac_match *match, tac_error *error);

/* --- Playing. */

/* Computes the next tick. Its commands run in the order of their seats, unless a replay is among
 * the sources. False, with nothing stepped, if a source fails. */
TAC_API bool tac_match_step(tac_match *match, tac_error *error);
/* The commands of the step that is running, or else of the last one, in the order of
 * tac_sim_verdicts. Lent until the next step. */
TAC_API const tac_commands *tac_match_commands(const tac_match *match);
/* As tac_sim_hash, but computed only once for each step, however many observers ask. */
TAC_API uint64_t tac_match_hash(tac_match *match);
/* Tells the observers that no step will follow, and removes them. */
TAC_API void tac_match_finish(tac_match *match);

/* The next thing that the user should know of, or NULL: a value that overflowed, something dropped
 * at a limit, a desync, or what a script has found. A report is not ok if it should fail a test.
 * It is lent until the next call. */
TAC_API const tac_report *tac_match_poll(tac_match *match);

typedef enum tac_tally {
    TAC_TALLY_COMMANDS, /* of the game's own kinds */
    TAC_TALLY_REFUSED,  /* of those */
    TAC_TALLY_EXPECTATIONS_MET,
    TAC_TALLY_EXPECTATIONS_FAILED,
    TAC_TALLY_OVERFLOWS, /* lines of the game that have had one, as far as they have been polled */
    TAC_TALLY_DESYNCS,
    TAC_TALLY_COUNT,
} tac_tally;

/* How many there have been since the match was made. */
TAC_API int64_t tac_match_tally(const tac_match *match, tac_tally tally);

/* --- A computer player on its own, for a client that holds only a view. */

typedef struct tac_player tac_player;

/* Makes the game's own player for a seat, with a level as for tac_match_set_computer. If the game
 * has none, or `content` is NULL, it makes one that plays at random. The content must outlive it.
 */
TAC_API tac_player *tac_player_create(const tac_content *content, int32_t seat, uint64_t seed,
                                      int32_t level);
/* Destroy it before the world that it was last shown. */
TAC_API void tac_player_destroy(tac_player *player);
/* Call it after each tick. It reads only what its seat may see of the world, and appends its
 * commands for the next tick. */
TAC_API void tac_player_think(tac_player *player, const tac_world *world, tac_commands *commands);

#endif
