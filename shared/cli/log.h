/* Printing the messages of a game's <log>s and <assert>s. */
#ifndef TAC_CLI_LOG_H
#define TAC_CLI_LOG_H

#include "base/bytes.h"
#include <tactus/log.h>

/* Appends a message, as tac_log_message_format writes it. */
void tac_log_message_append(tac_buffer *out, const tac_log_message *message, tac_format format);
/* Prints a message on standard error, and with `json` also as an event. */
void tac_print_log_message(const tac_log_message *message, bool json);
/* Says in the same way that some of a tick's messages were dropped, unless `count` is 0. */
void tac_print_dropped_messages(int32_t tick, int64_t count, bool json);

#endif
