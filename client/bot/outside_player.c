/* Exchanging lines with a program that plays a seat. The bot waits for the program only if the user
 * asks it to. Otherwise the program is sent a new view only when it has read the last one. */
#include "outside_player.h"

#include <string.h>

#include "base/limits.h"
#include "cli/dump.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "platform/paths.h"
#include "platform/process.h"
#include <tactus/input.h>
#include <tactus/script.h>
#include <tactus/view.h>

enum {
    MAX_LINE_BYTES = 1 << 20,
    MAX_WAITING_REFUSALS = 1000,
    MAX_WARNINGS = 20,
    REMEMBERED_LINES = 4096,
    EXIT_WAIT_MS = 1000,
    NS_PER_MS = 1000000,
};

struct outside_player {
    outside_desc desc;
    tac_process *process;
    bool gone; /* it has closed its output */

    tac_buffer unsent;
    size_t sent;
    int32_t waiting_refusals;
    tac_view *view; /* NULL until the match is in play */
    int32_t seat;
    int64_t
        idle_ticks; /* in this match. The program's ticks count them, so a plan still comes due. */
    int64_t next_tick;   /* of the next view, counted likewise */
    int32_t viewed_tick; /* the match's own at the last view, or -1 */
    bool owes_wait;      /* the match waits at this tick, and the program has yet to be told */
    int64_t views, answers;
    bool is_waiting; /* for the answer to a view */

    tac_inputs *inputs; /* NULL unless it has a seat in a match that is in play */
    tac_commands *changes;
    int64_t input_line;   /* the last line that set an input */
    int32_t flushed_tick; /* the last tick on which it gave changes of inputs */

    tac_buffer received;
    bool skipping; /* the current line is too long, and is being thrown away */
    int64_t line, mistakes;
    int64_t lines[REMEMBERED_LINES]; /* the line of each command, by its sequence number */
};

outside_player *outside_player_start(const outside_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc->program && desc->every >= 0 && desc->wait_ms >= 0);
    /* A file's bare name would be searched for on the PATH. */
    tac_buffer path = {0};
    bool is_bare = tac_path_name(desc->program) == desc->program;
    tac_buffer_print(&path, "%s%s", is_bare ? "./" : "", desc->program);
    const char *direct[] = {tac_buffer_text(&path), NULL};
    outside_player *p = TAC_NEW(outside_player);
    p->desc = *desc;
    p->changes = tac_commands_create();
    bool is_file = tac_path_kind_of(desc->program) == TAC_PATH_FILE;
    p->process = tac_process_start(
        &(tac_process_desc){is_file ? direct : NULL, is_file ? NULL : desc->program,
                            .mode = TAC_PROCESS_GROUP, .input = {TAC_REDIRECT_PIPE},
                            .output = {TAC_REDIRECT_PIPE}},
        error);
    if (!p->process) {
        error->status = TAC_ERROR_USAGE;
        tac_commands_destroy(p->changes);
        free(p);
        p = NULL;
    }
    tac_buffer_free(&path);
    return p;
}

/* --- Writing to the program. */

static tac_json begin(const char *event)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "event", event);
    return line;
}

static void queue_line(outside_player *p, tac_json *line)
{
    tac_json_end_object(line);
    tac_buffer_append(&p->unsent, line->text.data, line->text.size);
    tac_buffer_byte(&p->unsent, '\n');
    tac_buffer_free(&line->text);
}

/* Adds the member `defaults`, if any argument has one. */
static void describe_defaults(tac_json *line, const tac_world *world, int32_t kind)
{
    const tac_argument *argument = NULL;
    bool has_begun = false;
    for (int32_t a = 0; (argument = tac_command_argument(world, kind, a)); a++) {
        int32_t value = 0;
        char text[2 * TAC_MAX_NAME_BYTES];
        if (!tac_argument_default(argument, &value)) continue;
        if (!has_begun) tac_json_begin_object(line, "defaults");
        has_begun = true;
        tac_argument_format(world, argument, value, TAC_FORMAT_SHORT, text, sizeof text);
        tac_json_text(line, tac_argument_name(argument), text);
    }
    if (has_begun) tac_json_end_object(line);
}

