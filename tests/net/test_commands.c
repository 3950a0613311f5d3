/* Tests of how a room orders, limits and refuses commands. */
#include "match.h"

static void give(raw_client *s, int32_t sequence, int32_t tick, tac_command command)
{
    raw_client_send(s, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = sequence, .tick = tick,
                                      .command = command});
}

static void assert_refused(match *m, raw_client *s, int32_t sequence, tac_refusal refusal,
                           const char *words)
{
    match_run_ms(m, 60);
    cr_assert_eq(s->latest[TAC_MESSAGE_REFUSAL].sequence, sequence, "expected '%s'", words);
    cr_assert_eq(s->latest[TAC_MESSAGE_REFUSAL].code, (int32_t)refusal, "%s", s->reason);
    cr_assert(strstr(s->reason, words), "expected '%s' in '%s'", words, s->reason);
    cr_assert_not(s->closed);
}

Test(commands, run_on_the_next_tick_by_seat_and_then_sequence)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2, .computers = 1});
    raw_client *first = raw_client_join(m, TAC_SYNC_MIRROR);
    raw_client *second = raw_client_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 5);
    tac_entity units[3] = {0};
    tac_verdict verdict;
    tac_command own = keeper_command(m, "mix", 31, 3, &units[2]);
    cr_assert(tac_room_give(m->room, &own, &verdict));
    own.seat = 1;
    cr_assert_not(tac_room_give(m->room, &own, &verdict));
    give(second, 1, 5, keeper_command(m, "mix", 21, 2, &units[1]));
    match_run_ms(m, 5);
    give(first, 4, 1000, keeper_command(m, "mix", 11, 1, &units[0]));
    give(first, 9, 0, keeper_command(m, "mix", 12, 1, &units[0]));
    match_run_to_tick(m, 6);

    const int32_t expected[] = {11, 12, 21, 31};
    cr_assert_eq(m->ran.count, 4);
    for (int32_t i = 0; i < 4; i++) cr_assert_eq(m->ran.items[i].argument, expected[i]);
    cr_assert_eq(value_of(m->sim, units[0], "Purse.gold"), 1112);
    match_destroy(m);
}

Test(commands, a_refused_one_changes_nothing_and_its_sender_is_told_why)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    raw_client *s = raw_client_join(m, TAC_SYNC_LOCKSTEP);
    tac_entity unit = 0;
    tac_command good = keeper_command(m, "mix", 1, 1, &unit);
    give(s, 1, 0, good);
    assert_refused(m, s, 1, TAC_REFUSED_TIMING, "has not started");
    raw_client *other = raw_client_join(m, TAC_SYNC_LOCKSTEP);

    give(s, 2, 0, (tac_command){99});
    assert_refused(m, s, 2, TAC_REFUSED_MALFORMED, "no command number 99");
    give(s, 3, 0, (tac_command){TAC_COMMAND_LEAVE});
    assert_refused(m, s, 3, TAC_REFUSED_NOT_YOURS, "only the server gives leave");
    give(s, 4, 0, keeper_command(m, "mix", 100, 1, &unit));
    assert_refused(m, s, 4, TAC_REFUSED_ARGUMENT, "from 0 to 99");
    give(s, 5, 0, keeper_command(m, "mix", 13, 1, &unit));
    assert_refused(m, s, 5, TAC_REFUSED_CONDITION, "that is unlucky");
    give(s, 5, 0, good);
    assert_refused(m, s, 5, TAC_REFUSED_MALFORMED, "must rise");
    give(s, 6, 0, keeper_command(m, "mix", 1, 2, &unit));
    assert_refused(m, s, 6, TAC_REFUSED_NOT_YOURS, "not yours");
    const uint8_t text_for_a_command[] = {
        TAC_FLAG_LAST_PIECE, 0x94, TAC_MESSAGE_COMMAND, 7, 0, 0xa1, 'x'};
    send_packet(&s->link, TAC_CHANNEL_CONTROL, text_for_a_command, sizeof text_for_a_command);
    assert_refused(m, s, 7, TAC_REFUSED_MALFORMED, "a command is [kind");

    tac_sim *untouched = start_sim(tac_sim_content(m->sim), 7, 2);
    run_ticks(untouched, m->world->tick);
    cr_assert_eq(tac_sim_hash(m->sim), tac_sim_hash(untouched));
    cr_assert_eq(other->counts[TAC_MESSAGE_REFUSAL], 0);
    tac_sim_destroy(untouched);
    match_destroy(m);
}

