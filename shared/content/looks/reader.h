/* Inside the reading of a look. Each function reports what is mistaken, and gives a default. */
#ifndef TAC_CONTENT_LOOKS_READER_H
#define TAC_CONTENT_LOOKS_READER_H

#include "content/loader/loader.h"
#include "content/looks/look.h"

typedef struct tac_look_reader {
    tac_loader *loader; /* only its report, parameters, <look>s and <type>s are used */
    bool is_checking;   /* and then the names that it has declared */
    tac_look *look;
    const tac_schema *schema;
    tac_arena *arena;
    int32_t *parents; /* by type, or 0 */

    /* What the formulas now being read may name. */
    int32_t event;   /* a component, or -1 */
    int32_t type;    /* what `it` stands for, or 0 */
    bool in_drawing; /* and then `it` is the type of self, which may inherit the drawing */
} tac_look_reader;

/* --- formula_read.c. Absent or mistaken text gives NULL. */

/* `labels` are those that a bare word may be one of. */
const tac_formula *tac_look_parse(tac_look_reader *reader, tac_text text, tac_labels labels);
const tac_formula *tac_look_formula(tac_look_reader *reader, const tac_xml *node, const char *name);
/* As above, but what is mistaken never holds. */
const tac_formula *tac_look_condition(tac_look_reader *reader, const tac_xml *node,
                                      const char *name);
tac_phrase tac_look_phrase(tac_look_reader *reader, const tac_xml *node, const char *name);
const tac_formula *tac_look_constant(tac_look_reader *reader, tac_kind kind, double number);
/* A field of `self`. */
const tac_formula *tac_look_own_field(tac_look_reader *reader, int32_t field);

/* --- values.c: attributes. */

float tac_look_number(tac_look_reader *reader, const tac_xml *node, const char *name, float low,
                      float high, float fallback);
tac_ink tac_look_ink(tac_look_reader *reader, const tac_xml *node, const char *name,
                     tac_ink fallback);
tac_colour tac_look_colour(tac_look_reader *reader, const tac_xml *node, const char *name,
                           tac_colour fallback);
const char *tac_look_text(tac_look_reader *reader, const tac_xml *node, const char *name,
                          const char *fallback);
const char *tac_look_words(tac_look_reader *reader, const char *name);
/* Types, with those that extend them, and components, with the types that have them. */
tac_type_set tac_look_types(tac_look_reader *reader, const tac_xml *node, const char *name);
/* Each gives -1 if the name is unknown. */
int32_t tac_look_type(tac_look_reader *reader, tac_text name);
int32_t tac_look_command(tac_look_reader *reader, tac_text name);
/* False, after reporting it, if a list of this length is full. */
bool tac_look_has_room(tac_look_reader *reader, const tac_xml *node, int32_t count, int32_t limit);

/* --- drawings.c and interface.c. */

void tac_look_read_drawings(tac_look_reader *reader);
void tac_look_read_interface(tac_look_reader *reader);

#endif
