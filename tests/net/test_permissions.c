/* Tests of what a room lets each client have in a game with secrets. */
#include "logic/rules.h"
#include "match.h"
#include <tactus/kit.h>

/* Each seat has a card with a private rank, of 7700 plus the seat's number. */
static tac_content *load_cards(void)
{
    return load_xml("<game name='cards' seat-type='player'><components><component name='Card'>"
                    "<field name='rank' type='int' send='owner'/></component></components><types>"
                    "<type name='player'><component class='Team'/></type>"
                    "<type name='card'><component class='Card'/></type></types>"
                    "<commands><command name='pass'/></commands>"
                    "<scenario name='s'><spawn type='card' per-seat='true'><component class='Card'>"
                    "<rank value='7700 + owner'/></component></spawn></scenario></game>");
}

/* Returns a bit for each seat whose card the client can read. */
static int32_t cards_known(const client *c)
{
    const tac_world *world = tac_seat_world(c->seat);
    cr_assert(world, "%s", c->latest[TAC_SEAT_FAILED].error.message);
    int32_t known = 0;
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, tac_schema_type(world->schema, "card"), &rows);
    for (int32_t row = 0; row < rows; row++)
        if (tac_world_get(world, ids[row], tac_world_field(world, "Card.rank")))
            known |= 1 << (tac_world_owner(world, ids[row]) - 1);
    return known;
}

static client *join_as(match *m, tac_role role, tac_sync sync)
{
    tac_seat_desc desc = {.role = role, .sync = sync, .natives = tac_kit()};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    match_run_ms(m, 200);
    return c;
}

static client *spectate(match *m) { return join_as(m, TAC_ROLE_SPECTATOR, TAC_SYNC_MIRROR); }
static client *take_a_seat(match *m) { return join_as(m, TAC_ROLE_PLAYER, TAC_SYNC_MIRROR); }

static match *start_cards(tac_house_rules rules, client **ada, client **bo)
{
    match *m = match_create(load_cards(), (match_options){2, .rules = rules, .recorded = true});
    match_start_with_two(m, ada, bo);
    return m;
}

Test(permissions, lockstep_needs_leave_from_the_server)
{
    for (int allowed = 0; allowed < 2; allowed++) {
        match *m = match_create(load_cards(), (match_options){1, 1, {.fog_lockstep = allowed}});
        for (tac_role role = TAC_ROLE_PLAYER; role <= TAC_ROLE_SPECTATOR; role++) {
            client *c = join_as(m, role, TAC_SYNC_LOCKSTEP);
            if (allowed)
                cr_assert_eq(cards_known(c), 3);
            else
                assert_failed(c, "--fog-lockstep");
        }
        match_destroy(m);
    }
}

Test(permissions, a_lockstep_client_becomes_a_mirror_when_the_host_chooses_a_game_with_secrets)
{
    match *m = match_create(load_cards(), (match_options){2});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    GRANTED(m, ada, TAC_REQUEST_SETUP, .setup = &(tac_setup){"zombies"});
    client *bo = join_as(m, TAC_ROLE_PLAYER, TAC_SYNC_LOCKSTEP);
    GRANTED(m, ada, TAC_REQUEST_SETUP, .setup = &(tac_setup){"own"});
    GRANTED(m, ada, TAC_REQUEST_READY, .value = 1);
    match_run_to_tick(m, 5);
    cr_assert_eq(tac_seat_status_of(bo->seat).sync, TAC_SYNC_MIRROR);
    cr_assert_eq(cards_known(bo), 2);
    cr_assert_eq(tac_content_rules(tac_seat_content(bo->seat, NULL))->placement_count, 0);
    match_destroy(m);
}

