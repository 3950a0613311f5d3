/* The clients of `scripts/bench lan`: 64 players and 64 spectators, each a mirror with a socket and
 * a world of its own. They share one thread, since a process for each would spend the machine on
 * switching between them. It runs until it is killed, or one of them fails or falls out of step. */
#include "cli/contact.h"
#include "cli/output.h"
#include "platform/clock.h"

enum { CLIENTS = 2 * TAC_LOBBY_SEATS, ROUND_NS = 5000000 };

static bool serve(tac_seat *seat, tac_error *error)
{
    for (tac_seat_event event; tac_seat_poll(seat, tac_clock_ns(), &event);) {
        if (event.kind == TAC_SEAT_FAILED || event.kind == TAC_SEAT_DESYNC)
            return TAC_FAIL(error, TAC_ERROR_NETWORK, "a client failed at tick %d: %s", event.tick,
                            event.kind == TAC_SEAT_DESYNC ? "a desync" : event.error.message);
    }
    return true;
}

int main(int argc, char **argv)
{
    tac_udp_seat clients[CLIENTS] = {0};
    tac_error error = {TAC_ERROR_USAGE, .message = "usage: crowd HOST:PORT"};
    bool sound = argc > 1;
    for (int32_t i = 0; sound && i < CLIENTS; i++) {
        tac_seat_desc desc = {.role = i % 2 ? TAC_ROLE_PLAYER : TAC_ROLE_SPECTATOR};
        sound = tac_udp_seat_open(&clients[i], argv[1], desc, &error);
    }
    while (sound) {
        int64_t next_ns = tac_clock_ns() + ROUND_NS;
        for (int32_t i = 0; sound && i < CLIENTS; i++) sound = serve(clients[i].seat, &error);
        int64_t spare_ns = next_ns - tac_clock_ns();
        if (spare_ns > 0) tac_sleep_ns(spare_ns);
    }
    for (int32_t i = 0; i < CLIENTS; i++) tac_udp_seat_close(&clients[i]);
    return tac_print_failure(false, &error);
}
