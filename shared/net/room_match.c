/* The life of a match: when it starts, when a tick runs, and how it ends. */
#include <stdio.h>

#include "net/room.h"

enum {
    LEAST_DELAY_TICKS = 2,
    LAN_ROUND_TRIP_MS = 30, /* and less needs no more delay, so a LAN's matches are repeatable */
    EASING_MS = 5000,       /* between steps down of the delay */
    CATCH_UP_MS = 250,      /* the most lost time that is made up for by running ticks early */
    FLOWING_MS = 5,         /* a stream that has not moved for this long has stalled */
    WAITING_NOTICE_MS = 500,
    RETURN_TIMEOUTS = 3, /* how long a resumed match waits for its players */
    FOG_DELAY_SECONDS = 120,
};

static void enter(tac_room *room, tac_room_stage stage)
{
    room->lobby.stage = (int32_t)stage;
    room->lobby_changed = true;
    room->start_asked = false;
    room->bout.stepped_ns = room->clock.now_ns;
}

void tac_room_open_bout(tac_room *room)
{
    const tac_house_rules *rules = &room->rules;
    tac_bout *bout = &room->bout;
    tac_lobby *lobby = &room->lobby;
    int32_t tick_rate = room->world->schema->tick_rate;
    bout->id = tac_room_random(room);
    lobby->first_tick = room->world->tick;
    bout->most_values = room->world->value_count;
    bout->agenda.open_tick = room->world->tick + 1;
    if (!rules->unclocked)
        bout->period_ns = TAC_SECONDS(1) * TAC_ONE / ((int64_t)tick_rate * rules->speed);
    lobby->delay_ticks = rules->pace != TAC_PACE_STRICT ? 1
                         : rules->delay_ticks           ? rules->delay_ticks
                                                        : LEAST_DELAY_TICKS;
    lobby->spectator_delay_seconds = rules->spectator_delay_seconds
                                         ? tac_max(rules->spectator_delay_seconds, 0)
                                     : lobby->fogged ? FOG_DELAY_SECONDS
                                                     : 0;
    bout->gallery.delay_ticks =
        tac_min(lobby->spectator_delay_seconds, TAC_MAX_TICK / tick_rate) * tick_rate;
    bout->gallery.tick = -1;
}

void tac_room_free_bout(tac_room *room)
{
    tac_agenda_free(&room->bout.agenda);
    tac_history_free(&room->bout.history);
    tac_gallery_free(&room->bout.gallery);
    memset(&room->bout, 0, sizeof room->bout);
}

static void enrol_everyone(tac_room *room)
{
    for (int32_t i = 0; i < room->members.count; i++) tac_room_enrol(room, room->members.items[i]);
}

/* --- From the lobby to the first tick. */

static bool is_everyone_ready(tac_room *room)
{
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        const tac_guest *guest = room->chairs[seat].guest;
        if (!tac_room_seat(room, seat)->computer && !(guest && guest->shown.ready)) return false;
    }
    /* Computers alone start at once, but not over the head of a host who is still choosing. */
    const tac_guest *host = tac_room_host(room);
    return !host || host->shown.ready;
}

/* The teams are a parameter of the game, so new ones mean loading it again. */
static bool apply_teams(tac_room *room)
{
    tac_error error;
    tac_setup setup = room->lobby.setup;
    if (!room->teams_changed || tac_room_set_up(room, &setup, &error)) return true;
    const tac_guest *host = tac_room_host(room);
    if (host) tac_room_deny(host->member, TAC_REQUEST_START, error.message);
    tac_room_notice(room, "denied", 0, "the match cannot start, so its teams are undone: %s",
                    error.message);
    for (int32_t i = 0; i < room->lobby.seat_count; i++) room->lobby.seats[i].team = 0;
    room->start_asked = false;
    tac_room_unready(room);
    return false;
}

static void prepare_seat(tac_room *room, int32_t seat)
{
    tac_chair *chair = &room->chairs[seat];
    tac_lobby_seat *shown = tac_room_seat(room, seat);
    if (shown->computer) snprintf(shown->name, sizeof shown->name, "computer %d", seat);
    if (!room->bout.resumptions) {
        tac_room_stake_claim(room, seat);
        chair->claim.pauses_left = room->rules.pauses;
    }
    /* The game has everyone present, unless it is a resumed one that has been told otherwise. */
    bool computer = shown->computer || (room->rules.stand_in && !chair->guest);
    chair->holder = !tac_list_get(room->world, TAC_WORLD_ID, TAC_MATCH_PRESENT, seat - 1) ? 0
                    : computer     ? TAC_HELD_BY_COMPUTER
                    : chair->guest ? chair->guest->shown.id
                                   : INT32_MAX;
}

