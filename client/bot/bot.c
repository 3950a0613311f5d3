/* tactus bot: joins a match, and lets the game's computer player or the random one play it. */
#include "../subcommands.h"
#include "base/limits.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/watchdog.h"
#include "outside_player.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "report.h"
#include <tactus/match.h>

typedef struct bot {
    const char *level, *token_path, *replay_path;
    bool stays, overwrite;
    uint64_t seed;
    int32_t team;
    const tac_extensions *extensions;
    tac_link_options link;
    tac_udp_seat client;
    tac_seat *seat;
    bot_reporter log;
    int32_t tick;

    outside_desc exec;
    outside_player *program; /* with --exec, it plays instead of `player` */
    tac_player *player;
    tac_commands *commands;
    const tac_fault *fault;
    int32_t fault_tick;
    bool corrupts;
    tac_draft *replay;
    tac_watchdog *watchdog;
    tac_error failure;
} bot;

static void forget_plans(bot *b)
{
    tac_player_destroy(b->player);
    b->player = NULL;
}

/* A mirror that cannot load the game still plays it, at random. */
static void choose_player(bot *b, int32_t seat)
{
    tac_error error;
    const tac_content *content = tac_seat_content(b->seat, &error);
    int32_t level = 0;
    if (!content || !tac_content_parse_levels(content, b->level, &level, 1, &error))
        tac_warn("%s; playing %s", error.message, content ? "as usual" : "at random");
    b->player = tac_player_create(content, seat, b->seed, level);
}

static void play(bot *b, bool starts)
{
    const tac_world *world = tac_seat_world(b->seat);
    int32_t seat = tac_seat_status_of(b->seat).seat;
    if (tac_seat_match(b->seat)) tac_print_notices(tac_seat_match(b->seat), b->log.json);
    if (b->program || !world || !seat || (!b->player && !starts)) return;
    /* A server that has crashed may have lost the ticks in which the player made its plans. */
    if (tac_world_tick(world) < b->tick) forget_plans(b);
    if (!b->player) choose_player(b, seat);
    tac_commands_clear(b->commands);
    tac_player_think(b->player, world, b->commands);
    tac_verdict verdict;
    for (int32_t i = 0; i < tac_commands_count(b->commands); i++)
        tac_seat_give(b->seat, tac_commands_at(b->commands, i), &verdict);
}

static void note_lobby(bot *b)
{
    const tac_lobby *lobby = tac_seat_lobby(b->seat);
    tac_seat_status status = tac_seat_status_of(b->seat);
    const tac_person *self = tac_lobby_person(lobby, status.person);
    report_lobby(&b->log, b->tick);
    if (lobby->stage != TAC_STAGE_LOBBY || !self) return;
    if (b->team && self->seat && !b->log.joined)
        tac_seat_request(
            b->seat, &(tac_request){TAC_REQUEST_TEAM, .seat = self->seat, .value = b->team}, NULL);
    /* A join is reported from the lobby, so that a script can start bots in a known order. */
    report_join(&b->log, lobby->first_tick);
    if (!self->ready && !(b->replay && b->tick))
        tac_seat_request(b->seat, &(tac_request){TAC_REQUEST_READY, .value = 1}, NULL);
}

/* Handles the arrival of the game's files, and checks --ai-level against them. */
static void note_content(bot *b)
{
    forget_plans(b);
    tac_extensions_warn(b->extensions, tac_seat_bundle(b->seat));
    /* The seat itself would not report this failure until the match starts. */
    if (tac_seat_status_of(b->seat).sync == TAC_SYNC_LOCKSTEP &&
        !tac_seat_content(b->seat, &b->failure)) {
        tac_error_prefix(&b->failure, "only a mirror client can follow this match");
        return;
    }
    const tac_content *content = b->level && !b->tick ? tac_seat_content(b->seat, NULL) : NULL;
    if (content) tac_content_parse_levels(content, b->level, NULL, 0, &b->failure);
}

static void keep_replay(bot *b, const tac_seat_event *fetched)
{
    if (!fetched->error.status) {
        if (tac_draft_commit(b->replay, &b->failure)) report_saved(&b->log, b->replay_path);
    } else if (!fetched->is_cut_short) {
        tac_draft_discard(b->replay);
        b->failure = fetched->error;
    } else if (tac_draft_commit(b->replay, &b->failure)) {
        tac_error_set(&b->failure, fetched->error.status, "%s; what there is of it is in %s",
                      fetched->error.message, b->replay_path);
    }
    b->replay = NULL;
    if (b->stays) note_lobby(b);
}

