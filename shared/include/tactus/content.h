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

/* --- What content holds. Pointers are lent for the life of the content. */

/* A world with no rows, for tactus/reflect.h. */
TAC_API const tac_world *tac_content_empty_world(const tac_content *content);
/* The fewest and the most seats that its scenario takes. */
TAC_API int32_t tac_content_min_seats(const tac_content *content);
TAC_API int32_t tac_content_max_seats(const tac_content *content);
/* The team that the parameter `teams` puts a seat on, or 0. */
TAC_API int32_t tac_content_team(const tac_content *content, int32_t seat);
/* Whether the game counts a seat as defeated. `world` must be of this game, and may be a view. */
TAC_API bool tac_content_is_defeated(const tac_content *content, const tac_world *world,
                                     int32_t seat);
/* The name of a level of the computer player. Levels count from 1. NULL past the last. */
TAC_API const char *tac_content_level_name(const tac_content *content, int32_t level);
/* Reads levels' names or numbers, with commas between, into `count` levels. The last that is given
 * goes for the rest. With NULL for `text`, all are the default level, or 0 if the game has no
 * levels. */
TAC_API bool tac_content_parse_levels(const tac_content *content, const char *text, int32_t *levels,
                                      int32_t count, tac_error *error);
/* The stages of a tick, in order from 0: the commands, each component that does anything, and the
 * removals and spawns. The first function gives a stage's name, and the second its phase's. Both
 * are NULL past the last. */
TAC_API const char *tac_content_stage_name(const tac_content *content, int32_t stage);
TAC_API const char *tac_content_stage_phase(const tac_content *content, int32_t stage);

/* --- Bundles. A bundle is all that is needed to load the same content on another machine: its
 * files, scenario, parameters and revisions. Replays and servers carry one. */

typedef struct tac_bundle tac_bundle;

typedef struct tac_file {
    const char *name;
    tac_bytes bytes;
} tac_file;

TAC_API const tac_bundle *tac_content_bundle(const tac_content *content);
/* Makes a bundle of files that are in memory. The first is the entry. Their names and bytes must
 * outlive it. */
TAC_API tac_bundle *tac_bundle_create(const tac_file *files, int32_t count);
/* Writes a bundle as bytes, if they fit in `size`. Returns how many it takes. */
TAC_API size_t tac_bundle_write(const tac_bundle *bundle, void *out, size_t size);
/* Makes a bundle from a copy of such bytes. */
TAC_API tac_bundle *tac_bundle_read(tac_bytes bytes, tac_error *error);
/* Only for a bundle that was created or read. */
TAC_API void tac_bundle_destroy(tac_bundle *bundle);
/* A descriptor for its files, scenario and parameters, with no natives. It borrows from the bundle.
 */
TAC_API tac_content_desc tac_bundle_desc(const tac_bundle *bundle);
/* Loads it with the revisions that it names. TAC_ERROR_VERSION if `natives` lacks one of them. */
TAC_API tac_content *tac_bundle_load(const tac_bundle *bundle, tac_natives natives,
                                     tac_error *error);
/* False, with what to tell the user, if a module that it used is not among `natives`, or is there
 * as another build. */
TAC_API bool tac_bundle_modules_match(const tac_bundle *bundle, tac_natives natives,
                                      tac_error *notice);

/* --- Outlines. An outline lists the choices that a game offers, and needs no native component. Its
 * parameters are those of the game and of the bundle's scenario. Indexes count from 0, and a text
 * is NULL past the last. Texts are lent for the life of the outline. */

typedef struct tac_outline tac_outline;

/* The bundle must outlive the outline. */
TAC_API tac_outline *tac_outline_read(const tac_bundle *bundle, tac_error *error);
TAC_API void tac_outline_destroy(tac_outline *outline);

/* A scenario's name, and its description, which may be "". */
TAC_API const char *tac_outline_scenario(const tac_outline *outline, int32_t index);
TAC_API const char *tac_outline_scenario_about(const tac_outline *outline, int32_t index);
/* Likewise for a parameter. */
TAC_API const char *tac_outline_param_name(const tac_outline *outline, int32_t index);
TAC_API const char *tac_outline_param_about(const tac_outline *outline, int32_t index);
TAC_API tac_kind tac_outline_param_kind(const tac_outline *outline, int32_t index);
/* As tac_field_label. */
TAC_API const char *tac_outline_param_label(const tac_outline *outline, int32_t index,
                                            int32_t value);
/* The value that the parameter has, given or by default, in the form that tac_param takes. */
TAC_API const char *tac_outline_param_value(const tac_outline *outline, int32_t index);

#endif
