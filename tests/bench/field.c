/* Tactus's side of the `field` benchmark: the shipped scenario, hash included, alone or served. */
#include <stdio.h>

#include "cli/match.h"
#include "cli/output.h"
#include "contestant.h"
#include "platform/clock.h"
#include "timing.h"
#include <tactus/room.h>
#include <tactus/udp.h>

enum { TURN_NS = 20000 };

typedef struct match {
    tac_match_options options;
    tac_recording_options recording_options;
    tac_sim *sim;

    /* Of one that is served. The client shares the process, and its time is left out. */
    tac_udp *server_udp, *client_udp;
    tac_room *room;
    tac_seat *seat;
    tac_recording *recording;
    int64_t now_ns; /* of the room and the seat, so that one tick is due at a time */
    int32_t seen_tick;
} match;

static census count(void *subject)
{
    static const char *const names[BEHAVIOUR_COUNT] = {"Wander", "Pursue", "Shoot", "Evade"};
    const match *m = subject;
    const tac_world *world = tac_sim_world(m->sim);
    int32_t type = tac_schema_type(world->schema, "restless-zombie");
    census c = {.hash = tac_sim_hash(m->sim)};
    if (m->seat) c.mirror_bytes = tac_seat_status_of(m->seat).bytes_received;
    for (int b = 0; b < BEHAVIOUR_COUNT; b++) {
        tac_mask mask = tac_world_mask(world, type, tac_schema_component(world->schema, names[b]));
        for (int32_t row = 0; row < world->tables[type].rows; row++)
            c.active[b] += tac_mask_test(mask, row);
    }
    int32_t field =
        tac_schema_field(world->schema, tac_schema_component(world->schema, "Health"), "hp");
    const int32_t *hp = tac_world_values(world, type, field).values;
    for (int32_t row = 0; row < world->tables[type].rows; row++) c.health += hp[row];
    return c;
}

static int64_t tick_alone(void *subject)
{
    tick_sim(((match *)subject)->sim);
    return 0;
}

static void must(bool done, const tac_error *error)
{
    if (!done) exit(tac_print_failure(false, error));
}

static tac_content *load(void *context, const tac_setup *setup, tac_error *error)
{
    return tac_game_open(setup->game, &((match *)context)->options, NULL, NULL, error);
}

static void on_room_event(void *context, const tac_room_event *event)
{
    match *m = context;
    if (event->kind != TAC_ROOM_LAUNCHED) return;
    m->sim = tac_room_sim(m->room);
    tac_recording_start(m->recording, tac_room_match(m->room), (const char *[]){"mirror"});
}

/* Each end has a turn. Returns the time that the client's took. */
static int64_t exchange(match *m)
{
    m->now_ns += TURN_NS;
    tac_udp_wait(m->server_udp, 0);
    tac_room_update(m->room, m->now_ns);
    tac_recording_flush_if_due(m->recording);

    int64_t start_ns = tac_udp_wait(m->client_udp, 0);
    for (tac_seat_event event; tac_seat_poll(m->seat, m->now_ns, &event);) {
        must(event.kind != TAC_SEAT_FAILED, &event.error);
        TAC_ASSERT(event.kind != TAC_SEAT_DESYNC);
        if (event.kind == TAC_SEAT_TICK) m->seen_tick = event.tick;
    }
    return tac_clock_ns() - start_ns;
}

/* Until the client holds the next tick, with the right hash. */
static int64_t tick_served(void *subject)
{
    match *m = subject;
    int64_t client_ns = 0;
    int64_t period_ns = 1000000000 / tac_sim_world(m->sim)->schema->tick_rate;
    m->now_ns += period_ns - m->now_ns % period_ns;
    for (int32_t next = m->seen_tick + 1; m->seen_tick < next;) client_ns += exchange(m);
    TAC_ASSERT(tac_sim_world(m->sim)->tick == m->seen_tick);
    return client_ns;
}

static void serve(match *m)
{
    tac_error error;
    must(tac_recording_open(&m->recording, &m->recording_options, "", true, &error), &error);
    m->server_udp = tac_udp_listen("127.0.0.1", 0, &error);
    must(m->server_udp, &error);
    m->room = tac_room_create(&(tac_room_desc){.transport = tac_udp_transport(m->server_udp),
                                               .setup = &(tac_setup){"zombies", "field", 1},
                                               .load = load,
                                               .has_seed = true,
                                               .seed = 1,
                                               .portable = m->options.simd == TAC_SIMD_OFF,
                                               .host = tac_match_options_host(&m->options),
                                               .notify = on_room_event,
                                               .context = m},
                              &error);
    must(m->room, &error);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", tac_udp_port(m->server_udp));
    m->client_udp = tac_udp_connect(address, &error);
    must(m->client_udp, &error);
    m->seat =
        tac_seat_create(&(tac_seat_desc){.transport = tac_udp_transport(m->client_udp)}, &error);
    must(m->seat, &error);
    while (!m->seen_tick) exchange(m);

    contend((contestant){m, tick_served, count});
    must(tac_recording_close(m->recording, &error), &error);
    tac_seat_destroy(m->seat);
    tac_room_destroy(m->room);
    tac_udp_destroy(m->client_udp);
    tac_udp_destroy(m->server_udp);
}

static void run_alone(match *m)
{
    tac_error error;
    tac_content *content = tac_game_open("zombies", &m->options, NULL, NULL, &error);
    must(content, &error);
    m->sim = must_start(&(tac_sim_desc){content, 1, .portable = m->options.simd == TAC_SIMD_OFF,
                                        .host = tac_match_options_host(&m->options)});
    contend((contestant){m, tick_alone, count});
    tac_sim_destroy(m->sim);
    tac_content_destroy(content);
}

int main(int argc, char **argv)
{
    match m = {0};
    tac_match_options_init(&m.options);
    tac_recording_options_init(&m.recording_options);
    m.options.scenario = "field";
    const tac_option options[] = {{"", .table = m.options.content_table},
                                  {"", .table = m.options.engine_table},
                                  {"", .table = m.recording_options.table},
                                  {0}};
    const tac_usage usage = {
        "bench-field", "",
        .about = "Plays the field scenario for as many ticks as each line of standard input says. "
                 "With --record it also serves a mirror. `scripts/bench field` runs this.",
        .options = options};
    tac_arguments arguments = {argv + 1, argc - 1};
    bool parsed = tac_options_parse(&usage, &arguments);
    if (parsed) (m.recording_options.path ? serve : run_alone)(&m);
    tac_match_options_free(&m.options);
    return tac_finish_output(parsed ? TAC_EXIT_SUCCESS : arguments.status);
}