static void launch(tac_room *room)
{
    if (!apply_teams(room)) return;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) prepare_seat(room, seat);
    for (int32_t i = 0; i < room->members.count; i++)
        if (room->replay.read && room->members.items[i]->fetching)
            tac_room_fail_fetch(room->members.items[i], "the next match has begun");
    tac_room_offer_replay(room, (tac_storage){0}, false);
    enter(room, TAC_STAGE_LOADING);
    room->bout.launched = true;
    room->roster_changed = true;
    if (room->bout.gallery.delay_ticks) tac_history_begin(&room->bout.history, room->world);
    enrol_everyone(room);
    tac_room_notify(room, (tac_room_event){TAC_ROOM_LAUNCHED});
}

static bool is_due_back(const tac_room *room, int32_t seat)
{
    const tac_chair *chair = &room->chairs[seat];
    return tac_room_is_at(room, TAC_STAGE_LOADING) && room->bout.resumptions && chair->guest &&
           !chair->guest->member && chair->holder &&
           room->clock.now_ns - room->bout.stepped_ns <
               RETURN_TIMEOUTS * TAC_MILLISECONDS(room->rules.timeout_ms);
}

static bool is_done(const tac_room *room, const tac_member *member)
{
    if (tac_guest_is(member->guest, TAC_ROLE_STANDBY)) return !member->fetching;
    return !member->following.screen ||
           (member->following.told_of_end && member->following.turn == room->world->tick);
}

bool tac_room_waits_for(const tac_room *room, const tac_member *member)
{
    const tac_following *following = &member->following;
    if (tac_room_is_at(room, TAC_STAGE_OVER)) return !is_done(room, member);
    if (!tac_room_has_match(room) || !tac_member_seat(member) || room->lobby.paused_by)
        return false;
    bool strict = room->rules.pace == TAC_PACE_STRICT;
    bool patient = strict || room->rules.unclocked;
    if (tac_room_is_at(room, TAC_STAGE_LOADING))
        return !following->loaded && (patient || room->clock.now_ns - member->progress_ns <
                                                     TAC_MILLISECONDS(room->rules.timeout_ms));
    /* With a clock to keep, the match does not wait for one who is being repaired or let back in.
     */
    if (!patient || !(following->keeps_pace || room->rules.unclocked)) return false;
    int32_t lead = strict ? room->lobby.delay_ticks : TAC_UNCLOCKED_LEAD_TICKS;
    return room->world->tick + 1 - following->turn > lead || (strict && following->turn < 0) ||
           member->link.queued_bytes > TAC_MAX_BACKLOG_BYTES / 2;
}

/* Once that has gone on for a while, everyone is told who it is. */
static bool waits_for_a_seat(tac_room *room)
{
    bool waits = false;
    bool noticed = room->clock.now_ns - room->bout.stepped_ns >
                   (room->world->tick > room->lobby.first_tick ? room->bout.period_ns : 0) +
                       TAC_MILLISECONDS(WAITING_NOTICE_MS);
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        const tac_member *member = tac_room_seated(room, seat);
        bool late = member ? tac_room_waits_for(room, member) : is_due_back(room, seat);
        tac_lobby_seat *shown = tac_room_seat(room, seat);
        waits |= late;
        if (shown->waited_for == (late && noticed)) continue;
        shown->waited_for = late && noticed;
        room->lobby_changed = true;
        if (shown->waited_for && (!member || tac_room_is_at(room, TAC_STAGE_PLAYING)))
            tac_room_notice(room, "waiting", seat, "waiting for %s in seat %d", shown->name, seat);
    }
    return waits;
}

static void tell_of_start(tac_room *room)
{
    for (int32_t i = 0; i < room->members.count; i++) {
        tac_member *member = room->members.items[i];
        if (member->following.told_of_match && !member->gone)
            tac_link_send(&member->link, &(tac_message){TAC_MESSAGE_START});
    }
}

static void start(tac_room *room)
{
    tell_of_start(room);
    enter(room, TAC_STAGE_PLAYING);
    room->bout.next_tick_ns = room->clock.now_ns + room->bout.period_ns;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        tac_member *member = tac_room_seated(room, seat);
        if (member) member->following.keeps_pace = member->following.loaded;
        tac_room_settle_seat(room, seat);
    }
    tac_room_notify(room, (tac_room_event){TAC_ROOM_STARTED});
}

/* --- Ticks. */

void tac_room_set_pause(tac_room *room, int32_t seat)
{
    tac_bout *bout = &room->bout;
    room->lobby.paused_by = seat;
    room->lobby_changed = true;
    bout->pause_ends_ns = room->clock.now_ns + TAC_SECONDS(room->rules.pause_seconds);
    bout->stepped_ns = room->clock.now_ns;
    bout->next_tick_ns = room->clock.now_ns + bout->period_ns;
}

