/* Explains to a user why an expression has its value. */
#ifndef TAC_LOGIC_EXPLAIN_H
#define TAC_LOGIC_EXPLAIN_H

#include "logic/walk.h"

/* Appends each thing that the expression reads, as it was written, with its value: "Health.hp is
 * 35, tick is 12". */
void tac_explain(tac_scope *scope, const tac_expr *expr, tac_buffer *out);

#endif
