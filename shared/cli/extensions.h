/* What the user adds to a game: add-ons in XML with --mod, and modules in C with --module. */
#ifndef TAC_CLI_EXTENSIONS_H
#define TAC_CLI_EXTENSIONS_H

#include "cli/options.h"
#include <tactus/games.h>

typedef struct tac_extensions {
    tac_words add_ons, modules;
    tac_modules *loaded; /* NULL until a module is given */

    tac_option table[3];        /* --mod, --module */
    tac_option module_table[2]; /* --module */
} tac_extensions;

/* Fills in the tables of options. They point into the struct, which must then not be moved. A
 * module is loaded when its option is parsed. */
void tac_extensions_init(tac_extensions *extensions);
/* Frees the extensions. Destroy any content that was loaded with their components first. */
void tac_extensions_free(tac_extensions *extensions);

/* Returns the built-in components, followed by the modules'. `extensions` may be NULL. */
tac_natives tac_extensions_natives(const tac_extensions *extensions);
/* Warns if the match's modules are missing, or are other builds. */
void tac_extensions_warn(const tac_extensions *extensions, const tac_bundle *match);

#endif
