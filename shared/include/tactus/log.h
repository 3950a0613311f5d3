/* The messages of a game's <log>s and <assert>s, which tac_sim_log returns. */
#ifndef TACTUS_LOG_H
#define TACTUS_LOG_H

#include <tactus/reflect.h>

enum { TAC_LOG_TEXT_SIZE = 256 };

/* What a <log> has said, or an <assert> that has failed. It may be copied, and its pointers last as
 * long as the content. `text` and `values` hold no control characters, and end in "..." if they
 * were cut short. */
typedef struct tac_log_message {
    int32_t tick;
    tac_entity entity; /* for which the effect ran; it may be TAC_WORLD_ID, or 0 for none */
    const char *type;  /* that entity's, or NULL if it was not alive or is the world */
    const char *file;
    int32_t line;
    const char *test;               /* of an <assert>, as it was written; NULL for a <log> */
    char text[TAC_LOG_TEXT_SIZE];   /* may be "" */
    char values[TAC_LOG_TEXT_SIZE]; /* what the test read, as in "Health.hp is -5"; or "" */
    /* The seat of the computer player that said it, or 0 if the match did. A player's entity is not
     * in the match, so `entity` is then 0, though `type` is set. */
    int32_t seat;
} tac_log_message;

/* One tick's messages. Their order does not depend on threads or vector instructions. */
typedef struct tac_log {
    const tac_log_message *messages;
    int32_t count;
    int64_t dropped;        /* further messages and failures, past the limits for one tick */
    int64_t failed_asserts; /* including any that were dropped */
} tac_log;

/* Writes a message as one line with no newline, as snprintf does, and returns its length. With
 * TAC_FORMAT_JSON the line is a JSON object, and with any other format it is for people. */
TAC_API size_t tac_log_message_format(const tac_log_message *message, tac_format format, char *out,
                                      size_t size);

#endif