static void describe_command(tac_json *line, const tac_world *world, int32_t kind)
{
    tac_json_begin_object(line, tac_command_name(world, kind));
    tac_json_bool(line, "units", tac_command_max_units(world, kind));
    if (tac_command_input(world, kind))
        tac_json_text(line, "input", tac_input_kind_name(tac_command_input(world, kind)));
    tac_json_begin_object(line, "arguments");
    const tac_argument *argument = NULL;
    for (int32_t a = 0; (argument = tac_command_argument(world, kind, a)); a++)
        tac_json_text(line, tac_argument_name(argument),
                      tac_kind_name(tac_argument_kind(argument)));
    tac_json_end_object(line);
    describe_defaults(line, world, kind);
    tac_json_end_object(line);
}

static void queue_start(outside_player *p, const tac_world *world)
{
    tac_json line = begin("start");
    tac_json_text(&line, "game", tac_world_game(world));
    tac_json_id(&line, "seat", p->seat);
    tac_json_int(&line, "tick_rate", tac_world_tick_rate(world));
    tac_json_begin_object(&line, "commands");
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < tac_command_count(world); kind++)
        describe_command(&line, world, kind);
    tac_json_end_object(&line);
    queue_line(p, &line);
}

static int64_t own_tick(const outside_player *p, const tac_world *world)
{
    return tac_world_tick(world) + p->idle_ticks;
}

/* The program is told of a wait only once it has a view of the state that waits. */
static void queue_wait_if_owed(outside_player *p, const tac_world *world)
{
    if (!p->owes_wait || p->viewed_tick != tac_world_tick(world)) return;
    p->owes_wait = false;
    tac_json line = begin("waits");
    tac_json_int(&line, "tick", own_tick(p, world));
    queue_line(p, &line);
}

/* A lockstep client has the whole state, but the program gets only what its seat may see. */
static void queue_view(outside_player *p, const tac_world *world)
{
    const tac_world *seen = tac_view_update(p->view, world);
    tac_json line = begin("view");
    tac_json_int(&line, "tick", own_tick(p, world));
    tac_json_int(&line, "idle_ticks", p->idle_ticks);
    tac_dump_components(&line, "world", seen, TAC_WORLD_ID);
    tac_ints ids = {0};
    tac_list_entities(seen, &ids);
    tac_json_begin_array(&line, "entities");
    for (int32_t i = 0; i < ids.count; i++) tac_dump_entity(&line, NULL, seen, ids.items[i]);
    tac_json_end_array(&line);
    free(ids.items);
    queue_line(p, &line);
    p->views++;
    p->next_tick =
        own_tick(p, world) + (p->desc.every ? p->desc.every : tac_world_tick_rate(world) / 4);
    p->viewed_tick = tac_world_tick(world);
    queue_wait_if_owed(p, world);
}

static void queue_refusal(outside_player *p, int64_t number, const char *reason)
{
    if (p->waiting_refusals == MAX_WAITING_REFUSALS) return;
    p->waiting_refusals++;
    tac_json line = begin("refused");
    tac_json_int(&line, "line", number);
    tac_json_text(&line, "reason", reason);
    queue_line(p, &line);
}

static void queue_finish(outside_player *p, const tac_world *world)
{
    tac_json line = begin("finished");
    tac_json_int(&line, "tick", tac_world_tick(world));
    tac_json_id(&line, "winner", tac_world_winner(world));
    queue_line(p, &line);
}

static void send_some(outside_player *p)
{
    if (!p->unsent.size) return;
    p->sent += tac_process_write(p->process,
                                 (tac_bytes){p->unsent.data + p->sent, p->unsent.size - p->sent});
    if (p->sent < p->unsent.size) return;
    p->unsent.size = p->sent = 0;
    p->waiting_refusals = 0;
}

static void wait_for_pipes(const outside_player *p, int32_t timeout_ms)
{
    tac_process_wait_any(&(tac_process_wakeup){p->process, true, p->unsent.size > 0}, 1,
                         timeout_ms);
}

