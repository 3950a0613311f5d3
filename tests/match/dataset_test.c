/* Tests datasets, and the declarations of events that are needed to read them. */
#include "base/memory.h"
#include "games.h"
#include <tactus/dataset.h>
#include <tactus/games.h>

#define EXPECT_COLUMN(dataset, column, ...)                                                        \
    do {                                                                                           \
        const int32_t expected[] = {__VA_ARGS__};                                                  \
        cr_assert_eq(tac_dataset_row_count(dataset), TAC_COUNT(expected));                         \
        cr_assert_arr_eq(tac_dataset_column(dataset, column), expected, sizeof expected);          \
    } while (0)

typedef struct recording {
    tac_content *content;
    const tac_world *game;
    tac_buffer bytes;
    tac_replay *replay;
    tac_timeline *timeline;
} recording;

/* Entities 1 and 2 are the players, 3 is seat 1's frog, and 4 and 5 are seat 2's. */
static void record_pond(recording *pond)
{
    *pond = (recording){0};
    pond->content = load_pond(false);
    pond->game = tac_content_empty_world(pond->content);
    tac_match *match = start_match(pond->content, 1, 2);
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){sink_into(&pond->bytes), tac_match_sim(match)});
    tac_match_add_recorder(match, recorder);
    step_with(match, 1, "pay amount=4\npay amount=9");
    step_with(match, 2, "jump size=2 mood=cross units=4,5");
    step_with(match, 2, "leave-pond units=4");
    step_with(match, 1, "pay amount=5");
    cr_assert(tac_recorder_finish(recorder, NULL));
    tac_match_destroy(match);
    pond->replay = open_bytes(&pond->bytes);
    pond->timeline = tac_timeline_open(pond->replay, &(tac_verify_desc){tac_kit()});
}

static void free_pond(recording *pond)
{
    tac_timeline_destroy(pond->timeline);
    tac_replay_close(pond->replay);
    tac_buffer_free(&pond->bytes);
    tac_content_destroy(pond->content);
}

static tac_dataset *gather(const recording *pond, tac_dataset_desc desc, int32_t first,
                           int32_t every)
{
    tac_dataset *dataset = tac_dataset_create(&desc);
    cr_assert(tac_dataset_add_replay(dataset, pond->replay, pond->timeline, first, 4, every, NULL));
    return dataset;
}

Test(dataset, it_has_a_row_for_each_living_entity_with_the_fields)
{
    recording pond;
    record_pond(&pond);
    const int32_t size = tac_world_field(pond.game, "Frog.size");
    tac_dataset *frogs = gather(
        &pond,
        (tac_dataset_desc){.fields = &size, .field_count = 1, .filters_owner = true, .owner = 2}, 2,
        2);
    EXPECT_COLUMN(frogs, TAC_DATASET_TICK, 2, 2, 4);
    EXPECT_COLUMN(frogs, TAC_DATASET_ID, 4, 5, 5);
    EXPECT_COLUMN(frogs, TAC_DATASET_FIELD, 98304, 98304, 98304);
    tac_dataset_destroy(frogs);
    free_pond(&pond);
}

Test(dataset, it_holds_lists_and_only_what_its_viewer_sees)
{
    recording pond;
    record_pond(&pond);
    const int32_t fields[] = {tac_world_field(pond.game, "Purse.gold"),
                              tac_world_field(pond.game, "Purse.ledger")};
    tac_dataset *purses =
        gather(&pond, (tac_dataset_desc){.fields = fields, .field_count = 2, .viewer = 1}, 3, 1);
    EXPECT_COLUMN(purses, TAC_DATASET_FIELD, 6, 0, 1, 0);
    EXPECT_COLUMN(purses, TAC_DATASET_FIELD + 1, 1, 0, 2, 0);
    int32_t count = 0;
    const int32_t *items = tac_dataset_items(purses, TAC_DATASET_FIELD + 1, &count);
    cr_assert(count == 3 && items[0] == 4 && items[1] == 4 && items[2] == 5);
    tac_dataset_destroy(purses);
    free_pond(&pond);
}

