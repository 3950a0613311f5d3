/* Finding a desync on one machine. A twin simulation is restored from a snapshot on every tick, so
 * it has no caches, and it runs with the other vector setting. It is compared with the match's own
 * simulation after every stage. */
#ifndef TAC_MATCH_TWIN_H
#define TAC_MATCH_TWIN_H

#include "match/match.h"

typedef enum tac_twin_fault_kind {
    TAC_TWIN_FAULT_OUTSIDE,  /* it reads something that is not state: a static, an address, a clock
                              */
    TAC_TWIN_FAULT_CACHE,    /* it gives other results when its cache is dropped */
    TAC_TWIN_FAULT_VECTOR,   /* its vector code and its portable code differ */
    TAC_TWIN_FAULT_UNMARKED, /* it changed a value and left the dirty flag clear */
    TAC_TWIN_FAULT_SNAPSHOT, /* the state did not survive a snapshot */
    TAC_TWIN_FAULT_ROLLBACK, /* the sync test found that it gives other results after a rollback */
} tac_twin_fault_kind;

/* What a component did wrong. It borrows nothing. */
typedef struct tac_twin_fault {
    tac_twin_fault_kind kind;
    char component[TAC_MAX_NAME_BYTES + 1]; /* or the name of one of the engine's own stages */
    tac_difference difference;              /* the twin's value, or the old one, is `expected` */
} tac_twin_fault;

/* Implements tac_match_add_twin. The first fault is also copied to `found`, unless that is NULL. */
bool tac_twin_attach(tac_match *match, tac_twin_fault *found, tac_error *error);

/* Counts a desync, and posts its notice. */
void tac_twin_fault_report(const tac_twin_fault *fault, tac_match *match);
/* Appends a sentence that says what the component did wrong. */
void tac_twin_fault_print(const tac_twin_fault *fault, tac_buffer *out);
/* Writes a JSON object with the fault's component and kind. */
void tac_twin_fault_json(const tac_twin_fault *fault, tac_json *json, const char *key);

#endif
