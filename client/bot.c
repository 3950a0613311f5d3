/* tactus bot: joins a match and plays it with seeded random commands. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/events.h"
#include "cli/match.h"
#include "host/signals.h"
#include "player/fault.h"
#include "player/player.h"
#include "subcommands.h"
#include <tactus/kit.h>
#include <tactus/udp.h>

typedef struct bot {
    const char *server;
    bool json, verbose;
    uint64_t seed;
    tac_udp *udp;
    tac_seat *seat;
    tac_player *player;
    tac_commands commands;
    tac_fault fault;
    bool fault_reported;
} bot;

static void report_fault(bot *b)
{
    const tac_fault *fault = &b->fault;
    if (!fault->planted || b->fault_reported) return;
    b->fault_reported = true;
    tac_json line = tac_event_begin("corrupted");
    tac_json_int(&line, "tick", fault->tick);
    tac_json_id(&line, "entity", fault->entity);
    tac_json_text(&line, "component", fault->component);
    tac_json_text(&line, "field", fault->field);
    tac_event_print(&line, b->json, "corrupted %s.%s of entity %d at tick %d", fault->component,
                    fault->field, fault->entity, fault->tick);
}

static void report_join(const bot *b, int32_t seat, int32_t tick)
{
    tac_json line = tac_event_begin("joined");
    tac_json_int(&line, "seat", seat);
    tac_json_int(&line, "tick", tick);
    tac_event_print(&line, b->json, "joined %s in seat %d", b->server, seat);
}

static void report_tick(const bot *b, const char *name, const char *phrase, int32_t tick)
{
    tac_json line = tac_event_begin(name);
    tac_json_int(&line, "tick", tick);
    tac_event_print(&line, b->json, "%s at tick %d", phrase, tick);
}

static void report_refusal(const bot *b, const tac_seat_event *event)
{
    tac_json line = tac_event_begin("refused");
    tac_json_int(&line, "sequence", event->sequence);
    tac_json_int(&line, "code", event->verdict.refusal);
    tac_json_text(&line, "reason", event->verdict.reason);
    tac_event_print(&line, b->json, "command %u was refused: %s", event->sequence,
                    event->verdict.reason);
}

static void report_finish(const bot *b, const char *ending)
{
    tac_seat_status status = tac_seat_status_of(b->seat);
    tac_json line = tac_event_begin("finished");
    tac_json_int(&line, "desyncs", status.desyncs);
    tac_json_int(&line, "commands_sent", status.commands_sent);
    tac_json_int(&line, "commands_refused", status.commands_refused);
    tac_json_int(&line, "bytes_received", status.bytes_received);
    tac_json_int(&line, "udp_bytes_received", tac_udp_bytes_received(b->udp));
    char more[160];
    snprintf(more, sizeof more,
             "; commands sent: %" PRId64 ", bytes received: %" PRId64 ", desyncs: %" PRId64,
             status.commands_sent, status.bytes_received, status.desyncs);
    tac_event_print_finish(&line, b->json, tac_seat_world(b->seat), status.hash, ending, more);
}

static void play(bot *b)
{
    const tac_world *world = tac_seat_world(b->seat);
    if (!b->player || !world) return;
    tac_commands_clear(&b->commands);
    tac_player_think(b->player, world, &b->commands);
    tac_verdict verdict;
    for (int32_t i = 0; i < b->commands.count; i++)
        tac_seat_give(b->seat, &b->commands.items[i], &verdict);
}

static void react(bot *b, const tac_seat_event *event)
{
    int32_t seat = tac_seat_status_of(b->seat).seat;
    switch (event->kind) {
    case TAC_SEAT_JOINED: report_join(b, seat, event->tick); break;
    case TAC_SEAT_STARTED:
        b->player = tac_player_create(tac_seat_world(b->seat)->schema, seat, b->seed);
        play(b);
        break;
    case TAC_SEAT_TICK: play(b); break;
    case TAC_SEAT_REFUSED:
        if (b->verbose) report_refusal(b, event);
        break;
    case TAC_SEAT_DESYNC: report_tick(b, "desync", "fell out of step", event->tick); break;
    case TAC_SEAT_RESTORED:
        report_tick(b, "restored", "restored from a keyframe", event->tick);
        play(b);
        break;
    default: break;
    }
}

/* Until the match ends, or a stop signal says to leave it. Returns the exit status. */
static int follow(bot *b)
{
    for (int64_t wake_ns = 0; !tac_stop_signal_taken();) {
        tac_seat_event event;
        bool happened = tac_seat_poll(b->seat, tac_udp_wait(b->udp, wake_ns), &event);
        wake_ns = happened ? 0 : INT64_MAX;
        if (!happened) continue;
        report_fault(b);
        react(b, &event);
        if (event.kind == TAC_SEAT_FINISHED) {
            report_finish(b, tac_ending_name(event.ending));
            return TAC_EXIT_SUCCESS;
        }
        if (event.kind == TAC_SEAT_FAILED) {
            tac_error_prefix(&event.error, "%s", b->server);
            return tac_report_failure(b->json, &event.error);
        }
    }
    if (tac_seat_world(b->seat)) report_finish(b, "left");
    return TAC_EXIT_SUCCESS;
}

