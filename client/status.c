/* tactus status: how a server and its clients are doing. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/contact.h"
#include "cli/events.h"
#include "net/seat.h"
#include "platform/signals.h"
#include "subcommands.h"

typedef struct monitor {
    bool json;
    int32_t reports;
    tac_error failure;
    tac_health health;
} monitor;

static const char *sync_name(const tac_client_health *client)
{
    if (client->away) return "away";
    if (client->role == TAC_ROLE_STANDBY) return "copy";
    return client->sync == TAC_SYNC_LOCKSTEP ? "lockstep" : "mirror";
}

static void add_figure(tac_json *line, const tac_health *health, const char *key, uint64_t value)
{
    if (health->withheld)
        tac_json_null(line, key);
    else
        tac_json_unsigned(line, key, value);
}

static void print_json(const tac_health *health)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "name", health->name);
    tac_json_text(&line, "game", health->game);
    tac_json_text(&line, "version", health->version);
    tac_json_text(&line, "stage", tac_room_stage_name(health->stage));
    tac_json_int(&line, "tick", health->tick);
    tac_json_id(&line, "paused_by", health->paused_by);
    tac_json_int(&line, "delay_ticks", health->delay_ticks);
    tac_json_int(&line, "period_us", health->period_us);
    add_figure(&line, health, "tick_mean_us", (uint64_t)health->tick_mean_us);
    add_figure(&line, health, "tick_p99_us", (uint64_t)health->tick_p99_us);
    add_figure(&line, health, "tick_max_us", (uint64_t)health->tick_max_us);
    tac_json_begin_array(&line, "clients");
    for (int32_t i = 0; i < health->client_count; i++) {
        const tac_client_health *client = &health->clients[i];
        char loss[24];
        snprintf(loss, sizeof loss, "%d.%03d", client->loss_thousandths / 1000,
                 client->loss_thousandths % 1000);
        tac_json_begin_object(&line, NULL);
        tac_json_id(&line, "seat", client->seat);
        tac_json_text(&line, "name", client->name);
        tac_json_text(&line, "role", tac_role_name(client->role));
        tac_json_text(&line, "sync", sync_name(client));
        tac_json_int(&line, "round_trip_ms", client->round_trip_ms);
        tac_json_raw(&line, "loss", loss);
        tac_json_int(&line, "backlog_ticks", client->backlog_ticks);
        add_figure(&line, health, "backlog_bytes", client->backlog_bytes);
        add_figure(&line, health, "bytes_sent", client->bytes_sent);
        add_figure(&line, health, "bytes_received", client->bytes_received);
        tac_json_int(&line, "desyncs", client->desyncs);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static void print_client(const tac_health *health, const tac_client_health *client)
{
    char seat[16];
    snprintf(seat, sizeof seat, "%d", client->seat);
    printf("%-9s %-8s %7d ms %5.1f%% %7d", client->seat ? seat : tac_role_name(client->role),
           sync_name(client), client->round_trip_ms, client->loss_thousandths / 10.0,
           client->backlog_ticks);
    const uint64_t bytes[] = {client->backlog_bytes, client->bytes_sent, client->bytes_received};
    for (int32_t i = 0; i < TAC_COUNT(bytes); i++) {
        if (health->withheld)
            printf(" %11s", "-");
        else
            printf(" %8.1f kB", (double)bytes[i] / 1000);
    }
    printf(" %7d  %s\n", client->desyncs, client->name);
}

static void print_text(const tac_health *health)
{
    printf("%s (Tactus %s): %s, %s, tick %d", health->name, health->version, health->game,
           tac_room_stage_name(health->stage), health->tick);
    if (health->paused_by) printf(", paused by seat %d", health->paused_by);
    if (health->delay_ticks > 1) printf(", input delay %d ticks", health->delay_ticks);
    if (health->withheld)
        printf("\ntick times and bytes are shown only to 127.0.0.1, because of the fog");
    else
        printf("\ntick time: mean %.2f ms, 99th percentile %.2f ms, longest %.2f ms",
               health->tick_mean_us / 1000.0, health->tick_p99_us / 1000.0,
               health->tick_max_us / 1000.0);
    if (!health->withheld && health->period_us) printf(", of %.2f ms", health->period_us / 1000.0);
    printf("\n%-9s %-8s %10s %6s %7s %11s %11s %11s %7s  %s\n", "SEAT", "SYNC", "ROUND TRIP",
           "LOSS", "BEHIND", "BACKLOG", "SENT", "RECEIVED", "DESYNCS", "NAME");
    for (int32_t i = 0; i < health->client_count; i++) print_client(health, &health->clients[i]);
    fflush(stdout);
}

static void listen_to_server(void *context, const tac_message *message)
{
    monitor *m = context;
    if (message->type != TAC_MESSAGE_HEALTH) return;
    if (!tac_record_read(&tac_health_form, message->record, &m->health)) {
        tac_error_set(&m->failure, TAC_ERROR_NETWORK, "the server sent a malformed report");
        return;
    }
    if (m->reports++ && !m->json) putchar('\n');
    (m->json ? print_json : print_text)(&m->health);
}

static void watch(monitor *m, const char *server, const char *password, bool follows)
{
    tac_visit visit;
    tac_seat_desc desc = {.password = password, .role = TAC_ROLE_MONITOR};
    if (tac_visit_open(&visit, server, desc, &m->failure)) {
        tac_seat_set_listener(visit.seat, listen_to_server, m, 0);
        tac_stop_signals_catch();
    }
    while (!m->failure.status && (follows || !m->reports) && !tac_stop_signal_poll() &&
           !ferror(stdout)) {
        tac_seat_event event;
        if (!tac_visit_poll(&visit, &event) || event.kind != TAC_SEAT_FAILED) continue;
        /* A server that closes in good order is the end of following it. */
        if (m->reports && event.error.status == TAC_ERROR_REFUSED) break;
        m->failure = event.error;
        tac_error_prefix(&m->failure, "%s", server);
    }
    tac_visit_close(&visit);
}

int tactus_status(tac_arguments *arguments)
{
    bool follows = false;
    tac_password_options password;
    tac_password_options_init(&password);
    const tac_option options[] = {
        {"--follow", .help = "Report every second, until Ctrl-C.", .flag = &follows},
        {"", .table = password.table},
        {0},
    };
    tac_usage usage = {"tactus status",
                       "HOST:PORT",
                       1,
                       1,
                       "Shows a server's tick times, and each client's round trip, loss, backlog "
                       "and bytes.",
                       "  tactus status 127.0.0.1:8228\n",
                       options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    monitor *m = TAC_NEW(monitor);
    m->json = arguments->json;
    if (tac_password_options_read(&password, &m->failure))
        watch(m, arguments->words[0], password.text, follows);
    int status = m->failure.status ? tac_report_failure(m->json, &m->failure) : TAC_EXIT_SUCCESS;
    tac_password_options_free(&password);
    free(m);
    return status;
}
