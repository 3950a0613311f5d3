/* Making the lobby, roster and health records from the room's parts, and sending them. */
#include <stdio.h>

#include "base/sort.h"
#include "net/server/room.h"

enum {
    LOBBY_INTERVAL_MS = 50, /* so that a burst of changes is sent as one lobby */
    REFRESH_INTERVAL_MS = 2000,
    HEALTH_INTERVAL_MS = 1000,
};

void tac_reports_free(tac_reports *reports)
{
    tac_shared_buffer_release(reports->lobby_message);
    tac_shared_buffer_release(reports->roster_message);
    tac_shared_buffer_release(reports->map_message);
}

void tac_reports_add_user(tac_reports *reports, tac_report_state *state)
{
    state->needs_lobby = state->needs_roster = state->needs_map = true;
    reports->next_lobby_ns = 0;
}

/* --- The lobby and the roster. */

/* A player who is only silent has its connection's timeout to run first. */
static int32_t seconds_kept(const tac_room *room, const tac_user *user)
{
    const tac_house_rules *rules = &room->context.rules;
    int64_t away_ns = user->connection
                          ? user->connection->link.received_ns + TAC_MILLISECONDS(rules->timeout_ms)
                          : user->away_ns;
    int64_t left_ns = away_ns + TAC_SECONDS(rules->reserve_seconds) - room->context.clock.now_ns;
    return tac_max(tac_int_saturate(left_ns / TAC_SECONDS(1)), 0);
}

static void describe_user(const tac_room *room, const tac_user *user, tac_lobby *lobby)
{
    tac_person *person = &lobby->people[lobby->person_count++];
    *person = user->person;
    person->away = !user->connection;
    person->dropped = person->seat && tac_user_has_dropped(user);
    if (person->dropped && room->match.stage == TAC_STAGE_PLAYING)
        person->kept_seconds = seconds_kept(room, user);
    if (person->away) person->round_trip_ms = 0;
    if (person->seat)
        person->pauses_left = room->match.launched
                                  ? room->lobby.seats[person->seat].reservation.pauses_left
                                  : room->context.rules.pauses;
    if (!user->connection) return;
    tac_route route = tac_link_route(&user->connection->link);
    if (room->match.stage == TAC_STAGE_LOBBY) person->round_trip_ms = route.round_trip_ms;
    /* A standby on this machine is given with no address, so each client uses the server's. */
    if (tac_user_is_standby(user) && person->ready && !*lobby->standby)
        snprintf(lobby->standby, sizeof lobby->standby, "%s:%d",
                 tac_route_is_loopback(route) ? "" : route.address,
                 user->connection->join_request.port);
}

