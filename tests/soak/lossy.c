/* A ten-minute match that sends 20 kB/s to each of two mirrors. Only the second has a bad link. */
#include "soak.h"

enum { MATCH_TICKS = 10 * 60 * 1000 / TICK_MS, MOTES = 368 };

void play_long_match(soak *s, bool lossy)
{
    s->seats = 2;
    s->motes = MOTES;
    s->rules.last_tick = MATCH_TICKS;
    soak_open(s);
    client_add(s, TAC_ROLE_PLAYER, TAC_SYNC_MIRROR);
    client *far = client_add(s, TAC_ROLE_PLAYER, TAC_SYNC_MIRROR);
    far->wake_ms = lan_now_ms() + 100;
    if (lossy) *lan_link(far->machine) = (link_quality){.delay_ms = 75, .loss_percent = 10};
    int64_t until_ms = lan_now_ms() + (int64_t)MATCH_TICKS * TICK_MS - 1000;
    while (lan_now_ms() < until_ms && !*s->failure) soak_step(s);
    const tac_connection *connection =
        *s->failure ? NULL : tac_lobby_seat_connection(&s->server.room->lobby, 2);
    int32_t loss = connection ? tac_link_route(&connection->link).loss_thousandths : 0;
    /* A packet or its acknowledgement is lost 19% of the time. */
    if (lossy ? loss < 100 || loss > 300 : loss)
        fail(s, "the server puts the loss at %.1f%%", loss / 10.0);
    soak_finish(s);
}