Test(dataset, it_holds_commands_and_both_kinds_of_events)
{
    recording pond;
    record_pond(&pond);
    const int32_t pay = tac_command_kind(pond.game, "pay");
    tac_dataset *paid = gather(
        &pond, (tac_dataset_desc){TAC_DATASET_COMMANDS, .kinds = &pay, .kind_count = 1}, 0, 1);
    EXPECT_COLUMN(paid, TAC_DATASET_ARGUMENT, 4, 9, 5);
    EXPECT_COLUMN(paid, TAC_DATASET_REFUSAL, TAC_ACCEPTED, TAC_REFUSED_CONDITION, TAC_ACCEPTED);
    tac_dataset *all = gather(&pond, (tac_dataset_desc){TAC_DATASET_EVENTS}, 0, 1);
    EXPECT_COLUMN(all, TAC_DATASET_TICK, 2, 2, 2, 2);
    tac_dataset *shown = gather(&pond, (tac_dataset_desc){TAC_DATASET_SHOWN_EVENTS}, 0, 1);
    EXPECT_COLUMN(shown, TAC_DATASET_EVENT + TAC_EVENTS_SENDER, 4, 5);
    EXPECT_COLUMN(shown, TAC_DATASET_EVENT + TAC_EVENTS_ARGUMENT, 2 * TAC_ONE, 2 * TAC_ONE);
    tac_dataset_destroy(paid);
    tac_dataset_destroy(all);
    tac_dataset_destroy(shown);
    free_pond(&pond);
}

/* A tick has five entities of four columns, and the frogs' table comes first. */
Test(dataset, it_stops_at_its_limit_and_at_the_replays_end)
{
    recording pond;
    record_pond(&pond);
    tac_dataset *dataset = tac_dataset_create(&(tac_dataset_desc){.max_values = 32});
    tac_error error;
    cr_assert_not(tac_dataset_add_replay(dataset, pond.replay, pond.timeline, 0, 1, 1, &error));
    cr_assert_eq(error.status, TAC_ERROR_LIMIT);
    EXPECT_COLUMN(dataset, TAC_DATASET_ID, 3, 4, 5, 1, 2, 3, 4, 5);
    tac_dataset_clear(dataset);
    cr_assert_not(tac_dataset_add_replay(dataset, pond.replay, pond.timeline, 4, 5, 1, &error));
    cr_assert(tac_dataset_add_replay(dataset, pond.replay, pond.timeline, 4, 4, 1, &error));
    EXPECT_COLUMN(dataset, TAC_DATASET_ID, 3, 5, 1, 2);
    tac_dataset_destroy(dataset);
    free_pond(&pond);
}

Test(dataset, an_events_arguments_are_known_before_it_happens)
{
    tac_content *content = load_pond(false);
    const tac_world *game = tac_content_empty_world(content);
    int32_t events = 0;
    for (int32_t c = -1; c <= tac_component_count(game); c++) {
        const char *name = tac_component_event(game, c);
        bool is_splash = name && !strcmp(name, "splash");
        const tac_argument *argument = tac_content_event_argument(content, c, 0);
        int32_t field = tac_event_argument_field(game, c, 0);
        cr_assert_eq(tac_event_is_shown(game, c), is_splash);
        cr_assert(is_splash ? !strcmp(tac_field_name(game, field), "size") : field == -1);
        cr_assert(name ? !strcmp(tac_argument_name(argument), is_splash ? "size" : "mood")
                       : !argument);
        cr_assert(!tac_content_event_argument(content, c, 1));
        cr_assert_eq(tac_event_argument_field(game, c, 1), -1);
        events += name != NULL;
    }
    cr_assert_eq(events, 2);
    tac_content_destroy(content);
}

Test(games, a_shipped_game_loads_by_its_name_with_no_descriptor)
{
    cr_assert_null(tac_shipped_game_name(-1));
    tac_content *first = tac_content_load_game(tac_shipped_game_name(0), NULL, 0, NULL, NULL);
    cr_assert_str_eq(tac_world_game(tac_content_empty_world(first)), tac_shipped_game_name(0));
    tac_content_destroy(first);
}
