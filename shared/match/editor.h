/* Undo and redo for a sandbox. The editor stands beside the simulation, outside its state, and
 * turns each into the commands that reverse an edit. */
#ifndef TAC_MATCH_EDITOR_H
#define TAC_MATCH_EDITOR_H

#include "sim/sim.h"

/* The commands that reverse one edit, undo or redo. */
typedef struct tac_reversal {
    int32_t seat;
    tac_commands commands;
} tac_reversal;

typedef TAC_ARRAY(tac_reversal) tac_reversals;

/* What was given on this tick, and which stack its reversal is to go on. */
typedef struct tac_edit_given {
    int32_t seat;
    uint32_t sequence;
    bool is_undo, is_fresh;
} tac_edit_given;

/* Zero is ready for use. Each seat undoes only its own edits. */
typedef struct tac_editor {
    tac_reversals undo, redo;
    TAC_ARRAY(tac_edit_given) given;
} tac_editor;

/* Adds the command to the coming tick's; or for an undo or a redo of an earlier tick's edit, what
 * that comes to. Edits in a row that have one seat and sequence number are undone together. */
void tac_editor_give(tac_editor *editor, const tac_sim *sim, const tac_command *command,
                     tac_commands *out);
/* After each step. */
void tac_editor_observe(tac_editor *editor, const tac_sim *sim);
void tac_editor_free(tac_editor *editor);

#endif
