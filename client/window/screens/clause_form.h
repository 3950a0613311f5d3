/* The form in which the sandbox's user edits one trigger or one transition. */
#ifndef TACTUS_WINDOW_SCREENS_CLAUSE_FORM_H
#define TACTUS_WINDOW_SCREENS_CLAUSE_FORM_H

#include "draw/ui.h"
#include <tactus/sandbox.h>

enum { FORM_FIELDS = 14, FORM_ATTRIBUTES = 32, EFFECTS_BYTES = 32 << 10 };

/* What has been typed, which stays until another clause is opened. */
typedef struct clause_form {
    bool is_transition;
    int32_t kind; /* what fires a trigger, or how a transition moves; see clause_form.c */
    char values[FORM_FIELDS][sizeof(short_string)];
    char target[TAC_NAME_SIZE]; /* of a transition */
    char effects[EFFECTS_BYTES];
    scroll effects_scroll;
    bool is_too_long; /* the clause does not fit these buffers, and can only be looked at */
} clause_form;

/* One of the two dialogs. It knows what it shows by name and by text, since a reload may renumber.
 * A zeroed one shows the first list, and no clause. */
typedef struct clause_editor {
    char machine[TAC_NAME_SIZE], state[TAC_NAME_SIZE]; /* "" for the machine's own transitions */
    enum { FORM_CLOSED, FORM_NEW, FORM_OPEN } mode;
    int32_t index;        /* of the open clause */
    uint64_t clause_hash; /* of that clause, as the game has it */
    uint64_t form_hash;   /* of the form, when it was filled in */
    clause_form form;
    scroll state_scroll, list_scroll;
} clause_editor;

/* Fills in the form from a clause, or with NULL, for a new one. */
void clause_form_fill(clause_form *f, bool is_transition, const tac_clause *clause);
/* Returns the clause that the form holds. It points into the form and into `attributes`. It keeps
 * any attributes of `original`, which may be NULL, that the form has no field for. */
tac_clause clause_form_read(const clause_form *f, const tac_clause *original,
                            tac_param attributes[FORM_ATTRIBUTES]);
/* Draws the form for a clause of this list. Returns true if the user has asked to apply it. */
bool clause_form_draw(clause_form *f, ui *u, box room, const tac_sandbox *engine,
                      tac_clause_list list);

/* Says in words when a clause fires, and for a transition, where it leads. */
short_string clause_summary(const tac_clause *clause, bool is_transition);
/* Returns the start of a text, with each run of space as one space. */
short_string on_one_line(const char *text);

#endif
