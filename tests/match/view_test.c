/* Tests views, and events as arrays. */
#include <signal.h>

#include "games.h"
#include <tactus/view.h>

Test(view, a_seat_sees_its_own_secrets_and_a_spectator_sees_every_seats)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    const tac_world *world = tac_match_world(match);
    static const struct {
        int32_t viewer, gold[2], seed;
    } cases[] = {{1, {10, 0}, 0},
                 {2, {0, 10}, 0},
                 {TAC_VIEWER_SPECTATOR, {10, 10}, 0},
                 {TAC_VIEWER_ALL, {10, 10}, 7}};
    tac_view *views[4];
    for (int32_t i = 0; i < 4; i++) {
        views[i] = tac_view_create(world, cases[i].viewer);
        tac_view_update(views[i], world);
        cr_assert_eq(tac_view_hash(world, cases[i].viewer) == tac_match_hash(match), i == 3);
    }
    tac_match_destroy(match);
    tac_content_destroy(content);

    for (int32_t i = 0; i < 4; i++) {
        const tac_world *seen = tac_view_world(views[i]);
        for (int32_t seat = 1; seat <= 2; seat++)
            cr_assert_eq(read_field(seen, tac_world_seat(seen, seat), "Purse.gold"),
                         cases[i].gold[seat - 1]);
        cr_assert_eq(read_field(seen, tac_world_seat(seen, 1), "Purse.seed"), cases[i].seed);
        tac_view_destroy(views[i]);
    }
}

Test(view, a_seat_past_the_limit_is_a_bug_and_not_a_way_through_the_fog, .signal = SIGABRT)
{
    tac_view_create(tac_content_empty_world(load_pond(false)), 65);
}

Test(view, fog_hides_the_other_seats_units)
{
    tac_content *content = load_game("skirmish", NULL);
    tac_match *match = start_match(content, 1, 2);
    step_to(match, 5);
    const tac_world *world = tac_match_world(match);
    tac_view *view = tac_view_create(world, 1);
    const tac_world *seen = tac_view_update(view, world);
    int32_t worker = tac_world_type(world, "worker");
    int32_t rows = 0;
    int32_t hidden = 0;
    const tac_entity *ids = tac_world_ids(world, worker, &rows);
    for (int32_t row = 0; row < rows; row++) {
        cr_assert_eq(tac_world_alive(seen, ids[row]), tac_world_owners(world, worker)[row] == 1);
        hidden += !tac_world_alive(seen, ids[row]);
    }
    cr_assert_gt(hidden, 0);
    tac_view_destroy(view);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

Test(events, a_simulation_lists_every_event_and_a_world_the_presentation_ones)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    const tac_world *world = tac_match_world(match);
    tac_entity kermit = tac_world_named(world, "kermit");
    tac_event_list *all = tac_event_list_create();
    tac_event_list *shown = tac_event_list_create();
    tac_sim_list_events(tac_match_sim(match), all);
    step_with(match, 1, "jump size=2 mood=cross units=@kermit");
    tac_event_list_read(shown, world);

    cr_assert_eq(tac_event_list_count(all), 2);
    cr_assert_eq(tac_event_list_count(shown), 1);
    const tac_event_list *const lists[] = {all, shown};
    for (int32_t i = 0; i < 2; i++) {
        cr_assert_str_eq(
            tac_component_event(world, *tac_event_list_column(lists[i], TAC_EVENTS_KIND)),
            "splash");
        cr_assert_eq(*tac_event_list_column(lists[i], TAC_EVENTS_SENDER), kermit);
        cr_assert_eq(*tac_event_list_column(lists[i], TAC_EVENTS_ARGUMENT), 2 * TAC_ONE);
        cr_assert_str_eq(tac_argument_name(tac_event_list_argument(lists[i], 0, 0)), "size");
        cr_assert_null(tac_event_list_argument(lists[i], 0, 1));
    }
    cr_assert_str_eq(tac_component_event(world, tac_event_list_column(all, TAC_EVENTS_KIND)[1]),
                     "ripple");
    int32_t count = 0;
    const int32_t *handlers = tac_event_list_handlers(all, 1, &count);
    cr_assert_eq(count, 3, "each frog hears the ripple");
    cr_assert(handlers[0] == tac_world_component(world, "Frog") && handlers[1] == kermit);

    step_to(match, 2);
    cr_assert_eq(tac_event_list_count(all), 0);
    tac_match_destroy(match);
    tac_event_list_destroy(shown);
    tac_event_list_destroy(all);
    tac_content_destroy(content);
}
