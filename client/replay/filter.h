/* Choosing entities and fields on the command line, for `dump` and `trace`. */
#ifndef TACTUS_CLIENT_REPLAY_FILTER_H
#define TACTUS_CLIENT_REPLAY_FILTER_H

#include "cli/dump.h"
#include "cli/options.h"

/* An entity must match each kind of filter that is given. If a kind is repeated, any one of its
 * values may match. */
typedef struct filter {
    tac_words entity_words, type_words, component_words, field_words;
    int32_t owner;
    bool owner_given;
    tac_option table[6];

    tac_ints ids;
    tac_words names;  /* entity names from the scenario */
    bool *types;      /* a flag for each type; NULL means all */
    bool *fields;     /* a flag for each field; NULL means all */
    bool *components; /* the components that have something to show */
    bool *switches;   /* the components whose `enabled` is shown */
} filter;

/* Fills in the table of options. The table points into the struct, which must then not be moved. */
void filter_init(filter *f);
/* Looks up the options' words in the game. The error for an unknown word suggests a similar one. */
bool filter_resolve(filter *f, const tac_world *game, tac_error *error);
void filter_free(filter *f);

/* Replaces `ids` with the living entities that match, in order. TAC_WORLD_ID comes first, if no
 * filter rules it out. */
void filter_entities(const filter *f, const tac_world *world, tac_ints *ids);

/* Returns whether a flag of `types`, `fields`, `components` or `switches` is set. */
static inline bool filter_shows(const bool *flags, int32_t number)
{
    return !flags || flags[number];
}

/* Appends "entity 7 (zombie)", with its name and owner if it has them; or "the world". */
void print_entity(tac_buffer *out, const tac_world *world, tac_entity entity);

#endif
