/* The messages of <log> and <assert>. They are reports, and not state.
 *
 * Rows may run in any order and on any thread, so a component's messages wait until it has
 * finished, and are then sorted by entity. Those that come first in that order are the ones kept
 * at a limit. */
#ifndef TAC_LOGIC_LOG_H
#define TAC_LOGIC_LOG_H

#include "base/json.h"
#include "logic/expr.h"
#include <tactus/log.h>

/* Adding a text to the schema would renumber others. So a text that only logs use has a negative
 * number: this one, less its index in the rules' `log_texts`. */
enum { TAC_FIRST_LOG_TEXT = -2 };

/* A stretch of a message's text, and the value that follows it. */
typedef struct tac_log_piece {
    const char *text;
    /* These are among the effect's arguments, and each may be NULL. `y` is a vector's other half.
     * For a list, `x` and `y` read the item whose index is the effect's local `local_count`. */
    const tac_expr *x, *y, *length;
    tac_labels labels;
} tac_log_piece;

typedef struct tac_log_format {
    const tac_log_piece *pieces;
    int32_t piece_count;
    const char *test; /* an assert's, as it was written; otherwise NULL */
} tac_log_format;

/* Each kind has a limit of its own, so that no amount of logging hides a failure. */
enum { TAC_LOGGED, TAC_FAILED_ASSERT, TAC_LOG_KINDS };

/* How far a tick's log has come. */
typedef struct tac_log_mark {
    int32_t kept[TAC_LOG_KINDS];
    int64_t dropped[TAC_LOG_KINDS];
} tac_log_mark;

/* A zeroed one is empty, and switched off. */
typedef struct tac_logger {
    bool is_on;
    TAC_ARRAY(tac_log_message) messages, pending;
    tac_log_mark counts; /* `kept` counts those in `messages` */
    /* If `has_cutoff` is set for a kind, the pending messages fill the room for it, and one from an
     * entity at or past `cutoff` would come after them all. */
    bool has_cutoff[TAC_LOG_KINDS];
    tac_entity cutoff[TAC_LOG_KINDS];
    tac_buffer scratch;
} tac_logger;

struct tac_scope;
/* Performs a TAC_EFFECT_LOG. */
void tac_perform_log(struct tac_scope *scope, const tac_effect *effect);

/* Sorts the pending messages, and adds to the tick's messages as many as there is room for. */
void tac_logger_settle(tac_logger *log);
void tac_logger_clear(tac_logger *log);
void tac_logger_free(tac_logger *log);
tac_log tac_logger_view(const tac_logger *log);

/* These two prepare a worker's logger, and afterward take what it has gathered. */
void tac_logger_share(const tac_logger *log, tac_logger *worker);
void tac_logger_take(tac_logger *log, tac_logger *worker);

/* Adds to the pending messages those of a computer player's run that are from ids past
 * `last_excluded`, with its seat and the match's tick. Empties that run's log. */
void tac_logger_forward(tac_logger *log, tac_logger *from, tac_entity last_excluded, int32_t seat,
                        int32_t tick);

/* These two take back a refused macro's messages. None may be pending. */
static inline tac_log_mark tac_logger_mark(const tac_logger *log) { return log->counts; }
void tac_logger_roll_back(tac_logger *log, tac_log_mark mark);

/* These two append a message as a line with no newline, and as an item of JSON. */
void tac_log_message_print(const tac_log_message *message, tac_buffer *out);
void tac_log_message_json(const tac_log_message *message, tac_json *json);

#endif
