/* An episode's seed and commands, from which its replay can be made. Keeping them costs a step a
 * few stores, where recording would cost it a hash and a delta. */
#ifndef TAC_ENV_EPISODE_H
#define TAC_ENV_EPISODE_H

#include "base/memory.h"
#include <tactus/replay.h>

/* Zero is no episode. Release it with free(episode.commands.items). */
typedef struct tac_episode {
    bool exists;
    uint64_t seed;
    int32_t ticks;     /* so far */
    tac_ints commands; /* those that were accepted, packed as in episode.c */
} tac_episode;

/* Adds a command to the episode's last tick. */
void tac_episode_add(tac_episode *episode, const tac_command *command);
/* Simulates the episode, and writes its replay. `names` has one for each seat. */
bool tac_episode_record(const tac_episode *episode, const tac_content *content,
                        const char *const *names, int32_t seats, const tac_sink *sink,
                        tac_error *error);

#endif
