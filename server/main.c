/* tactus-server: ties a room to a socket, the disk and the terminal. */
#include <stdio.h>

#include "archive.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/watchdog.h"
#include "games.h"
#include "platform/machine.h"
#include "report.h"
#include "resume.h"
#include "standby.h"

typedef struct server {
    server_options options;
    reporter log;
    game_list games;
    tac_watchdog *watchdog;
    tac_udp *udp;
    tac_room *room;
    archive files;
    bool has_password;
    tac_buffer settings; /* working memory */
    bool reported_finish, was_signalled;
    tac_ending ending;
    tac_error failure;    /* why the first incomplete replay could not be written */
    tac_error superseded; /* its status is TAC_OK unless another server has the match */

    char *copy; /* the path of a standby's copy of the replay */
    resumed_match resumed;
} server;

/* Returns the settings for the replay. They are lent until the next call. */
static tac_bytes public_settings(server *s)
{
    const tac_lobby *lobby = tac_room_lobby(s->room);
    server_options_follow_lobby(&s->options, lobby);
    s->settings.size = 0;
    settings_write(&s->options, s->has_password, lobby, &s->settings);
    return tac_buffer_bytes(&s->settings);
}

static void finish_replay(server *s, archive_ending ending)
{
    tac_watchdog_watch(s->watchdog, NULL, NULL);
    archive_finish(&s->files, ending, s->room);
}

/* These messages would otherwise wait for a tick that may never come. */
static void report_computer_log(server *s)
{
    report_log(&s->log, tac_room_sim(s->room),
               tac_match_take_computer_log(tac_room_match(s->room)));
}

static void finish_match(server *s)
{
    /* The replay is still open only if two signals came before the match could end. */
    finish_replay(s, ARCHIVE_SUSPENDED);
    const tac_error *failure = s->files.failure.status ? &s->files.failure : NULL;
    if (failure && !s->failure.status) s->failure = *failure;
    /* If the lobby is stopped between matches, the last match has been reported already. */
    if (!s->reported_finish)
        report_finish(&s->log, tac_room_sim(s->room), s->ending,
                      s->files.started ? tac_recording_path(s->files.recording) : NULL, failure);
    s->reported_finish = true;
}