/* Up at once, since too little slows the match, and down a tick at a time. */
static void adapt_delay(tac_room *room)
{
    tac_bout *bout = &room->bout;
    if (room->rules.pace != TAC_PACE_STRICT || room->rules.delay_ticks || !bout->period_ns) return;
    int32_t worst_ms = 0;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        const tac_member *member = tac_room_seated(room, seat);
        if (member && member->following.keeps_pace)
            worst_ms = tac_max(worst_ms, tac_room_route(room, member).round_trip_ms);
    }
    int64_t needed = LEAST_DELAY_TICKS;
    if (worst_ms > LAN_ROUND_TRIP_MS) needed += TAC_MILLISECONDS(worst_ms) / bout->period_ns;
    int32_t delay = room->lobby.delay_ticks;
    if (needed > delay)
        delay = needed < TAC_MAX_DELAY_TICKS ? (int32_t)needed : TAC_MAX_DELAY_TICKS;
    else if (needed < delay && room->clock.now_ns < bout->next_easing_ns)
        return;
    else
        delay -= needed < delay;
    bout->next_easing_ns = room->clock.now_ns + TAC_MILLISECONDS(EASING_MS);
    room->lobby_changed |= delay != room->lobby.delay_ticks;
    room->lobby.delay_ticks = delay;
}

static void step(tac_room *room)
{
    tac_bout *bout = &room->bout;
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) tac_room_settle_seat(room, seat);
    const tac_commands *commands = tac_agenda_seal(&bout->agenda);
    tac_room_notify(room, (tac_room_event){TAC_ROOM_STEPPING, .commands = commands->items,
                                           .command_count = commands->count});
    tac_sim_step(room->live.sim, commands->items, commands->count);
    room->live.hash = tac_sim_hash(room->live.sim);
    if (room->world->value_count > bout->most_values) bout->most_values = room->world->value_count;

    const tac_verdict *verdicts = tac_sim_verdicts(room->live.sim);
    tac_commands_clear(&room->accepted);
    for (int32_t i = 0; i < commands->count; i++) {
        if (verdicts[i].refusal == TAC_ACCEPTED)
            tac_commands_add(&room->accepted, &commands->items[i]);
        else
            tac_room_refuse(room, &commands->items[i], &verdicts[i]);
    }
    tac_room_publish_tick(room);
    tac_room_notify(room, (tac_room_event){TAC_ROOM_STEPPED, .hash = room->live.hash});
    adapt_delay(room);

    int64_t earliest_ns = room->clock.now_ns - TAC_MILLISECONDS(CATCH_UP_MS);
    bout->next_tick_ns += bout->period_ns;
    if (bout->next_tick_ns < earliest_ns) bout->next_tick_ns = earliest_ns;
    bout->stepped_ns = room->clock.now_ns;
    bout->step_began_ns = room->clock.caller_ns;
    bout->just_stepped = true;
}

/* A tick asks for the next update at once, so the time between the two is what it cost.
 *
 * A room that cannot keep its rate would run ticks back to back, and send each client one window of
 * its stream between them. So while a stream is moving, it has as long as the last tick took. */
static void time_last_tick(tac_room *room)
{
    tac_bout *bout = &room->bout;
    if (!bout->just_stepped) return;
    bout->just_stepped = false;
    int64_t cost_us = (room->clock.caller_ns - bout->step_began_ns) / 1000;
    bout->tick_costs_us[bout->timed_ticks++ % TAC_TIMED_TICKS] =
        cost_us < INT32_MAX ? tac_max((int32_t)cost_us, 0) : INT32_MAX;
    int64_t cost_ns = room->clock.now_ns - bout->stepped_ns;
    if (!bout->period_ns || cost_ns <= bout->period_ns) return;
    bout->breather_ns = room->clock.now_ns + cost_ns;
    bout->breather_began_ns = room->clock.now_ns;
}

static bool takes_a_breather(const tac_room *room)
{
    int64_t now_ns = room->clock.now_ns;
    for (int32_t i = 0; now_ns < room->bout.breather_ns && i < room->members.count; i++) {
        const tac_link *link = &room->members.items[i]->link;
        if (link->queue.count && (now_ns == room->bout.breather_began_ns ||
                                  now_ns - link->stream_moved_ns < TAC_MILLISECONDS(FLOWING_MS)))
            return true;
    }
    return false;
}

