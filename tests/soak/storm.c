/* A match in which everything goes wrong for a while. Then the links become merely poor, every
 * client must find its way back, and the host ends the match. */
#include "soak.h"

enum { RECOVERY_MS = 90000, CAUGHT_UP_TICKS = 30 };

typedef struct storm {
    soak *soak;
    tac_dice dice;
    int64_t mended_ms[LAN_MACHINES]; /* when each cut link comes back */
} storm;

static int32_t roll(storm *w, int32_t low, int32_t high)
{
    return tac_dice_roll(&w->dice, low, high);
}
static bool one_in(storm *w, int32_t count) { return roll(w, 1, count) == 1; }

/* Short, or round about each timeout, or longer than any. */
static int32_t some_ms(storm *w) { return roll(w, 50, one_in(w, 2) ? 3000 : 14000); }

static void choose_link(storm *w, int32_t machine, bool harsh)
{
    link_quality *link = lan_link(machine);
    *link = (link_quality){.cut = link->cut && harsh};
    if (one_in(w, 2)) link->delay_ms = roll(w, 1, harsh ? 200 : 60);
    if (one_in(w, 2)) link->jitter_ms = roll(w, 1, harsh ? 300 : 20);
    if (one_in(w, 2)) link->loss_percent = roll(w, 1, harsh ? 30 : 5);
    if (one_in(w, 3)) link->duplicate_percent = roll(w, 1, 20);
    if (harsh && one_in(w, 3)) link->bytes_per_ms = roll(w, 2, 40);
    trace(w->soak, "link %d: %d+%d ms, %d%% lost, %d%% doubled, %d kB/s", machine, link->delay_ms,
          link->jitter_ms, link->loss_percent, link->duplicate_percent, link->bytes_per_ms);
    w->soak->tallies->link_changes++;
}

static void cut_link(storm *w, int32_t machine)
{
    w->mended_ms[machine] = lan_now_ms() + some_ms(w);
    lan_link(machine)->cut = true;
    w->soak->tallies->partitions++;
    trace(w->soak, "link %d: cut until %.3f", machine, (double)w->mended_ms[machine] / 1000);
}

static void stall(storm *w, int32_t machine, int64_t *wake_ms)
{
    *wake_ms = lan_now_ms() + some_ms(w);
    w->soak->tallies->stalls++;
    trace(w->soak, "machine %d: stalled until %.3f", machine, (double)*wake_ms / 1000);
}

static void request(client *c, tac_request asked)
{
    if (!tac_seat_request(c->seat, &asked, NULL)) return;
    c->wanders |= asked.kind == TAC_REQUEST_SIT;
    for (int32_t i = 0; asked.kind == TAC_REQUEST_SIT && i < c->soak->orders.count; i++)
        c->soak->orders.items[i].disowned |=
            c->soak->orders.items[i].life == c->life && !asked.seat;
    c->soak->tallies->pauses += asked.kind == TAC_REQUEST_PAUSE;
    trace(c->soak, "client %d: request %d, seat %d", c->machine, asked.kind, asked.seat);
}

static void strike_client(storm *w, client *c)
{
    soak *s = w->soak;
    bool playing = s->server.latest_tick;
    int32_t choice = roll(w, 0, 15);
    if (choice < 2) choose_link(w, c->machine, true);
    if (choice == 2 || choice == 3) cut_link(w, c->machine);
    if (!c->seat) return;
    switch (choice) {
    case 4: stall(w, c->machine, &c->wake_ms); break;
    case 5: c->tick_ms = one_in(w, 2) ? roll(w, 30, 200) : 0; break;
    case 6:
        trace(s, "client %d: crashes", c->machine);
        s->tallies->client_crashes++;
        client_stop(c, false, some_ms(w));
        break;
    case 7:
        if (!playing) break;
        trace(s, "client %d: leaves", c->machine);
        s->tallies->leavings++;
        client_stop(c, true, some_ms(w));
        c->desc.role = TAC_ROLE_PLAYER;
        break;
    case 8:
    case 9:
    case 10: c->corrupts = tac_seat_world(c->seat); break;
    case 11:
    case 12:
        for (int32_t count = roll(w, 1, 150); count; count--) client_give(c);
        break;
    case 13:
        request(c, (tac_request){one_in(w, 2) ? TAC_REQUEST_PAUSE : TAC_REQUEST_UNPAUSE});
        break;
    case 14: request(c, (tac_request){TAC_REQUEST_CHAT, .text = "is anyone there?"}); break;
    case 15:
        if (playing) request(c, (tac_request){TAC_REQUEST_SIT, .seat = roll(w, 0, s->seats)});
        break;
    default: break;
    }
}