const tac_lobby *tac_room_lobby(tac_room *room)
{
    const tac_lobby_state *state = &room->lobby;
    const tac_match_state *match = &room->match;
    tac_lobby *lobby = &room->reports.lobby;
    if (room->reports.lobby_version == state->version) return lobby;
    const tac_user *host = tac_lobby_host(state);
    tac_spectator_policy spectators =
        match->launched ? match->spectators : tac_permissions_for_spectators(room);
    *lobby = (tac_lobby){.stage = (int32_t)match->stage,
                         .host = host ? host->person.id : 0,
                         .setup = state->setup,
                         .edition = state->edition,
                         .min_seats = tac_content_min_seats(match->content),
                         .max_seats = tac_content_max_seats(match->content),
                         .fogged = match->world->schema->has_fog,
                         .resumed = state->resumed,
                         .first_tick = match->first_tick,
                         .pace = room->context.rules.pace,
                         .delay_ticks = room->scheduler.delay_ticks,
                         .spectator_delay_seconds = spectators.delay_seconds,
                         .paused_by = room->scheduler.paused_by,
                         .seat_count = state->seat_count,
                         .game_count = state->game_count,
                         .has_secrets = match->world->schema->has_secrets,
                         .spectators = (int32_t)state->spectators,
                         .spectator_view = (int32_t)spectators.choice,
                         .spectator_team = state->spectator_team,
                         .matches_played = state->matches_played,
                         .owner = room->owner.user_id,
                         .returns_to_lobby = room->context.rules.returns_to_lobby,
                         .generates_map = tac_content_generates_map(match->content),
                         .has_last_map = tac_lobby_has_last_map(state),
                         .out_view = (int32_t)spectators.out_choice,
                         .out_delay_seconds = spectators.out_delay_seconds,
                         .speed = match->period_ns ? room->context.rules.speed : 0};
    memcpy(lobby->name, room->context.name, sizeof lobby->name);
    memcpy(lobby->games, state->games, sizeof lobby->games);
    for (int32_t number = 1; number <= state->seat_count; number++) {
        tac_lobby_seat *seat = &lobby->seats[number - 1];
        *seat = state->seats[number].info;
        if (seat->computer) seat->level = tac_room_computer_level(room, number);
        seat->person = state->seats[number].user ? state->seats[number].user->person.id : 0;
        seat->open =
            tac_lobby_seat_is_open(state, number) && !tac_permissions_refuse_seat(room, number, "");
        seat->stand_in = room->presence.stand_in[number] && match->stage != TAC_STAGE_LOBBY;
        seat->out = room->attendance.seats[number].is_shown_out;
        seat->waited_for = room->scheduler.waited_for[number];
    }
    for (int32_t i = 0; i < state->users.count && i < TAC_LOBBY_PEOPLE; i++)
        describe_user(room, state->users.items[i], lobby);
    return lobby;
}

/* Takes over `made`, and keeps it in place of `*kept` if their bytes differ. Returns whether so. */
static bool replace_if_different(tac_shared_buffer **kept, tac_shared_buffer *made)
{
    bool same = *kept && (*kept)->bytes.size == made->bytes.size &&
                !memcmp((*kept)->bytes.data, made->bytes.data, made->bytes.size);
    tac_shared_buffer_release(same ? made : *kept);
    if (!same) *kept = made;
    return !same;
}

static void publish_lobby(tac_room *room)
{
    tac_reports *reports = &room->reports;
    tac_shared_buffer *message =
        tac_shared_buffer_of_record(TAC_MESSAGE_LOBBY, &tac_lobby_form, tac_room_lobby(room));
    reports->lobby_version = room->lobby.version;
    reports->published_stage = room->match.stage;
    reports->next_lobby_ns = room->context.clock.now_ns + TAC_MILLISECONDS(LOBBY_INTERVAL_MS);
    if (!replace_if_different(&reports->lobby_message, message)) return;
    for (int32_t i = 0; i < room->connections.all.count; i++)
        room->connections.all.items[i]->reports.needs_lobby = true;
}

/* A map is large, so it is made once for each match, and is sent only if it has changed. */
static void publish_map(tac_room *room)
{
    room->reports.is_map_current = true;
    if (!replace_if_different(&room->reports.map_message, tac_reports_make_map(room))) return;
    for (int32_t i = 0; i < room->connections.all.count; i++)
        room->connections.all.items[i]->reports.needs_map = true;
}

