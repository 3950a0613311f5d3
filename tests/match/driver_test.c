/* Tests the match driver's sources and observers, and copying a simulation. */
#include "games.h"
#include <tactus/script.h>
#include <tactus/tools.h>

static int32_t gold_of(const tac_match *match, int32_t seat)
{
    const tac_world *world = tac_match_world(match);
    return read_field(world, tac_world_seat(world, seat), "Purse.gold");
}

static bool pay_one(void *fails, tac_match *match, tac_commands *commands, tac_error *error)
{
    const tac_world *world = tac_match_world(match);
    return tac_commands_add_named(commands, world, 1, "pay", NULL, 0, error) &&
           tac_commands_set(commands, world, *(bool *)fails ? "nothing" : "amount", 1, error);
}

Test(driver, commands_run_by_seat_whatever_their_source)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    bool fails = false;
    tac_match_add_source(match, &(tac_command_source){&fails, pay_one});
    step_with(match, 2, "pay amount=4\npay amount=7");

    const tac_commands *ran = tac_match_commands(match);
    cr_assert_eq(tac_commands_count(ran), 3);
    cr_assert_eq(tac_commands_at(ran, 0)->seat, 1);
    cr_assert_eq(tac_commands_at(ran, 2)->sequence, 2);
    cr_assert_null(tac_sim_refusal(tac_match_sim(match), 1));
    cr_assert_str_eq(tac_sim_refusal(tac_match_sim(match), 2), "not enough gold");
    cr_assert(gold_of(match, 1) == 9 && gold_of(match, 2) == 6);
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_COMMANDS), 3);
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_REFUSED), 1);

    fails = true;
    cr_assert_not(tac_match_step(match, NULL));
    cr_assert_eq(tac_world_tick(tac_match_world(match)), 1);
    fails = false;
    step_to(match, 2);
    cr_assert_eq(gold_of(match, 1), 8, "what the failed source had added is gone");
    tac_match_destroy(match);
    tac_content_destroy(content);
}

static void note_before(void *log, tac_match *match)
{
    tac_buffer_print(log, "before %d;", tac_world_tick(tac_match_world(match)));
}

static void note_stage(void *log, tac_match *match, int32_t stage)
{
    const char *name = tac_content_stage_name(tac_sim_content(tac_match_sim(match)), stage);
    if (!strcmp(name, "commands") || !strcmp(name, "Frog")) tac_buffer_print(log, "%s;", name);
}

static void note_after(void *log, tac_match *match)
{
    tac_buffer_print(log, "after %d;", tac_world_tick(tac_match_world(match)));
}

static void note_finish(void *log, tac_match *match)
{
    (void)match;
    tac_buffer_print(log, "finish;");
}

Test(driver, an_observer_is_told_of_each_part_of_a_step_and_finishes_once)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    tac_buffer log = {0};
    tac_match_add_observer(match,
                           &(tac_observer){&log, note_before, note_stage, note_after, note_finish});
    step_to(match, 1);
    tac_match_finish(match);
    tac_match_destroy(match);
    cr_assert_str_eq(tac_buffer_text(&log), "before 0;commands;Frog;after 1;finish;");
    tac_buffer_free(&log);
    tac_content_destroy(content);
}

Test(driver, a_script_gives_commands_and_its_findings_are_polled)
{
    static const char text[] = "seed 5\n"
                               "1 1 pay amount=8\n"
                               "2 1 pay amount=8\n"
                               "2 expect seat(1).Purse.gold = 2\n"
                               "3 expect seat(1).Purse.gold = 0\n"
                               "9 expect true\n";
    tac_content *content = load_pond(false);
    tac_script *script =
        tac_script_create(&(tac_script_desc){"s", {(const uint8_t *)text, strlen(text)}});
    cr_assert(tac_script_compile(script, content, 2, NULL));
    const tac_script_setup *setup = tac_script_setup_of(script);
    cr_assert(setup->has_seed && setup->seed == 5 && setup->highest_seat == 1 &&
              setup->last_tick == 9);
    tac_match *match = start_match(content, setup->seed, 2);
    tac_match_add_script(match, script);
    step_to(match, 3);
    tac_match_finish(match);

    const tac_report *notice = tac_match_poll(match);
    cr_assert(tac_report_ok(notice));
    cr_assert_str_eq(tac_report_json(notice),
                     "{\"event\": \"refused\", \"tick\": 2, \"line\": 3, \"seat\": 1, "
                     "\"command\": \"pay\", \"reason\": \"not enough gold\"}");
    notice = tac_match_poll(match);
    cr_assert(!tac_report_ok(notice) && strstr(tac_report_json(notice), "gold is 2"));
    notice = tac_match_poll(match);
    cr_assert(!tac_report_ok(notice) && strstr(tac_report_json(notice), "stopped at tick 3"));
    cr_assert_null(tac_match_poll(match));
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_EXPECTATIONS_MET), 1);
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_EXPECTATIONS_FAILED), 2);
    tac_match_destroy(match);
    tac_script_destroy(script);
    tac_content_destroy(content);
}