static void strike_server(storm *w)
{
    soak *s = w->soak;
    server *v = &s->server;
    int32_t choice = roll(w, 0, 5);
    if (choice == 0) cut_link(w, v->machine);
    if (choice == 1 && v->room) stall(w, v->machine, &v->wake_ms);
    if (choice == 2) {
        v->disk.full_until_ms = lan_now_ms() + some_ms(w);
        s->tallies->full_disks++;
        trace(s, "server: the disk is full until %.3f", (double)v->disk.full_until_ms / 1000);
    }
    if (choice < 3) return;
    int32_t down_ms = some_ms(w);
    if (!server_crash(s, down_ms, roll(w, 0, 3000))) return;
    s->tallies->server_crashes++;
    bool moves = one_in(w, 2) && standby_take_over(s);
    s->tallies->takeovers += moves;
    trace(s, "server: crashes%s", moves ? ", and the standby is to take over" : "");
}

static void set_scene(storm *w)
{
    soak *s = w->soak;
    s->seats = roll(w, 1, 4);
    s->motes = one_in(w, 4) ? roll(w, 500, 2000) : roll(w, 0, 200);
    s->rules.pace = one_in(w, 3) ? TAC_PACE_STRICT : TAC_PACE_DEADLINE;
    s->rules.pause_seconds = roll(w, 1, 12);
    s->fogged = s->rules.fog_lockstep = s->motes < 200 && one_in(w, 3);
    s->rules.spectator_delay_seconds = s->fogged || one_in(w, 2) ? roll(w, 1, 6) : 0;
    s->rules.stand_in = one_in(w, 2);
    soak_open(s);
    if (one_in(w, 3)) standby_start(s);
    for (int32_t i = 0, count = s->seats + roll(w, 0, 2); i < count; i++) {
        client *c = client_add(s, i < s->seats ? TAC_ROLE_PLAYER : TAC_ROLE_SPECTATOR,
                               one_in(w, 3) ? TAC_SYNC_LOCKSTEP : TAC_SYNC_MIRROR);
        c->wake_ms = lan_now_ms() + roll(w, 0, i < s->seats ? 500 : 15000);
        c->fetches = s->motes < 200 && one_in(w, 2);
        choose_link(w, c->machine, false);
    }
}

static void rage(storm *w)
{
    soak *s = w->soak;
    int32_t steps_between = roll(w, 60, 400);
    for (int32_t steps = roll(w, 15000, 45000) / STEP_MS; steps && !*s->failure; steps--) {
        for (int32_t i = 0; i < LAN_MACHINES; i++)
            lan_link(i)->cut &= lan_now_ms() < w->mended_ms[i];
        if (one_in(w, steps_between)) {
            if (one_in(w, 7))
                strike_server(w);
            else
                strike_client(w, &s->clients[roll(w, 0, s->client_count - 1)]);
        }
        soak_step(s);
    }
}

/* It holds what this room has lately shown, and is not about to find that room gone. */
static bool is_back(const soak *s, const client *c)
{
    const tac_room *room = s->server.room;
    const tac_world *world = c->seat ? tac_seat_world(c->seat) : NULL;
    if (!world || lan_now_ms() < c->wake_ms || tac_seat_status_of(c->seat).reconnecting)
        return false;
    int32_t shown =
        room->match.world->tick - (c->shown_seat ? 0 : room->match.spectator_delay_ticks);
    return world->tick <= shown && world->tick >= shown - CAUGHT_UP_TICKS;
}

/* Until everyone has been in step for two seconds. */
static void recover(storm *w)
{
    soak *s = w->soak;
    const server *v = &s->server;
    trace(s, "the storm is over");
    for (int32_t i = 0; i < FIRST_CLIENT_MACHINE; i++) lan_link(i)->cut = false;
    for (client *c = s->clients; c < s->clients + s->client_count; c++) {
        choose_link(w, c->machine, false);
        c->tick_ms = 0;
    }
    int64_t until_ms = lan_now_ms() + RECOVERY_MS;
    for (int32_t since = INT32_MAX; !*s->failure; soak_step(s)) {
        int32_t missing = v->room && v->room->match.stage == TAC_STAGE_PLAYING ? 0 : -1;
        for (int32_t i = 0; !missing && i < s->client_count; i++)
            if (!is_back(s, &s->clients[i])) missing = s->clients[i].machine;
        since = missing ? INT32_MAX : tac_min(since, v->room->match.world->tick);
        if (!missing && v->room->match.world->tick - since > 2000 / TICK_MS) return;
        if (lan_now_ms() > until_ms && missing > 0) fail(s, "client %d has not converged", missing);
        if (lan_now_ms() > until_ms + 10000) fail(s, "the match has not recovered");
    }
}

void play_storm(soak *s)
{
    storm w = {s, {s->seed}};
    set_scene(&w);
    rage(&w);
    recover(&w);
    if (*s->failure) return;
    /* The end must hold up too, against a fault or a short cut in the last moments. */
    client *c = &s->clients[roll(&w, 0, s->client_count - 1)];
    s->server.room->context.rules.last_tick = s->server.room->match.world->tick + roll(&w, 1, 10);
    c->corrupts = one_in(&w, 2);
    lan_link(c->machine)->cut = one_in(&w, 2);
    for (int32_t steps = roll(&w, 0, 4000 / STEP_MS); steps; steps--) soak_step(s);
    lan_link(c->machine)->cut = false;
    soak_finish(s);
}
