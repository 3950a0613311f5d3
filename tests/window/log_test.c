/* The inspector's Log tab, and the rounding in its other tabs. */
#include "window/harness.h"

#include "support/game.h"

#define CLOCK(log)                                                                                 \
    "<game name='clock'><components><component name='Clock' requires='Position'>"                  \
    "<field name='time' type='fixed'/><add field='time' value='1.0 / 3'/>" log "</component>"      \
    "</components><types><type name='clock'><component class='Clock'/></type></types>"             \
    "<scenario name='s' min-seats='1'><spawn type='clock' name='first'/></scenario></game>"
#define LOGS "<log text='tick {tick}'/><assert test='tick != 2'/>"

/* There is one message for each tick from `first`, and a failure on tick 2. */
static void expect_log(const harness *d, int32_t first)
{
    const inspector *in = &d->view->inspector;
    int32_t next = first;
    for (int32_t i = 0; i < in->log.count; i++) {
        const tac_log_message *message = &in->log.items[i];
        if (message->test)
            cr_assert_eq(message->tick, 2);
        else
            cr_assert_str_eq(message->text, string_of("tick %d", next++).text);
    }
    cr_assert_gt(next, first);
    cr_assert_eq(next, scene_tick(d->view->scene) + 1);
    cr_assert_eq(in->log.count, next - first + (first <= 2));
}

Test(log, a_sandbox_keeps_each_message_once_and_edits_exact_values)
{
    harness *d = harness_open();
    write_file("clock.xml", CLOCK(LOGS));
    harness_go(d, TRANSITION_SANDBOX, "clock.xml", "");
    while (scene_tick(d->view->scene) < 4) wait_for(d, 0.02);
    press(d, ' ');
    click_at(d, place_of(d, named(d, "first")), BUTTON_LEFT);
    press(d, KEY_F3);
    click(d, "Why");
    wait_for(d, 0.1);
    click(d, "Log");
    expect_log(d, 1);
    click(d, "Fields");
    click(d, "Clock.time");
    cr_assert_str_eq(d->view->inspector.typed, "1.33331");
    harness_close(d);
}

Test(log, a_replay_shows_the_logs_of_a_later_game_wherever_it_is)
{
    harness *d = harness_open();
    record_sim("a.tacreplay", start_sim(load_xml(CLOCK("")), 5, 1), 300, false, 0);
    write_file("clock.xml", CLOCK(LOGS));
    d->settings.replay_game = "clock.xml";
    harness_go(d, TRANSITION_WATCH, "a.tacreplay", "");
    press(d, ' ');
    press(d, KEY_F3);
    click(d, "Log");
    static const int32_t stops[][2] = {{5, 1}, {8, 1}, {250, 150}, {3, 1}};
    for (int32_t i = 0; i < TAC_COUNT(stops); i++) {
        d->app->replay->playback.time = stops[i][0];
        wait_for(d, 0);
        expect_log(d, stops[i][1]);
    }
    harness_close(d);
}