Test(driver, a_script_keeps_its_commands_when_another_source_cancels_a_step)
{
    tac_content *content = load_pond(false);
    tac_script *script =
        tac_script_create(&(tac_script_desc){.text = tac_bytes_of_text("1 2 pay amount=3\n")});
    cr_assert(tac_script_compile(script, content, 2, NULL));
    tac_match *match = start_match(content, 1, 2);
    bool fails = true;
    tac_match_add_script(match, script);
    tac_match_add_source(match, &(tac_command_source){&fails, pay_one});
    cr_assert_not(tac_match_step(match, NULL));
    fails = false;
    step_to(match, 2);
    cr_assert_eq(gold_of(match, 2), 7);
    tac_match_destroy(match);
    tac_script_destroy(script);
    tac_content_destroy(content);
}

Test(driver, the_hash_follows_a_simulation_that_is_restored_or_copied_into)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    tac_sim *sim = tac_match_sim(match);
    tac_sim *start = tac_sim_create(&(tac_sim_desc){content, 1, 2}, NULL);
    for (int copies = 0; copies < 2; copies++) {
        step_to(match, 3);
        cr_assert_neq(tac_match_hash(match), tac_sim_hash(start));
        if (copies)
            tac_sim_copy(sim, start);
        else
            cr_assert(tac_sim_restore(sim, tac_sim_snapshot(start), NULL));
        cr_assert_eq(tac_match_hash(match), tac_sim_hash(start));
    }
    tac_sim_destroy(start);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

static uint64_t hash_with_levels(const tac_content *content, int32_t first, int32_t second)
{
    tac_match *match = start_match(content, 3, 2);
    tac_match_set_computer(match, 1, first);
    tac_match_set_computer(match, 1, second);
    step_to(match, 300);
    uint64_t hash = tac_match_hash(match);
    tac_match_destroy(match);
    return hash;
}

Test(driver, the_level_of_a_computer_seat_can_be_changed)
{
    tac_content *content = load_game("skirmish", NULL);
    uint64_t changed = hash_with_levels(content, 1, 3);
    cr_assert_eq(changed, hash_with_levels(content, 3, 3));
    cr_assert_neq(changed, hash_with_levels(content, 1, 1));
    tac_content_destroy(content);
}

static bool add_observer(void *log, tac_match *match, tac_commands *commands, tac_error *error)
{
    (void)commands, (void)error;
    if (!tac_world_tick(tac_match_world(match)))
        tac_match_add_observer(match, &(tac_observer){log, .after_step = note_after});
    return true;
}

Test(driver, an_observer_that_is_added_during_an_explained_step_stays)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    tac_buffer log = {0};
    tac_match_add_source(match, &(tac_command_source){&log, add_observer});
    tac_report_destroy(tac_match_explain_step(match, TAC_WORLD_ID, NULL));
    step_to(match, 2);
    cr_assert_str_eq(tac_buffer_text(&log), "after 1;after 2;");
    tac_buffer_free(&log);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

Test(driver, a_loss_is_reported_when_it_first_happens_and_totalled_at_the_end)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    step_with(match, 1, "pay amount=1\npay amount=1\npay amount=1\npay amount=1");
    cr_assert(strstr(tac_report_warning(tac_match_poll(match), 0), "(1 such so far)"));
    step_with(match, 1, "pay amount=1");
    cr_assert_null(tac_match_poll(match));
    tac_match_finish(match);
    cr_assert(strstr(tac_report_warning(tac_match_poll(match), 0), "(2 such so far)"));
    tac_match_destroy(match);
    tac_content_destroy(content);
}

