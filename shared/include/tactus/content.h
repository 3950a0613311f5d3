/* Loading a game from its XML. */
#ifndef TACTUS_CONTENT_H
#define TACTUS_CONTENT_H

#include <tactus/component.h>
#include <tactus/prediction.h>

/* A source of a game's files. Names are relative to the first file's folder, and use '/'. */
typedef struct tac_files {
    void *context;
    /* Reads a whole file. Its bytes must stay valid until the next call. */
    bool (*read)(void *context, const char *name, tac_bytes *bytes, tac_error *error);
    /* Returns the path that messages show for a file, valid until the next call. May be NULL. */
    const char *(*path_of)(void *context, const char *name);
    /* Add-ons are read after the game, from "+1/mod.xml", "+2/mod.xml" and so on. */
    int32_t add_on_count;
    /* Calls `visit` with the name, without its folder, of each file in `folder`, which is "" or
     * ends in '/'. It is how a map's Tiled project is found. May be NULL. */
    void (*list)(void *context, const char *folder, void (*visit)(void *visitor, const char *name),
                 void *visitor);
    /* Converts files that state an encoding other than UTF-8. NULL means the system's converter, or
     * in libtactus-core, none. */
    const tac_converter *converter;
} tac_files;

/* One of a game's parameters, with its value as text. */
typedef struct tac_param {
    const char *name, *value;
} tac_param;

/* Every game takes a parameter of this name, which its rules cannot read. With it, a generated map
 * comes from that number, and the match's seed chooses only who starts where. */
#define TAC_MAP_SEED_PARAM "map-seed"

/* A mistake or a warning, with its place. It is lent for the length of the call that reports it. */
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
    /* Is called for every mistake and warning, in the order of the files. May be NULL. */
    void (*report)(void *context, const tac_diagnostic *diagnostic);
    void *report_context;
    /* Leave it 0, for the newest rules. A stored replay is loaded with the revision that it names.
     */
    int32_t rules_revision;
    /* Examines the game's pictures and sounds, and counts one that is missing or damaged as a
     * mistake. Otherwise they are only read, and never stop a game from loading. */
    bool checks_media;
} tac_content_desc;

/* A game, checked and resolved for one scenario and one set of parameters. It never changes, so any
 * number of simulations and threads may share it. */
typedef struct tac_content tac_content;

/* Loads and checks a game. It copies everything except the natives' descriptors, which must outlive
 * the content. If it fails with TAC_ERROR_CONTENT, the message is the first mistake. */
TAC_API tac_content *tac_content_load(const tac_content_desc *desc, tac_error *error);
/* Frees the content. Destroy its simulations and matches first. */
TAC_API void tac_content_destroy(tac_content *content);

/* --- What content holds. Pointers are lent for the life of the content. */

/* Returns a world that has the game's declarations and no rows, for tactus/reflect.h. */
TAC_API const tac_world *tac_content_empty_world(const tac_content *content);
/* These two return the fewest and the most seats that the scenario takes. */
TAC_API int32_t tac_content_min_seats(const tac_content *content);
TAC_API int32_t tac_content_max_seats(const tac_content *content);
/* Returns whether the scenario generates a new map for each match. */
TAC_API bool tac_content_generates_map(const tac_content *content);
/* Returns whether the parameter `teams` can put seats on teams, which needs a seat type that has
 * the component Team. */
TAC_API bool tac_content_takes_teams(const tac_content *content);
/* Returns the team that the parameter `teams` puts a seat on, or 0. */
TAC_API int32_t tac_content_team(const tac_content *content, int32_t seat);
/* Returns whether the game counts a seat as defeated. `world` must be of this game, and may be a
 * view. */
TAC_API bool tac_content_is_defeated(const tac_content *content, const tac_world *world,
                                     int32_t seat);
/* Returns the name of a level of the computer player, or NULL if there is no such level. Levels
 * count from 1. */
TAC_API const char *tac_content_level_name(const tac_content *content, int32_t level);
/* Parses a list of levels' names or numbers, separated by commas, into the `count` items of
 * `levels`. The last level in the list is repeated to fill the rest. If `text` is NULL, every item
 * is the default level, or 0 if the game has no levels. To check the text and store nothing, pass
 * NULL and a count of 0. */
TAC_API bool tac_content_parse_levels(const tac_content *content, const char *text, int32_t *levels,
                                      int32_t count, tac_error *error);
/* Returns the argument at `index` of the kind of event that a component stands for, or NULL if
 * there is none. tactus/reflect.h describes it. */
TAC_API const struct tac_argument *tac_content_event_argument(const tac_content *content,
                                                              int32_t component, int32_t index);
/* Returns what the game says about prediction. */
TAC_API tac_prediction tac_content_prediction(const tac_content *content);
/* These two return the name of a stage of the tick, and the name of its phase, or NULL past the
 * last stage. Stages count from 0 in the order in which they run: the commands, each component that
 * does anything, and then the removals and spawns. */
TAC_API const char *tac_content_stage_name(const tac_content *content, int32_t stage);
TAC_API const char *tac_content_stage_phase(const tac_content *content, int32_t stage);

/* --- Bundles. A bundle is all that is needed to load the same content on another machine: its
 * files, scenario, parameters and revisions. Replays and servers carry one. */

