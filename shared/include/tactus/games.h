/* Finding a game as the programs do: the shipped games, which the library holds, and modules. This
 * header is not in libtactus-core. */
#ifndef TACTUS_GAMES_H
#define TACTUS_GAMES_H

#include <tactus/content.h>

/* Returns the name of the shipped game at `index`, from 0, or NULL if there is none. The text lasts
 * as long as the program. */
TAC_API const char *tac_shipped_game_name(int32_t index);
/* Returns a file of a shipped game, or NULL if there is none. It lasts as long as the program. */
TAC_API const tac_file *tac_shipped_game_file(const char *game, const char *name);
/* Works as tac_content_load_path, but `game` may also be the name of a shipped game. A folder with
 * that name is loaded instead if it holds game.xml. */
TAC_API tac_content *tac_content_load_game(const char *game, const char *const *add_ons,
                                           int32_t add_on_count, const tac_content_desc *desc,
                                           tac_error *error);

/* The built-in components, together with those of some modules. */
typedef struct tac_modules tac_modules;

/* Makes a set that has only the built-in components. */
TAC_API tac_modules *tac_modules_create(void);
/* Frees the set. Destroy any content that was loaded with its components first. The modules' code
 * is never unloaded. */
TAC_API void tac_modules_destroy(tac_modules *modules);
/* Loads a module and runs its code, so the path must be one that the user gave. The module finds
 * the API among the process's global symbols. Its components hide built-in ones of the same names.
 * Fails if it is not a module of this major version, or defines a component that another has. */
TAC_API bool tac_modules_load(tac_modules *modules, const char *path, tac_error *error);
/* Returns the components, for a descriptor. The array is lent until the next load. */
TAC_API tac_natives tac_modules_natives(const tac_modules *modules);

#endif
