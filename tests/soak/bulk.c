/* A short match in which everything is large: the game's files, the keyframes, the evidence of a
 * desync, a volley of commands and the replay. Each is more than a receiver will keep behind a lost
 * packet, and the links lose datagrams in bursts. */
#include "soak.h"

enum { LONGEST_MS = 300000, MUSTERS = 8 };

/* A link is a fast LAN, or is distant, or is so narrow that loading outlasts the timeout. */
static void choose_link(soak *s, tac_rng *rng, int32_t machine)
{
    link_quality *link = lan_link(machine);
    int32_t kind = tac_rng_between(rng, 0, 3);
    link->burst_one_in = tac_rng_between(rng, 100, 1000);
    link->burst_length = tac_rng_between(rng, 2, 32);
    if (kind >= 2) link->delay_ms = tac_rng_between(rng, 1, 40);
    if (kind == 3) link->bytes_per_ms = tac_rng_between(rng, 70, 140);
    trace(s, "link %d: %d ms, %d kB/s, bursts of %d from one datagram in %d", machine,
          link->delay_ms, link->bytes_per_ms, link->burst_length, link->burst_one_in);
}

static void step_within_limit(soak *s)
{
    soak_step(s);
    if (lan_now_ms() > LONGEST_MS) fail(s, "a transfer has stalled");
}

/* Cuts the client's link once it has this many thousandths of the replay. */
static void interrupt_fetch(soak *s, client *c, int32_t thousandths, int32_t outage_ms)
{
    s->has_fast_lan = false; /* or the whole fetch could fall within one step */
    for (; !*s->failure && !c->finished; step_within_limit(s)) {
        tac_seat_status status = tac_seat_status_of(c->seat);
        if (!status.replay_size ||
            status.replay_bytes * 1000 < status.replay_size * (uint64_t)thousandths)
            continue;
        s->forbids_reconnection = false;
        s->counters->interrupted_fetches++;
        soak_cut_link(s, c->machine, outage_ms);
        return;
    }
}

void play_bulk(soak *s)
{
    tac_rng rng = {tac_mix64(s->seed + 1)};
    s->counters->bulk_matches++;
    s->has_ballast = s->has_fast_lan = s->forbids_reconnection = true;
    s->seats = tac_rng_between(&rng, 1, 2);
    s->motes = 1;
    s->rules.pace = tac_rng_between(&rng, 0, 3) ? TAC_PACE_DEADLINE : TAC_PACE_STRICT;
    s->rules.last_tick = tac_rng_between(&rng, 3, 10);
    s->rules.fog_lockstep = true;
    soak_open(s);
    for (int32_t i = 0; i < s->seats; i++) {
        client *c = client_add(s, TAC_ROLE_PLAYER,
                               tac_rng_between(&rng, 0, 3) ? TAC_SYNC_MIRROR : TAC_SYNC_LOCKSTEP);
        c->desc.stays = tac_rng_between(&rng, 0, 1);
        /* Only the first client does everything, so that the match stays cheap. */
        c->desc.wants_content = c->fetches = !i;
        choose_link(s, &rng, c->machine);
        /* On a narrow link the volley would delay a turn for so long that a match at strict pace
         * rightly drops the player. */
        if (!i && (s->rules.pace == TAC_PACE_DEADLINE || !lan_link(c->machine)->bytes_per_ms))
            c->musters = MUSTERS;
    }
    while (!*s->failure && s->server.room->match.stage < TAC_STAGE_PLAYING) step_within_limit(s);
    for (client *c = s->clients; c < s->clients + s->client_count; c++)
        if (!c->seat || !tac_seat_world(c->seat))
            fail(s, "the match has started while client %d was loading", c->machine);

    client *c = &s->clients[0];
    c->corrupts = true;
    int64_t named = s->counters->desyncs_named;
    if (tac_rng_between(&rng, 0, 2) == 0) {
        while (!*s->failure && !s->server.ended) step_within_limit(s);
        int32_t thousandths = tac_rng_between(&rng, 0, 900);
        interrupt_fetch(s, c, thousandths, tac_rng_between(&rng, 2000, LONGEST_OUTAGE_MS));
    }
    soak_finish(s);
    if (s->forbids_reconnection && s->counters->desyncs_named != named + 1)
        fail(s, "the evidence of the desync has not arrived");
}
