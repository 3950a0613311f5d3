/* The paranoid twin and verification catch planted faults, and name them. */
#include <string.h>

#include "base/simd.h"
#include "tape.h"

/* Records twenty ticks, with a `poke` command on each. */
static tape record_planted(const char *component, bool commands_only)
{
    tape t = {0};
    tac_sim *sim = start_sim(load_planted(component), 1, 1);
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){tape_sink(&t), sim, NULL, commands_only});
    for (int32_t tick = 1; tick <= 20; tick++) {
        tac_command poke = {TAC_COMMAND_FIRST_DECLARED, 1, .argument_count = 1,
                            .arguments = {tick}};
        tac_recorder_before_step(recorder, &poke, 1);
        tac_sim_step(sim, &poke, 1);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    end_sim(sim);
    return t;
}

static void assert_caught(const char *component, tac_twin_fault_kind kind, int32_t tick)
{
    for (int portable = 0; portable < 2; portable++) {
        tac_content *content = load_planted(component);
        tac_match *match =
            tac_match_create(&(tac_sim_desc){content, .seats = 1, .portable = portable}, NULL);
        tac_twin_fault fault = {0};
        cr_assert(tac_twin_attach(match, &fault, NULL));
        while (tac_match_world(match)->tick < 20) cr_assert(tac_match_step(match, NULL));
        cr_assert_str_eq(fault.component, component);
        cr_assert_eq(fault.kind, kind);
        cr_assert_eq(fault.difference.tick, tick);
        cr_assert_eq(fault.difference.entity, 1);
        cr_assert_str_eq(fault.difference.component, component);
        cr_assert_str_eq(fault.difference.field, "value");
        cr_assert_eq(tac_match_tally(match, TAC_TALLY_DESYNCS), 1);
        tac_match_destroy(match);
        tac_content_destroy(content);
    }
}

Test(faults, a_hidden_static) { assert_caught("HiddenStatic", TAC_TWIN_FAULT_OUTSIDE, 5); }
Test(faults, an_unsaved_cache) { assert_caught("UnsavedCache", TAC_TWIN_FAULT_CACHE, 6); }
Test(faults, a_dependence_on_an_address) { assert_caught("Address", TAC_TWIN_FAULT_OUTSIDE, 5); }
Test(faults, a_write_that_skips_the_dirty_flag)
{
    assert_caught("SkipsDirtyFlag", TAC_TWIN_FAULT_UNMARKED, 5);
}
Test(faults, a_read_of_the_clock) { assert_caught("Clock", TAC_TWIN_FAULT_OUTSIDE, 5); }

Test(faults, vector_code_that_differs)
{
    if (!tac_simd_available()) cr_skip_test("this processor has no vector path");
    assert_caught("VectorOnly", TAC_TWIN_FAULT_VECTOR, 5);
}

Test(faults, an_honest_component_passes_with_the_hashes_of_a_plain_run)
{
    tape t = record_planted("Honest", false);
    tac_verify_result result =
        tape_check(&t, (tac_verify_desc){planted_natives(), .paranoid = true});
    cr_assert_eq(result.finding, TAC_FOUND_NOTHING);
    cr_assert_eq(result.ticks, 20);
    tac_verify_result_free(&result);
    tac_buffer_free(&t.bytes);
}

Test(faults, paranoid_verification_names_each_one)
{
    static const char *const names[] = {"HiddenStatic", "UnsavedCache", "Address", "SkipsDirtyFlag",
                                        "Clock"};
    for (int32_t i = 0; i < TAC_COUNT(names); i++) {
        tape t = record_planted(names[i], true);
        tac_replay *replay = tape_open(&t);
        tac_error error;
        cr_assert_not(tac_replay_verify(
            replay, &(tac_verify_desc){planted_natives(), .paranoid = true}, &error));
        cr_assert_eq(error.status, TAC_ERROR_DIFFERENT);
        cr_assert(strstr(error.message, names[i]) == error.message &&
                      strstr(error.message, " is at fault"),
                  "%s", error.message);
        tac_replay_close(replay);
        tac_buffer_free(&t.bytes);
    }
}

Test(faults, a_state_track_that_missed_a_write_fails_though_the_hashes_agree)
{
    tape t = record_planted("SkipsDirtyFlag", false);
    tac_verify_result result = tape_check(&t, (tac_verify_desc){planted_natives()});
    cr_assert_eq(result.finding, TAC_FOUND_BAD_TRACK);
    cr_assert_eq(result.difference.tick, 5);
    cr_assert_str_eq(result.difference.component, "SkipsDirtyFlag");
    tac_replay *replay = tape_open(&t);
    cr_assert(tac_replay_seek(replay, 4, NULL));
    cr_assert_null(tac_replay_seek(replay, 5, NULL));
    tac_replay_close(replay);
    tac_verify_result_free(&result);
    tac_buffer_free(&t.bytes);
}