Test(commands, a_seat_is_bounded_in_commands_and_in_units_for_each_tick)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *observer = match_join(m, TAC_SYNC_LOCKSTEP);
    observer->plays = false;
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    tac_entity *units = tac_allocate(TAC_MAX_UNITS, sizeof *units);
    tac_command command = keeper_command(m, "mix", 1, 2, units);
    match_run_to_tick(m, 2);
    m->ran.count = 0;
    for (int32_t sequence = 1; sequence <= 32 * 64 + 1; sequence++) give(s, sequence, 0, command);
    assert_refused(m, s, 32 * 64 + 1, TAC_REFUSED_TOO_MANY, "64 commands a tick");
    match_run_to_tick(m, 40);
    cr_assert_eq(m->ran.count, 32 * 64);
    for (int32_t i = 0; i < m->ran.count; i++) cr_assert_eq(m->ran.items[i].tick, 3 + i / 64);

    /* Large ids make the largest possible message. A command may name units that are dead. */
    for (int32_t i = 1; i < TAC_MAX_UNITS; i++) units[i] = 1000000 + i;
    command.unit_count = TAC_MAX_UNITS;
    m->ran.count = 0;
    for (int32_t sequence = 3001; sequence <= 3003; sequence++) give(s, sequence, 0, command);
    match_run_to_tick(m, 42);
    cr_assert(m->ran.count == 3 && m->ran.items[1].tick == 41 && m->ran.items[2].tick == 42);
    cr_assert_eq(s->counts[TAC_MESSAGE_REFUSAL], 1);
    tac_room_stop(m->room);
    match_finish(m);
    assert_agrees(m, observer, TAC_SYNC_LOCKSTEP);
    cr_assert_eq(observer->counts[TAC_SEAT_DESYNC], 0);
    free(units);
    match_destroy(m);
}

Test(commands, one_that_is_still_queued_at_the_end_is_refused)
{
    match *m = match_create(
        load_ledger(),
        (match_options){.players = 1, .rules.pace = TAC_PACE_STRICT, .rules.last_tick = 1});
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    tac_entity unit = 0;
    give(s, 1, 0, keeper_command(m, "mix", 1, 1, &unit));
    raw_client_send(s, &(tac_message){TAC_MESSAGE_TURN});
    assert_refused(m, s, 1, TAC_REFUSED_TIMING, "ended first");
    match_destroy(m);
}

Test(commands, a_seat_is_told_of_a_refusal_by_its_number)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    client *c = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    GRANTED(m, c, TAC_REQUEST_START);
    match_run_to_tick(m, 2);
    tac_entity unit = 0;
    tac_verdict verdict;
    tac_command command = keeper_command(m, "mix", 100, 1, &unit);
    cr_assert(!tac_seat_give(c->seat, &command, &verdict) &&
              verdict.refusal == TAC_REFUSED_ARGUMENT);
    command.arguments[0] = 12;
    cr_assert_eq(tac_seat_give(c->seat, &command, &verdict), 1);
    command.arguments[0] = 13;
    cr_assert_eq(tac_seat_give(c->seat, &command, &verdict), 2);
    match_run_to_tick(m, 4);
    cr_assert(c->counts[TAC_SEAT_REFUSED] == 1 && c->latest[TAC_SEAT_REFUSED].sequence == 2);
    cr_assert(strstr(c->latest[TAC_SEAT_REFUSED].verdict.reason, "that is unlucky"));
    match_destroy(m);
}

Test(player, gives_a_few_valid_commands_a_second_and_the_same_on_a_view)
{
    tac_sim *sim = start_sim(load_shipped("zombies", NULL, NULL), 3, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_world *view = tac_world_create(world->schema);
    tac_player *players[] = {tac_player_create(NULL, 2, 9, 0), tac_player_create(NULL, 2, 9, 0)};
    tac_commands given[2] = {0};
    tac_buffer bytes[2] = {0};
    int32_t total = 0;
    for (int32_t tick = 0; tick < 30 * world->schema->tick_rate; tick++) {
        tac_snapshot_write(world, tac_view_filter_of_seat(world->schema, 2), &bytes[0]);
        cr_assert(tac_snapshot_restore(view, tac_buffer_bytes(&bytes[0]), NULL));
        for (int32_t p = 0; p < 2; p++) {
            tac_commands_clear(&given[p]);
            tac_player_think(players[p], p ? view : world, &given[p]);
            bytes[p].size = 0;
            for (int32_t i = 0; i < given[p].count; i++)
                tac_command_pack(&given[p].items[i], &bytes[p]);
        }
        cr_assert(bytes[0].size == bytes[1].size &&
                  (!bytes[0].size || !memcmp(bytes[0].data, bytes[1].data, bytes[0].size)));
        bytes[0].size = 0;
        tac_verdict verdict;
        for (int32_t i = 0; i < given[0].count; i++, total++)
            cr_assert(tac_command_check_form(world->schema, &given[0].items[i], &verdict) &&
                          tac_command_check_rights(world, &given[0].items[i], &verdict),
                      "%s", verdict.reason);
        tac_sim_step(sim, given[0].items, given[0].count);
    }
    cr_assert(total >= 45 && total <= 120, "%d in 30 seconds", total);
    for (int32_t p = 0; p < 2; p++) {
        tac_player_destroy(players[p]);
        tac_commands_free(&given[p]);
        tac_buffer_free(&bytes[p]);
    }
    tac_world_destroy(view);
    end_sim(sim);
}
