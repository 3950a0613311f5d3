/* The command line of tactus-server. */
#include "options.h"

#include "base/fixed.h"
#include "cli/output.h"
#include "host/clock.h"
#include "net/link.h"
#include <tactus/udp.h>

static bool read_speed(const char *text, tac_room_desc *room, tac_error *error)
{
    room->unclocked = !strcmp(text, "max");
    return room->unclocked ||
           (tac_fixed_parse(text, strlen(text), &room->speed) && room->speed > 0) ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "--speed takes max, or a number above 0 and below 32768, not '%s'", text);
}

static bool check_together(const server_options *o, tac_error *error)
{
    if (o->room.delay_ticks && o->room.pace != TAC_PACE_STRICT)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--delay applies only with --pace strict");
    return o->room.players + o->computer_seats <= TAC_MAX_SEATS ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--players and --ai make %d seats; the limit is %d",
                    o->room.players + o->computer_seats, TAC_MAX_SEATS);
}

bool server_options_parse(server_options *o, tac_arguments *arguments)
{
    *o = (server_options){.port = TAC_DEFAULT_PORT, .room.players = 1};
    tac_match_options_init(&o->match);
    tac_recording_options_init(&o->recording);
    const char *speed = "1";
    int32_t pace = TAC_PACE_DEADLINE;
    int32_t timeout_seconds = 0;
    const tac_option table[] = {
        {"--players", "N", "Seats for clients (default: 1). The match starts when they are filled.",
         .number = &o->room.players, .high = TAC_MAX_SEATS},
        {"--ai", "N", "Computer seats, after the clients' (default: 0).",
         .number = &o->computer_seats, .high = TAC_MAX_SEATS},
        {"--bind", "ADDR", "The IPv4 address to listen on (default: all of this machine's).",
         .text = &o->address},
        {"--port", "P", "The UDP port (default: 8228). 0 picks a free one.", .number = &o->port,
         .high = UINT16_MAX},
        {"--pace", "deadline|strict",
         "At deadline (the default) a tick never waits. At strict it waits for every player's "
         "turn.",
         .choice = &pace},
        {"--delay", "TICKS", "At strict pace, from a turn to the tick that runs it (default: 2).",
         .number = &o->room.delay_ticks, .low = 1, .high = TAC_MAX_DELAY_TICKS},
        {"--speed", "X|max",
         "Times the game's tick rate (default: 1). max drops the clock, and stays within 32 ticks "
         "of the slowest player.",
         .text = &speed},
        {"--timeout", "SECONDS", "Drop a client that is silent or in the way (default: 10).",
         .number = &timeout_seconds, .low = 1, .high = 3600},
        {"--when-empty", "continue|end", "When every player has left (default: continue).",
         .choice = &o->when_empty},
        {"", .table = o->match.content_table},
        {"", .table = o->match.match_table},
        {"", .table = o->recording.table},
        {"", .table = o->match.engine_table},
        {0},
    };
    tac_usage usage = {
        "tactus-server",
        "GAME",
        1,
        1,
        "Hosts one match and records it. GAME is a shipped game, a folder that holds game.xml, or "
        "an XML file. With no --seed it picks a fresh one. Ctrl-C ends the match cleanly.",
        "  tactus-server zombies --players 2\n"
        "  tactus-server zombies --players 1 --ai 3 --ticks 1200 --speed max\n",
        table};
    if (!tac_options_parse(&usage, arguments)) return false;

    o->game = arguments->words[0];
    o->room.pace = (tac_pace)pace;
    o->room.last_tick = o->match.ticks;
    o->room.timeout_ms = 1000 * timeout_seconds;
    if (!o->match.seed_given) o->match.seed = tac_fresh_seed();
    tac_error error;
    if (read_speed(speed, &o->room, &error) && check_together(o, &error)) return true;
    arguments->status = tac_report_failure(arguments->json, &error);
    return false;
}