static void publish_roster(tac_room *room)
{
    const tac_lobby_state *lobby = &room->lobby;
    tac_roster roster = {tac_sim_seed(room->match.live.driver->sim),
                         room->match.id,
                         room->match.resumptions,
                         .port = room->context.desc.port,
                         .password = room->connections.password,
                         .rules = room->context.desc.rules,
                         .host_seat = tac_user_seat(tac_lobby_find_user(lobby, lobby->host_id)),
                         .seat_count = lobby->seat_count,
                         .reservation_count = lobby->seat_count,
                         .succession = room->fencing.succession,
                         .speed = room->context.rules.speed};
    TAC_LABEL_SET(roster.admitted_standby, lobby->standby_key);
    roster.rules.spectators = (int32_t)lobby->spectators;
    roster.rules.spectator_team = lobby->spectator_team;
    TAC_LABEL_SET(roster.name, room->context.name);
    TAC_LABEL_SET(roster.address, room->context.address);
    for (int32_t i = 0; i < lobby->seat_count; i++) {
        roster.seats[i] = lobby->seats[i + 1].info;
        roster.reservations[i] = lobby->seats[i + 1].reservation;
        roster.reservations[i].first_sequence = (int32_t)room->commands.seats[i + 1].first_sequence;
    }
    room->reports.roster_version = lobby->version;
    if (!replace_if_different(
            &room->reports.roster_message,
            tac_shared_buffer_of_record(TAC_MESSAGE_ROSTER, &tac_roster_form, &roster)))
        return;
    for (int32_t i = 0; i < room->connections.all.count; i++)
        room->connections.all.items[i]->reports.needs_roster = true;
    tac_buffer packed = {0};
    roster.private_settings = tac_buffer_bytes(&room->context.private_settings);
    tac_record_write(&tac_roster_form, &roster, &packed);
    tac_room_notify(&room->context,
                    (tac_room_event){TAC_ROOM_ROSTER, .bytes = tac_buffer_bytes(&packed)});
    tac_buffer_free(&packed);
}

void tac_reports_update(tac_room *room)
{
    tac_reports *reports = &room->reports;
    int64_t now_ns = room->context.clock.now_ns;
    /* Round trips change, and the game may defeat an open seat, with no change to the
     * lobby state. */
    if (now_ns >= reports->next_refresh_ns) {
        reports->next_refresh_ns = now_ns + TAC_MILLISECONDS(REFRESH_INTERVAL_MS);
        tac_lobby_mark_changed(&room->lobby);
    }
    if (reports->roster_version != room->lobby.version && tac_match_in_progress(&room->match) &&
        !room->fencing.is_superseded)
        publish_roster(room);
    if (!reports->is_map_current && room->match.stage == TAC_STAGE_LOBBY) publish_map(room);
    if (reports->lobby_version != room->lobby.version &&
        (now_ns >= reports->next_lobby_ns || room->match.stage != reports->published_stage))
        publish_lobby(room);
}

/* --- Health. */

static void add_tick_times(const tac_scheduler *scheduler, tac_health *health)
{
    int32_t costs[TAC_TIMED_TICKS];
    int32_t count = scheduler->timed_ticks < TAC_TIMED_TICKS ? (int32_t)scheduler->timed_ticks
                                                             : TAC_TIMED_TICKS;
    if (!count) return;
    memcpy(costs, scheduler->tick_costs_us, sizeof costs);
    tac_sort(costs, count, sizeof *costs, tac_int_precedes, NULL);
    int64_t total = 0;
    for (int32_t i = 0; i < count; i++) total += costs[i];
    health->tick_mean_us = (int32_t)(total / count);
    health->tick_p99_us = costs[(count - 1) * 99 / 100];
    health->tick_max_us = costs[count - 1];
}

/* Only its reports show that a client has loaded the game, and so does predict. */
static tac_sync sync_of(const tac_room *room, const tac_connection *connection)
{
    const tac_stream_state *stream = &connection->stream;
    if (tac_permissions_of(room, connection).predicts &&
        (connection->timing.has_report || !stream->source))
        return TAC_SYNC_PREDICT;
    bool lockstep = stream->source ? stream->visibility.everything
                                   : connection->join_request.sync == TAC_SYNC_LOCKSTEP;
    return lockstep ? TAC_SYNC_LOCKSTEP : TAC_SYNC_MIRROR;
}

