/* Cutting the server's power, and checking how much of the match that loses. */
#include "soak.h"

enum { ROSTER_DURABLE_MS = 1000 };

void power_cut_note_step(soak *s)
{
    server *v = &s->server;
    durability *log = &v->durability;
    if (!v->recorder || disk_is_full(&v->disk)) return;
    if (log->working_ms % DURABILITY_SAMPLE_MS == 0)
        log->ticks[log->working_ms / DURABILITY_SAMPLE_MS % DURABILITY_SAMPLES] =
            v->room->match.world->tick;
    log->working_ms += STEP_MS;
}

bool power_cut_is_survivable(const soak *s)
{
    return s->server.durability.working_ms > DURABILITY_SAMPLES * DURABILITY_SAMPLE_MS;
}

void power_cut(soak *s, uint64_t seed)
{
    server *v = &s->server;
    const durability *log = &v->durability;
    disk *d = &v->disk;
    if (seed % 4 == 1) tac_recorder_flush(v->recorder); /* so that the writer is at work */
    disk_cut_power(d, &(tac_rng){tac_mix64(s->seed + seed)});
    s->counters->power_cuts++;
    trace(s, "server: the power is cut");

    /* The oldest sample is from between 1.9 and 2 s ago. */
    int32_t newest = (log->working_ms - STEP_MS) / DURABILITY_SAMPLE_MS;
    int32_t promised = log->ticks[(newest + 1) % DURABILITY_SAMPLES];
    tac_replay *replay = tac_replay_open(storage_of_disk(d), NULL);
    s->counters->torn_ends += replay && tac_replay_drop_torn_end(replay);
    if (!replay || tac_replay_last_tick(replay) < promised)
        fail(s, "a power cut has lost tick %d, which ran 2 s before it", promised);
    tac_replay_close(replay);

    bool is_latest =
        d->roster.size == v->roster.size && !memcmp(d->roster.data, v->roster.data, v->roster.size);
    if (!tac_roster_read(tac_buffer_bytes(&d->roster), &(tac_roster_info){0}, NULL))
        fail(s, "a power cut has lost the tokens file");
    else if (!is_latest && log->working_ms - log->roster_ms > ROSTER_DURABLE_MS)
        fail(s, "a power cut has lost a claim that was made a second before it");
}
