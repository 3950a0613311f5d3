/* Reading a look. Each function reports its mistakes, and then gives a default. */
#ifndef TAC_CONTENT_LOOKS_READER_H
#define TAC_CONTENT_LOOKS_READER_H

#include "content/expr/formulas.h"
#include "content/loader/loader.h"
#include "content/looks/look.h"

/* Reads the look among a loader's declarations, against a finished schema. The loader must have
 * read at least its parameters, and its model must outlive the look. Mistakes go to its report. */
tac_look *tac_look_build(const tac_loader *loader, const tac_schema *schema);
/* The caller destroys the result (names.c). */
tac_model *tac_look_model_create(const tac_loader *loader, const tac_schema *schema);

typedef struct tac_look_reader {
    tac_look *look;
    const tac_schema *schema;
    tac_nodes nodes;  /* the <look>s */
    tac_arena *arena; /* the look's */
    tac_mistakes *report;
    tac_resolver *resolver;
    tac_formula_names names; /* for the formulas that are now being read */
    bool in_drawing;
    tac_source_span *binding_spots; /* where each binding is written; NULL if they are defaults */
} tac_look_reader;

/* --- Attributes (attributes.c). A formula that is absent or has a mistake is NULL. */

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

/* --- drawings.c, bindings.c and interface.c, in the order in which they are called. */

void tac_look_read_drawings(tac_look_reader *reader);
void tac_look_read_bindings(tac_look_reader *reader);
void tac_look_read_interface(tac_look_reader *reader);
/* Warns of each bound control that a player would otherwise use for something else. */
void tac_look_warn_of_clashes(tac_look_reader *reader);

#endif
