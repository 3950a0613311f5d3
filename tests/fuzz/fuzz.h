/* Fuzz targets: each feeds one parser, and then uses whatever that accepted. scripts/fuzz runs
 * them.
 *
 * An input is a MessagePack array, so that the mutator can find the texts, records and compressed
 * frames inside it. A target adds the checksums itself. It stops the program if a promise is
 * broken.
 */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "base/random.h"
#include "sim/sim.h"
#include <tactus/replay.h>

/* Small matches of the games in the tree. */
enum { FUZZ_GAME_COUNT = 9, FUZZ_SEATS = 2 };
typedef struct fuzz_games {
    tac_content *items[FUZZ_GAME_COUNT];
} fuzz_games;

/* From the tree that TACTUS_SOURCE names, or else the current folder. */
fuzz_games fuzz_games_load(void);
void fuzz_games_free(fuzz_games *games);
/* The game that the next item numbers. */
const tac_content *fuzz_pick_game(const fuzz_games *games, tac_items *input);

/* Zero is empty; release with fuzz_seeds_free. */
typedef TAC_ARRAY(tac_buffer) fuzz_seeds;
/* A new one to write to, lent until the next. */
tac_buffer *fuzz_seeds_add(fuzz_seeds *seeds);
void fuzz_seeds_free(fuzz_seeds *seeds);

typedef struct fuzz_target {
    const char *name;
    void (*sow)(const fuzz_games *games, fuzz_seeds *seeds);
    /* Whether the parser accepted the input. */
    bool (*run)(const fuzz_games *games, tac_items input);
} fuzz_target;

extern const fuzz_target fuzz_expression, fuzz_content, fuzz_script, fuzz_map, fuzz_media,
    fuzz_delta, fuzz_replay, fuzz_room, fuzz_seat, fuzz_handshake;
/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];

bool fuzz_run(const fuzz_target *target, const fuzz_games *games, tac_bytes input);

/* A file in memory. */
tac_sink fuzz_sink(tac_buffer *buffer);
tac_storage fuzz_storage(tac_buffer *buffer);

/* --- mutate.c, mutate_xml.c */

typedef struct fuzz_mutator {
    tac_rng rng;
    /* Changes bytes in place, knowing nothing of them, and returns their new size. */
    size_t (*scramble)(uint8_t *data, size_t size, size_t room);
} fuzz_mutator;

/* Each appends the bytes with one thing changed. */
void fuzz_mutate(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out);
void fuzz_mutate_xml(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out);
void fuzz_scramble(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out);

/* --- tree.c */

/* Calls `visit` with each stretch of the manual and of the tests that runs from "<tag" to "</tag>".
 */
void fuzz_each_example(const char *tag, void (*visit)(tac_bytes text, fuzz_seeds *seeds),
                       fuzz_seeds *seeds);
/* Replaces the contents of `out`. The path is from the top of the tree. */
void fuzz_read_file(const char *path, tac_buffer *out);

/* --- exercise.c: using what was accepted. */

/* A copy with no room after it, so that a read past its end is seen. Release with fuzz_release. */
tac_bytes fuzz_isolate(tac_bytes bytes);
void fuzz_release(tac_bytes bytes);
/* Checks that a message is fit to print. */
void fuzz_check_diagnostic(void *context, const tac_diagnostic *diagnostic);

/* A game may ask for a gigabyte and be within its rights. Such worlds are left alone, for speed. */
enum { FUZZ_MAX_VALUES = 1 << 20 };
bool fuzz_is_light(const tac_content *content);

/* With as near FUZZ_SEATS seats as it takes. NULL if the scenario fails. */
tac_sim *fuzz_start(const tac_content *content, bool portable);
/* Appends what the random player gives for each seat now. */
void fuzz_choose_commands(const tac_sim *sim, tac_commands *out);
/* One tick with those. */
void fuzz_step(tac_sim *sim);
/* Hashes, prints and copies it, whole and as a seat sees it. */
void fuzz_read_world(const tac_world *world);
/* The copy that mirrors get must load, whatever the game (content.c). */
void fuzz_check_public_copy(const tac_content *content);
/* Works out every formula of the look that the bundle holds. */
void fuzz_read_look(const tac_bundle *bundle, const tac_world *world);
/* Sends it as to a client, and plays a few ticks in two ways that must agree. */
void fuzz_play(const tac_content *content);

#endif
