/* Reading a look. Each function reports its mistakes, and then gives a default. */
#ifndef TAC_CONTENT_LOOKS_READER_H
#define TAC_CONTENT_LOOKS_READER_H

#include "content/expr/formulas.h"
#include "content/loader/loader.h"
#include "content/looks/look.h"

/* Reads the look among a loader's declarations, against a finished schema. The loader must have
 * read at least its parameters, and it must outlive the look, or else its results must. Mistakes go
 * to its report, and pictures and sounds into its bundle. The map's tiles are kept only on request.
 */
tac_look *tac_look_build(tac_loader *loader, const tac_schema *schema, bool keeps_tiles);
/* The caller destroys the result (names.c). */
tac_model *tac_look_model_create(const tac_loader *loader, const tac_schema *schema);

/* What a file is used as. These are also scopes in a reader's `indexes`. */
typedef enum tac_media_use { TAC_USE_PICTURE, TAC_USE_SOUND, TAC_USE_MUSIC } tac_media_use;
enum {
    TAC_LOOK_SCOPE_SHEETS = TAC_USE_MUSIC + 1,
    TAC_LOOK_SCOPE_WHOLE_PICTURES /* and the next */
};

/* How far from the middle of a drawing a shape may lie, in units of its size. */
enum { TAC_DRAWING_REACH = 8 };

typedef struct tac_look_reader {
    tac_look *look;
    const tac_schema *schema;
    tac_nodes nodes;  /* the <look>s */
    tac_arena *arena; /* the look's */
    tac_mistakes *report;
    tac_resolver *resolver;
    tac_formula_names names; /* for the formulas that are now being read */
    bool in_drawing;
    const tac_environment
        *outer; /* has the names of the <list>s round those formulas, or is NULL */
    tac_source_span *binding_spots; /* where each binding is written; NULL if they are defaults */

    tac_loader *loader;
    tac_names indexes; /* of files by use, and of sheets; the scopes are TAC_LOOK_SCOPE_... */
    int32_t pixel_count, listed_frame_count; /* counted against the limits so far */
    float sound_seconds;                     /* likewise */
} tac_look_reader;

/* --- Attributes (attributes.c). A formula that is absent or has a mistake is NULL. */

/* Returns what the formulas that are now being read may name. */
tac_environment tac_look_environment(tac_look_reader *reader);
/* `labels` are those that a bare word may be one of. */
const tac_formula *tac_look_parse(tac_look_reader *reader, tac_text text, tac_labels labels);
const tac_formula *tac_look_formula(tac_look_reader *reader, const tac_xml *node, const char *name);
/* The same, except that a formula with a mistake is false. (A NULL condition holds.) */
const tac_formula *tac_look_condition(tac_look_reader *reader, const tac_xml *node,
                                      const char *name);
tac_phrase tac_look_phrase(tac_look_reader *reader, const tac_xml *node, const char *name);
/* These make a formula from a tree, from a constant, and from a field of `self`. */
const tac_formula *tac_look_wrap(tac_look_reader *reader, const tac_expr *expr);
const tac_formula *tac_look_constant(tac_look_reader *reader, tac_kind kind, int32_t value);
const tac_formula *tac_look_own_field(tac_look_reader *reader, int32_t field);

float tac_look_number(tac_look_reader *reader, const tac_xml *node, const char *name, float low,
                      float high, float fallback);
tac_ink tac_look_ink(tac_look_reader *reader, const tac_xml *node, const char *name,
                     tac_ink fallback);
tac_colour tac_look_colour(tac_look_reader *reader, const tac_xml *node, const char *name,
                           tac_colour fallback);
const char *tac_look_text(tac_look_reader *reader, const tac_xml *node, const char *name,
                          const char *fallback);
/* Returns a name as tac_print_as_words prints it. */
const char *tac_look_words(tac_look_reader *reader, const char *name);
/* Reads a list of types and components. A type includes those that extend it, and a component
 * stands for the types that have it. */
tac_type_set tac_look_types(tac_look_reader *reader, const tac_xml *node, const char *name);
/* Returns -1 if the name is unknown. */
int32_t tac_look_command(tac_look_reader *reader, tac_text name);
/* Reports a mistake and returns false if a list that has `count` items is full. */
bool tac_look_has_room(tac_look_reader *reader, const tac_xml *node, int32_t count, int32_t limit);

/* Returns the kind of command that follows the game's own, before any of the sandbox's edits. */
int32_t tac_look_declared_end(const tac_schema *schema);

/* --- Who is sent what a formula reads (secrecy.c). */

