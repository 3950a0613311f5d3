/* Tests of what players and the host can do about each other during a match. */
#include "match.h"
#include <tactus/kit.h>

typedef struct token_text {
    char text[TAC_TOKEN_SIZE];
} token_text;

/* Stops a client without telling the room, and returns its token. */
static token_text crash(client *c)
{
    token_text token;
    memcpy(token.text, tac_seat_status_of(c->seat).token, sizeof token.text);
    c->paused = true;
    return token;
}

static client *reclaim(match *m, const token_text *token, tac_role role)
{
    tac_seat_desc desc = {.token = token->text, .role = role, .only_reclaims = true};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    match_run_ms(m, 200);
    return c;
}

Test(players, a_token_that_is_only_tried_takes_its_own_seat_and_no_other)
{
    match *m = match_create(load_ledger(), (match_options){2});
    client *stranger = reclaim(m, &(token_text){"0123456789abcdef0123456789abcdef"}, 0);
    cr_assert_eq(stranger->latest[TAC_SEAT_FAILED].error.status, TAC_ERROR_NOT_FOUND);
    cr_assert(!m->counts[TAC_ROOM_JOINED] && !m->counts[TAC_ROOM_TURNED_AWAY]);
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    token_text token = crash(bo);
    bo = reclaim(m, &token, TAC_ROLE_SPECTATOR);
    cr_assert_eq(seat_of(bo), 2);
    cr_assert_str_empty(m->room->lobby.seats[2].user->connection->join_request.digest);
    match_leave(bo);
    match_run_ms(m, 100);
    cr_assert_eq(seat_of(reclaim(m, &token, TAC_ROLE_SPECTATOR)), 2);
    match_destroy(m);
}

Test(players, a_player_takes_its_seat_back_from_the_computer_unless_the_host_had_opened_it)
{
    for (int is_opened = 0; is_opened < 2; is_opened++) {
        match *m = match_create(load_ledger(), (match_options){2, .plays_computers = true});
        client *ada = NULL;
        client *bo = NULL;
        match_start_with_two(m, &ada, &bo);
        const token_text token = crash(bo);
        match_run_ms(m, 11000);
        if (is_opened) GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 2);
        GRANTED(m, ada, TAC_REQUEST_COMPUTER, .seat = 2);
        match_run_ms(m, 200);
        cr_assert(tac_seat_lobby(ada->seat)->seats[1].computer && is_present(m, 2));
        bo = reclaim(m, &token, TAC_ROLE_PLAYER);
        cr_assert_eq(seat_of(bo), is_opened ? 0 : 2);
        cr_assert_eq(tac_seat_lobby(ada->seat)->seats[1].computer, is_opened);
        cr_assert_eq(m->room->presence.controllers[2],
                     is_opened ? TAC_CONTROLLER_COMPUTER : person_of(bo));
        match_destroy(m);
    }
}

static const tac_person *seen_by(const client *viewer, int32_t seat)
{
    const tac_lobby *lobby = tac_seat_lobby(viewer->seat);
    return tac_lobby_person(lobby, lobby->seats[seat - 1].person);
}

Test(players, a_silent_player_is_shown_as_lagging_and_then_as_dropped_long_before_the_timeout)
{
    match *m = match_create(load_ledger(), (match_options){2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    bo->quality.latency_ms = 40;
    match_run_ms(m, 2500);
    cr_assert(seen_by(ada, 2)->round_trip_ms == 80 && !seen_by(ada, 2)->lagging);
    const token_text token = crash(bo);
    match_run_ms(m, 2000);
    cr_assert(seen_by(ada, 2)->lagging && !seen_by(ada, 2)->dropped);
    DENIED(m, ada, "is in slot 2", TAC_REQUEST_COMPUTER, .seat = 2);
    match_run_ms(m, 1300);
    cr_assert(seen_by(ada, 2)->dropped && !seen_by(ada, 2)->away);
    match_run_ms(m, 16700);
    int32_t kept = seen_by(ada, 2)->kept_seconds;
    cr_assert(kept >= 289 && kept <= 292, "%d s of 10 + 300 are left after 20", kept);

    bo = reclaim(m, &token, TAC_ROLE_PLAYER);
    cr_assert(!seen_by(ada, 2)->dropped && !seen_by(ada, 2)->kept_seconds);
    crash(bo);
    match_run_ms(m, 3300);
    GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 2);
    cr_assert(tac_seat_lobby(ada->seat)->seats[1].open);
    match_destroy(m);
}

Test(players, each_drop_earns_one_free_pause_up_to_the_usual_number)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.pauses = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    static const struct {
        bool drops;
        int32_t pauses_left;
    } steps[] = {{true, 2}, {false, 1}, {true, 1}, {true, 0}};
    for (int32_t i = 0; i < TAC_COUNT(steps); i++) {
        if (steps[i].drops) {
            bo->paused = false;
            match_run_ms(m, 1000);
            bo->paused = true;
            match_run_ms(m, 3300);
        }
        GRANTED(m, ada, TAC_REQUEST_PAUSE);
        cr_assert_eq(seen_by(ada, 1)->pauses_left, steps[i].pauses_left, "step %d", i);
        GRANTED(m, ada, TAC_REQUEST_UNPAUSE);
    }
    match_destroy(m);
}