typedef struct tac_bundle tac_bundle;

typedef struct tac_file {
    const char *name;
    tac_bytes bytes;
} tac_file;

/* Returns the bundle of what the content was loaded from. It is lent for the life of the
 * content. */
TAC_API const tac_bundle *tac_content_bundle(const tac_content *content);
/* Makes a bundle of files that are in memory, of which the first is the entry. The array is copied,
 * but the names and bytes must outlive the bundle. */
TAC_API tac_bundle *tac_bundle_create(const tac_file *files, int32_t count);
/* Returns the size of the bundle as bytes, and writes them to `out` if they fit in `size`. `out`
 * may be NULL if `size` is 0. */
TAC_API size_t tac_bundle_write(const tac_bundle *bundle, void *out, size_t size);
/* Makes a bundle from bytes that tac_bundle_write wrote. It copies them. */
TAC_API tac_bundle *tac_bundle_read(tac_bytes bytes, tac_error *error);
/* Frees a bundle that came from tac_bundle_create or tac_bundle_read. */
TAC_API void tac_bundle_destroy(tac_bundle *bundle);
/* Returns a descriptor for the bundle's files, scenario and parameters, with no natives. The
 * descriptor borrows from the bundle. */
TAC_API tac_content_desc tac_bundle_desc(const tac_bundle *bundle);
/* Returns the name of the file at `index`, relative to its game's or add-on's folder, or NULL past
 * the last. It sets `*add_on` to that add-on's number, from 1, or to 0. The bundle owns the name.
 */
TAC_API const char *tac_bundle_file(const tac_bundle *bundle, int32_t index, int32_t *add_on);
/* Loads the bundle's game, with the revisions of the rules and natives that the bundle names. Fails
 * with TAC_ERROR_VERSION if `natives` lacks one of them. */
TAC_API tac_content *tac_bundle_load(const tac_bundle *bundle, tac_natives natives,
                                     tac_error *error);
/* Returns whether `natives` has the same build of every module that the bundle used. If it does
 * not, `notice` is a message for the user. */
TAC_API bool tac_bundle_modules_match(const tac_bundle *bundle, tac_natives natives,
                                      tac_error *notice);
/* Returns the name of a component that the bundle takes from a module and that `natives` lacks, or
 * NULL. The bundle owns the name. */
TAC_API const char *tac_bundle_missing_native(const tac_bundle *bundle, tac_natives natives);

/* --- Outlines. An outline lists the choices that a game offers, and needs no native component. Its
 * parameters are those of the game and of the bundle's scenario. Indexes count from 0, and a text
 * is NULL past the last. Texts are lent for the life of the outline. */

typedef struct tac_outline tac_outline;

/* Reads the outline of a bundle's game. The bundle must outlive the outline. */
TAC_API tac_outline *tac_outline_read(const tac_bundle *bundle, tac_error *error);
/* Frees the outline and its texts. */
TAC_API void tac_outline_destroy(tac_outline *outline);

/* These two return a scenario's name, and its description, which may be "". */
TAC_API const char *tac_outline_scenario(const tac_outline *outline, int32_t index);
TAC_API const char *tac_outline_scenario_about(const tac_outline *outline, int32_t index);
/* These three return a parameter's name, its description and its kind. */
TAC_API const char *tac_outline_param_name(const tac_outline *outline, int32_t index);
TAC_API const char *tac_outline_param_about(const tac_outline *outline, int32_t index);
TAC_API tac_kind tac_outline_param_kind(const tac_outline *outline, int32_t index);
/* Returns the label of one value of a parameter that is an enumeration, or NULL past the last. */
TAC_API const char *tac_outline_param_label(const tac_outline *outline, int32_t index,
                                            int32_t value);
/* Returns whether each seat chooses its own value. A tac_param then lists the seats' labels in
 * turn, with commas between, and tac_outline_param_value gives the default. */
TAC_API bool tac_outline_param_is_per_seat(const tac_outline *outline, int32_t index);
/* Returns the parameter's value, whether given or the default, as text for a tac_param. */
TAC_API const char *tac_outline_param_value(const tac_outline *outline, int32_t index);

typedef enum tac_param_origin {
    TAC_PARAM_PLAIN,
    TAC_PARAM_COMPUTED, /* its default uses another parameter or a function */
    TAC_PARAM_BUILT_IN, /* every game has it, and this one does not declare it */
} tac_param_origin;

/* Returns where a parameter and its default come from, so that a lobby can choose what to show. */
TAC_API tac_param_origin tac_outline_param_origin(const tac_outline *outline, int32_t index);

/* How a lobby should present a parameter. */
typedef struct tac_param_hints {
    const char *label; /* what to call it in place of its name, or "" */
    const char *unit;  /* or "". A number of "ticks" is best shown in seconds. */
    bool is_common;    /* most players will want to see it; the rest may be folded away */
    bool has_min, has_max;
    int32_t min, max; /* as values of the parameter's kind */
} tac_param_hints;

/* Returns a parameter's hints, which are all zero past the last. */
TAC_API tac_param_hints tac_outline_param_hints(const tac_outline *outline, int32_t index);

#endif