static int64_t play_tick(tac_room *room)
{
    tac_bout *bout = &room->bout;
    int64_t now_ns = room->clock.now_ns;
    if (room->lobby.paused_by && now_ns >= bout->pause_ends_ns) {
        tac_room_set_pause(room, 0);
        tac_room_notice(room, "unpaused", 0, "the pause has reached its limit");
    }
    if (waits_for_a_seat(room) || room->lobby.paused_by) return INT64_MAX;
    if (takes_a_breather(room)) return TAC_MILLISECONDS(1);
    if (room->clock.was_suspended && bout->next_tick_ns < now_ns) bout->next_tick_ns = now_ns;
    if (now_ns < bout->next_tick_ns) return bout->next_tick_ns - now_ns;
    step(room);
    return 0;
}

/* --- The end, and after it. */

static void end(tac_room *room, tac_ending ending)
{
    if (tac_room_is_at(room, TAC_STAGE_LOBBY))
        tac_room_dismiss_everyone(room, "the server was stopped before the match began");
    if (tac_room_is_at(room, TAC_STAGE_LOADING)) tell_of_start(room);
    enter(room, TAC_STAGE_OVER);
    room->bout.ending = ending;
    room->lobby.paused_by = 0;
    for (int32_t i = 0; i < room->lobby.seat_count; i++) room->lobby.seats[i].waited_for = false;

    tac_verdict verdict;
    tac_refuse(&verdict, TAC_REFUSED_TIMING, "the match ended first");
    for (int32_t ahead = 0; ahead < TAC_MAX_DELAY_TICKS; ahead++) {
        const tac_commands *unrun = tac_agenda_seal(&room->bout.agenda);
        for (int32_t i = 0; i < unrun->count; i++)
            tac_room_refuse(room, &unrun->items[i], &verdict);
    }
    for (int32_t i = 0; i < room->members.count; i++)
        tac_link_force_heartbeat(&room->members.items[i]->link);
    tac_room_notify(room, (tac_room_event){TAC_ROOM_ENDED, .ending = ending});
}

static void end_if_over(tac_room *room)
{
    bool playing = tac_room_is_at(room, TAC_STAGE_PLAYING);
    if (playing && tac_world_ended(room->world))
        end(room, TAC_ENDING_GAME);
    else if (playing && room->world->tick >= room->rules.last_tick)
        end(room, TAC_ENDING_TICKS);
    else if ((room->stop_asked || room->bout.end_asked) && !tac_room_is_at(room, TAC_STAGE_OVER))
        end(room, TAC_ENDING_STOPPED);
}

static void return_to_lobby(tac_room *room)
{
    for (int32_t i = room->guests.count - 1; i >= 0; i--) {
        tac_guest *guest = room->guests.items[i];
        guest->conduct = (tac_conduct){0};
        if (!guest->member) tac_room_remove_guest(room, guest);
    }
    room->matches_played++;
    enter(room, TAC_STAGE_LOBBY);
    enrol_everyone(room);
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        tac_lobby_seat *shown = tac_room_seat(room, seat);
        shown->stand_in = false;
        if (!shown->person) shown->name[0] = '\0';
    }
    tac_error error;
    tac_setup setup = room->lobby.setup;
    if (tac_room_set_up(room, &setup, &error)) {
        tac_room_unready(room);
        tac_room_notice(room, "lobby", 0, "back in the lobby");
        return;
    }
    tac_room_notice(room, "closed", 0, "there is no next match: %s", error.message);
    tac_room_dismiss_everyone(room, "the server cannot make the next match");
    room->closed = true;
}

static void wind_up(tac_room *room)
{
    bool returns = room->rules.returns_to_lobby && !room->stop_asked && room->desc.load;
    for (int32_t i = 0; i < room->members.count; i++) {
        const tac_member *member = room->members.items[i];
        if (!member->gone && member->guest && !(returns && is_done(room, member))) return;
    }
    for (int32_t i = 0; i < room->guests.count; i++)
        tac_room_abandon_inquiry(room, room->guests.items[i]);
    if (room->inquiries.count) return;
    tac_room_notify(room, (tac_room_event){TAC_ROOM_FINISHED, .ending = room->bout.ending});
    if (returns)
        return_to_lobby(room);
    else
        room->closed = true;
}

int64_t tac_room_play(tac_room *room)
{
    if (room->closed) return INT64_MAX;
    time_last_tick(room);
    /* Computers alone would play one match after another for ever. */
    bool unattended = room->matches_played && !tac_room_host(room);
    if (tac_room_is_at(room, TAC_STAGE_LOBBY) && !room->stop_asked &&
        (room->start_asked || (is_everyone_ready(room) && !unattended)))
        launch(room);
    if (tac_room_is_at(room, TAC_STAGE_LOADING) && !room->stop_asked &&
        (room->start_asked || !waits_for_a_seat(room)))
        start(room);
    end_if_over(room);
    if (tac_room_is_at(room, TAC_STAGE_OVER)) wind_up(room);
    return tac_room_is_at(room, TAC_STAGE_PLAYING) ? play_tick(room) : INT64_MAX;
}