Test(permissions, spectators_see_what_the_rules_choose)
{
    static const struct {
        tac_house_rules rules;
        int32_t cards, view;
    } cases[] = {
        {{0}, 0, TAC_SPECTATORS_PUBLIC},
        {{.spectators = TAC_SPECTATORS_ALL}, 3, TAC_SPECTATORS_ALL},
        {{.spectators = TAC_SPECTATORS_TEAM, .spectator_team = 2}, 2, TAC_SPECTATORS_TEAM},
        {{.spectators = TAC_SPECTATORS_TEAM, .spectator_team = 9}, 0, TAC_SPECTATORS_TEAM},
        {{.spectator_delay_seconds = 1}, 3, TAC_SPECTATORS_ALL},
        {{.spectator_delay_seconds = TAC_NONE}, 0, TAC_SPECTATORS_PUBLIC},
        {{.spectator_delay_seconds = 1, .spectators = TAC_SPECTATORS_PUBLIC},
         0,
         TAC_SPECTATORS_PUBLIC},
        {{.fog_lockstep = true, .spectators = TAC_SPECTATORS_PUBLIC}, 0, TAC_SPECTATORS_PUBLIC},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        client *ada = NULL;
        client *bo = NULL;
        match *m = start_cards(cases[i].rules, &ada, &bo);
        client *cy = join_as(m, TAC_ROLE_SPECTATOR, (tac_sync)cases[i].rules.fog_lockstep);
        match_run_to_tick(m, 60);
        cr_assert_eq(cards_known(cy), cases[i].cards, "case %d", i);
        cr_assert_eq(tac_seat_lobby(ada->seat)->spectator_view, cases[i].view, "case %d", i);
        cr_assert_eq(tac_seat_status_of(cy->seat).desyncs, 0);
        match_destroy(m);
    }
}

static int32_t count_owned(const client *c, int32_t owner)
{
    const tac_world *world = tac_seat_world(c->seat);
    int32_t count = 0;
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, tac_schema_type(world->schema, "worker"), &rows);
    for (int32_t row = 0; row < rows; row++)
        count += ids[row] && tac_world_owner(world, ids[row]) == owner;
    return count;
}

Test(permissions, a_teams_spectators_see_through_its_eyes_but_no_members_private_fields)
{
    tac_house_rules rules = {.spectators = TAC_SPECTATORS_TEAM, .spectator_team = 2};
    match *m = match_create(load_shipped("skirmish", "crossroads", "teams=1,2,1,2"),
                            (match_options){0, 4, rules});
    client *cy = spectate(m);
    match_run_to_tick(m, 20);
    for (int32_t seat = 1; seat <= 4; seat++) {
        const tac_world *world = tac_seat_world(cy->seat);
        cr_assert_eq(count_owned(cy, seat), seat % 2 ? 0 : 5);
        const tac_entity player = tac_world_seat(world, seat);
        cr_assert(!tac_world_get(world, player, tac_world_field(world, "Standing.mainstays")));
        cr_assert_eq(!tac_world_get(world, player, tac_world_field(world, "Stock.gold")), seat % 2);
    }
    cr_assert_eq(tac_seat_status_of(cy->seat).desyncs, 0);
    match_destroy(m);
}

Test(permissions, spectators_of_computers_see_everything_until_a_person_may_play)
{
    match *m = match_create(load_shipped("skirmish", "fords", NULL), (match_options){1, 1});
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    cr_assert_eq(tac_seat_lobby(cy->seat)->spectator_view, TAC_SPECTATORS_PUBLIC);
    GRANTED(m, cy, TAC_REQUEST_COMPUTER, .seat = 1);
    GRANTED(m, cy, TAC_REQUEST_READY, .value = 1);
    match_run_to_tick(m, 5);
    const tac_stream_state *stream = &m->room->lobby.users.items[0]->connection->stream;
    cr_assert(stream->visibility.spectator);
    cr_assert_eq(tac_seat_lobby(cy->seat)->spectator_delay_seconds, 120);
    GRANTED(m, cy, TAC_REQUEST_OPEN, .seat = 1);
    cr_assert(stream->source && !stream->visibility.spectator);
    cr_assert_eq(tac_seat_lobby(cy->seat)->spectator_view, TAC_SPECTATORS_PUBLIC);
    match_destroy(m);
}

Test(permissions, the_host_turns_spectators_off_and_a_resumed_match_keeps_that)
{
    match *m = match_create(load_cards(), (match_options){2, .recorded = true});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    DENIED(m, bo, "only the host", TAC_REQUEST_SPECTATORS, .value = TAC_SPECTATORS_ALL);
    DENIED(m, ada, "no such choice", TAC_REQUEST_SPECTATORS, .value = 99);
    DENIED(m, ada, "a team is from 1", TAC_REQUEST_SPECTATORS, .value = TAC_SPECTATORS_TEAM);
    GRANTED(m, ada, TAC_REQUEST_SPECTATORS, .value = TAC_SPECTATORS_OFF);
    DENIED(m, ada, "bo is not ready", TAC_REQUEST_START);
    assert_failed(spectate(m), "no spectators");
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 40);
    assert_failed(cy, "no spectators");
    cr_assert_eq(cy->counts[TAC_SEAT_JOINED], 0);
    DENIED(m, bo, "no spectators", TAC_REQUEST_SIT);
    DENIED(m, ada, "during the match", TAC_REQUEST_SPECTATORS, .value = TAC_SPECTATORS_ALL);
    tac_roster_info info;
    cr_assert(tac_roster_read(tac_buffer_bytes(&m->roster), &info, NULL));
    m->options.rules = info.rules;
    match_crash_and_resume(m, true, 0);
    assert_failed(spectate(m), "no spectators");
    match_destroy(m);
}