/* --- Reading the program's lines. */

static void note_mistake(outside_player *p, const char *message)
{
    queue_refusal(p, p->line, message);
    if (p->mistakes++ < MAX_WARNINGS)
        tac_warn("the program's line %lld: %s", (long long)p->line, message);
}

static void give(outside_player *p, tac_seat *seat, const tac_command *command, int64_t line)
{
    tac_verdict verdict;
    uint32_t sequence = tac_seat_give(seat, command, &verdict);
    p->lines[sequence % REMEMBERED_LINES] = line;
    if (!sequence) queue_refusal(p, line, verdict.reason);
}

static void flush_inputs(outside_player *p, tac_seat *seat, const tac_world *world)
{
    if (!p->inputs) return;
    tac_commands_clear(p->changes);
    tac_inputs_flush(p->inputs, p->changes);
    if (tac_commands_count(p->changes)) p->flushed_tick = tac_world_tick(world);
    for (int32_t i = 0; i < tac_commands_count(p->changes); i++)
        give(p, seat, tac_commands_at(p->changes, i), p->input_line);
}

/* Inputs are given at most once a tick, so that a program may set them as often as it likes. */
static void flush_inputs_if_due(outside_player *p, tac_seat *seat)
{
    const tac_world *world = tac_seat_world(seat);
    if (world && !p->is_waiting && tac_world_tick(world) != p->flushed_tick)
        flush_inputs(p, seat, world);
}

/* Inputs that were set before another command are given before it, since it may read them. */
static void take_command(outside_player *p, tac_seat *seat, const tac_command *command)
{
    if (p->inputs &&
        tac_inputs_set(p->inputs, command->kind, command->arguments[0], command->arguments[1])) {
        p->input_line = p->line;
        return;
    }
    flush_inputs(p, seat, tac_seat_world(seat));
    give(p, seat, command, p->line);
}

static void take_line(outside_player *p, tac_seat *seat, tac_bytes text)
{
    const tac_world *world = tac_seat_world(seat);
    if (!text.size || (text.size == 1 && *text.data == '\r')) {
        p->answers += p->answers < p->views;
        return;
    }
    if (!world) {
        queue_refusal(p, p->line, "the match is not in play");
        return;
    }
    tac_commands *commands = tac_commands_create();
    tac_error mistake;
    if (!tac_commands_parse(commands, world, p->seat, text, &mistake))
        note_mistake(p, mistake.message);
    for (int32_t i = 0; i < tac_commands_count(commands); i++)
        take_command(p, seat, tac_commands_at(commands, i));
    tac_commands_destroy(commands);
}

bool outside_player_poll(outside_player *p, tac_seat *seat)
{
    send_some(p);
    /* Lines that the program writes before the match starts stay in the pipe until then. */
    if (!p->view) return !(p->gone |= tac_process_output_ended(p->process));
    p->gone |= !tac_process_read(p->process, &p->received);
    if (p->gone && p->received.size) tac_buffer_byte(&p->received, '\n');
    size_t start = 0;
    const uint8_t *end = NULL;
    while (start < p->received.size &&
           (end = memchr(p->received.data + start, '\n', p->received.size - start))) {
        size_t length = (size_t)(end - p->received.data) - start;
        p->line++;
        if (p->skipping)
            note_mistake(p, "it is longer than the limit of 1 MiB");
        else
            take_line(p, seat, (tac_bytes){p->received.data + start, length});
        p->skipping = false;
        start += length + 1;
    }
    p->received.size -= start;
    if (start) memmove(p->received.data, p->received.data + start, p->received.size);
    p->skipping |= p->received.size > MAX_LINE_BYTES;
    if (p->skipping) p->received.size = 0;
    flush_inputs_if_due(p, seat);
    return !p->gone;
}

static void await_answer(outside_player *p, tac_seat *seat)
{
    int64_t deadline = tac_clock_ns() + (int64_t)p->desc.wait_ms * NS_PER_MS;
    while (outside_player_poll(p, seat) && p->answers < p->views) {
        int64_t left = deadline - tac_clock_ns();
        if (left <= 0) return;
        wait_for_pipes(p, (int32_t)(left / NS_PER_MS) + 1);
    }
}

