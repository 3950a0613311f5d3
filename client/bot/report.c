/* Printing the bot's events, each as a sentence or as a line of JSON. */
#include "report.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/events.h"

void report_fault(bot_reporter *r, const tac_fault *fault)
{
    if (!fault || !fault->planted || r->told_of_fault) return;
    r->told_of_fault = true;
    tac_json line = tac_event_begin("corrupted");
    tac_json_int(&line, "tick", fault->tick);
    tac_json_id(&line, "entity", fault->entity);
    tac_json_text(&line, "component", fault->component);
    tac_json_text(&line, "field", fault->field);
    tac_event_print(&line, r->json, "corrupted %s.%s of entity %d at tick %d", fault->component,
                    fault->field, fault->entity, fault->tick);
}

void report_join(bot_reporter *r, int32_t tick)
{
    tac_seat_status status = tac_seat_status_of(r->client->seat);
    if (r->joined && r->rejoins == status.rejoins) return;
    const char *word = r->joined ? "rejoined" : "joined";
    r->joined = true;
    r->rejoins = status.rejoins;
    tac_json line = tac_event_begin(word);
    tac_json_id(&line, "seat", status.seat);
    tac_json_int(&line, "tick", tick);
    if (status.seat)
        tac_event_print(&line, r->json, "%s %s in seat %d", word, r->server, status.seat);
    else
        tac_event_print(&line, r->json, "%s %s as a spectator", word, r->server);
}

static void report_tick(const bot_reporter *r, const char *name, const char *phrase, int32_t tick)
{
    tac_json line = tac_event_begin(name);
    tac_json_int(&line, "tick", tick);
    tac_event_print(&line, r->json, "%s at tick %d", phrase, tick);
}

static void report_refusal(const bot_reporter *r, const tac_seat_event *event)
{
    tac_json line = tac_event_begin("refused");
    tac_json_int(&line, "sequence", event->sequence);
    tac_json_int(&line, "code", event->verdict.refusal);
    tac_json_text(&line, "reason", event->verdict.reason);
    tac_event_print(&line, r->json, "command %u was refused: %s", event->sequence,
                    event->verdict.reason);
}

static void report_loss(const bot_reporter *r, const tac_seat_event *event)
{
    tac_json line = tac_event_begin("lost");
    tac_json_int(&line, "first", event->sequence);
    tac_json_int(&line, "last", event->last_sequence);
    tac_event_print(&line, r->json, "commands %u to %u may never have run", event->sequence,
                    event->last_sequence);
}

static void report_chat(const bot_reporter *r, const tac_seat_event *event)
{
    tac_json line = tac_event_begin("chat");
    tac_json_text(&line, "name", event->name);
    tac_json_text(&line, "text", event->text);
    tac_event_print(&line, r->json, "<%s> %s", event->name, event->text);
}

static void report_waiting(bot_reporter *r, const tac_lobby *lobby, int32_t tick)
{
    int32_t seat = 0;
    for (int32_t i = 0; i < lobby->seat_count && !seat; i++)
        if (lobby->seats[i].waited_for && lobby->stage == TAC_STAGE_PLAYING) seat = i + 1;
    if (seat && !r->held_up) {
        tac_json line = tac_event_begin("waiting");
        tac_json_int(&line, "seat", seat);
        tac_event_print(&line, r->json, "waiting for %s in seat %d", lobby->seats[seat - 1].name,
                        seat);
    }
    r->held_up = seat;
    if (r->paused != (lobby->paused_by != 0))
        report_tick(r, r->paused ? "unpaused" : "paused", r->paused ? "unpaused" : "paused", tick);
    r->paused = lobby->paused_by;
}

/* Tells a spectator about its delay, because it may otherwise print nothing for minutes. */
static void report_delay(bot_reporter *r, const tac_lobby *lobby)
{
    if (r->told_of_delay || !lobby->spectator_delay_seconds || lobby->stage == TAC_STAGE_LOBBY ||
        tac_seat_status_of(r->client->seat).seat)
        return;
    r->told_of_delay = true;
    tac_json line = tac_event_begin("delayed");
    tac_json_int(&line, "seconds", lobby->spectator_delay_seconds);
    tac_event_print(&line, r->json, "spectators are shown this match %d seconds late",
                    lobby->spectator_delay_seconds);
}

void report_finish(const bot_reporter *r, const char *ending)
{
    tac_seat_status status = tac_seat_status_of(r->client->seat);
    if (!tac_seat_world(r->client->seat)) return;
    tac_json line = tac_event_begin("finished");
    tac_json_text(&line, "sync", tac_sync_name(status.sync));
    tac_json_int(&line, "rejoins", status.rejoins);
    tac_json_int(&line, "desyncs", status.desyncs);
    tac_json_int(&line, "commands_sent", status.commands_sent);
    tac_json_int(&line, "commands_refused", status.commands_refused);
    tac_json_int(&line, "bytes_received", status.bytes_received);
    tac_json_int(&line, "udp_bytes_received", tac_udp_bytes_received(r->client->udp));
    tac_json_int(&line, "rollbacks", status.rollbacks);
    tac_json_int(&line, "longest_rollback_ticks", status.longest_rollback_ticks);
    tac_json_int(&line, "longest_stall_ms", status.longest_stall_ms);
    char more[160];
    snprintf(more, sizeof more,
             "; commands sent: %" PRId64 ", bytes received: %" PRId64 ", desyncs: %" PRId64,
             status.commands_sent, status.bytes_received, status.desyncs);
    tac_event_print_finish(&line, r->json, tac_seat_world(r->client->seat), status.hash, ending,
                           more);
}

void report_saved(const bot_reporter *r, const char *path)
{
    tac_json line = tac_event_begin("saved");
    tac_json_text(&line, "replay", path);
    tac_event_print(&line, r->json, "saved the replay as %s", path);
}

void report_lobby(bot_reporter *r, int32_t tick)
{
    const tac_lobby *lobby = tac_seat_lobby(r->client->seat);
    report_waiting(r, lobby, tick);
    report_delay(r, lobby);
}

void report_event(bot_reporter *r, const tac_seat_event *event)
{
    switch (event->kind) {
    case TAC_SEAT_CHAT: report_chat(r, event); break;
    case TAC_SEAT_DENIED: tac_warn("%s", event->text); break;
    case TAC_SEAT_JOINED: report_join(r, event->tick); break;
    case TAC_SEAT_REFUSED:
        if (r->verbose) report_refusal(r, event);
        break;
    case TAC_SEAT_LOST: report_loss(r, event); break;
    case TAC_SEAT_DESYNC: report_tick(r, "desync", "fell out of step", event->tick); break;
    case TAC_SEAT_RESTORED:
        report_join(r, event->tick);
        report_tick(r, "restored", "restored from a keyframe", event->tick);
        break;
    case TAC_SEAT_RECONNECTING:
        report_tick(r, "reconnecting", "lost touch with the server", event->tick);
        break;
    case TAC_SEAT_RECONNECTED: report_tick(r, "reconnected", "back in touch", event->tick); break;
    case TAC_SEAT_WAITING:
        if (r->json || r->verbose)
            report_tick(r, "waits", "the game waits for a command", event->tick);
        break;
    case TAC_SEAT_FINISHED: report_finish(r, tac_ending_name(event->ending)); break;
    default: break;
    }
}
