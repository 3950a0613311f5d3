/* A query is an expression from outside the game's files that is evaluated on a world, such as a
 * script's expectation. It has no `self`, so it starts from a name (`@dean.StudyInfo.credits`),
 * from `world`, from `seat(1)` or from `entity(7)`. */
#ifndef TAC_CONTENT_QUERY_H
#define TAC_CONTENT_QUERY_H

#include "content/content.h"

typedef struct tac_query tac_query;

/* The expression must be true or false. On failure, `column` is where in `text` the mistake is,
 * from 1. The content must outlive the query. */
tac_query *tac_query_compile(const tac_content *content, const char *text, int32_t *column,
                             tac_error *error);
void tac_query_destroy(tac_query *query);

/* The world's schema must equal the content's. */
bool tac_query_holds(const tac_query *query, const tac_world *world);
/* Appends the value of each field that the query reads: "@dean.StudyInfo.credits is 17, ...". */
void tac_query_explain(const tac_query *query, const tac_world *world, tac_buffer *out);

#endif
