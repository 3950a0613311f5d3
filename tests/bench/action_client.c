/* One player of `scripts/bench predict`. It plays for a while, and prints its figures as JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "action_player.h"
#include "base/duration.h"
#include "base/fixed.h"
#include "cli/contact.h"
#include "cli/output.h"
#include "platform/clock.h"
#include <tactus/kit.h>

static bool play(tac_udp_seat *client, action_player *player, int32_t seconds, tac_error *error)
{
    int64_t end_ns = INT64_MAX;
    for (tac_seat_event event = {0}; event.kind != TAC_SEAT_FINISHED && tac_clock_ns() < end_ns;) {
        action_player_act(player, client->seat, tac_clock_ns());
        if (!player->is_waiting && player->kind && player->next_ns < client->wake_ns)
            client->wake_ns = player->next_ns;
        if (!tac_udp_seat_poll(client, &event)) continue;
        if (event.kind == TAC_SEAT_FAILED || event.kind == TAC_SEAT_DESYNC)
            return TAC_FAIL(error, TAC_ERROR_NETWORK, "a client failed at tick %d: %s", event.tick,
                            event.kind == TAC_SEAT_DESYNC ? "a desync" : event.error.message);
        if (event.kind == TAC_SEAT_STARTED) end_ns = tac_clock_ns() + TAC_SECONDS(seconds);
        action_player_react(player, client->seat, &event, tac_clock_ns());
    }
    return player->kind || TAC_FAIL(error, TAC_ERROR_USAGE, "the game has no axis or button");
}

int main(int argc, char **argv)
{
    tac_udp_seat client = {0};
    action_player player = {{(uint64_t)tac_clock_ns()}};
    tac_error error = {TAC_ERROR_USAGE, .message = "usage: action-client HOST:PORT SECONDS"};
    tac_seat_desc desc = {.sync = TAC_SYNC_PREDICT, .natives = tac_kit()};
    int32_t seconds = 0;
    bool played = argc > 2 && tac_int_parse(argv[2], strlen(argv[2]), &seconds) &&
                  tac_udp_seat_open(&client, argv[1], desc, &error) &&
                  play(&client, &player, seconds, &error);
    if (played) {
        action_figures figures = action_player_figures(&player, client.seat);
        tac_seat_status status = tac_seat_status_of(client.seat);
        printf("{\"inputs\": %d, \"input_ticks\": %.3f, \"stall_ms\": %" PRId64
               ", \"on_time_share\": %.5f, \"rollbacks\": %" PRId64 ", \"delay_ticks\": %d}\n",
               figures.inputs, figures.input_ticks, figures.stall_ms, figures.on_time_share,
               status.rollbacks, status.delay_ticks);
    }
    action_player_free(&player);
    tac_udp_seat_close(&client);
    return played ? TAC_EXIT_SUCCESS : tac_print_failure(false, &error);
}