/* --- The speed. */

static int32_t ticks_in(match *m, int32_t duration_ms)
{
    int32_t tick = m->world->tick;
    match_run_ms(m, duration_ms);
    return m->world->tick - tick;
}

Test(players, the_host_sets_the_speed_and_a_resumed_match_keeps_it)
{
    match *m = match_create(load_ledger(), (match_options){2, .recorded = true});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    DENIED(m, bo, "only the host", TAC_REQUEST_SPEED, .value = 2 * TAC_ONE);
    DENIED(m, ada, "from 0.25 to 8", TAC_REQUEST_SPEED, .value = TAC_ONE / 4 - 1);
    DENIED(m, ada, "from 0.25 to 8", TAC_REQUEST_SPEED, .value = 8 * TAC_ONE + 1);
    GRANTED(m, ada, TAC_REQUEST_SPEED, .value = TAC_ONE / 4);
    cr_assert_eq(ticks_in(m, 2000), 10);
    GRANTED(m, ada, TAC_REQUEST_SPEED, .value = 2 * TAC_ONE);
    cr_assert_eq(ticks_in(m, 2000), 80);
    cr_assert_eq(tac_seat_lobby(bo->seat)->speed, 2 * TAC_ONE);
    match_crash_and_resume(m, true, 0);
    match_run_ms(m, 5000);
    cr_assert_eq(ticks_in(m, 1000), 40);
    match_destroy(m);
}

static void give_each_tick(match *m, client *c) { give_mix(m, c, 1); }

Test(players, a_client_that_predicts_follows_a_change_of_speed)
{
    match *m = match_create(load_ledger(), (match_options){1});
    tac_seat_desc desc = {.sync = TAC_SYNC_PREDICT, .natives = tac_kit()};
    client *ada = match_join_with(m, desc, (wire_quality){.latency_ms = 40}, -1);
    ada->plays = false;
    ada->on_tick = give_each_tick;
    match_run_ms(m, 2000);
    static const tac_fixed speeds[] = {2 * TAC_ONE, TAC_ONE / 2};
    for (int32_t i = 0; i < TAC_COUNT(speeds); i++) {
        cr_assert(tac_seat_request(ada->seat, &(tac_request){TAC_REQUEST_SPEED, .value = speeds[i]},
                                   NULL));
        match_run_ms(m, 1500);
        const tac_seat_status before = tac_seat_status_of(ada->seat);
        const int32_t ticks = ticks_in(m, 2000);
        const tac_seat_status after = tac_seat_status_of(ada->seat);
        cr_assert_eq(ticks, 40 * speeds[i] / TAC_ONE);
        cr_assert_eq(after.commands_mistimed, before.commands_mistimed);
        cr_assert_geq(after.commands_on_time - before.commands_on_time, ticks - 1);
    }
    match_destroy(m);
}

/* --- Teams. Seats 1 and 2 are allies against seat 3, far apart under fog. Each has a scout whose
 * `sign` and `signs` are for its team, and a `gold` likewise. */

