/* Sharing numbered jobs among machines, for the option --shard I/N. A shard takes every Nth job,
 * because neighbouring jobs tend to be alike in size. */
#ifndef TACTUS_CLIENT_SHARD_H
#define TACTUS_CLIENT_SHARD_H

#include <tactus/base.h>

typedef struct shard {
    int32_t number, count; /* I and N. The number counts from 1. */
} shard;

#define SHARD_WHOLE ((shard){1, 1})

/* Reads I/N into the shard that `context` points to. It suits tac_option.take. */
bool shard_parse(void *context, const char *text, tac_error *error);
/* Returns how many of `total` jobs the shard has. */
int32_t shard_size(shard s, int32_t total);
/* Returns the job at a place in the shard's list. Jobs and places count from 0. */
int32_t shard_job(shard s, int32_t place);
bool shard_has(shard s, int32_t job);
/* Warns if the shard has none of the jobs, which `noun` names in the plural. */
void shard_warn_if_empty(shard s, int32_t total, const char *noun);

#endif