static tac_client_health health_of(const tac_room *room, const tac_user *user, bool withheld)
{
    const tac_connection *connection = user->connection;
    tac_client_health health = {user->person.seat, user->person.role, .away = !connection,
                                .desyncs = user->desyncs.total, .wins = user->person.wins};
    TAC_LABEL_SET(health.name, user->person.name);
    if (!connection) return health;
    const tac_stream_state *stream = &connection->stream;
    const tac_link *link = &connection->link;
    tac_route route = tac_link_route(link);
    health.sync = (int32_t)sync_of(room, connection);
    health.delay_ticks = connection->timing.delay_ticks;
    health.round_trip_ms = route.round_trip_ms;
    health.loss_thousandths = route.loss_thousandths;
    if (stream->source && stream->source->driver && stream->sent_state)
        health.backlog_ticks = tac_max(0, tac_match_world(stream->source->driver)->tick -
                                              tac_max(stream->turn, stream->first_tick));
    if (withheld) return health;
    health.backlog_bytes = link->queued_bytes + tac_link_in_flight(link, TAC_CHANNEL_STREAM) +
                           link->batches.outgoing_bytes;
    health.rollbacks = connection->timing.rollbacks;
    health.bytes_sent = link->bytes_sent;
    health.bytes_received = link->bytes_received;
    health.packets_dropped = link->packets_dropped;
    return health;
}

static void send_health(const tac_room *room, tac_connection *connection, bool with_statistics)
{
    const tac_match_state *match = &room->match;
    int64_t period_us = match->period_ns / 1000;
    tac_health *health = TAC_NEW(tac_health);
    TAC_LABEL_SET(health->name, room->context.name);
    TAC_LABEL_SET(health->game, room->lobby.setup.game);
    TAC_LABEL_SET(health->version, tac_version());
    health->stage = (int32_t)match->stage;
    health->tick = match->world->tick;
    health->paused_by = room->scheduler.paused_by;
    health->waiting = match->live.is_waiting;
    health->matches_played = room->lobby.matches_played;
    health->delay_ticks = room->scheduler.delay_ticks;
    health->period_us = period_us < INT32_MAX ? (int32_t)period_us : INT32_MAX;
    health->withheld = !with_statistics;
    if (!health->withheld) add_tick_times(&room->scheduler, health);
    health->client_count = tac_min(room->lobby.users.count, TAC_LOBBY_PEOPLE);
    for (int32_t i = 0; i < health->client_count; i++)
        health->clients[i] = health_of(room, room->lobby.users.items[i], health->withheld);
    tac_shared_buffer *message =
        tac_shared_buffer_of_record(TAC_MESSAGE_HEALTH, &tac_health_form, health);
    tac_link_send_shared(&connection->link, message);
    tac_shared_buffer_release(message);
    free(health);
    connection->reports.next_health_ns =
        room->context.clock.now_ns + TAC_MILLISECONDS(HEALTH_INTERVAL_MS);
}

/* --- Sending. A link has at most one of each report in its queue, however often they change. */

static void send_if_needed(tac_link *link, bool *needed, tac_shared_buffer *message)
{
    if (!*needed || !message || tac_link_has_queued(link, (tac_message_type)message->type)) return;
    *needed = false;
    tac_link_send_shared(link, message);
}

void tac_reports_send(tac_room *room, tac_connection *connection, const tac_permissions *allowed)
{
    TAC_ASSERT(connection->admitted && !connection->closed);
    const tac_user *user = connection->user;
    tac_report_state *state = &connection->reports;
    if (user) send_if_needed(&connection->link, &state->needs_lobby, room->reports.lobby_message);
    if (tac_user_is_participant(user) && connection->stream.wants_content &&
        room->match.stage == TAC_STAGE_LOBBY)
        send_if_needed(&connection->link, &state->needs_map, room->reports.map_message);
    if (allowed->roster && room->match.launched)
        send_if_needed(&connection->link, &state->needs_roster, room->reports.roster_message);
    if (!user && room->context.clock.now_ns >= state->next_health_ns &&
        !tac_link_has_queued(&connection->link, TAC_MESSAGE_HEALTH))
        send_health(room, connection, allowed->statistics);
}
