/* Objectives, dialogue and shots. The tests show a match's ticks to a view by hand, so that they
 * choose when time jumps. */
#include "window/harness.h"

#include "support/game.h"

static const char game[] =
    "<game name='tale' seat-type='player'><events>"
    "<event name='said' presentation='true'><arg name='n' type='int'/><arg name='at' "
    "type='vector'/></event>"
    "<event name='seen' presentation='true'/></events>"
    "<types><type name='player'/><type name='post'><component class='Position'/></type></types>"
    "<commands><command name='reply'><arg name='n' type='int'/></command></commands>"
    "<scenario name='s' min-seats='2'><spawn type='post' name='post'/>"
    "<spawn type='post'><component class='Position'><x value='40'/><y "
    "value='40'/></component></spawn>"
    "<trigger at='2'><emit event='said'><n value='1'/><at value='3, 4'/></emit>"
    "<emit event='said'><n value='2'/></emit><emit event='said'><n value='3'/></emit></trigger>"
    "<trigger at='4'><each name='i' in='range(40)'><emit event='said'><n value='100 + "
    "i'/></emit></each></trigger>"
    "<trigger at='6'><emit event='seen'/></trigger></scenario><look>"
    "<objective text='Wait' done='tick >= 10'/><objective text='Hurry' when='tick >= 8' "
    "failed='tick >= 12'/>"
    "<dialogue event='said' when='n != 2' seat='if(n = 3, 2, 1)' speaker='Post' portrait='@post' "
    "text='Line {n}, {length(at)} away'/>"
    "<dialogue event='said' when='n = 2' text='Well?'>"
    "<button command='reply' label='Say {n}'><n value='n + 5'/></button></dialogue>"
    "<dialogue when='tick >= 20 and tick &lt; 30' text='Still here'><button "
    "command='reply'/></dialogue>"
    "<shot event='seen' x='30' y='10' span='16' seconds='2'/></look></game>";

typedef struct theatre {
    harness *harness;
    tac_sim *sim;
    match_view view;
    ui ui;
    scene *scene;
} theatre;

static void frame(theatre *t, input in)
{
    canvas_begin(t->ui.canvas, 1280, 720, 1);
    ui_begin(&t->ui, in, 0);
    own_panels(&t->view, &t->ui, viewport_draw(&t->view, &t->ui));
    ui_end(&t->ui);
}

static void pass_time(theatre *t, float seconds)
{
    for (long i = lroundf(seconds * 10); i > 0; i--) {
        story_advance(t->scene, 0.1F, true);
        frame(t, (input){0});
    }
}

/* Shows each tick up to this one, or with `jumps`, only that one. */
static void go_to(theatre *t, int32_t tick, bool jumps)
{
    while (tac_world_tick(tac_sim_world(t->sim)) < tick) {
        run_ticks(t->sim, jumps ? tick - scene_tick(t->scene) : 1);
        scene_show(t->scene, tac_sim_world(t->sim));
        match_view_post_notices(&t->view);
    }
    frame(t, (input){0});
}

static theatre *theatre_open(void)
{
    theatre *t = TAC_NEW(theatre);
    t->harness = harness_open();
    t->ui.canvas = &t->harness->canvas;
    t->ui.keys = &t->harness->app->keys;
    t->sim = start_sim(load_xml(game), 1, 2);
    t->scene = scene_create(tac_sim_world(t->sim), tac_content_bundle(tac_sim_content(t->sim)));
    match_view_open(&t->view, t->scene);
    t->view.orders.seat = 1;
    t->view.is_mirror = true;
    scene_set_viewer(t->scene, 1);
    scene_show(t->scene, tac_sim_world(t->sim));
    frame(t, (input){0});
    return t;
}

static void theatre_close(theatre *t)
{
    match_view_close(&t->view);
    end_sim(t->sim);
    harness_close(t->harness);
    free(t->ui.controls.items);
    free(t);
}

static const char *line_of(const theatre *t)
{
    return t->scene->story.lines.count ? t->scene->story.lines.items->said.rows.items->text : "";
}

static bool choose(theatre *t, const char *label)
{
    for (int32_t i = 0; i < t->ui.controls.count; i++) {
        if (strcmp(t->ui.controls.items[i].label, label) != 0) continue;
        point at = box_centre(t->ui.controls.items[i].place);
        frame(t, (input){INPUT_PRESS, BUTTON_LEFT, .pointer = at});
        frame(t, (input){INPUT_RELEASE, BUTTON_LEFT, .pointer = at});
        frame(t, (input){0});
        return true;
    }
    return false;
}

static const char *last_message(const theatre *t)
{
    return t->view.log.count ? t->view.log.messages[t->view.log.count - 1].text.text : "";
}

