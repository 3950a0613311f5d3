/* A match that suffers random faults of every kind for a while. Then the faults stop, although the
 * links stay poor. Every client must get back in step, and the match must end properly. */
#include "soak.h"

enum { RECOVERY_MS = 90000, CAUGHT_UP_TICKS = 30 };

typedef struct chaos {
    soak *soak;
    tac_rng rng;
    tac_rng host_rng;                  /* for `act_as_host` */
    int64_t restored_ms[LAN_MACHINES]; /* when each cut link comes back */
} chaos;

static int32_t roll(chaos *w, int32_t low, int32_t high)
{
    return tac_rng_between(&w->rng, low, high);
}
static bool one_in(chaos *w, int32_t count) { return roll(w, 1, count) == 1; }

/* Returns a duration that may be short, near one of the timeouts, or longer than all of them. */
static int32_t some_ms(chaos *w) { return roll(w, 50, one_in(w, 2) ? 3000 : 14000); }

static void choose_link(chaos *w, int32_t machine, bool harsh)
{
    link_quality *link = lan_link(machine);
    *link = (link_quality){.cut = link->cut && harsh};
    if (one_in(w, 2)) link->delay_ms = roll(w, 1, harsh ? 200 : 60);
    if (one_in(w, 2)) link->jitter_ms = roll(w, 1, harsh ? 300 : 20);
    if (one_in(w, 2)) link->loss_percent = roll(w, 1, harsh ? 30 : 5);
    if (one_in(w, 3)) link->duplicate_percent = roll(w, 1, 20);
    if (harsh && one_in(w, 3)) link->bytes_per_ms = roll(w, 2, 40);
    if (one_in(w, 3)) {
        link->burst_one_in = roll(w, harsh ? 20 : 200, 1000);
        link->burst_length = roll(w, 2, 32);
    }
    trace(w->soak, "link %d: %d+%d ms, %d%% lost, %d%% doubled, %d kB/s, bursts of %d from 1 in %d",
          machine, link->delay_ms, link->jitter_ms, link->loss_percent, link->duplicate_percent,
          link->bytes_per_ms, link->burst_length, link->burst_one_in);
    w->soak->counters->link_changes++;
}

static void cut_link(chaos *w, int32_t machine)
{
    w->restored_ms[machine] = lan_now_ms() + some_ms(w);
    lan_link(machine)->cut = true;
    w->soak->counters->partitions++;
    trace(w->soak, "link %d: cut until %.3f", machine, (double)w->restored_ms[machine] / 1000);
}

static void stall(chaos *w, int32_t machine, int64_t *wake_ms)
{
    *wake_ms = lan_now_ms() + some_ms(w);
    w->soak->counters->stalls++;
    trace(w->soak, "machine %d: stalled until %.3f", machine, (double)*wake_ms / 1000);
}

static void request(client *c, tac_request asked)
{
    if (!tac_seat_request(c->seat, &asked, NULL)) return;
    c->may_change_seat |= asked.kind == TAC_REQUEST_SIT;
    for (int32_t i = 0; asked.kind == TAC_REQUEST_SIT && i < c->soak->commands.count; i++)
        c->soak->commands.items[i].seat_given_up |=
            c->soak->commands.items[i].incarnation == c->incarnation && !asked.seat;
    c->soak->counters->pauses += asked.kind == TAC_REQUEST_PAUSE;
    trace(c->soak, "client %d: request %d, seat %d", c->machine, asked.kind, asked.seat);
}

static void disturb_client(chaos *w, client *c)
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
        s->counters->client_crashes++;
        client_stop(c, false, some_ms(w));
        break;
    case 7:
        if (!playing) break;
        trace(s, "client %d: leaves", c->machine);
        s->counters->leavings++;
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

/* The player of a seat that is opened may lose it, as one does that has asked to leave it. */
static void open_seat(client *host, int32_t seat)
{
    soak *s = host->soak;
    for (client *c = s->clients; c < s->clients + s->client_count; c++)
        c->may_change_seat |= c->kept_seat == seat;
    for (int32_t i = 0; i < s->commands.count; i++)
        s->commands.items[i].seat_given_up |= s->commands.items[i].seat == seat;
    request(host, (tac_request){TAC_REQUEST_OPEN, .seat = seat});
    s->counters->seats_opened++;
}

/* A client that takes itself for the host changes the speed, marks the map, or hands on a seat that
 * it sees empty or dropped. The computer must give such a seat back. */
