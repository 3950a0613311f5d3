/* Makes, orders, limits and prints the messages of <log> and <assert>. */
#include "logic/log.h"

#include <stdio.h>

#include "base/sort.h"
#include "logic/explain.h"
#include "logic/rules.h"
#include "world/format.h"

enum { MOST_PENDING = 2 * (TAC_MAX_LOG_MESSAGES + TAC_MAX_FAILED_ASSERTS) };

static const int32_t limits[TAC_LOG_KINDS] = {TAC_MAX_LOG_MESSAGES, TAC_MAX_FAILED_ASSERTS};

static int kind_of(const tac_log_message *message) { return message->test != NULL; }

static bool has_lower_entity(const void *a, const void *b)
{
    return ((const tac_log_message *)a)->entity < ((const tac_log_message *)b)->entity;
}

/* Sorts the pending messages, and drops those for which the tick has no room. */
static void trim(tac_logger *log)
{
    tac_log_message *pending = log->pending.items;
    tac_sort(pending, log->pending.count, sizeof *pending, has_lower_entity, &log->scratch);
    tac_log_mark counts = log->counts;
    int32_t count = 0;
    for (int32_t i = 0; i < log->pending.count; i++) {
        const int kind = kind_of(&pending[i]);
        if (counts.kept[kind] == limits[kind]) {
            log->counts.dropped[kind]++;
            continue;
        }
        log->has_cutoff[kind] = ++counts.kept[kind] == limits[kind];
        log->cutoff[kind] = pending[i].entity;
        if (count != i) pending[count] = pending[i];
        count++;
    }
    log->pending.count = count;
}

static void forget_pending(tac_logger *log)
{
    log->pending.count = 0;
    for (int kind = 0; kind < TAC_LOG_KINDS; kind++) log->has_cutoff[kind] = false;
}

void tac_logger_settle(tac_logger *log)
{
    trim(log);
    for (int32_t i = 0; i < log->pending.count; i++)
        log->counts.kept[kind_of(&log->pending.items[i])]++;
    TAC_EXTEND(log->messages, log->pending.items, log->pending.count);
    forget_pending(log);
}

void tac_logger_roll_back(tac_logger *log, tac_log_mark mark)
{
    log->counts = mark;
    log->messages.count = mark.kept[TAC_LOGGED] + mark.kept[TAC_FAILED_ASSERT];
    forget_pending(log);
}

void tac_logger_clear(tac_logger *log) { tac_logger_roll_back(log, (tac_log_mark){0}); }

void tac_logger_free(tac_logger *log)
{
    TAC_FREE(log->messages.items, log->pending.items);
    tac_buffer_free(&log->scratch);
}

tac_log tac_logger_view(const tac_logger *log)
{
    const tac_log_mark *counts = &log->counts;
    return (tac_log){log->messages.items, log->messages.count,
                     counts->dropped[TAC_LOGGED] + counts->dropped[TAC_FAILED_ASSERT],
                     counts->kept[TAC_FAILED_ASSERT] + counts->dropped[TAC_FAILED_ASSERT]};
}

void tac_logger_share(const tac_logger *log, tac_logger *worker)
{
    worker->is_on = log->is_on;
    for (int kind = 0; kind < TAC_LOG_KINDS; kind++)
        worker->counts.kept[kind] = log->counts.kept[kind];
}

void tac_logger_take(tac_logger *log, tac_logger *worker)
{
    TAC_EXTEND(log->pending, worker->pending.items, worker->pending.count);
    for (int kind = 0; kind < TAC_LOG_KINDS; kind++)
        log->counts.dropped[kind] += worker->counts.dropped[kind];
    tac_logger_clear(worker);
}

void tac_logger_forward(tac_logger *log, tac_logger *from, tac_entity last_excluded, int32_t seat,
                        int32_t tick)
{
    const int32_t before = log->pending.count;
    for (int32_t i = 0; i < from->messages.count; i++) {
        tac_log_message message = from->messages.items[i];
        if (message.entity <= last_excluded) continue;
        message.entity = 0;
        message.seat = seat;
        message.tick = tick;
        TAC_APPEND(log->pending, message);
    }
    for (int kind = 0; kind < TAC_LOG_KINDS && log->pending.count > before; kind++)
        log->counts.dropped[kind] += from->counts.dropped[kind];
    if (log->pending.count > MOST_PENDING) trim(log);
    tac_logger_clear(from);
}

/* --- Making a message. */

static void print_value(tac_scope *scope, const tac_log_piece *piece, tac_buffer *out)
{
    const tac_reading value = {.kind = piece->x->kind,
                               .labels = piece->labels,
                               .value = tac_evaluate(scope, piece->x),
                               .y = tac_evaluate_or(scope, piece->y, 0),
                               .is_vector = piece->y != NULL};
    tac_reading_print(scope->run->rules, &value, TAC_FORMAT_SHORT, out);
}

