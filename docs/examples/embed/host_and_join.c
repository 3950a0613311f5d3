/* Hosts a short match of zombies on loopback, and joins it, from one loop.
 *
 * usage: host_and_join ZOMBIES_FOLDER */
#include <inttypes.h>
#include <stdio.h>

#include <tactus/disk.h>
#include <tactus/kit.h>
#include <tactus/room.h>
#include <tactus/udp.h>

static tac_content *load(void *folder, const tac_setup *setup, tac_error *error)
{
    tac_content_desc game = {.natives = tac_kit(),
                             .scenario = *setup->scenario ? setup->scenario : NULL};
    return tac_content_load_path(folder, NULL, 0, &game, error);
}

static void send_a_survivor(tac_seat *seat)
{
    const tac_world *world = tac_seat_world(seat);
    int32_t rows = 0;
    tac_command move = {.kind = tac_command_kind(world, "move"),
                        .argument_count = 2,
                        .arguments = {100 * TAC_ONE, 100 * TAC_ONE},
                        .unit_count = 1,
                        .units = tac_world_ids(world, tac_world_type(world, "survivor"), &rows)};
    tac_verdict verdict;
    if (!tac_seat_give(seat, &move, &verdict)) printf("refused: %s\n", verdict.reason);
}

static bool play(tac_room *room, tac_udp *listener, tac_seat *seat, tac_error *error)
{
    for (int64_t wake_ns = 0; !tac_room_closed(room);) {
        int64_t now_ns = tac_udp_wait(listener, wake_ns);
        wake_ns = tac_room_update(room, now_ns);
        for (tac_seat_event event; tac_seat_poll(seat, now_ns, &event);) {
            if (event.kind == TAC_SEAT_STARTED) send_a_survivor(seat);
            if (event.kind == TAC_SEAT_REFUSED) printf("refused: %s\n", event.verdict.reason);
            if (event.kind == TAC_SEAT_FAILED) {
                *error = event.error;
                return false;
            }
            if (event.kind != TAC_SEAT_FINISHED) continue;
            printf("client: tick %d, hash %016" PRIx64 "\n", event.tick,
                   tac_seat_status_of(seat).hash);
            printf("server: hash %016" PRIx64 "\n", tac_sim_hash(tac_room_sim(room)));
        }
    }
    return true;
}

static bool join(tac_room *room, tac_udp *listener, tac_error *error)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", tac_udp_port(listener));
    tac_udp *udp = tac_udp_connect(address, error);
    if (!udp) return false;
    tac_seat_desc desc = {
        .transport = tac_udp_transport(udp), .sync = TAC_SYNC_LOCKSTEP, .natives = tac_kit()};
    tac_seat *seat = tac_seat_create(&desc, error);
    bool played = seat && play(room, listener, seat, error);
    tac_seat_destroy(seat);
    tac_udp_destroy(udp);
    return played;
}

int main(int argc, char **argv)
{
    static const tac_setup setup = {.game = "zombies", .seats = 1};
    tac_error error = {TAC_ERROR_USAGE, "usage: host_and_join ZOMBIES_FOLDER"};
    tac_udp *listener = argc == 2 ? tac_udp_listen("127.0.0.1", 0, &error) : NULL;
    tac_room *room = NULL;
    if (listener)
        room = tac_room_create(&(tac_room_desc){.transport = tac_udp_transport(listener),
                                                .rules = {.speed = 10 * TAC_ONE, .last_tick = 100},
                                                .setup = &setup,
                                                .load = load,
                                                .context = argv[1]},
                               &error);
    bool done = room && join(room, listener, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    tac_room_destroy(room);
    tac_udp_destroy(listener);
    return !done;
}
