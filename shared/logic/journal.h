/* An undo log, so that a macro whose step is refused can take back the steps before it.
 *
 * Whatever changes the world for a command first saves what it is about to change. While the
 * journal is closed, saving does nothing. */
#ifndef TAC_LOGIC_JOURNAL_H
#define TAC_LOGIC_JOURNAL_H

#include "logic/changes.h"
#include "logic/log.h"

struct tac_run;

/* Zero is a closed journal. It keeps its memory from one macro to the next. */
typedef struct tac_journal {
    bool is_open;
    TAC_ARRAY(struct tac_journal_entry) entries;
    tac_ints values; /* the values that the entries have saved */

    /* These are as they were when the journal was opened. */
    TAC_ARRAY(struct tac_event_queue) event_queues;
    tac_loss losses[TAC_LOSS_KINDS];
    int32_t last_id, id_span, new_entity_count, overflow_count, logged_spawn_count;
    tac_log_mark log;
    int32_t traced_step_count;
} tac_journal;

/* Starts recording. No change may be queued when the journal is opened or rolled back. */
void tac_journal_open(struct tac_run *run);
/* Stops recording, and keeps the changes. */
static inline void tac_journal_close(tac_journal *journal) { journal->is_open = false; }
/* Puts the world and the queues of events back as they were, and closes the journal. */
void tac_journal_roll_back(struct tac_run *run);
void tac_journal_free(tac_journal *journal);

/* Call one of these before a write, or before any change to a field. */
void tac_journal_save_write(tac_journal *journal, const tac_world *world, const tac_write *write);
void tac_journal_save_field(tac_journal *journal, const tac_world *world, tac_entity entity,
                            int32_t field);
/* Call this before the entities are removed, change type or change in any other way. Some of them
 * may be dead. */
void tac_journal_save_entities(tac_journal *journal, const tac_world *world,
                               const tac_entity *entities, int32_t count);
/* Call this after the entities have been spawned. */
void tac_journal_note_spawns(tac_journal *journal, const tac_entity *entities, int32_t count);

#endif