Test(permissions, a_seat_that_was_left_is_closed_until_the_host_opens_it)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = start_cards((tac_house_rules){0}, &ada, &bo);
    GRANTED(m, bo, TAC_REQUEST_SIT);
    cr_assert_eq(cards_known(bo), 0);
    cr_assert_not(tac_seat_lobby(ada->seat)->seats[1].open);
    assert_failed(take_a_seat(m), "only the host can open");
    DENIED(m, spectate(m), "only the host can open", TAC_REQUEST_SIT, .seat = 2);
    GRANTED(m, bo, TAC_REQUEST_SIT, .seat = 2);
    cr_assert_eq(cards_known(bo), 2);

    match_leave(bo);
    match_run_to_tick(m, 60);
    match_crash_and_resume(m, true, 0);
    match_run_to_tick(m, 70);
    assert_failed(take_a_seat(m), "only the host can open");
    GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 2);
    GRANTED(m, ada, TAC_REQUEST_SIT);
    DENIED(m, ada, "cannot change slots", TAC_REQUEST_SIT, .seat = 2);
    client *cy = take_a_seat(m);
    cr_assert_eq(cards_known(cy), 2);
    match_leave(cy);
    match_run_ms(m, 60);
    assert_failed(take_a_seat(m), "only the host can open");
    match_destroy(m);
}

Test(permissions, a_left_seat_stays_open_by_rule_or_if_there_is_nobody_to_cheat)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = start_cards((tac_house_rules){.always_late_join = true}, &ada, &bo);
    match_leave(bo);
    match_run_ms(m, 60);
    cr_assert_eq(cards_known(take_a_seat(m)), 2);
    match_destroy(m);

    m = match_create(load_cards(), (match_options){1, 1});
    match_leave(take_a_seat(m));
    match_run_ms(m, 60);
    cr_assert_eq(cards_known(take_a_seat(m)), 1);
    match_destroy(m);
}

Test(permissions, the_replay_is_kept_back_from_a_match_that_may_be_resumed)
{
    for (int is_stopped = 0; is_stopped < 2; is_stopped++) {
        client *ada = NULL;
        client *bo = NULL;
        match *m = start_cards((tac_house_rules){0}, &ada, &bo);
        tac_seat_fetch_replay(bo->seat, sink_of(&bo->copy));
        if (!is_stopped) GRANTED(m, ada, TAC_REQUEST_END);
        tac_room_stop(m->room);
        match_run_ms(m, 200);
        cr_assert_eq(bo->counts[TAC_SEAT_FETCHED], 1);
        cr_assert_eq(bo->copy.size, is_stopped ? 0 : m->replay.size);
        cr_assert(!is_stopped || strstr(bo->latest[TAC_SEAT_FETCHED].error.message, "resumed"));
        match_destroy(m);
    }
}

Test(permissions, a_desync_under_fog_is_traced_to_its_entity)
{
    match *m = match_create(load_shipped("skirmish", "fords", NULL), (match_options){2});
    match_join(m, TAC_SYNC_MIRROR);
    client *c = match_join_with(m, (tac_seat_desc){0}, (wire_quality){0}, 10);
    match_run_to_tick(m, 30);
    cr_assert(c->fault.planted);
    cr_assert_eq(m->differences[2].entity, c->fault.entity);
    tac_replay *replay = tac_replay_open(storage_of(&m->evidence), NULL);
    tac_difference difference;
    const tac_world *recorded = tac_replay_seek(replay, 10, NULL);
    tac_sim *truth = start_sim(m->original, 7, 2);
    for (int32_t tick = 1; tick <= 10; tick++) {
        tac_frame frame;
        cr_assert(tac_replay_frame(replay, tick, &frame, NULL));
        tac_sim_step(truth, frame.commands, frame.command_count);
    }
    cr_assert(tac_world_diff(tac_sim_world(truth), recorded, &difference));
    cr_assert_eq(difference.entity, c->fault.entity);
    tac_sim_destroy(truth);
    tac_replay_close(replay);
    match_destroy(m);
}