static match *start_teams(tac_house_rules rules, bool has_fog, const char *defeat_send,
                          client *clients[3])
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game name='teams' seat-type='player' defeated='Life.over'><components>"
        "<component name='Life'><field name='over' type='bool' send='%s'/>"
        "<field name='gold' type='int' default='7' send='team'/></component>"
        "<component name='Badge'><field name='sign' type='int' default='5' send='team'/>"
        "<field name='signs' type='int' max='2' default='1, 2' send='team'/></component>"
        "</components><types><type name='player'><component class='Team'/>"
        "<component class='Life'/></type><type name='scout'><component class='Position'/>"
        "<component class='Badge'/>%s</type></types><commands>"
        "<command name='quit'><set field='Life.over' to='true'/></command>"
        "<command name='defect'><set field='Team.number' to='2'/></command></commands>"
        "<scenario name='s' min-seats='3'><each name='p' in='player'>"
        "<set field='p.Team.number' to='if(p.owner = 3, 2, 1)'/></each>"
        "<spawn type='scout' per-seat='true'><component class='Position'>"
        "<x value='100 * owner'/></component></spawn></scenario></game>",
        defeat_send, has_fog ? "<component class='Seen'/><component class='Vision'/>" : "");
    match *m = match_create(load_xml(tac_buffer_text(&xml)), (match_options){3, .rules = rules});
    tac_buffer_free(&xml);
    for (int32_t i = 0; i < 3; i++) {
        clients[i] =
            match_join_with(m, (tac_seat_desc){.watches_when_out = true}, (wire_quality){0}, -1);
        clients[i]->plays = false;
    }
    match_run_to_tick(m, 5);
    return m;
}

static void give(match *m, client *c, const char *name)
{
    tac_verdict verdict;
    cr_assert(tac_seat_give(c->seat, &(tac_command){tac_command_kind(m->world, name)}, &verdict));
    match_run_ms(m, 300);
}

/* Returns a bit for each seat whose fields for its team the client holds. */
static int32_t team_fields_known(const client *c)
{
    const tac_world *world = tac_seat_world(c->seat);
    int32_t known[3] = {0};
    int32_t rows = 0;
    cr_assert(world && !tac_seat_status_of(c->seat).desyncs);
    const tac_entity *ids = tac_world_ids(world, tac_world_type(world, "scout"), &rows);
    for (int32_t row = 0; row < rows; row++) {
        int32_t bit = ids[row] ? 1 << (tac_world_owner(world, ids[row]) - 1) : 0;
        if (tac_world_get(world, ids[row], tac_world_field(world, "Badge.sign")) == 5)
            known[0] |= bit;
        if (tac_world_get(world, ids[row], tac_world_field(world, "Badge.signs")) == 2)
            known[1] |= bit;
    }
    for (int32_t seat = 1; seat <= 3; seat++)
        if (tac_world_get(world, tac_world_seat(world, seat), tac_world_field(world, "Life.gold")))
            known[2] |= 1 << (seat - 1);
    cr_assert(known[0] == known[1] && known[1] == known[2], "%d %d %d", known[0], known[1],
              known[2]);
    return known[0];
}

Test(players, fields_for_a_team_reach_it_and_nobody_else_as_teams_change)
{
    for (int has_fog = 0; has_fog < 2; has_fog++) {
        client *c[3];
        tac_house_rules rules = {.spectators =
                                     has_fog ? TAC_SPECTATORS_TEAM : TAC_SPECTATORS_PUBLIC,
                                 .spectator_team = 1};
        match *m = start_teams(rules, has_fog, "all", c);
        client *spectator = match_join_manual(m, "di", TAC_ROLE_SPECTATOR);
        match_run_ms(m, 200);
        cr_assert(team_fields_known(c[0]) == 3 && team_fields_known(c[1]) == 3);
        cr_assert_eq(team_fields_known(c[2]), 4);
        cr_assert_eq(team_fields_known(spectator), has_fog ? 3 : 0);
        give(m, c[1], "defect");
        cr_assert_eq(team_fields_known(c[0]), 1);
        cr_assert(team_fields_known(c[1]) == 6 && team_fields_known(c[2]) == 6);
        cr_assert_eq(team_fields_known(spectator), 0);
        match_destroy(m);
    }
}

