/* The match driver. On each step it gathers commands from its sources, steps a simulation, and
 * tells its observers. Offline play, the server, lockstep clients and every replay tool use it. */
#ifndef TACTUS_MATCH_H
#define TACTUS_MATCH_H

#include <tactus/replay.h>
#include <tactus/report.h>

typedef struct tac_match tac_match;

/* Makes a match, which owns a new simulation. It fails as tac_sim_create does. */
TAC_API tac_match *tac_match_create(const tac_sim_desc *desc, tac_error *error);
/* Makes a match that continues from a tick of a replay, and has no sources yet. The ticks up to
 * there are checked under the replay's own rules, and later ticks use the newest rules. The match
 * keeps nothing of the replay. It owns its content, unless `desc` gives one.
 *
 * That content may be another version of the game. The state is then carried over to it by name,
 * and the match's first notice, "reloaded", says what was lost. */
TAC_API tac_match *tac_match_resume(tac_replay *replay, int32_t tick, const tac_verify_desc *desc,
                                    tac_error *error);
/* Calls `finish` for each observer that is still attached, and frees the match. */
TAC_API void tac_match_destroy(tac_match *match);

/* These two return the match's simulation and its world, which are lent for the life of the match.
 * You may restore the simulation or copy into it, but step it only through the match. */
TAC_API tac_sim *tac_match_sim(tac_match *match);
TAC_API const tac_world *tac_match_world(const tac_match *match);

/* --- Sources of commands. */

/* Queues a copy of a command for the next step, and returns its sequence number. A command whose
 * number is 0 is given its seat's next. In a sandbox, "undo" and "redo" reverse the seat's edits,
 * and edits that share a sequence number are reversed together. */
TAC_API uint32_t tac_match_give(tac_match *match, const tac_command *command);
/* Lets the computer play a seat, from 1 to 64, from the next step on. `level` counts from 1; 0, or
 * a level that the game lacks, is the game's default. A change of level starts the player afresh,
 * and TAC_NONE takes the seat back. */
TAC_API void tac_match_set_computer(tac_match *match, int32_t seat, int32_t level);
/* Gives a replay's commands on their own ticks, except those of seats that the computer plays.
 * Commands are matched by name, so the replay may be of another version of the game. The replay
 * must outlive the match, and must not start after the match's present tick. */
TAC_API void tac_match_add_replay(tac_match *match, tac_replay *replay);

typedef struct tac_command_source {
    void *context;
    /* Appends the commands for the next tick. If it sets the error and returns false, the step is
     * cancelled, and what the sources have appended is dropped. */
    bool (*gather)(void *context, tac_match *match, tac_commands *commands, tac_error *error);
} tac_command_source;

/* Adds a copy of the source, whose context must outlive the match. Sources are asked in the order
 * in which they were added. */
TAC_API void tac_match_add_source(tac_match *match, const tac_command_source *source);

/* --- Observers. */

/* The callbacks of an observer. Each may be NULL. None may step the match or change its
 * simulation. */
typedef struct tac_observer {
    void *context;
    void (*before_step)(void *context, tac_match *match); /* the tick's commands are known */
    /* Is called after each stage of the tick that tac_content_stage_name lists. */
    void (*after_stage)(void *context, tac_match *match, int32_t stage);
    void (*after_step)(void *context, tac_match *match);
    void (*finish)(void *context, tac_match *match); /* once, and nothing is called after it */
} tac_observer;

/* Adds a copy of the observer, whose context must last until the match is finished or destroyed.
 * Observers are called in the order in which they were added. */
TAC_API void tac_match_add_observer(tac_match *match, const tac_observer *observer);
/* Records each later step. The recorder must be of this match's simulation. You still own it, and
 * finish it after the last step. */
TAC_API void tac_match_add_recorder(tac_match *match, tac_recorder *recorder);
/* Looks for desyncs, as --paranoid does, by running a twin simulation beside the match's. The first
 * desync is reported through tac_match_poll. The match owns the twin. */