Test(faults, a_changed_engine_is_blamed_even_when_the_game_has_changed_too)
{
    tape t = record_planted("Versioned", false);
    tac_replay *replay = tape_open(&t);
    tac_bytes file = tac_replay_header(replay)->bundle->files.items[0].bytes;
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "%.*s<!-- edited -->", (int)file.size, (const char *)file.data);
    tac_content *edited =
        try_xml(tac_buffer_text(&xml), (tac_content_desc){.natives = later_natives()}, NULL);
    for (int with_game = 0; with_game < 2; with_game++) {
        tac_verify_result result =
            tape_check(&t, (tac_verify_desc){later_natives(), with_game ? edited : NULL});
        cr_assert_eq(result.finding, TAC_FOUND_ENGINE_CHANGE);
        cr_assert_eq(result.difference.tick, 12);
        cr_assert_str_eq(result.difference.expected, "12");
        cr_assert_str_eq(result.difference.actual, "112");
        cr_assert_eq(result.differing, 6, "three entities, each with the value and its copy");
        cr_assert_str_eq(result.writers.lines.items[0], "Versioned (native)");
        tac_verify_result_free(&result);
    }
    tac_content_destroy(edited);
    tac_buffer_free(&xml);
    tac_replay_close(replay);
    tac_buffer_free(&t.bytes);
}

Test(faults, hashes_alone_give_the_tick_its_commands_and_the_way_to_more)
{
    tape t = record_planted("Versioned", true);
    tac_verify_result result = tape_check(&t, (tac_verify_desc){later_natives()});
    cr_assert_eq(result.finding, TAC_FOUND_ENGINE_CHANGE);
    cr_assert_eq(result.ticks, 12);
    cr_assert_eq(result.differing, 0);
    tac_replay *replay = tape_open(&t);
    tac_report *report =
        tac_replay_check(replay, &(tac_verify_desc){later_natives()}, TAC_NONE, NULL);
    cr_assert(!tac_report_ok(report) && tac_report_tick(report) == 12);
    cr_assert(strstr(tac_report_text(report), "12 1 poke n=12"));
    cr_assert(strstr(tac_report_text(report), "tactus replay expand"));
    tac_report_destroy(report);
    tac_replay_close(replay);
    tac_verify_result_free(&result);
    tac_buffer_free(&t.bytes);
}

Test(faults, hashes_alone_verify_when_a_component_has_gained_a_field_that_they_do_not_cover)
{
    tape t = record_planted("Versioned", true);
    tac_component_desc grown = *planted_natives().items[planted_natives().count - 1];
    const tac_field_desc fields[] = {grown.fields[0], {"colour", TAC_INT, .shared = true}};
    grown.fields = fields;
    grown.field_count = TAC_COUNT(fields);
    const tac_component_desc *const all[] = {planted_natives().items[0], &grown};
    tac_verify_result result = tape_check(&t, (tac_verify_desc){{all, TAC_COUNT(all)}});
    cr_assert_eq(result.finding, TAC_FOUND_NOTHING);
    cr_assert_eq(result.ticks, 20);
    cr_assert_str_eq(result.added.lines.items[0], "Versioned.colour");
    tac_verify_result_free(&result);
    tac_buffer_free(&t.bytes);
}

Test(faults, a_replay_is_watched_by_a_build_that_cannot_run_it)
{
    tape t = record_planted("Honest", false);
    tac_replay *replay = tape_open(&t);
    const tac_world *world = tac_replay_seek(replay, 17, NULL);
    cr_assert_eq(tac_world_get(world, 2, tac_world_field(world, "Honest.value")), 17);
    tac_error error;
    cr_assert_not(tac_replay_verify(replay, &(tac_verify_desc){later_natives()}, &error));
    cr_assert_eq(error.status, TAC_ERROR_VERSION);
    cr_assert(strstr(error.message, "Honest"));
    tac_replay_close(replay);
    tac_buffer_free(&t.bytes);
}

Test(faults, a_paranoid_failure_shrinks_to_its_first_tick_and_no_commands)
{
    tape t = record_planted("UnsavedCache", true);
    tac_replay *replay = tape_open(&t);
    cr_assert_eq(tac_replay_command_count(replay), 20);
    tape small = {0};
    tac_sink sink = tape_sink(&small);
    tac_error error;
    tac_report *report =
        tac_replay_shrink(replay, &(tac_verify_desc){planted_natives(), .paranoid = true},
                          &(tac_shrink_desc){0}, &sink, &error);
    cr_assert(report, "%s", error.message);
    tac_replay *shrunk = tape_open(&small);
    cr_assert_eq(tac_replay_command_count(shrunk), 0);
    cr_assert_eq(tac_replay_last_tick(shrunk), 6);
    tac_replay_close(shrunk);
    tac_report_destroy(report);
    tac_replay_close(replay);
    tac_buffer_free(&small.bytes);
    tac_buffer_free(&t.bytes);
}
