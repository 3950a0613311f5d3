/* Loading a game from its XML. */
#ifndef TACTUS_CONTENT_H
#define TACTUS_CONTENT_H

#include <tactus/component.h>

/* Where a game's files come from. Names are relative to the first file's folder, with '/'. */
typedef struct tac_files {
    void *context;
    /* The bytes are lent until the next call. */
    bool (*read)(void *context, const char *name, tac_bytes *bytes, tac_error *error);
    /* What messages call the file, lent likewise. May be NULL. */
    const char *(*path_of)(void *context, const char *name);
    /* Add-ons are read after the game, from "+1/mod.xml", "+2/mod.xml" and so on. */
    int32_t add_on_count;
    /* Calls `visit` with the name, without its folder, of each file in `folder`, which is "" or
     * ends in '/'. It is how a map's Tiled project is found. May be NULL. */
    void (*list)(void *context, const char *folder, void (*visit)(void *visitor, const char *name),
                 void *visitor);
    /* For files that state an encoding other than UTF-8. NULL is the system's own, or in
     * libtactus-core, none. */
    const tac_converter *converter;
} tac_files;

typedef struct tac_param {
    const char *name, *value;
} tac_param;

/* Lent for the length of the call that reports it. */
typedef struct tac_diagnostic {
    bool is_warning;
    const char *file;
    int32_t line, column; /* from 1; the column counts characters */
    const char *message;
    const char *excerpt; /* two lines: the source, and a mark under the place */
} tac_diagnostic;

typedef struct tac_content_desc {
    tac_files files;
    const char *entry; /* the first file; NULL is "game.xml" */
    tac_natives natives;
    const char *scenario; /* NULL is the first */
    const tac_param *params;
    int32_t param_count;
    /* Called for every mistake and warning, in the order of the files. May be NULL. */
    void (*report)(void *context, const tac_diagnostic *diagnostic);
    void *report_context;
    /* Leave it 0, for the newest rules. A stored replay is loaded with the revision that it names.
     */
    int32_t rules_revision;
} tac_content_desc;

/* A game, checked and resolved for one scenario and one set of parameters. It never changes, so any
 * number of simulations and threads may share it. */
typedef struct tac_content tac_content;

/* It copies all that it needs but the natives' descriptors. NULL on failure. For TAC_ERROR_CONTENT
 * the message is the first mistake that was reported. */
TAC_API tac_content *tac_content_load(const tac_content_desc *desc, tac_error *error);
TAC_API void tac_content_destroy(tac_content *content);

/* A game as a match carries it: its files, scenario and parameters, and the revisions that
 * it uses. */
typedef struct tac_bundle tac_bundle;

/* Returns the bundle's files, entry, scenario and parameters, which are lent by the bundle. */
TAC_API tac_content_desc tac_bundle_desc(const tac_bundle *bundle);
/* Loads the bundle's game, which the caller destroys. Fails with TAC_ERROR_VERSION if `natives`
 * lacks a revision that the bundle uses. */
TAC_API tac_content *tac_bundle_load(const tac_bundle *bundle, tac_natives natives,
                                     tac_error *error);
/* Returns false, with a notice for the user, if the bundle uses a module that `natives` lacks or
 * has another build of. */
TAC_API bool tac_bundle_modules_match(const tac_bundle *bundle, tac_natives natives,
                                      tac_error *notice);

#endif
