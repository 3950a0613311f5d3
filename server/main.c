/* tactus-server: ties a room to a socket, the disk and the terminal. */
#include <stdio.h>

#include "archive.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/replay_file.h"
#include "games.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "platform/signals.h"
#include "report.h"
#include "standby.h"

enum { MAX_TOKENS_BYTES = 1 << 20 };

typedef struct server {
    server_options options;
    reporter log;
    game_list games;
    tac_udp *udp;
    tac_room *room;
    archive files;
    bool reported_finish;
    tac_ending ending;
    tac_error failure; /* why the first incomplete replay could not be written */

    /* These are for a resumed match. If it has no tokens, the roster holds only defaults. */
    char *copy; /* the path of a standby's copy of the replay */
    tac_replay_file resumed;
    tac_buffer tokens;
    tac_roster_info roster;
} server;

static void finish_match(server *s)
{
    archive_finish(&s->files, s->room);
    const tac_error *failure = s->files.failure.status ? &s->files.failure : NULL;
    if (failure && !s->failure.status) s->failure = *failure;
    /* If the lobby is stopped between matches, the last match has been reported already. */
    if (!s->reported_finish)
        report_finish(&s->log, tac_room_sim(s->room), s->ending,
                      s->files.started ? s->files.path : NULL, failure);
    s->reported_finish = true;
}

static void on_room_event(void *context, const tac_room_event *event)
{
    server *s = context;
    report_event(&s->log, event,
                 event->kind == TAC_ROOM_DESYNC ? archive_keep_desync(&s->files, event) : NULL);
    switch (event->kind) {
    case TAC_ROOM_LAUNCHED:
        s->reported_finish = false;
        archive_start(&s->files, &s->options.recording, s->room);
        break;
    case TAC_ROOM_ROSTER: archive_keep_tokens(&s->files, event->bytes); break;
    case TAC_ROOM_STEPPED: tac_print_notices(tac_room_match(s->room), s->log.json); break;
    case TAC_ROOM_ENDED:
        /* The replay is completed at once, so that no client can delay that. */
        s->ending = event->ending;
        archive_finish(&s->files, s->room);
        break;
    case TAC_ROOM_FINISHED: finish_match(s); break;
    default: break;
    }
}

static tac_content *load_game(void *context, const tac_setup *setup, tac_error *error)
{
    return game_list_load(&((server *)context)->games, setup, error);
}

static void describe(void *context, tac_advert *advert)
{
    server *s = context;
    const tac_lobby *lobby = tac_room_lobby(s->room);
    TAC_LABEL_SET(advert->name, lobby->name);
    TAC_LABEL_SET(advert->game, lobby->setup.game);
    TAC_LABEL_SET(advert->scenario, lobby->setup.scenario);
    advert->stage = lobby->stage;
    advert->seats = lobby->seat_count;
    advert->has_password = s->options.password.text || s->roster.has_password;
    for (int32_t i = 0; i < lobby->seat_count; i++) advert->open_seats += lobby->seats[i].open;
    for (int32_t i = 0; i < lobby->person_count; i++) {
        advert->players += lobby->people[i].seat && !lobby->people[i].away;
        advert->spectators += lobby->people[i].role == TAC_ROLE_SPECTATOR;
    }
}

/* --- Resuming. */

static bool read_tokens(server *s, tac_error *error)
{
    tac_buffer name = {0};
    const char *path = tokens_path(s->options.resume, &name);
    bool read = true;
    if (tac_path_kind_of(path) == TAC_PATH_MISSING)
        tac_warn(
            "there is no %s, so the first to join gives out the seats, and the match's options "
            "and password are only those given now",
            path);
    else
        read = tac_file_read(path, MAX_TOKENS_BYTES, &s->tokens, error) &&
               ((tac_roster_read(tac_buffer_bytes(&s->tokens), &s->roster, NULL) &&
                 s->roster.seed == tac_replay_seed(s->resumed.replay)) ||
                TAC_FAIL(error, TAC_ERROR_MALFORMED,
                         "%s is damaged, or is another match's; move it away, and the first to "
                         "join gives out the seats",
                         path));
    tac_buffer_free(&name);
    return read;
}

static bool choose_computer_seats(const server *s, tac_room_desc *desc, tac_error *error)
{
    const server_options *o = &s->options;
    int32_t seats = tac_replay_seat_count(s->resumed.replay);
    if (o->players == NOT_GIVEN && o->computer_seats == NOT_GIVEN) return true;
    int32_t count = o->computer_seats == NOT_GIVEN ? seats - o->players : o->computer_seats;
    desc->computer_seats = count ? count : TAC_NONE;
    return (count >= 0 && count <= seats &&
            (o->players == NOT_GIVEN || o->players + count == seats)) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--players and --ai must share the replay's %d seats",
                    seats);
}

static bool open_resumed(server *s, tac_room_desc *desc, tac_error *error)
{
    const server_options *o = &s->options;
    if (!tac_replay_file_open(&s->resumed, o->resume, error)) return false;
    bool forks = o->at != NOT_GIVEN;
    tac_frame frame;
    if (!tac_replay_frame(s->resumed.replay,
                          forks ? o->at : tac_replay_last_tick(s->resumed.replay), &frame, error)) {
        tac_error_prefix(error, "%s", o->resume);
        return false;
    }
    if (frame.ended)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s: the match is over at tick %d; --at takes it over from an earlier one",
                        o->resume, frame.tick);
    if (o->match.ticks_given && o->match.ticks < frame.tick)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--ticks %d is before tick %d, where the match resumes", o->match.ticks,
                        frame.tick);
    if (forks && o->recording.path && tac_same_file(o->recording.path, o->resume))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "with --at, --record needs another file than %s",
                        o->resume);
    if (!forks && !read_tokens(s, error)) return false;
    tac_extensions_warn(&o->match.extensions, tac_replay_bundle(s->resumed.replay));
    desc->resume = (tac_resumption){s->resumed.replay, tac_extensions_natives(&o->match.extensions),
                                    frame.tick, tac_buffer_bytes(&s->tokens)};
    return choose_computer_seats(s, desc, error);
}

