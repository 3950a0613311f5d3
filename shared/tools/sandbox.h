/* The inside of a sandbox. sandbox.c runs it and edits its world, sandbox_types.c and
 * sandbox_clauses.c edit its rules, patches.c loads a game with those edits, and add_on.c saves
 * them with the world. */
#ifndef TAC_TOOLS_SANDBOX_H
#define TAC_TOOLS_SANDBOX_H

#include "base/string_list.h"
#include "logic/terrain.h"
#include "match/match.h"
#include <tactus/sandbox.h>

#define TAC_GROUND_FILE "ground.tmx"

/* A change to one component of one type. It goes by names, since loading again may renumber. */
typedef struct tac_patch {
    const char *type, *component;
    bool removes;
    const char *rule; /* NULL leaves the activation as it is */
} tac_patch;

/* The scenario's triggers, or the transitions out of one state. */
typedef struct tac_clauses {
    const char *machine; /* NULL for the triggers */
    const char *state;   /* NULL for the machine's own */
    int32_t depth;       /* of the state */
    const tac_clause *items;
    int32_t count;
    /* Of the clauses as the files have them, even if they have been edited since. */
    uint64_t hash;
} tac_clauses;

/* Every list of one game: the triggers, and then the states of each machine. Zero is empty. */
typedef struct tac_clause_lists {
    TAC_ARRAY(tac_clauses) lists;
    tac_ints machines; /* the index of each machine's first list */
    tac_arena arena;
} tac_clause_lists;

/* The size of a map that is all open. A width of 0 is none. */
typedef struct tac_open_map {
    int32_t width, height;
    tac_fixed cell_size;
} tac_open_map;

/* Everything that the user has changed in the game. The texts are in the sandbox's arena. */
typedef struct tac_patches {
    TAC_ARRAY(tac_patch) types;
    TAC_ARRAY(tac_clauses) lists;
    tac_open_map map;
} tac_patches;

/* A field that the scenario or the user has set, whose value an add-on should keep. */
typedef struct tac_kept_field {
    tac_entity entity;
    const char *field; /* "Component.field" */
} tac_kept_field;

struct tac_sandbox {
    const tac_content *game; /* borrowed; it has no patches */
    tac_natives natives;
    uint64_t seed;
    int32_t seats;    /* that were asked for */
    tac_match *match; /* it owns its content, which has the patches */
    tac_patches patches;
    tac_clause_lists clauses; /* of the match's content */
    TAC_ARRAY(tac_kept_field) kept;
    tac_buffer mistake, news;
    tac_buffer scenario, xml, map; /* of the last export */
    tac_arena arena;
};

/* Reloads with these patches. It takes them over, and keeps them only if that succeeds. */
bool tac_sandbox_apply(tac_sandbox *sandbox, tac_patches patches);

/* --- sandbox_clauses.c */

void tac_clause_lists_read(tac_clause_lists *all, const tac_content *content);
void tac_clause_lists_free(tac_clause_lists *all);
/* Returns the one of `count` lists that has the same machine and state as `wanted`, or NULL. */
const tac_clauses *tac_clauses_find(const tac_clauses *lists, int32_t count,
                                    const tac_clauses *wanted);

/* --- patches.c. The XML that it prints has '<' and '&' bare wherever the user typed them so, which
 * the loader accepts. A message that quotes it then shows what was typed. */

/* Copies the arrays, and shares the texts. */
tac_patches tac_patches_copy(const tac_patches *patches);
void tac_patches_free(tac_patches *patches);
/* Appends the patches as the sections of an add-on to the game. It leaves out the open map unless
 * it is `with_map`. */
void tac_patches_print(const tac_patches *all, const tac_content *game, bool with_map,
                       tac_buffer *xml);
/* Appends a list's elements, indented by `indent` spaces. */
void tac_clauses_print(const tac_clauses *list, int indent, tac_buffer *xml);
/* Appends ` name="value"`. */
void tac_attribute_print(const char *name, const char *value, tac_buffer *xml);

/* Appends a Tiled map of a terrain, whose `blocked` may be NULL. */
void tac_ground_print(const tac_terrain *terrain, tac_buffer *tmx);

/* Loads a game with one more add-on, whose mod.xml is `xml` and whose map file is `map`. If
 * `scenario` is NULL, it is the game's own. The first mistake is appended to `mistake`. */
tac_content *tac_add_on_load(const tac_content *game, tac_natives natives, tac_bytes xml,
                             tac_bytes map, const char *scenario, tac_buffer *mistake);
/* Loads a game with patches, in the same way. */
tac_content *tac_patches_load(const tac_patches *patches, const tac_content *game,
                              tac_natives natives, tac_buffer *mistake);

#endif