static void act_as_host(chaos *w, client *c)
{
    static const tac_fixed speeds[] = {TAC_ONE / 2, TAC_ONE, TOP_SPEED * TAC_ONE};
    soak *s = w->soak;
    const tac_lobby *lobby = c->seat ? tac_seat_lobby(c->seat) : NULL;
    if (!lobby || lobby->stage != TAC_STAGE_PLAYING ||
        lobby->host != tac_seat_status_of(c->seat).person)
        return;
    const int32_t choice = tac_rng_between(&w->host_rng, 0, 10);
    const int32_t seat = tac_rng_between(&w->host_rng, 1, s->seats);
    const tac_person *player = tac_lobby_person(lobby, lobby->seats[seat - 1].person);
    if (choice < TAC_COUNT(speeds)) {
        s->was_sped_up |= speeds[choice] > TAC_ONE;
        request(c, (tac_request){TAC_REQUEST_SPEED, .value = speeds[choice]});
        s->counters->speed_changes++;
    } else if (player && !player->dropped) {
        request(c, (tac_request){TAC_REQUEST_MARK, .x = seat});
    } else if (choice < 7) {
        request(c, (tac_request){TAC_REQUEST_COMPUTER, .seat = seat});
        s->counters->seats_to_computer++;
    } else {
        open_seat(c, seat);
    }
}

static void disturb_server(chaos *w)
{
    soak *s = w->soak;
    server *v = &s->server;
    if (s->split.is_active || (one_in(w, 2) && split_brain_begin(s, &w->rng))) return;
    int32_t choice = roll(w, 0, 5);
    if (choice == 0) cut_link(w, v->machine);
    if (choice == 1 && v->room) stall(w, v->machine, &v->wake_ms);
    if (choice == 2) {
        v->disk.full_until_ms = lan_now_ms() + some_ms(w);
        s->counters->full_disks++;
        trace(s, "server: the disk is full until %.3f", (double)v->disk.full_until_ms / 1000);
    }
    if (choice < 3) return;
    int32_t down_ms = some_ms(w);
    if (!server_crash(s, down_ms, roll(w, 0, 3000))) return;
    s->counters->server_crashes++;
    bool moves = one_in(w, 2) && standby_take_over(s);
    s->counters->takeovers += moves;
    trace(s, "server: crashes%s", moves ? ", and the standby is to take over" : "");
}

static void choose_match(chaos *w)
{
    soak *s = w->soak;
    s->seats = roll(w, 1, 4);
    s->motes = one_in(w, 4) ? roll(w, 500, 2000) : roll(w, 0, 200);
    s->rules.pace = one_in(w, 3) ? TAC_PACE_STRICT : TAC_PACE_DEADLINE;
    s->rules.pause_seconds = roll(w, 1, 12);
    s->fogged = s->motes < 200 && one_in(w, 3);
    /* The game always has secrets, and half of the rooms without fog guard them. */
    s->rules.fog_lockstep = s->fogged || s->motes % 2;
    s->rules.always_late_join = true;
    s->rules.spectator_delay_seconds = s->fogged || one_in(w, 2) ? roll(w, 1, 6) : 0;
    s->rules.stand_in = one_in(w, 2);
    s->has_inputs = s->seed % 3 && !s->waits;
    s->predicts_all = s->seed % 3 == 1 && !s->waits;
    soak_open(s);
    if (one_in(w, 3)) standby_start(s);
    for (int32_t i = 0, count = s->seats + roll(w, 0, 2); i < count; i++) {
        client *c =
            client_add(s, i < s->seats ? TAC_ROLE_PLAYER : TAC_ROLE_SPECTATOR,
                       one_in(w, 3) && s->rules.fog_lockstep ? TAC_SYNC_LOCKSTEP : TAC_SYNC_MIRROR);
        if (one_in(w, s->has_inputs ? 2 : 6)) c->desc.sync = TAC_SYNC_PREDICT;
        c->wake_ms = lan_now_ms() + roll(w, 0, i < s->seats ? 500 : 15000);
        c->fetches = s->motes < 200 && one_in(w, 2);
        c->desc.stays = one_in(w, 3);
        choose_link(w, c->machine, false);
    }
}

static void inject_faults(chaos *w)
{
    soak *s = w->soak;
    int32_t steps_between = roll(w, 60, 400);
    for (int32_t steps = roll(w, 15000, 45000) / STEP_MS; steps && !*s->failure; steps--) {
        for (int32_t i = 0; i < LAN_MACHINES; i++)
            lan_link(i)->cut &= lan_now_ms() < w->restored_ms[i];
        if (one_in(w, steps_between)) {
            if (one_in(w, 7))
                disturb_server(w);
            else
                disturb_client(w, &s->clients[roll(w, 0, s->client_count - 1)]);
        }
        for (client *c = s->clients; s->seed % 2 && c < s->clients + s->client_count; c++)
            if (!tac_rng_between(&w->host_rng, 0, steps_between)) act_as_host(w, c);
        soak_step(s);
    }
}