static void react(bot *b, const tac_seat_event *event)
{
    switch (event->kind) {
    case TAC_SEAT_LOBBY: note_lobby(b); break;
    case TAC_SEAT_CONTENT: note_content(b); break;
    case TAC_SEAT_JOINED: forget_plans(b); break;
    case TAC_SEAT_STARTED: play(b, true); break;
    case TAC_SEAT_IDLE:
        if (b->player) tac_player_pass_idle_tick(b->player);
        play(b, false);
        break;
    case TAC_SEAT_RESTORED:
    case TAC_SEAT_TICK: play(b, false); break;
    case TAC_SEAT_FETCHED: keep_replay(b, event); break;
    default: break;
    }
    /* A predicted tick is ahead of the world that the player is shown. */
    if (event->kind != TAC_SEAT_PREDICTED) b->tick = event->tick;
}

/* Handles the seat's events until the match ends, or a stop signal comes. */
static void follow(bot *b)
{
    bool between_matches = false;
    while (!tac_watchdog_stop_signals(b->watchdog) &&
           (!b->program || outside_player_poll(b->program, b->seat))) {
        tac_seat_event event;
        if (!tac_udp_seat_poll(&b->client, &event)) continue;
        tac_watchdog_watch(b->watchdog, tac_seat_match(b->seat), NULL);
        report_fault(&b->log, b->fault);
        report_event(&b->log, &event);
        react(b, &event);
        if (b->program) outside_player_tell(b->program, b->seat, &event);
        if (event.kind == TAC_SEAT_JOINED || event.kind == TAC_SEAT_FINISHED)
            between_matches = event.kind == TAC_SEAT_FINISHED;
        if (event.kind == TAC_SEAT_FAILED && !between_matches) {
            b->failure = event.error;
            tac_error_prefix(&b->failure, "%s", b->log.server);
        }
        if (event.kind == TAC_SEAT_FAILED || (between_matches && !b->stays) ||
            (event.kind == TAC_SEAT_CONTENT && b->failure.status) ||
            b->failure.status == TAC_ERROR_USAGE)
            return;
    }
    if (!between_matches) report_finish(&b->log, "left");
}

/* Opens the seat. A new token is saved before the server learns of it, so a crash cannot lose the
 * seat. */
static bool open_seat(bot *b, tac_seat_desc desc)
{
    tac_buffer token = {0};
    bool known = b->token_path && tac_path_kind_of(b->token_path) != TAC_PATH_MISSING;
    bool opened = !known || tac_file_read_line(b->token_path, TAC_TEXT_SIZE, &token, &b->failure);
    if (known) desc.token = tac_buffer_text(&token);
    if (opened && known && !tac_token_check(tac_buffer_bytes(&token), NULL))
        opened = TAC_FAIL(&b->failure, TAC_ERROR_USAGE, "%s does not hold a token", b->token_path);
    opened = opened && tac_udp_seat_open(&b->client, b->log.server, desc, &b->failure) &&
             tac_link_options_apply(&b->link, b->client.udp, &b->failure);
    b->seat = b->client.seat;
    if (opened && b->token_path && !known) {
        tac_buffer_print(&token, "%s\n", tac_seat_status_of(b->seat).token);
        tac_draft_desc file = {{b->token_path, .access = TAC_ACCESS_PRIVATE}, .is_durable = true};
        opened = tac_draft_write_file(&file, tac_buffer_bytes(&token), &b->failure);
    }
    tac_buffer_free(&token);
    return opened;
}

static void run(bot *b, tac_seat_desc desc)
{
    b->commands = tac_commands_create();
    if (b->replay_path) b->replay = tac_draft_create(b->replay_path, b->overwrite, &b->failure);
    if (b->exec.program && !b->failure.status)
        b->program = outside_player_start(&b->exec, &b->failure);
    if (!b->failure.status && open_seat(b, desc)) {
        if (b->corrupts) b->fault = tac_seat_plant_fault(b->seat, b->fault_tick);
        if (b->replay) tac_seat_fetch_replay(b->seat, tac_draft_sink(b->replay));
        follow(b);
    }
    forget_plans(b);
    tac_commands_destroy(b->commands);
    outside_player_forget_match(b->program);
    tac_udp_seat_close(&b->client);
    outside_player_stop(b->program, b->failure.status ? NULL : &b->failure);
    tac_draft_discard(b->replay);
}