Test(driver, edits_with_one_sequence_number_are_undone_together)
{
    tac_content *content = load_pond(true);
    tac_match *match = start_match(content, 1, 2);
    const tac_world *world = tac_match_world(match);
    int32_t gold = tac_world_field(world, "Purse.gold");
    tac_command edit = {
        tac_command_kind(world, "edit"), 1, 0, 4, {tac_world_seat(world, 1), gold, 0, 50}};
    edit.sequence = tac_match_give(match, &edit);
    edit.arguments[0] = tac_world_seat(world, 2);
    tac_match_give(match, &edit);
    step_to(match, 1);
    cr_assert(gold_of(match, 1) == 50 && gold_of(match, 2) == 50);
    step_with(match, 1, "undo");
    cr_assert(gold_of(match, 1) == 10 && gold_of(match, 2) == 10);
    static const int32_t unknown_kinds[] = {1000, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < sizeof unknown_kinds / sizeof *unknown_kinds; i++)
        tac_match_give(match, &(tac_command){unknown_kinds[i], 1});
    step_to(match, 3);
    cr_assert_eq(gold_of(match, 1), 10, "an unknown kind of command is not a redo");
    step_with(match, 1, "redo");
    cr_assert(gold_of(match, 1) == 50 && gold_of(match, 2) == 50);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

Test(driver, a_recorded_match_of_computers_verifies_and_resumes_to_the_same_hash)
{
    tac_content *content = load_game("skirmish", NULL);
    tac_match *match = start_match(content, 3, 2);
    tac_buffer bytes = {0};
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){sink_into(&bytes), tac_match_sim(match)});
    tac_match_add_recorder(match, recorder);
    for (int32_t seat = 1; seat <= 2; seat++) tac_match_set_computer(match, seat, 0);
    step_to(match, 200);
    int64_t commands = tac_match_tally(match, TAC_TALLY_COMMANDS);
    for (int32_t seat = 1; seat <= 2; seat++) tac_match_set_computer(match, seat, TAC_NONE);
    step_to(match, 400);
    cr_assert_gt(commands, 0);
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_COMMANDS), commands);
    cr_assert(tac_recorder_finish(recorder, NULL));

    tac_replay *replay = open_bytes(&bytes);
    tac_verify_desc desc = {tac_kit()};
    cr_assert_eq(tac_replay_command_count(replay), commands);
    tac_report *report = tac_replay_check(replay, &desc, TAC_NONE, NULL);
    cr_assert(tac_report_ok(report) && tac_report_tick(report) == -1);
    tac_match *resumed = tac_match_resume(replay, 50, &desc, NULL);
    tac_match_add_replay(resumed, replay);
    step_to(resumed, 400);
    cr_assert_eq(tac_match_hash(resumed), tac_match_hash(match));
    tac_match_destroy(resumed);
    tac_report_destroy(report);
    tac_replay_close(replay);
    tac_buffer_free(&bytes);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

/* The copy runs ahead with no commands, and is then rolled back, as a predicted world would be. */
static void assert_copies_follow(const tac_content *content, int32_t ticks)
{
    tac_match *match = start_match(content, 9, 2);
    tac_sim *copy = tac_sim_create(&(tac_sim_desc){content, 1234, 2}, NULL);
    for (int32_t seat = 1; seat <= 2; seat++) tac_match_set_computer(match, seat, 0);
    for (int32_t tick = 1; tick <= ticks; tick++) {
        if (tick % 5 == 1) {
            for (int32_t ahead = 0; ahead < tick % 7; ahead++) tac_sim_step(copy, NULL, 0);
            tac_sim_copy(copy, tac_match_sim(match));
        }
        step_to(match, tick);
        const tac_commands *commands = tac_match_commands(match);
        tac_sim_step(copy, tac_commands_at(commands, 0), tac_commands_count(commands));
        if (tac_sim_hash(copy) != tac_match_hash(match))
            cr_assert_fail("they differ at tick %d", tick);
    }
    tac_bytes expected = tac_sim_snapshot(tac_match_sim(match));
    tac_bytes actual = tac_sim_snapshot(copy);
    cr_assert(actual.size == expected.size && !memcmp(actual.data, expected.data, actual.size));
    tac_sim_destroy(copy);
    tac_match_destroy(match);
}

Test(driver, a_copy_plays_on_as_its_original_does)
{
    tac_content *games[] = {load_pond(false), load_game("skirmish", NULL),
                            load_game("zombies", NULL)};
    for (size_t i = 0; i < sizeof games / sizeof games[0]; i++) {
        assert_copies_follow(games[i], 600);
        tac_content_destroy(games[i]);
    }
}

Test(driver, a_copy_can_go_back_to_a_smaller_world_and_forward_to_a_larger)
{
    tac_content *content = load_pond(false);
    tac_match *small = start_match(content, 1, 2);
    tac_match *large = start_match(content, 2, 2);
    for (int32_t i = 0; i < 3000; i++) step_with(large, 1, "hatch\npay amount=1");
    tac_match *copy = start_match(content, 3, 1);
    tac_match *const order[] = {large, small, large, small};
    for (size_t i = 0; i < sizeof order / sizeof order[0]; i++) {
        tac_sim_copy(tac_match_sim(copy), tac_match_sim(order[i]));
        cr_assert_eq(tac_match_hash(copy), tac_match_hash(order[i]));
        step_with(copy, 2, "hatch\npay amount=2");
        step_with(order[i], 2, "hatch\npay amount=2");
        cr_assert_eq(tac_match_hash(copy), tac_match_hash(order[i]));
        cr_assert_eq(tac_world_entity_count(tac_match_world(copy)),
                     tac_world_entity_count(tac_match_world(order[i])));
    }
    tac_match_destroy(copy);
    tac_match_destroy(large);
    tac_match_destroy(small);
    tac_content_destroy(content);
}