static void send_view_if_due(outside_player *p, tac_seat *seat, const tac_world *world)
{
    if (!p->view || !world || own_tick(p, world) < p->next_tick) return;
    bool waits = p->desc.wait_ms && p->answers == p->views;
    if (!waits && (p->unsent.size || !tac_process_input_drained(p->process))) return;
    if (waits && p->unsent.size > MAX_LINE_BYTES) return;
    queue_view(p, world);
    p->is_waiting = waits;
    if (waits) await_answer(p, seat);
    p->is_waiting = false;
}

void outside_player_forget_match(outside_player *p)
{
    if (!p) return;
    tac_view_destroy(p->view);
    p->view = NULL;
    tac_inputs_destroy(p->inputs);
    p->inputs = NULL;
}

/* Makes a view due, since the world has been replaced. */
static void forget_views(outside_player *p)
{
    p->next_tick = 0;
    p->viewed_tick = -1;
    p->owes_wait = false;
}

static void note_wait(outside_player *p, const tac_world *world)
{
    p->owes_wait = true;
    queue_wait_if_owed(p, world);
    if (p->owes_wait) p->next_tick = 0;
}

void outside_player_tell(outside_player *p, tac_seat *seat, const tac_seat_event *event)
{
    const tac_world *world = tac_seat_world(seat);
    if (event->kind == TAC_SEAT_JOINED || event->kind == TAC_SEAT_CONTENT)
        outside_player_forget_match(p);
    if (world && !p->view && event->kind == TAC_SEAT_STARTED) {
        p->seat = tac_seat_status_of(seat).seat;
        p->view = tac_view_create(world, p->seat ? p->seat : TAC_VIEWER_SPECTATOR);
        p->inputs = p->seat ? tac_inputs_create(world, p->seat) : NULL;
        /* The seat starts with its inputs released, whatever the world holds. */
        if (p->inputs) tac_inputs_release(p->inputs);
        flush_inputs(p, seat, world);
        p->flushed_tick = -1;
        queue_start(p, world);
        send_some(p);
        p->idle_ticks = 0;
        forget_views(p);
    }
    if (event->kind == TAC_SEAT_RESTORED) forget_views(p);
    if (event->kind == TAC_SEAT_TICK) p->owes_wait = false;
    if (event->kind == TAC_SEAT_WAITING && world && p->view) note_wait(p, world);
    p->idle_ticks += event->kind == TAC_SEAT_IDLE;
    if (event->kind == TAC_SEAT_TICK || event->kind == TAC_SEAT_STARTED ||
        event->kind == TAC_SEAT_WAITING || event->kind == TAC_SEAT_IDLE) {
        send_view_if_due(p, seat, world);
        flush_inputs_if_due(p, seat);
    }
    if (event->kind == TAC_SEAT_REFUSED)
        queue_refusal(p, p->lines[event->sequence % REMEMBERED_LINES], event->verdict.reason);
    if (event->kind == TAC_SEAT_FINISHED && world) queue_finish(p, world);
}

bool outside_player_stop(outside_player *p, tac_error *error)
{
    if (!p) return true;
    int64_t deadline = tac_clock_ns() + (int64_t)EXIT_WAIT_MS * NS_PER_MS;
    for (send_some(p); p->unsent.size && tac_clock_ns() < deadline; send_some(p)) {
        p->received.size = 0;
        if (!tac_process_read(p->process, &p->received)) break;
        wait_for_pipes(p, 10);
    }
    int status = tac_process_finish(p->process, EXIT_WAIT_MS).status;
    bool succeeded = !p->gone || !status ||
                     TAC_FAIL(error, TAC_ERROR_REFUSED,
                              "the program ended with status %d, so the bot has left", status);
    tac_buffer_free(&p->unsent);
    tac_buffer_free(&p->received);
    outside_player_forget_match(p);
    tac_commands_destroy(p->changes);
    free(p);
    return succeeded;
}