TAC_API bool tac_match_add_twin(tac_match *match, tac_error *error);
/* Looks for components that do not survive a rollback, as --sync-test does. After each step, a
 * second simulation goes back `ticks` ticks, from 1 to 256, and computes them again. The first
 * difference is reported as a desync. */
TAC_API void tac_match_add_sync_test(tac_match *match, int32_t ticks);

/* --- Playing. */

/* Computes the next tick. Its commands run in the order of their seats, unless a replay is among
 * the sources. If a source fails, the tick is not computed, and you may try again. */
TAC_API bool tac_match_step(tac_match *match, tac_error *error);
/* Call it before each step, to honour a game that waits for commands. If it does so now, and no
 * script or replay has more to come, idle ticks pass for the computer players until one gives a
 * command. Returns false if nothing is left that could move the match: there is no such player, or
 * none has had a command accepted in ten minutes of game time. Your own sources are not asked. */
TAC_API bool tac_match_await_command(tac_match *match);
/* Returns the messages that computer players have logged since the last step or the last call. They
 * would otherwise wait for the next step, which may never come while the game waits. They are lent
 * until the next call. */
TAC_API tac_log tac_match_take_computer_log(tac_match *match);
/* Describes the last command that a computer player dropped or had refused, with the reason.
 * Returns NULL if there has been none since a command was last accepted. It is lent until the next
 * call. */
TAC_API const char *tac_match_computer_refusal(tac_match *match);
/* Returns the commands of the step that is running, or else of the last step, in the order in which
 * they run. They are lent until the next step. */
TAC_API const tac_commands *tac_match_commands(const tac_match *match);
/* Returns tac_sim_hash, which it computes only once for each state, however many observers ask. */
TAC_API uint64_t tac_match_hash(tac_match *match);
/* Calls each observer's `finish`, and removes the observers. Poll the match afterward for what they
 * have found. */
TAC_API void tac_match_finish(tac_match *match);

/* Returns the next notice for the user, or NULL: a value that overflowed, something that was
 * dropped at a limit, a desync, or what a script has found. A notice that is not ok should fail a
 * test. It is lent until the next call, so do not destroy it. */
TAC_API const tac_report *tac_match_poll(tac_match *match);

typedef enum tac_tally {
    TAC_TALLY_COMMANDS, /* commands of the game's own kinds */
    TAC_TALLY_REFUSED,  /* those of them that were refused */
    TAC_TALLY_EXPECTATIONS_MET,
    TAC_TALLY_EXPECTATIONS_FAILED,
    TAC_TALLY_OVERFLOWS, /* places in the game that have overflowed, and been polled */
    TAC_TALLY_DESYNCS,
    TAC_TALLY_COUNT,
} tac_tally;

/* Returns one of the counts that the match has kept since it was made. */
TAC_API int64_t tac_match_tally(const tac_match *match, tac_tally tally);

/* --- A computer player on its own, for a client that holds only a view. */

typedef struct tac_player tac_player;

/* Makes the game's own player for a seat from 1 to 64, with a level as for tac_match_set_computer.
 * If the game has none, or `content` is NULL, it makes one that plays at random. The content must
 * outlive the player. */
TAC_API tac_player *tac_player_create(const tac_content *content, int32_t seat, uint64_t seed,
                                      int32_t level);
/* Frees the player. */
TAC_API void tac_player_destroy(tac_player *player);
/* Appends the player's commands for the next tick; call it after each tick. The player reads only
 * what its seat may see. Every world that it is given must be of its game, and the first must
 * outlive it. */
TAC_API void tac_player_think(tac_player *player, const tac_world *world, tac_commands *commands);
/* Tells the player of an idle tick, which is one that would have run if the match were not waiting.
 * Then have it think about the same world again. Its own `tick` counts idle ticks too. */
TAC_API void tac_player_pass_idle_tick(tac_player *player);

#endif
