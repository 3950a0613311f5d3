/* A standby's copy of a match: the latest roster, and the replay as it grows. From those two, a
 * second server can resume the match if the first is lost. */
#include <stdio.h>

#include "net/client/seat.h"

bool tac_seat_stand_by(tac_seat *seat, const char *address, uint16_t port, tac_sink sink,
                       tac_error *error)
{
    if (seat->desc.role != TAC_ROLE_STANDBY || seat->clock.started || seat->fetch.sink.write ||
        !sink.write)
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "to stand by takes a sink, and a standby's seat that has not been used yet");
    seat->standby = (tac_standby_copy){{sink}, .port = port};
    TAC_LABEL_SET(seat->standby.address, address);
    return true;
}

tac_bytes tac_seat_roster(const tac_seat *seat) { return tac_buffer_bytes(&seat->standby.roster); }

/* Makes the roster that of a match which this standby has taken over. */
static void take_over_roster(const tac_seat *seat, tac_roster *roster)
{
    const tac_succession old = roster->succession;
    tac_succession *succession = &roster->succession;
    *succession = (tac_succession){.epoch = tac_min(old.epoch + 1, TAC_MAX_EPOCH)};
    memcpy(succession->secret, old.secret, sizeof old.secret);
    snprintf(succession->predecessor, sizeof succession->predecessor, "%s:%d",
             tac_link_route(&seat->connection.link).address, roster->port);
    memcpy(roster->address, seat->standby.address, sizeof roster->address);
    roster->port = seat->standby.port;
    roster->admitted_standby[0] = '\0';
    roster->private_settings = (tac_bytes){0};
}

void tac_standby_receive_roster(tac_seat *seat, tac_bytes record)
{
    tac_standby_copy *copy = &seat->standby;
    bool first = !copy->roster.size;
    tac_roster roster;
    if (!copy->fetch.sink.write) return;
    if (!tac_record_read(&tac_roster_form, record, &roster)) {
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "the server sent a malformed roster");
        return;
    }
    /* The replay of a later match must not overwrite the copy of this one. */
    if (!first && roster.seed != copy->seed) {
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "the server has gone on to another match");
        return;
    }
    /* A server that has been resumed may have rewritten the part that was copied. */
    if (first || roster.match != copy->match || roster.resumptions != copy->resumptions) {
        seat->status.replay_bytes = seat->status.replay_size = 0;
        copy->caught_up = copy->whole = copy->fetch.requested = false;
        tac_seat_add_event(seat, TAC_SEAT_COPY_BEGUN);
    }
    copy->seed = roster.seed;
    copy->match = roster.match;
    copy->resumptions = roster.resumptions;
    copy->fetch.replay_id = tac_replay_id(roster.match, roster.resumptions);
    take_over_roster(seat, &roster);
    copy->roster.size = 0;
    tac_record_write(&tac_roster_form, &roster, &copy->roster);
    tac_seat_add_event(seat, TAC_SEAT_ROSTER);
    if (!copy->whole) tac_replay_fetch_request(seat, &copy->fetch, copy->fetch.replay_id);
}

void tac_standby_finish_copy(tac_seat *seat)
{
    tac_standby_copy *copy = &seat->standby;
    TAC_ASSERT(seat->lobby && seat->lobby->stage == TAC_STAGE_LOBBY);
    if (copy->roster.size && !copy->whole && !seat->lobby->resumed)
        tac_replay_fetch_request(seat, &copy->fetch, copy->fetch.replay_id);
}

void tac_standby_receive_replay(tac_seat *seat, const tac_message *piece)
{
    tac_standby_copy *copy = &seat->standby;
    if (piece->code == TAC_FETCH_FAILED) {
        tac_seat_fail(seat, TAC_ERROR_REFUSED, "%.*s", (int)piece->reason.size,
                      (const char *)piece->reason.data);
        return;
    }
    if (!copy->fetch.requested || piece->offset != seat->status.replay_bytes) return;
    tac_error error = {TAC_ERROR_DISK, "the copy cannot be written"};
    tac_fetch_state state = tac_replay_fetch_write(seat, &copy->fetch, piece, &error);
    if (state >= TAC_FETCH_FAILED) {
        tac_seat_fail(seat, error.status, "%s", error.message);
        return;
    }
    if (!copy->caught_up && seat->status.replay_bytes >= piece->size) {
        copy->caught_up = true;
        tac_seat_add_event(seat, TAC_SEAT_CAUGHT_UP);
    }
    copy->whole = state == TAC_FETCH_WHOLE;
    if (copy->whole) tac_seat_add_event(seat, TAC_SEAT_FETCHED);
}