static void on_room_event(void *context, const tac_room_event *event)
{
    server *s = context;
    const char *replay = event->kind == TAC_ROOM_DESYNC    ? archive_keep_desync(&s->files, event)
                         : event->kind == TAC_ROOM_STARTED ? tac_recording_path(s->files.recording)
                                                           : NULL;
    report_event(&s->log, event, replay);
    switch (event->kind) {
    case TAC_ROOM_LAUNCHED:
        s->reported_finish = false;
        s->ending = TAC_ENDING_STOPPED;
        archive_start(&s->files, &s->options.recording, public_settings(s), s->room);
        tac_watchdog_watch(s->watchdog, tac_room_match(s->room), s->files.recording);
        report_log(&s->log, tac_room_sim(s->room), tac_sim_log(tac_room_sim(s->room)));
        break;
    case TAC_ROOM_ROSTER:
        tac_recording_set_tokens(s->files.recording, event->bytes);
        tac_recording_set_settings(s->files.recording, public_settings(s));
        break;
    case TAC_ROOM_STEPPED:
        report_log(&s->log, tac_room_sim(s->room), tac_sim_log(tac_room_sim(s->room)));
        tac_print_notices(tac_room_match(s->room), s->log.json);
        break;
    case TAC_ROOM_IDLE: report_computer_log(s); break;
    case TAC_ROOM_ENDED:
        report_computer_log(s);
        /* The replay is completed at once, so that no client can delay that. */
        s->ending = event->ending;
        finish_replay(s, s->was_signalled && s->ending == TAC_ENDING_STOPPED ? ARCHIVE_SUSPENDED
                                                                             : ARCHIVE_OVER);
        break;
    case TAC_ROOM_FINISHED: finish_match(s); break;
    case TAC_ROOM_SUPERSEDED:
        finish_replay(s, ARCHIVE_ABANDONED);
        tac_error_set(&s->superseded, TAC_ERROR_NETWORK,
                      "%s. This server stops at tick %d, with no result", event->text, event->tick);
        break;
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
    advert->has_password = s->has_password;
    for (int32_t i = 0; i < lobby->seat_count; i++) advert->open_seats += lobby->seats[i].open;
    for (int32_t i = 0; i < lobby->person_count; i++) {
        advert->players += lobby->people[i].seat && !lobby->people[i].away;
        advert->spectators += lobby->people[i].role == TAC_ROLE_SPECTATOR;
    }
}

/* --- Opening. */

static void complete_desc(server *s, tac_room_desc *desc)
{
    server_options *o = &s->options;
    tac_roster_info *roster = &s->resumed.roster;
    /* A name that was the machine's is kept only in the tokens file. */
    if (!*roster->name || server_options_resets(o, "--name")) {
        char machine[TAC_TEXT_SIZE];
        tac_machine_name(machine, sizeof machine);
        TAC_LABEL_SET(roster->name, machine);
    }
    server_options_apply(o, &desc->rules);
    desc->name = o->name ? o->name : roster->name;
    desc->address = o->address;
    desc->port = (uint16_t)(o->port != NOT_GIVEN ? o->port : TAC_DEFAULT_PORT);
    desc->password = o->password.text;
    desc->standby_from = o->standby_from;
    desc->games = s->games.names;
    desc->has_seed = o->match.seed_given;
    desc->seed = o->match.seed;
    desc->portable = o->match.simd == TAC_SIMD_OFF;
    desc->host = tac_match_options_host(&o->match);
    s->has_password = desc->password || (roster->has_password && !o->no_password);
}

/* A resumed match keeps the port that was bound, even if that was any free one. */
static bool open_socket(server *s, tac_room_desc *desc, tac_error *error)
{
    s->udp = tac_udp_listen(desc->address, desc->port, error);
    if (!s->udp && s->options.resume && error->status == TAC_ERROR_NETWORK) {
        tac_error cause = *error;
        tac_error_set(error, cause.status,
                      "%s. A resumed match keeps its --bind and --port unless "
                      "you give others",
                      cause.message);
    }
    if (!s->udp) return false;
    char port[8];
    desc->port = tac_udp_port(s->udp);
    desc->transport = tac_udp_transport(s->udp);
    snprintf(port, sizeof port, "%u", desc->port);
    return server_options_set(&s->options, "--port", port, error);
}

static bool open_server(server *s, tac_error *error)
{
    server_options *o = &s->options;
    tac_setup setup;
    tac_room_desc desc = {.setup = &setup,
                          .load = load_game,
                          .notify = on_room_event,
                          .context = s,
                          .plays_computer_seats = true};
    if ((o->resume && !resumed_match_open(&s->resumed, o, &desc, error)) ||
        !tac_match_options_open_profile(&o->match, &o->recording, error))
        return false;
    tac_replay *replay = s->resumed.file.replay;
    game_list_fill(&s->games, o, replay);
    if (!o->resume) desc.computer_seats = tac_max(o->computer_seats, 0);
    if (!o->resume && !game_list_first_setup(&s->games, o, &setup, error)) return false;
    complete_desc(s, &desc);

    /* No client is answered until the recording is open too. */
    if (!open_socket(s, &desc, error)) return false;
    settings_write(o, s->has_password, NULL, &s->settings);
    desc.private_settings = tac_buffer_bytes(&s->settings);
    s->room = tac_room_create(&desc, error);
    if (!s->room) return false;
    const tac_content *content = tac_sim_content(tac_room_sim(s->room));
    bool is_upgraded = o->resume && tac_note_upgrade(o->resume, replay, content);
    if (!tac_content_parse_levels(content, o->levels, NULL, 0, error) ||
        !archive_open(&s->files, &o->recording, tac_world_game(tac_content_empty_world(content)),
                      o->resume, o->at == NOT_GIVEN ? replay : NULL, is_upgraded, error))
        return false;

    if (s->resumed.new_game) tac_print_notices(tac_room_match(s->room), s->log.json);
    tac_error broadcast_error;
    if (!o->hidden) tac_udp_advertise(s->udp, describe, s);
    if (!o->hidden && !tac_udp_hear_broadcasts(s->udp, &broadcast_error))
        tac_warn("%s. Players can still join by address", broadcast_error.message);
    report_listening(&s->log, s->room, desc.address, desc.port,
                     tac_recording_path(s->files.recording));
    return true;
}

/* The first stop signal ends the match. A second does not wait for the clients to hear of it. */
static void serve(server *s)
{
    int32_t signals = 0;
    for (int64_t wake_ns = 0; !tac_room_closed(s->room) && signals < 2;) {
        int64_t now_ns = tac_udp_wait(s->udp, wake_ns);
        signals = tac_watchdog_stop_signals(s->watchdog);
        s->was_signalled = signals;
        if (signals) tac_room_stop(s->room);
        wake_ns = tac_room_update(s->room, now_ns);
        tac_recording_flush_if_due(s->files.recording);
    }
    if (!s->superseded.status) finish_match(s);
}

/* A standby that takes over listens where it said that it would. Its --timeout was for the server
 * that is lost. */
static void prepare_takeover(server *s)
{
    server_options *o = &s->options;
    o->resume = o->recording.path = s->copy;
    o->timeout_seconds = NOT_GIVEN;
    server_options_forget(o, "--timeout");
    TAC_APPEND(o->resets, "--bind");
    TAC_APPEND(o->resets, "--port");
}

static int run(server *s)
{
    server_options *o = &s->options;
    tac_error error;
    s->watchdog = tac_watchdog_create((tac_watchdog_desc){true, s->log.json});
    if (o->standby_for) {
        if (!tac_match_options_open_profile(&o->match, &o->recording, &error) ||
            !stand_by(o, s->watchdog, s->log.json, &s->copy, &error))
            return tac_print_failure(s->log.json, &error);
        if (!s->copy) return TAC_EXIT_SUCCESS;
        prepare_takeover(s);
    }
    if (!open_server(s, &error)) return tac_print_failure(s->log.json, &error);
    serve(s);
    if (!tac_match_options_finish_profile(&o->match, s->log.json, &error))
        return tac_print_failure(s->log.json, &error);
    if (s->superseded.status) return tac_print_failure(s->log.json, &s->superseded);
    return s->failure.status ? tac_print_failure(false, &s->failure) : TAC_EXIT_SUCCESS;
}

static void free_server(server *s)
{
    tac_room_destroy(s->room);
    archive_close(&s->files);
    tac_watchdog_destroy(s->watchdog);
    tac_udp_destroy(s->udp);
    resumed_match_close(&s->resumed);
    tac_buffer_free(&s->settings);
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