/* --- Opening. */

/* Fills in each setting from the command line, or else from the resumed match, or else with its
 * default. */
static void complete_desc(server *s, tac_room_desc *desc)
{
    server_options *o = &s->options;
    tac_roster_info *roster = &s->roster;
    if (!*roster->name) {
        char machine[TAC_TEXT_SIZE];
        tac_machine_name(machine, sizeof machine);
        TAC_LABEL_SET(roster->name, machine);
    }
    server_options_apply(o, &roster->rules);
    desc->rules = roster->rules;
    desc->name = o->name ? o->name : roster->name;
    desc->address = o->address ? o->address : *roster->address ? roster->address : NULL;
    desc->port = (uint16_t)(o->port != NOT_GIVEN ? o->port
                            : roster->port       ? roster->port
                                                 : TAC_DEFAULT_PORT);
    desc->password = o->password.text;
    desc->standby_from = o->standby_from;
    desc->games = s->games.names;
    desc->has_seed = o->match.seed_given;
    desc->seed = o->match.seed;
    desc->portable = o->match.simd == TAC_SIMD_OFF;
    desc->host = tac_match_options_host(&o->match);
}

static bool open_server(server *s, tac_error *error)
{
    const server_options *o = &s->options;
    tac_setup setup;
    tac_room_desc desc = {.setup = &setup,
                          .load = load_game,
                          .notify = on_room_event,
                          .context = s,
                          .plays_computer_seats = true};
    if (o->resume && !open_resumed(s, &desc, error)) return false;
    game_list_fill(&s->games, o, s->resumed.replay);
    if (!o->resume) desc.computer_seats = tac_max(o->computer_seats, 0);
    if (!o->resume && !game_list_first_setup(&s->games, o, &setup, error)) return false;
    complete_desc(s, &desc);

    /* The port is bound first, so that a port in use stops the server before --overwrite replaces a
     * file. No client is answered until the recording is open too. */
    s->udp = tac_udp_listen(desc.address, desc.port, error);
    if (!s->udp) return false;
    desc.port = tac_udp_port(s->udp);
    desc.transport = tac_udp_transport(s->udp);
    s->room = tac_room_create(&desc, error);
    if (!s->room) return false;
    const tac_content *content = tac_sim_content(tac_room_sim(s->room));
    bool is_upgraded = o->resume && tac_note_upgrade(o->resume, s->resumed.replay, content);
    if (!tac_content_parse_levels(content, o->levels, NULL, 0, error) ||
        !archive_open(&s->files, &o->recording, tac_world_game(tac_content_empty_world(content)),
                      o->resume, o->at == NOT_GIVEN ? s->resumed.replay : NULL, is_upgraded, error))
        return false;

    tac_error broadcast_error;
    if (!o->hidden) tac_udp_advertise(s->udp, describe, s);
    if (!o->hidden && !tac_udp_hear_broadcasts(s->udp, &broadcast_error))
        tac_warn("%s. Players can still join by address", broadcast_error.message);
    report_listening(&s->log, s->room, desc.address, desc.port, s->files.path);
    return true;
}

/* The first stop signal ends the match. A second does not wait for the clients to hear of it. */
static void serve(server *s)
{
    int32_t signals = 0;
    for (int64_t wake_ns = 0; !tac_room_closed(s->room) && signals < 2;) {
        int64_t now_ns = tac_udp_wait(s->udp, wake_ns);
        signals += tac_stop_signal_poll();
        if (signals) tac_room_stop(s->room);
        wake_ns = tac_room_update(s->room, now_ns);
        tac_recording_flush_if_due(s->files.recording);
    }
    finish_match(s);
}

static int run(server *s)
{
    server_options *o = &s->options;
    tac_error error;
    tac_stop_signals_catch();
    if (!tac_match_options_open_profile(&o->match, &o->recording, &error))
        return tac_print_failure(s->log.json, &error);
    if (o->standby_for) {
        if (!stand_by(o, s->log.json, &s->copy, &error))
            return tac_print_failure(s->log.json, &error);
        if (!s->copy) return TAC_EXIT_SUCCESS;
        o->resume = o->recording.path = s->copy;
        o->timeout_seconds = NOT_GIVEN; /* it was for the server that is lost */
    }
    if (!open_server(s, &error)) return tac_print_failure(s->log.json, &error);
    serve(s);
    if (!tac_match_options_finish_profile(&o->match, s->log.json, &error))
        return tac_print_failure(s->log.json, &error);
    return s->failure.status ? tac_print_failure(false, &s->failure) : TAC_EXIT_SUCCESS;
}

static void free_server(server *s)
{
    archive_close(&s->files);
    tac_room_destroy(s->room);
    tac_udp_destroy(s->udp);
    tac_replay_file_close(&s->resumed);
    tac_buffer_free(&s->tokens);
    server_options_free(&s->options);
    free(s->copy);
    free(s);
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--version")) {
        printf("tactus-server %s\n", tac_version());
        return tac_finish_output(TAC_EXIT_SUCCESS);
    }
    tac_arguments arguments = {.words = argv + 1, .count = argc - 1};
    server *s = TAC_NEW(server);
    bool parsed = server_options_parse(&s->options, &arguments);
    s->log.json = arguments.json;
    int status = parsed ? run(s) : arguments.status;
    free_server(s);
    return tac_finish_output(status);
}