static void print_text(tac_scope *scope, const tac_effect *effect, tac_buffer *out)
{
    for (int32_t p = 0; p < effect->log->piece_count && out->size < TAC_LOG_TEXT_SIZE; p++) {
        const tac_log_piece *piece = &effect->log->pieces[p];
        tac_buffer_append(out, piece->text, tac_strnlen(piece->text, TAC_LOG_TEXT_SIZE));
        if (piece->x && !piece->length) print_value(scope, piece, out);
        if (!piece->x || !piece->length) continue;
        tac_buffer_byte(out, '[');
        const int32_t length = tac_evaluate(scope, piece->length);
        for (int32_t i = 0; i < length && out->size < TAC_LOG_TEXT_SIZE; i++) {
            scope->locals[effect->local_count] = i;
            if (i) tac_buffer_print(out, ", ");
            print_value(scope, piece, out);
        }
        tac_buffer_byte(out, ']');
    }
}

/* Moves the buffer's text to one of a message's arrays. */
static void keep_text(tac_buffer *text, char out[TAC_LOG_TEXT_SIZE])
{
    static const char more[] = "...";
    const bool fits = text->size < TAC_LOG_TEXT_SIZE;
    tac_text_copy_printable(out, TAC_LOG_TEXT_SIZE - (fits ? 0 : strlen(more)),
                            tac_buffer_text(text), text->size);
    if (!fits) memcpy(out + strlen(out), more, sizeof more);
    text->size = 0;
}

void tac_perform_log(tac_scope *scope, const tac_effect *effect)
{
    tac_run *run = scope->run;
    tac_logger *log = &run->log;
    const int kind = effect->log->test ? TAC_FAILED_ASSERT : TAC_LOGGED;
    if (!log->is_on) return;
    if (log->counts.kept[kind] == limits[kind] ||
        (log->has_cutoff[kind] && scope->self >= log->cutoff[kind])) {
        log->counts.dropped[kind]++;
        return;
    }
    const int32_t type = tac_world_type_of(run->world, scope->self);
    tac_log_message message = {run->world->tick,
                               scope->self,
                               type > TAC_WORLD_TYPE ? run->schema->types.items[type].name : NULL,
                               effect->spot.source->name,
                               tac_source_span_line(effect->spot),
                               effect->log->test};
    log->scratch.size = 0;
    print_text(scope, effect, &log->scratch);
    keep_text(&log->scratch, message.text);
    if (effect->value) {
        const tac_readings read = tac_readings_of(scope, effect->value);
        tac_readings_print(run->rules, read.items, read.count, TAC_FORMAT_SHORT, &log->scratch);
        keep_text(&log->scratch, message.values);
    }
    TAC_APPEND(log->pending, message);
    /* Effects that apply at once run in one order already. */
    if (scope->direct)
        tac_logger_settle(log);
    else if (log->pending.count > MOST_PENDING)
        trim(log);
}

/* --- Printing. */

void tac_log_message_print(const tac_log_message *message, tac_buffer *out)
{
    char file[TAC_LOG_TEXT_SIZE];
    tac_text_copy_printable(file, sizeof file, message->file, strlen(message->file));
    tac_buffer_print(out, "%s:%d: tick %d", file, message->line, message->tick);
    if (message->seat)
        tac_buffer_print(out, ", %s of seat %d", message->type ? message->type : "entity",
                         message->seat);
    else if (message->entity == TAC_WORLD_ID)
        tac_buffer_print(out, ", the world");
    else if (message->entity)
        tac_buffer_print(out, ", %s %d", message->type ? message->type : "entity", message->entity);
    if (message->test) tac_buffer_print(out, ": assert failed: %s", message->test);
    if (*message->values) tac_buffer_print(out, " (%s)", message->values);
    if (*message->text) tac_buffer_print(out, ": %s", message->text);
}

void tac_log_message_json(const tac_log_message *message, tac_json *json)
{
    tac_json_begin_object(json, NULL);
    tac_json_text(json, "event", message->test ? "assert_failed" : "log");
    tac_json_int(json, "tick", message->tick);
    tac_json_text(json, "file", message->file);
    tac_json_int(json, "line", message->line);
    tac_json_id(json, "entity", tac_max(message->entity, 0));
    tac_json_text(json, "type", message->entity == TAC_WORLD_ID ? "world" : message->type);
    if (message->seat) tac_json_int(json, "seat", message->seat);
    tac_json_text(json, "text", message->text);
    if (message->test) tac_json_text(json, "test", message->test);
    if (message->test) tac_json_text(json, "values", message->values);
    tac_json_end_object(json);
}

size_t tac_log_message_format(const tac_log_message *message, tac_format format, char *out,
                              size_t size)
{
    tac_json line = {0};
    if (format == TAC_FORMAT_JSON)
        tac_log_message_json(message, &line);
    else
        tac_log_message_print(message, &line.text);
    const size_t length = (size_t)snprintf(out, size, "%s", tac_buffer_text(&line.text));
    tac_buffer_free(&line.text);
    return length;
}