int tactus_bot(tac_arguments *arguments)
{
    bot b = {.seed = 1};
    tac_seat_desc desc = {.wants_content = true, .manual_ready = true, .wants_idle_ticks = true};
    tac_match_options match;
    tac_match_options_init(&match);
    tac_password_options password;
    tac_password_options_init(&password);
    tac_link_options_init(&b.link);
    int32_t sync = TAC_SYNC_AUTO_INPUTS;
    int32_t timeout_seconds = 0;
    bool spectates = false;
    const tac_option options[] = {
        {"--name", "S", "The name to play under (default: player and the seat's number).",
         .text = &desc.name},
        {"--seed", "N", "The seed of its choices (default: 1).", .wide_number = &b.seed},
        {"--ai-level", "LEVEL", "How well it plays: a level's name or number.", .text = &b.level},
        {"--exec", "PROGRAM",
         "Let this program or shell command play. It reads views as JSON lines, and writes "
         "commands.",
         .text = &b.exec.program},
        {"--every", "TICKS",
         "With --exec: the fewest ticks between views (default: a quarter of a second).",
         .number = &b.exec.every, .low = 1, .high = TAC_MAX_TICK},
        {"--wait", "MS",
         "With --exec: after each view, wait this long for an empty line (default: 0).",
         .number = &b.exec.wait_ms, .high = 2000},
        {"--sync", TAC_SYNC_CHOICES,
         "Apply the server's deltas, simulate from its commands, predict as well, or do as the "
         "game says (default: auto for a game with inputs, and otherwise mirror).",
         .choice = &sync},
        {"--seat", "N", "The seat to take, if it is open.", .number = &desc.seat, .low = 1,
         .high = TAC_MAX_SEATS},
        {"--team", "N", "The team to choose in the lobby.", .number = &b.team, .low = 1,
         .high = TAC_MAX_SEATS},
        {"--spectate", .help = "Watch, and take no seat.", .flag = &spectates},
        {"", .table = password.table},
        {"--token-file", "FILE",
         "Keep its token here, so that it gets its seat back if it is run again.",
         .text = &b.token_path},
        {"--save-replay", "FILE", "Fetch the replay when the match ends.", .text = &b.replay_path},
        {"--overwrite", .help = "Replace that file if it exists.", .flag = &b.overwrite},
        {"--stay", .help = "Stay for the server's next match.", .flag = &b.stays},
        {"--corrupt", "TICK", "Change one field of its own copy at that tick, to exercise repair.",
         .number = &b.fault_tick, .high = TAC_MAX_TICK, .given = &b.corrupts},
        {"", .table = b.link.table},
        {"--timeout", "SECONDS", "How long to look for a server that falls silent (default: 30).",
         .number = &timeout_seconds, .low = 1, .high = 86400},
        {"--verbose", .help = "Print each command that is refused, and each wait for one.",
         .flag = &b.log.verbose},
        {"", .table = match.extensions.module_table},
        {"", .table = match.engine_table},
        {0},
    };
    tac_usage usage = {"tactus bot",
                       "HOST:PORT",
                       1,
                       1,
                       "Joins a match and plays it with the game's computer player, or else with "
                       "random commands, checking the hash of every tick. It needs none of the "
                       "game's files. A server on the LAN may be given by its name.",
                       "  tactus bot 127.0.0.1:8228 --name ada --sync lockstep\n",
                       options};
    if (!tac_options_parse(&usage, arguments)) {
        tac_match_options_free(&match);
        return arguments->status;
    }

    b.watchdog = tac_watchdog_create((tac_watchdog_desc){true, arguments->json});
    b.log.client = &b.client;
    b.log.server = arguments->words[0];
    b.log.json = arguments->json;
    desc.role = spectates ? TAC_ROLE_SPECTATOR : TAC_ROLE_PLAYER;
    desc.sync = (tac_sync)sync;
    desc.stays = b.stays;
    desc.natives = tac_extensions_natives(&match.extensions);
    b.extensions = &match.extensions;
    desc.portable = match.simd == TAC_SIMD_OFF;
    desc.host = tac_match_options_host(&match);
    desc.timeout_ms = 1000 * timeout_seconds;
    if (tac_password_options_read(&password, &b.failure)) {
        desc.password = password.text;
        run(&b, desc);
    }
    tac_watchdog_destroy(b.watchdog);
    tac_password_options_free(&password);
    tac_match_options_free(&match);
    return b.failure.status ? tac_print_failure(b.log.json, &b.failure) : TAC_EXIT_SUCCESS;
}
