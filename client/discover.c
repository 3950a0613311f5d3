/* tactus discover: lists the servers on the LAN. */
#include <stdio.h>

#include "cli/events.h"
#include "subcommands.h"
#include <tactus/udp.h>

enum { DEFAULT_WAIT_MS = 1000 };

static void print_json(const tac_found_server *servers, int32_t count)
{
    tac_json line = tac_line_begin();
    tac_json_begin_array(&line, "servers");
    for (int32_t i = 0; i < count; i++) {
        const tac_advert *advert = &servers[i].advert;
        char ping[24];
        snprintf(ping, sizeof ping, "%d.%03d", servers[i].ping_us / 1000,
                 servers[i].ping_us % 1000);
        tac_json_begin_object(&line, NULL);
        tac_json_text(&line, "name", advert->name);
        tac_json_text(&line, "address", servers[i].address);
        tac_json_text(&line, "game", advert->game);
        tac_json_text(&line, "scenario", advert->scenario);
        tac_json_text(&line, "stage", tac_room_stage_name(advert->stage));
        tac_json_int(&line, "seats", advert->seats);
        tac_json_int(&line, "open_seats", advert->open_seats);
        tac_json_int(&line, "players", advert->players);
        tac_json_int(&line, "spectators", advert->spectators);
        tac_json_raw(&line, "ping_ms", ping);
        tac_json_text(&line, "version", advert->version);
        tac_json_bool(&line, "compatible", servers[i].compatible);
        tac_json_bool(&line, "password", advert->has_password);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static void print_table(const tac_found_server *servers, int32_t count)
{
    if (count)
        printf("%-21s  %-12s %-12s %-7s  %-10s %8s  %-8s %s\n", "ADDRESS", "GAME", "SCENARIO",
               "STAGE", "OPEN SEATS", "PING", "VERSION", "NAME");
    for (int32_t i = 0; i < count; i++) {
        const tac_advert *advert = &servers[i].advert;
        char seats[32];
        snprintf(seats, sizeof seats, "%d of %d", advert->open_seats, advert->seats);
        printf("%-21s  %-12s %-12s %-7s  %-10s %5.1f ms  %-8s %s%s%s\n", servers[i].address,
               advert->game, advert->scenario, tac_room_stage_name(advert->stage), seats,
               servers[i].ping_us / 1000.0, advert->version, advert->name,
               advert->has_password ? " (password)" : "",
               servers[i].compatible ? "" : " (another protocol)");
    }
}

int tactus_discover(tac_arguments *arguments)
{
    int32_t wait_ms = DEFAULT_WAIT_MS;
    const tac_option options[] = {
        {"--wait", "MS", "How long to listen for answers (default: 1000).", .number = &wait_ms,
         .low = 1, .high = 600000},
        {0},
    };
    tac_usage usage = {"tactus discover",
                       "[HOST:PORT]",
                       0,
                       1,
                       "Lists the servers on each network that this machine is on, or asks just "
                       "one. It exits with 1 if none answers.",
                       "  tactus discover\n  tactus discover 192.168.1.20:8228\n",
                       options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    tac_error error;
    tac_finder *finder = tac_finder_create(arguments->count ? arguments->words[0] : NULL, &error);
    if (!finder) return tac_print_failure(arguments->json, &error);
    int32_t count = 0;
    const tac_found_server *servers = tac_finder_poll(finder, wait_ms, &count);
    (arguments->json ? print_json : print_table)(servers, count);
    if (!count)
        fprintf(stderr,
                "No server answered. Check that it is running on this network, without --hidden or "
                "--bind 127.0.0.1, and that its firewall lets in UDP port %d and its own (%d by "
                "default). Joining by address needs only its own.\n",
                TAC_DISCOVERY_PORT, TAC_DEFAULT_PORT);
    tac_finder_destroy(finder);
    return count ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
}
