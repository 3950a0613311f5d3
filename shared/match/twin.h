/* Finding a desync on one machine. A twin simulation is restored from a snapshot on every tick, so
 * it has no caches, and it runs with the other vector setting. It is compared with the match's own
 * simulation after every stage. */
#ifndef TAC_MATCH_TWIN_H
#define TAC_MATCH_TWIN_H

#include "match/match.h"

typedef enum tac_flaw_kind {
    TAC_FLAW_OUTSIDE,  /* it reads something that is not state: a static, an address, a clock */
    TAC_FLAW_CACHE,    /* it gives other results when its cache is dropped */
    TAC_FLAW_VECTOR,   /* its vector code and its portable code differ */
    TAC_FLAW_UNMARKED, /* it changed a value and left the dirty flag clear */
    TAC_FLAW_SNAPSHOT, /* the state did not survive a snapshot */
} tac_flaw_kind;

/* What a component did wrong. It borrows nothing. */
typedef struct tac_flaw {
    tac_flaw_kind kind;
    char component[TAC_MAX_NAME_BYTES + 1]; /* or the name of one of the engine's own stages */
    tac_difference difference;              /* the twin's value, or the old one, is `expected` */
} tac_flaw;

/* Implements tac_match_add_twin. The first fault is also copied to `found`, unless that is NULL. */
bool tac_twin_attach(tac_match *match, tac_flaw *found, tac_error *error);

/* Appends a sentence that says what the component did wrong. */
void tac_flaw_print(const tac_flaw *flaw, tac_buffer *out);
/* Writes a JSON object with the fault's component and kind. */
void tac_flaw_json(const tac_flaw *flaw, tac_json *json, const char *key);

#endif
