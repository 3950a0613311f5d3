/* Undo and redo for a sandbox. The editor is not part of the simulation's state. It replaces each
 * undo or redo with the ordinary commands that reverse an earlier edit. */
#ifndef TAC_MATCH_EDITOR_H
#define TAC_MATCH_EDITOR_H

#include "sim/sim.h"

/* The commands that reverse one edit, undo or redo. */
typedef struct tac_reversal {
    int32_t seat;
    tac_commands commands;
} tac_reversal;

typedef TAC_ARRAY(tac_reversal) tac_reversals;

/* An edit that was given for this tick. The reversal of an undo goes on the redo stack, and any
 * other goes on the undo stack. A fresh edit also empties its seat's redo stack. */
typedef struct tac_edit_given {
    int32_t seat;
    uint32_t sequence;
    bool is_undo, is_fresh;
} tac_edit_given;

/* A zeroed editor is ready for use. Each seat undoes only its own edits. */
typedef struct tac_editor {
    tac_reversals undo, redo;
    TAC_ARRAY(tac_edit_given) given;
} tac_editor;

/* Appends the command to `out`. For an undo or a redo of an earlier tick's edit, it appends the
 * commands that reverse that edit instead. Consecutive edits with the same seat and sequence number
 * are undone together. */
void tac_editor_give(tac_editor *editor, const tac_sim *sim, const tac_command *command,
                     tac_commands *out);
/* Stores the reversals of the edits that have just run. Call it after each step. */
void tac_editor_observe(tac_editor *editor, const tac_sim *sim);
void tac_editor_free(tac_editor *editor);

#endif
