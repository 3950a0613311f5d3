/* A match's notices, which are the reports that tac_match_poll returns. */
#ifndef TAC_MATCH_NOTICES_H
#define TAC_MATCH_NOTICES_H

#include "match/report.h"
#include "sim/sim.h"

/* A zeroed one is empty. */
typedef struct tac_notices {
    TAC_ARRAY(tac_report *) queue;
    int32_t next; /* the index of the next notice in the queue */
    tac_report *lent;
    int32_t overflows;              /* how many overflows have been reported */
    int64_t losses[TAC_LOSS_KINDS]; /* how many losses of each kind have been reported */
    bool is_final;                  /* the match is finished, so the losses are final totals */
} tac_notices;

/* Begins a report whose JSON has the member "event". If `event` is NULL, the JSON stays empty. */
tac_report *tac_notice_begin(const char *event);
/* Closes the report and queues it. The queue owns it. */
void tac_notices_post(tac_notices *notices, tac_report *report, bool ok);
/* Implements tac_match_poll. Overflows and losses are not queued, but are read from the
 * simulation. */
const tac_report *tac_notices_next(tac_notices *notices, const tac_sim *sim);
void tac_notices_free(tac_notices *notices);

#endif
