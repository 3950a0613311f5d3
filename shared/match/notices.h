/* The reports that wait for tac_match_poll. */
#ifndef TAC_MATCH_NOTICES_H
#define TAC_MATCH_NOTICES_H

#include "match/report.h"
#include "sim/sim.h"

/* Zero is empty. */
typedef struct tac_notices {
    TAC_ARRAY(tac_report *) queue;
    int32_t next; /* in the queue */
    tac_report *lent;
    int32_t overflows;              /* how many of the simulation's have been reported */
    int64_t losses[TAC_LOSS_KINDS]; /* likewise, of each kind */
    bool is_final;                  /* the match is finished, so the losses are final totals */
} tac_notices;

/* Begins a report whose JSON has "event". With NULL, the JSON stays empty. */
tac_report *tac_notice_begin(const char *event);
/* Closes the report and queues it. The queue owns it. */
void tac_notices_post(tac_notices *notices, tac_report *report, bool ok);
/* As tac_match_poll. Overflows and losses are found by looking at the simulation. */
const tac_report *tac_notices_next(tac_notices *notices, const tac_sim *sim);
void tac_notices_free(tac_notices *notices);

#endif