static int run(bot *b, tac_seat_desc desc, bool corrupts)
{
    tac_error error;
    b->udp = tac_udp_connect(b->server, &error);
    if (b->udp) {
        desc.transport = tac_udp_transport(b->udp);
        b->seat = tac_seat_create(&desc, &error);
    }
    if (b->seat && corrupts) tac_seat_set_tamperer(b->seat, tac_fault_plant, &b->fault);
    tac_stop_signals_hold();
    int status = b->seat ? follow(b) : tac_report_failure(b->json, &error);
    tac_player_destroy(b->player);
    tac_commands_free(&b->commands);
    tac_seat_destroy(b->seat);
    tac_udp_destroy(b->udp);
    return status;
}

int tactus_bot(tac_arguments *arguments)
{
    bot b = {.seed = 1};
    tac_seat_desc desc = {.natives = tac_kit()};
    tac_match_options match;
    tac_match_options_init(&match);
    int32_t sync = TAC_SYNC_MIRROR;
    int32_t timeout_seconds = 0;
    bool corrupts = false;
    const tac_option options[] = {
        {"--name", "S", "The name to play under (default: player and the seat's number).",
         .text = &desc.name},
        {"--seed", "N", "The seed of its choices (default: 1).", .wide_number = &b.seed},
        {"--sync", "mirror|lockstep",
         "Apply the server's deltas (the default), or simulate from its commands.",
         .choice = &sync},
        {"--corrupt", "TICK", "Change one field of its own copy at that tick, to exercise repair.",
         .number = &b.fault.tick, .high = TAC_MAX_TICK, .given = &corrupts},
        {"--timeout", "SECONDS", "Give up on a server that falls silent (default: 10).",
         .number = &timeout_seconds, .low = 1, .high = 3600},
        {"--verbose", .help = "Print each command that is refused.", .flag = &b.verbose},
        {"", .table = match.engine_table},
        {0},
    };
    tac_usage usage = {"tactus bot",
                       "HOST:PORT",
                       1,
                       1,
                       "Joins a match and plays it with random commands, checking the hash of "
                       "every tick. It needs none of the game's files.",
                       "  tactus bot 127.0.0.1:8228 --name ada --sync lockstep\n",
                       options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;

    b.server = arguments->words[0];
    b.json = arguments->json;
    desc.sync = (tac_sync)sync;
    desc.portable = match.simd == TAC_SIMD_OFF;
    desc.timeout_ms = 1000 * timeout_seconds;
    return run(&b, desc, corrupts);
}
