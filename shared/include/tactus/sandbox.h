/* A sandbox: a match whose entities, terrain and rules can be edited while it runs, and saved as an
 * add-on. docs/window.md describes it from a user's side. Types and fields are numbered as in the
 * world of the sandbox's match. */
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
/* Returns the match, which you step. It is lent until a restart or a reload replaces it. */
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
/* Blocks or opens `count` cells of the terrain. `cells` holds a column and a row for each. It skips
 * any that are off the map or are so already, and returns how many are left. */
TAC_API int32_t tac_sandbox_paint(tac_sandbox *sandbox, const int32_t *cells, int32_t count,
                                  bool blocked);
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

/* Gives a type a component, or takes it away. Unless `rule` is NULL, a copy of it becomes the
 * component's activation; "" means always. It reloads. */
TAC_API bool tac_sandbox_patch(tac_sandbox *sandbox, int32_t type, int32_t component, bool present,
                               const char *rule);
/* Drops every patch of a type. It reloads. */
TAC_API bool tac_sandbox_drop_patches(tac_sandbox *sandbox);

/* --- Editing triggers and transitions. Each <trigger> or <go> is a clause. Texts and clauses are
 * lent as the match is. */

typedef struct tac_clause {
    const tac_param *attributes; /* with plain values, in which nothing is escaped */
    int32_t attribute_count;
    const char *effects; /* the XML inside the element; NULL is none */
} tac_clause;

/* The transitions out of one state of a machine, or with TAC_TRIGGERS, the scenario's triggers. */
typedef struct tac_clause_list {
    int32_t machine, state;
} tac_clause_list;

enum { TAC_TRIGGERS = -1 }; /* in place of a machine; the state is then 0 */

/* Returns the name of a <machine>, or NULL past the last. They are numbered from 0. */
TAC_API const char *tac_sandbox_machine(const tac_sandbox *sandbox, int32_t machine);
/* Returns the name of one of a machine's states, or NULL past the last. State 0 is the machine
 * itself, whose transitions lead out of any state, and each state comes just before those inside
 * it. Unless `depth` is NULL, it gets the number of states that enclose this one. */
TAC_API const char *tac_sandbox_state(const tac_sandbox *sandbox, int32_t machine, int32_t state,
                                      int32_t *depth);
/* Returns a list's clause at `index`, or NULL if there is no such list or clause. */
TAC_API const tac_clause *tac_sandbox_clause(const tac_sandbox *sandbox, tac_clause_list list,
                                             int32_t index);
/* Returns whether a list has been edited, so that the game's own is not used. */
TAC_API bool tac_sandbox_is_edited(const tac_sandbox *sandbox, tac_clause_list list);

/* The next three reload. The list must exist, and so must the clauses that they name. */

/* Replaces the clause at `index` with a copy of this one, or with NULL, removes it. An index just
 * past the last adds the clause. */
TAC_API bool tac_sandbox_set_clause(tac_sandbox *sandbox, tac_clause_list list, int32_t index,
                                    const tac_clause *clause);
/* Moves a clause, so that its index is `to`. */
TAC_API bool tac_sandbox_move_clause(tac_sandbox *sandbox, tac_clause_list list, int32_t from,
                                     int32_t to);
/* Goes back to the list in the game's files. */
TAC_API bool tac_sandbox_revert(tac_sandbox *sandbox, tac_clause_list list);

/* --- Reloading. A call that reloads loads the game again with every patch and edited list, and
 * replaces the match with one that has the same world. That clears the undo history, and drops any
 * commands that have not run. If it fails, the sandbox goes on as it was. */

/* Reloads with another version of the game. It drops each patch and edited list whose subject is
 * gone, and each edited list that the files have changed too. After a success, it is this game that
 * must outlive the sandbox. */
TAC_API bool tac_sandbox_reload(tac_sandbox *sandbox, const tac_content *game);
/* Does the same, but starts again from the scenario. */
TAC_API bool tac_sandbox_restart(tac_sandbox *sandbox, const tac_content *game);
/* Gives a scenario that has no map an open one, of this many cells, so that it can be painted. It
 * reloads. */
TAC_API bool tac_sandbox_add_map(tac_sandbox *sandbox, int32_t width, int32_t height,
                                 tac_fixed cell_size);
/* Returns why the last reload or restart failed, as a line that a two-line excerpt may follow, or
 * "" if it succeeded. It is lent until the next one. */
TAC_API const char *tac_sandbox_mistake(const tac_sandbox *sandbox);
/* Returns a line that says which files the last one found changed, and what the world lost. It may
 * be "", and is lent likewise. */
TAC_API const char *tac_sandbox_news(const tac_sandbox *sandbox);

/* --- Saving. Texts are lent until the next export. */

/* Makes an add-on that holds the patches, the edited lists, and the world as a scenario. Returns
 * the scenario's name, or NULL if the add-on would not load. */
TAC_API const char *tac_sandbox_export(tac_sandbox *sandbox, tac_error *error);
/* Returns the name of that add-on's file at `index`, and sets `*text`. The first is mod.xml. NULL
 * past the last. */
TAC_API const char *tac_sandbox_export_file(const tac_sandbox *sandbox, int32_t index,
                                            const char **text);

#endif
