/* Printing the messages of a game's <log>s and <assert>s. */
#include "cli/log.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/output.h"

void tac_log_message_append(tac_buffer *out, const tac_log_message *message, tac_format format)
{
    enum { USUAL_SIZE = 1024 };
    size_t length = tac_log_message_format(message, format,
                                           (char *)tac_buffer_reserve(out, USUAL_SIZE), USUAL_SIZE);
    if (length >= USUAL_SIZE)
        tac_log_message_format(message, format, (char *)tac_buffer_reserve(out, length + 1),
                               length + 1);
    out->size += length;
}

void tac_print_log_message(const tac_log_message *message, bool json)
{
    tac_buffer line = {0};
    tac_log_message_append(&line, message, TAC_FORMAT_SHORT);
    fprintf(stderr, "%s\n", tac_buffer_text(&line));
    if (json) {
        line.size = 0;
        tac_log_message_append(&line, message, TAC_FORMAT_JSON);
        puts(tac_buffer_text(&line));
        fflush(stdout);
    }
    tac_buffer_free(&line);
}

void tac_print_dropped_messages(int32_t tick, int64_t count, bool json)
{
    if (!count) return;
    tac_warn("%" PRId64 " more message%s dropped by tick %d; narrow a <log> with 'when'", count,
             count == 1 ? " was" : "s were", tick);
    if (!json) return;
    tac_json line = tac_line_begin();
    tac_json_text(&line, "event", "log_dropped");
    tac_json_int(&line, "tick", tick);
    tac_json_int(&line, "count", count);
    tac_line_print(&line);
}