/* Whether it reads no field that is sent only to its owner. */
bool tac_look_reaches_allies(const tac_schema *schema, const tac_formula *formula);
/* Whether its value for a seat's entity is surely the same in every seat's view. */
bool tac_look_is_public(const tac_schema *schema, int32_t seat_type, const tac_formula *formula);

/* --- Pictures and sounds as files (media.c). */

/* Returns the index of a file among the look's pictures or clips. If the file cannot be used, it
 * has a `fault` and no bytes, and nothing is reported. */
int32_t tac_look_find_media(tac_look_reader *reader, tac_text path, tac_media_use use);
/* The same, but it reports a fault. */
int32_t tac_look_media(tac_look_reader *reader, tac_text path, tac_media_use use);
/* Reports what is wrong with a picture or a sound. That is a mistake if the loader checks media,
 * and otherwise a warning, so that it never stops a match. */
#define TAC_MEDIA_MISTAKE(reader, ...)                                                             \
    ((reader)->loader->desc.checks_media ? tac_mistakes_error                                      \
                                         : tac_mistakes_warning)((reader)->report, __VA_ARGS__)

/* --- Sprites (sprites.c) and particles (particles.c). */

typedef TAC_ARRAY(tac_animation) tac_animations;

/* Completes a shape from a <sprite>, and appends its animations. Returns false after a mistake. */
bool tac_look_read_sprite(tac_look_reader *reader, const tac_xml *node, tac_look_shape *shape,
                          tac_animations *animations);
/* Returns the index of the sheet that the attribute `sheet` names, or -1. */
int32_t tac_look_sheet(tac_look_reader *reader, const tac_xml *node);
/* Reads the attribute `frames`, which lists frames of that sheet. */
tac_look_list tac_look_frames(tac_look_reader *reader, const tac_xml *node, int32_t sheet);
/* Returns the index of the new stream or burst, or -1 past the limit. */
int32_t tac_look_read_particles(tac_look_reader *reader, const tac_xml *node);

/* --- Sounds (sounds.c). */

/* Adds the sound whose files an attribute lists. Returns its index, or -1. */
int32_t tac_look_read_sound(tac_look_reader *reader, const tac_xml *node, const char *name);

/* --- What panels and stories share with the rest. */

/* Reads the shapes, sprites and texts of a <picture> (drawings.c). */
const tac_drawing *tac_look_read_picture(tac_look_reader *reader, const tac_xml *node);
/* Reads a <button> or a <click>, whose command is -1 after a mistake. If it passes a type, `it` is
 * left in scope (interface.c). */
tac_look_action tac_look_read_action(tac_look_reader *reader, const tac_xml *node);
/* Reads what sets a reaction off, and leaves its event's names in scope. Returns false if nothing
 * can (reactions.c). */
bool tac_look_read_cause(tac_look_reader *reader, const tac_xml *node, tac_reaction *reaction);
/* Adds a widget, and then those that the element holds. Returns false past the limit (widgets.c).
 */
bool tac_look_add_widget(tac_look_reader *reader, const tac_xml *node, tac_widget widget);
/* Reads a formula that must give an entity, or if `may_be_type`, a type. */
const tac_formula *tac_look_subject(tac_look_reader *reader, const tac_xml *node, const char *name,
                                    bool may_be_type);
/* These are in story.c. */
void tac_look_read_objective(tac_look_reader *reader, const tac_xml *node);
void tac_look_read_dialogue(tac_look_reader *reader, const tac_xml *node);
void tac_look_read_shot(tac_look_reader *reader, const tac_xml *node);

/* --- These are in the order in which they are called. */

void tac_look_read_sheets(tac_look_reader *reader);
void tac_look_read_drawings(tac_look_reader *reader);
void tac_look_read_bindings(tac_look_reader *reader);
/* Reads panels, objectives, dialogue and shots (widgets.c). */
void tac_look_read_widgets(tac_look_reader *reader);
void tac_look_read_interface(tac_look_reader *reader);
/* Reads notices, flashes, bursts and sounds (reactions.c). */
void tac_look_read_reactions(tac_look_reader *reader);
void tac_look_read_music(tac_look_reader *reader);
/* Reads the pictures of the game's maps, and the tiles of the chosen one (tiles.c). */
void tac_look_read_tiles(tac_look_reader *reader, bool keeps_tiles);
/* Warns of each bound control that a player would otherwise use for something else. */
void tac_look_warn_of_clashes(tac_look_reader *reader);

enum { TAC_LOOK_KEY_DELETE = 127 }; /* any other key of a button is a lower-case letter */

#endif