/* Returns whether the client holds a recent tick of the present room, and is in touch with it. */
static bool is_back(const soak *s, const client *c)
{
    const tac_room *room = s->server.room;
    const tac_world *world = c->seat ? tac_seat_world(c->seat) : NULL;
    if (!world || lan_now_ms() < c->wake_ms || tac_seat_status_of(c->seat).reconnecting)
        return false;
    int32_t shown =
        room->match.world->tick - (c->match_seat ? 0 : room->match.spectator_delay_ticks);
    if (s->waits && !c->match_seat && room->match.spectator_delay_ticks)
        shown = room->spectators.tick;
    return world->tick <= shown && world->tick >= shown - CAUGHT_UP_TICKS;
}

static bool is_standby_back(const soak *s)
{
    const tac_connections *connections = &s->server.room->connections;
    for (int32_t i = 0; i < connections->all.count; i++)
        if (tac_user_is_standby(connections->all.items[i]->user) &&
            connections->all.items[i]->download.active)
            return true;
    return !s->standby.seat;
}

/* Runs without faults until every client has been in step for two seconds. */
static void recover(chaos *w)
{
    soak *s = w->soak;
    const server *v = &s->server;
    trace(s, "the faults have stopped");
    s->holds_inputs = true;
    for (int32_t i = 0; i < FIRST_CLIENT_MACHINE; i++) lan_link(i)->cut = false;
    for (client *c = s->clients; c < s->clients + s->client_count; c++) {
        choose_link(w, c->machine, false);
        c->tick_ms = 0;
    }
    int64_t until_ms = lan_now_ms() + RECOVERY_MS;
    for (int32_t since = INT32_MAX; !*s->failure; soak_step(s)) {
        int32_t missing = v->room && v->room->match.stage == TAC_STAGE_PLAYING ? 0 : -1;
        /* A game that waits is judged by the clock, which also runs while the server is stalled. */
        if (s->waits && lan_now_ms() < v->wake_ms) missing = -1;
        for (int32_t i = 0; !missing && i < s->client_count; i++)
            if (!is_back(s, &s->clients[i])) missing = s->clients[i].machine;
        if (!missing && !is_standby_back(s)) missing = STANDBY_MACHINE;
        int32_t now = missing    ? 0
                      : s->waits ? (int32_t)(lan_now_ms() / TICK_MS)
                                 : v->room->match.world->tick;
        since = missing ? INT32_MAX : tac_min(since, now);
        /* Two seconds hold more ticks if the host has raised the speed. */
        if (!missing && now - since > 2000 / TICK_MS * (s->waits ? 1 : top_speed(s))) return;
        if (lan_now_ms() > until_ms && missing > 0) fail(s, "client %d has not converged", missing);
        if (lan_now_ms() > until_ms + 10000) fail(s, "the match has not recovered");
    }
}

/* The end must survive a desync in the last ticks, and an outage that begins at any moment from
 * just before them to the middle of a fetch. The room waits longer for those who want the replay.
 */
static void disturb_end(chaos *w)
{
    soak *s = w->soak;
    client *c = &s->clients[roll(w, 0, s->client_count - 1)];
    s->server.room->context.rules.last_tick = s->server.room->match.world->tick + roll(w, 1, 10);
    c->corrupts = one_in(w, 2);
    /* A match that waits reaches no further tick unless somebody plays. */
    if (s->waits && (!c->match_seat || one_in(w, 3))) tac_room_end_match(s->server.room);
    if (one_in(w, 3)) return;
    for (int32_t steps = one_in(w, 3) ? 0 : roll(w, 0, 800 / STEP_MS); steps; steps--) soak_step(s);
    bool is_standby = s->standby.seat && one_in(w, 3);
    bool is_long = (is_standby || c->fetches) && one_in(w, 2);
    s->counters->late_outages++;
    soak_cut_link(s, is_standby ? STANDBY_MACHINE : c->machine,
                  roll(w, 0, is_long ? LONGEST_OUTAGE_MS : 4000));
}

void play_chaos(soak *s)
{
    chaos w = {s, {s->seed}, {~s->seed}};
    choose_match(&w);
    forger_set(s, one_in(&w, 3) ? roll(&w, 5, 50) : 0);
    inject_faults(&w);
    forger_set(s, 0);
    while (s->split.is_active && !*s->failure) soak_step(s);
    recover(&w);
    if (*s->failure) return;
    if (s->has_inputs) audit_inputs(s);
    if (s->waits) audit_long_wait(s);
    disturb_end(&w);
    soak_finish(s);
}

void play_waiting_chaos(soak *s)
{
    s->waits = true;
    play_chaos(s);
}