Test(players, markers_and_team_chat_reach_only_the_games_own_team_and_markers_are_limited)
{
    client *c[3];
    match *m = start_teams((tac_house_rules){0}, true, "all", c);
    client *spectator = match_join_manual(m, "di", TAC_ROLE_SPECTATOR);
    const tac_request mark = {TAC_REQUEST_MARK, .x = 3 * TAC_ONE, .y = -5};
    for (int i = 0; i < 5; i++) cr_assert(tac_seat_request(c[0]->seat, &mark, NULL));
    GRANTED(m, c[1], TAC_REQUEST_CHAT, .value = TAC_AUDIENCE_TEAM, .text = "there");
    DENIED(m, spectator, "only a player", TAC_REQUEST_MARK);
    cr_assert(strstr(c[0]->latest[TAC_SEAT_DENIED].text, "too many marks"));
    const tac_seat_event *marker = &c[1]->latest[TAC_SEAT_MARKER];
    cr_assert(marker->person == person_of(c[0]) && marker->x == mark.x && marker->y == mark.y);
    cr_assert(c[0]->counts[TAC_SEAT_MARKER] == 4 && c[1]->counts[TAC_SEAT_MARKER] == 4);
    cr_assert(!c[2]->counts[TAC_SEAT_MARKER] && !spectator->counts[TAC_SEAT_MARKER]);
    cr_assert(c[0]->counts[TAC_SEAT_CHAT] == 1 && !c[2]->counts[TAC_SEAT_CHAT]);
    match_destroy(m);
}

Test(players, one_who_is_out_sees_its_team_and_then_everything_two_minutes_behind)
{
    client *c[3];
    match *m =
        start_teams((tac_house_rules){TAC_PACE_STRICT, .speed = 20 * TAC_ONE}, true, "all", c);
    client *stranger = match_join_manual(m, "di", TAC_ROLE_SPECTATOR);
    give(m, c[0], "quit");
    match_run_to_tick(m, 2500);
    cr_assert(seat_of(c[0]) == 1 && team_fields_known(c[0]) == 3);
    const tac_lobby *lobby = tac_seat_lobby(c[2]->seat);
    cr_assert(lobby->seats[0].out && !lobby->seats[1].out);
    cr_assert(lobby->out_view == TAC_SPECTATORS_ALL && lobby->out_delay_seconds == 120);

    give(m, c[1], "quit");
    match_run_ms(m, 3200);
    cr_assert(!seat_of(c[0]) && team_fields_known(c[0]) == 7);
    cr_assert(tac_seat_status_of(c[0]->seat).defeated && seen_by(c[2], 1));
    cr_assert_leq(tac_seat_world(c[0]->seat)->tick, m->world->tick - 2400);
    cr_assert_geq(ticks_in(m, 500), 100, "the match must not wait for those who watch");
    cr_assert(!team_fields_known(stranger) &&
              tac_seat_world(stranger->seat)->tick > m->world->tick - 40);
    GRANTED(m, c[0], TAC_REQUEST_CHAT, .text = "the scout is at 300");
    DENIED(m, c[0], "only a player", TAC_REQUEST_MARK);
    cr_assert(c[1]->counts[TAC_SEAT_CHAT] == 1 && !c[2]->counts[TAC_SEAT_CHAT]);

    GRANTED(m, c[0], TAC_REQUEST_END);
    match_run_ms(m, 300);
    cr_assert(c[0]->counts[TAC_SEAT_FINISHED] == 1 && seat_of(c[0]) == 1);
    cr_assert_eq(tac_seat_world(c[0]->seat)->tick, m->world->tick);
    match_destroy(m);
}

Test(players, the_hosts_choice_for_spectators_binds_those_who_are_out_and_a_secret_defeat_stays_so)
{
    static const struct {
        tac_spectators choice;
        int32_t known;
    } cases[] = {{TAC_SPECTATORS_OFF, 4}, {TAC_SPECTATORS_PUBLIC, 4}, {TAC_SPECTATORS_TEAM, 3}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        client *c[3];
        tac_house_rules rules = {.spectators = (int32_t)cases[i].choice, .spectator_team = 1};
        match *m = start_teams(rules, true, "owner", c);
        give(m, c[2], "quit");
        match_run_ms(m, 3500);
        cr_assert_eq(team_fields_known(c[2]), cases[i].known, "case %d", i);
        cr_assert(tac_seat_status_of(c[2]->seat).defeated &&
                  !tac_seat_lobby(c[0]->seat)->seats[2].out);
        match_destroy(m);
    }
}
