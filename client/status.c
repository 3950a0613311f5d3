/* tactus status: joins a server as a monitor, and prints how it and its clients are doing. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/contact.h"
#include "cli/events.h"
#include "platform/signals.h"
#include "subcommands.h"

static const char *sync_name(const tac_client_health *client)
{
    if (client->away) return "away";
    if (client->role == TAC_ROLE_STANDBY) return "copy";
    return tac_sync_name((tac_sync)client->sync);
}

/* Adds a figure that the server may have withheld, in which case it is null. */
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
    tac_json_bool(&line, "waiting", health->waiting);
    tac_json_int(&line, "delay_ticks", health->delay_ticks);
    tac_json_int(&line, "matches_played", health->matches_played);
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
        tac_json_int(&line, "packets_dropped", (int64_t)client->packets_dropped);
        add_figure(&line, health, "rollbacks", (uint64_t)client->rollbacks);
        tac_json_int(&line, "delay_ticks", client->delay_ticks);
        tac_json_int(&line, "wins", client->wins);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static void print_count(int width, bool is_known, int32_t count)
{
    if (is_known)
        printf(" %*d", width, count);
    else
        printf(" %*s", width, "-");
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
    bool predicts = client->sync == TAC_SYNC_PREDICT;
    printf(" %7d", client->desyncs);
    print_count(9, predicts && !health->withheld, client->rollbacks);
    print_count(5, predicts, client->delay_ticks);
    printf("  %s\n", client->name);
}

static void print_score(const tac_health *health)
{
    if (!health->matches_played) return;
    const char *separator = "; wins: ";
    printf("\nmatches played: %d", health->matches_played);
    for (int32_t i = 0; i < health->client_count; i++) {
        const tac_client_health *client = &health->clients[i];
        if (!client->seat && !client->wins) continue;
        printf("%s%s %d", separator, client->name, client->wins);
        separator = ", ";
    }
}

static void print_text(const tac_health *health)
{
    printf("%s (Tactus %s): %s, %s, tick %d", health->name, health->version, health->game,
           tac_room_stage_name(health->stage), health->tick);
    if (health->waiting) printf(", waiting for a command");
    if (health->paused_by) printf(", paused by seat %d", health->paused_by);
    if (health->delay_ticks > 1) printf(", input delay %d ticks", health->delay_ticks);
    print_score(health);
    if (health->withheld)
        printf("\ntick times and bytes are shown only to 127.0.0.1, because of the fog");
    else
        printf("\ntick time: mean %.2f ms, 99th percentile %.2f ms, longest %.2f ms",
               health->tick_mean_us / 1000.0, health->tick_p99_us / 1000.0,
               health->tick_max_us / 1000.0);
    if (!health->withheld && health->period_us) printf(", of %.2f ms", health->period_us / 1000.0);
    printf("\n%-9s %-8s %10s %6s %7s %11s %11s %11s %7s %9s %5s  %s\n", "SEAT", "SYNC",
           "ROUND TRIP", "LOSS", "BEHIND", "BACKLOG", "SENT", "RECEIVED", "DESYNCS", "ROLLBACKS",
           "DELAY", "NAME");
    for (int32_t i = 0; i < health->client_count; i++) print_client(health, &health->clients[i]);
    fflush(stdout);
}

/* Prints one report, or with `follows` each until a stop signal comes or the server closes. */
static bool print_reports(const char *server, const char *password, bool json, bool follows,
                          tac_error *error)
{
    tac_udp_seat monitor;
    tac_seat_desc desc = {.password = password, .role = TAC_ROLE_MONITOR};
    bool ok = tac_udp_seat_open(&monitor, server, desc, error);
    if (ok) tac_stop_signals_catch();
    bool printed = false;
    while (ok && (follows || !printed) && !tac_stop_signal_poll() && !ferror(stdout)) {
        tac_seat_event event;
        if (!tac_udp_seat_poll(&monitor, &event)) continue;
        if (event.kind == TAC_SEAT_HEALTH) {
            if (printed && !json) putchar('\n');
            (json ? print_json : print_text)(tac_seat_health(monitor.seat));
            printed = true;
        }
        if (event.kind != TAC_SEAT_FAILED) continue;
        /* It is not a failure if the server says goodbye while it is being followed. */
        if (printed && event.error.status == TAC_ERROR_REFUSED) break;
        ok = TAC_FAIL(error, event.error.status, "%s: %s", server, event.error.message);
    }
    tac_udp_seat_close(&monitor);
    return ok;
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
                       "Shows a server's tick times, and each client's round trip, loss, backlog, "
                       "bytes, rollbacks and input delay.",
                       "  tactus status 127.0.0.1:8228\n",
                       options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    tac_error error;
    bool ok = tac_password_options_read(&password, &error) &&
              print_reports(arguments->words[0], password.text, arguments->json, follows, &error);
    tac_password_options_free(&password);
    return ok ? TAC_EXIT_SUCCESS : tac_print_failure(arguments->json, &error);
}