Test(story, the_lines_of_a_tick_follow_its_events_and_not_the_look)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game><events><event name='a' presentation='true'><arg name='n' type='int'/></event>"
            "<event name='b' presentation='true'/></events><scenario name='s'><trigger at='1'>"
            "<emit event='b'/><emit event='a'><n value='1'/></emit><emit event='a'><n "
            "value='2'/></emit>"
            "</trigger></scenario><look><dialogue event='b' text='last'/>"
            "<dialogue event='a' text='ask {n}'/><dialogue event='a' text='answer "
            "{n}'/></look></game>"),
        1, 1);
    scene *s = scene_create(tac_sim_world(sim), tac_content_bundle(tac_sim_content(sim)));
    scene_show(s, tac_sim_world(sim));
    run_ticks(sim, 1);
    scene_show(s, tac_sim_world(sim));
    static const char *const lines[] = {"ask 1", "answer 1", "ask 2", "answer 2", "last"};
    cr_assert_eq(s->story.lines.count, TAC_COUNT(lines));
    for (int32_t i = 0; i < TAC_COUNT(lines); i++)
        cr_assert_str_eq(s->story.lines.items[i].said.rows.items->text, lines[i]);
    scene_destroy(s);
    end_sim(sim);
}

Test(story, lines_take_turns_and_a_question_waits_for_its_answer)
{
    theatre *t = theatre_open();
    go_to(t, 3, false);
    cr_assert_eq(t->scene->story.lines.count, 2, "the third is for the other seat");
    pass_time(t, 2.8F);
    cr_assert_str_eq(line_of(t), "Line 1, 5 away");
    cr_assert_str_eq(last_message(t), "Line 1, 5 away");
    pass_time(t, 10);
    frame(t, (input){INPUT_KEY, ' '});
    cr_assert_str_eq(line_of(t), "Well?");
    cr_assert(choose(t, "Say 2"));
    cr_assert_eq(tac_commands_count(t->view.orders.out), 1);
    cr_assert_eq(tac_commands_at(t->view.orders.out, 0)->arguments[0], 7);
    cr_assert_str_eq(line_of(t), "");

    go_to(t, 4, false);
    cr_assert_eq(t->scene->story.lines.count, 32);
    cr_assert(choose(t, "Dismiss"));
    frame(t, (input){INPUT_KEY, ' '});
    cr_assert_str_eq(line_of(t), "Line 102, 0 away");
    theatre_close(t);
}

Test(story, objectives_are_announced_as_they_change)
{
    static const char *const notices[] = {"New objective: Hurry", "Done: Wait", "Failed: Hurry"};
    theatre *t = theatre_open();
    go_to(t, 7, true);
    cr_assert(t->scene->widgets.rows.count == 1 && !t->view.log.count);
    for (int32_t i = 0; i < 3; i++) {
        go_to(t, 9 + 2 * i, false);
        cr_assert_eq(t->view.log.count, i + 1);
        cr_assert_str_eq(last_message(t), notices[i]);
    }
    theatre_close(t);
}

Test(story, a_jump_drops_lines_and_shots_and_shows_what_the_state_says)
{
    theatre *t = theatre_open();
    const camera home = t->scene->camera;
    go_to(t, 6, false);
    pass_time(t, 1);
    go_to(t, 25, true);
    const shown_widget *rows = t->scene->widgets.rows.items;
    cr_assert(!t->scene->story.lines.count && rows[0].done && rows[1].failed);
    cr_assert(t->scene->camera.zoom == home.zoom && t->scene->camera.centre.x == home.centre.x);
    cr_assert_str_eq(last_message(t), "Still here");
    cr_assert(!choose(t, "Dismiss") && choose(t, "Reply") && choose(t, "Reply"));
    go_to(t, 30, false);
    cr_assert(!choose(t, "Reply"));
    theatre_close(t);
}

Test(story, a_shot_goes_smoothly_and_comes_back_unless_the_player_scrolls)
{
    for (int scrolls = 0; scrolls < 2; scrolls++) {
        theatre *t = theatre_open();
        camera *view = &t->scene->camera;
        const camera home = *view;
        go_to(t, 6, false);
        pass_time(t, 0.4F);
        cr_assert_float_eq(view->centre.x, (home.centre.x + 30) / 2, 0.01);
        pass_time(t, 1);
        cr_assert(view->centre.x == 30 && view->centre.y == 10 && view->zoom == 1280.0F / 16);
        view->centre.x += (float)scrolls;
        pass_time(t, 2);
        cr_assert_float_eq(view->centre.x, scrolls ? 31 : home.centre.x, 0.001);
        cr_assert(view->zoom == home.zoom && !t->scene->story.shot.is_running);
        theatre_close(t);
    }
}
