/* Explaining one entity's tick: what why.c, why_steps.c and why_summary.c share. */
#ifndef TAC_TOOLS_WHY_H
#define TAC_TOOLS_WHY_H

#include "logic/trace.h"
#include "match/match.h"

/* The kinds of sentence in the summary, in the order in which they come. */
typedef enum tac_why_topic {
    TAC_WHY_FAILURES, /* failed asserts, and refused commands */
    TAC_WHY_FATE,     /* the end of the match; its removal, or its change of type */
    TAC_WHY_CHANGES,  /* that effects made to its fields */
    TAC_WHY_WASTED,   /* writes that came to nothing */
    TAC_WHY_SWITCHES, /* components that have just stopped */
    TAC_WHY_DEEDS,    /* its writes to other entities */
    TAC_WHY_IDLE,     /* components that did not run */
    TAC_WHY_NATIVE,   /* changes that only native components made */
    TAC_WHY_TOPICS
} tac_why_topic;

typedef struct tac_explainer {
    tac_run *run;
    tac_trace trace;
    tac_traced_entity subject;
    bool had_ended;                 /* the match, before this tick */
    TAC_ARRAY(const char *) stages; /* by step: the name of the stage that it was in */
    tac_string_list sentences[TAC_WHY_TOPICS];
} tac_explainer;

/* --- why_steps.c */

/* Appends "zombie 12", "the world" or "none". */
void tac_why_print_entity(const tac_explainer *e, tac_traced_entity entity, tac_buffer *out);
/* Appends "Health.hp" or "Hand.cards[2]". */
void tac_why_print_field(const tac_explainer *e, const tac_write *write, tac_buffer *out);
/* Appends a value of the write's field. */
void tac_why_print_value(const tac_explainer *e, const tac_write *write, int32_t value,
                         tac_format format, tac_buffer *out);
/* Appends the list of a sort or a shuffle, as it was before or after: "[3, 1, 2]". */
void tac_why_print_list(const tac_explainer *e, const tac_trace_step *step, bool is_after,
                        tac_format format, tac_buffer *out);
/* Appends "combat.xml:31". */
void tac_why_print_place(tac_source_span spot, tac_buffer *out);
/* Appends why a write came to nothing, as in "lost to the set by archer 3". */
void tac_why_print_waste(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out);
/* Appends lines for the steps from `first` on, and adds them to an array of JSON that is open. */
void tac_why_print_steps(const tac_explainer *e, int32_t first, tac_buffer *out, tac_json *json);

/* --- why_summary.c */

/* Adds the sentences that the finished trace gives rise to, and then writes the whole summary. */
void tac_why_summarise(tac_explainer *e, const tac_match *match, tac_buffer *out, tac_json *json);

#endif
