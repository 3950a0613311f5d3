/* tactus-server: ties a room to a socket, a recording, the computer seats and the terminal. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/events.h"
#include "host/signals.h"
#include "player/player.h"
#include "report.h"
#include "sim/sim.h"
#include <tactus/udp.h>

enum { MAX_REPORTED_REFUSALS = 100 };

typedef struct server {
    server_options options;
    bool json;
    tac_content *content;
    tac_sim *sim;
    tac_udp *udp;
    tac_room *room;

    tac_recording *recording;
    char *replay_path;         /* NULL if there is no replay */
    tac_error recording_error; /* its status is TAC_OK if there was none */

    char names[TAC_MAX_SEATS][TAC_MAX_NAME_BYTES + 1]; /* from seat 1 */
    tac_player *computers[TAC_MAX_SEATS];
    tac_commands commands;
    bool started;
    uint32_t warned_of_losses;
    int32_t players_present, refusals;
    tac_ending ending;
} server;

static void start_match(server *s)
{
    const char *names[TAC_MAX_SEATS];
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) names[i] = s->names[i];
    for (int32_t i = 0; i < s->options.computer_seats; i++) {
        int32_t seat = s->options.room.players + i + 1;
        snprintf(s->names[seat - 1], sizeof s->names[0], "computer %d", seat);
        s->computers[i] =
            tac_player_create(tac_content_schema(s->content), seat, s->options.match.seed);
    }
    s->started = true;
    tac_recording_start(s->recording, s->sim, names);
}

static void play_computer_seats(server *s)
{
    tac_commands_clear(&s->commands);
    for (int32_t i = 0; i < s->options.computer_seats; i++)
        tac_player_think(s->computers[i], tac_sim_world(s->sim), &s->commands);
    tac_verdict verdict;
    for (int32_t i = 0; i < s->commands.count; i++)
        tac_room_give(s->room, &s->commands.items[i], &verdict);
}

static void note_leaving(server *s)
{
    if (--s->players_present || !s->started) return;
    if (s->options.when_empty == WHEN_EMPTY_END)
        tac_room_stop(s->room);
    else if (!s->options.match.ticks_given)
        tac_warn("every player has left; the match goes on until the game ends it, or Ctrl-C does");
}

/* As soon as the match is over, so that no client can delay a complete replay. */
static void close_recording(server *s)
{
    tac_error error;
    if (!tac_recording_close(s->recording, &error)) s->recording_error = error;
    s->recording = NULL;
}

/* Strangers must not be able to fill a log, or a pipe that nobody is reading. */
static bool may_report_refusal(server *s)
{
    if (s->refusals > MAX_REPORTED_REFUSALS) return false;
    if (s->refusals++ < MAX_REPORTED_REFUSALS) return true;
    tac_warn("%d connections have been refused; later ones are not reported",
             MAX_REPORTED_REFUSALS);
    return false;
}

static void on_room_event(void *context, const tac_room_event *event)
{
    server *s = context;
    if (event->kind == TAC_ROOM_TURNED_AWAY && !may_report_refusal(s)) return;
    report_event(s->json, event);
    switch (event->kind) {
    case TAC_ROOM_JOINED:
        snprintf(s->names[event->seat - 1], sizeof s->names[0], "%s", event->text);
        s->players_present++;
        break;
    case TAC_ROOM_LEFT: note_leaving(s); break;
    case TAC_ROOM_STARTED:
        start_match(s);
        play_computer_seats(s);
        /* To a room, a last tick of 0 means none. */
        if (s->options.match.ticks_given && !s->options.match.ticks) tac_room_stop(s->room);
        break;
    case TAC_ROOM_STEPPING:
        tac_recording_before_step(s->recording, event->commands, event->command_count);
        break;
    case TAC_ROOM_STEPPED:
        tac_recording_after_step(s->recording, event->hash);
        tac_warn_of_losses(s->sim, &s->warned_of_losses);
        play_computer_seats(s);
        break;
    case TAC_ROOM_ENDED:
        s->ending = event->ending;
        close_recording(s);
        break;
    default: break;
    }
}

static bool open_server(server *s, tac_error *error)
{
    const server_options *o = &s->options;
    s->content = tac_game_open(o->game, &o->match, NULL, NULL, error);
    if (!s->content) return false;
    s->sim = tac_sim_create(&(tac_sim_desc){.content = s->content,
                                            .seed = o->match.seed,
                                            .seats = o->room.players + o->computer_seats,
                                            .portable = o->match.simd == TAC_SIMD_OFF,
                                            .host = tac_match_host(&s->options.match)},
                            error);
    if (!s->sim) return false;

    /* The port is claimed first, so that one in use cannot cost a file that --overwrite names.
     * Nobody is answered until the recording is open too. */
    s->udp = tac_udp_listen(o->address, (uint16_t)o->port, error);
    if (!s->udp) return false;
    tac_stop_signals_hold();
    if (!tac_recording_open(&s->recording, &o->recording, tac_content_schema(s->content)->game,
                            true, error))
        return false;
    const char *path = tac_recording_path(s->recording);
    s->replay_path = path ? tac_duplicate(path) : NULL;

    tac_room_desc desc = o->room;
    desc.sim = s->sim;
    desc.transport = tac_udp_transport(s->udp);
    desc.notify = on_room_event;
    desc.context = s;
    s->room = tac_room_create(&desc, error);
    return s->room;
}

/* The first stop signal ends the match. A second does not wait for the clients to hear of it. */
static void serve(server *s)
{
    int32_t signals = 0;
    for (int64_t wake_ns = 0; !tac_room_closed(s->room) && signals < 2;) {
        int64_t now_ns = tac_udp_wait(s->udp, wake_ns);
        signals += tac_stop_signal_taken();
        if (signals) tac_room_stop(s->room);
        wake_ns = tac_room_update(s->room, now_ns);
    }
}

static int run(server *s)
{
    tac_error error;
    if (!open_server(s, &error)) return tac_report_failure(s->json, &error);
    report_listening(s->json, &s->options, tac_udp_port(s->udp), s->replay_path);
    serve(s);
    const tac_error *failure = s->recording_error.status ? &s->recording_error : NULL;
    report_finish(s->json, s->sim, tac_ending_name(s->ending), s->started ? s->replay_path : NULL,
                  failure);
    return failure ? tac_report_failure(false, failure) : TAC_EXIT_SUCCESS;
}

static void free_server(server *s)
{
    close_recording(s);
    tac_room_destroy(s->room);
    tac_udp_destroy(s->udp);
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) tac_player_destroy(s->computers[i]);
    tac_commands_free(&s->commands);
    free(s->replay_path);
    if (s->sim) tac_sim_destroy(s->sim);
    if (s->content) tac_content_destroy(s->content);
    tac_match_options_free(&s->options.match);
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--version")) {
        printf("tactus-server %s\n", tac_version());
        return tac_finish_output(TAC_EXIT_SUCCESS);
    }
    tac_arguments arguments = {.words = argv + 1, .count = argc - 1};
    server s = {0};
    bool parsed = server_options_parse(&s.options, &arguments);
    s.json = arguments.json;
    int status = parsed ? run(&s) : arguments.status;
    free_server(&s);
    return tac_finish_output(status);
}
