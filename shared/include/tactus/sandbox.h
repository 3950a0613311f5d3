/* A sandbox: a match whose entities and types can be edited while it runs, and saved as an add-on.
 * docs/window.md describes it from a user's side. Types and fields are numbered as in the world of
 * the sandbox's match. */
#ifndef TACTUS_SANDBOX_H
#define TACTUS_SANDBOX_H

#include <tactus/fixed.h>
#include <tactus/match.h>

typedef struct tac_sandbox tac_sandbox;

/* Starts a sandbox of a game, with the parameter `sandbox` set to true, and with as near to `seats`
 * as the scenario takes. `natives` are those that the game was loaded with. They and the game must
 * outlive the sandbox. */
TAC_API tac_sandbox *tac_sandbox_create(const tac_content *game, tac_natives natives, uint64_t seed,
                                        int32_t seats, tac_error *error);
/* Frees the sandbox and its match. */
TAC_API void tac_sandbox_destroy(tac_sandbox *sandbox);
/* Returns the match, which you step. It is lent until a restart or a patch replaces it. */
TAC_API tac_match *tac_sandbox_match(const tac_sandbox *sandbox);

/* --- Editing entities. Each call gives the match commands from seat 1, which run on the next step
 * and may be refused. To reverse one call, give the command "undo" with tac_match_give. */

/* Makes an entity at a position. `owner` is a seat, or 0. */
TAC_API void tac_sandbox_spawn(tac_sandbox *sandbox, int32_t type, int32_t owner, tac_fixed x,
                               tac_fixed y);
/* Removes `count` entities. */
TAC_API void tac_sandbox_remove(tac_sandbox *sandbox, const tac_entity *entities, int32_t count);
/* Moves `count` entities. `positions` holds an x and a y for each. */
TAC_API void tac_sandbox_move(tac_sandbox *sandbox, const tac_entity *entities,
                              const tac_fixed *positions, int32_t count);
/* Sets a field to one value, or a list to `count` items. The entity may be TAC_WORLD_ID. */
TAC_API void tac_sandbox_set(tac_sandbox *sandbox, tac_entity entity, int32_t field,
                             const int32_t *values, int32_t count);
/* Returns how many times "undo" would have an effect now, or with `redo`, "redo". */
TAC_API int32_t tac_sandbox_undo_count(const tac_sandbox *sandbox, bool redo);
/* Returns whether a type has a Position, and exists outside the computer player's memory. */
TAC_API bool tac_sandbox_can_place(const tac_sandbox *sandbox, int32_t type);

/* --- Editing types. Components here are numbered from 0 by tac_sandbox_component, which also lists
 * the built-in ones that the game does not use. Texts are lent as the match is. */

typedef enum tac_component_use {
    TAC_USE_PRESENT,  /* the type has it */
    TAC_USE_DECLARED, /* the game declares it, and it may be added */
    TAC_USE_NATIVE,   /* it is written in C, and may be added */
    TAC_USE_WORLD,    /* it is the world's, and may not be added */
} tac_component_use;

/* Returns a component's name, or NULL past the last. */
TAC_API const char *tac_sandbox_component(const tac_sandbox *sandbox, int32_t component);
/* Returns whether a type has a component, and if not, whether it may be added. */
TAC_API tac_component_use tac_sandbox_use(const tac_sandbox *sandbox, int32_t type,
                                          int32_t component);
/* Returns the text of the <activation> that a type gives a component, or "". */
TAC_API const char *tac_sandbox_rule(const tac_sandbox *sandbox, int32_t type, int32_t component);
/* Returns whether a type's component has a patch. TAC_NONE, for either, stands for any. */
TAC_API bool tac_sandbox_is_patched(const tac_sandbox *sandbox, int32_t type, int32_t component);

/* The next three load the game again and replace the match, which clears the undo history. If one
 * fails, the sandbox goes on as it was. */

/* Gives a type a component, or takes it away, and keeps the world. Unless `rule` is NULL, a copy of
 * it becomes the component's activation; "" means always. */
TAC_API bool tac_sandbox_patch(tac_sandbox *sandbox, int32_t type, int32_t component, bool present,
                               const char *rule);
/* Drops every patch, and keeps the world. */
TAC_API bool tac_sandbox_drop_patches(tac_sandbox *sandbox);
/* Starts again from the scenario, with the same patches over this version of the game. After a
 * success, it is this game that must outlive the sandbox. */
TAC_API bool tac_sandbox_restart(tac_sandbox *sandbox, const tac_content *game);
/* Returns why the last of those three failed, as a line that a two-line excerpt may follow, or ""
 * if it succeeded. It is lent until the next of them. */
TAC_API const char *tac_sandbox_mistake(const tac_sandbox *sandbox);

/* --- Saving. Texts are lent until the next export. */

/* Makes an add-on that holds the patches, and the world as a scenario. Returns the scenario's name,
 * or NULL if the add-on would not load. */
TAC_API const char *tac_sandbox_export(tac_sandbox *sandbox, tac_error *error);
/* Returns the name of that add-on's file at `index`, and sets `*text`. The first is mod.xml. NULL
 * past the last. */
TAC_API const char *tac_sandbox_export_file(const tac_sandbox *sandbox, int32_t index,
                                            const char **text);

#endif
