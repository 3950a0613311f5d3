/* The sandbox's brush, and its editors of triggers and transitions. */
#include "window/harness.h"

#define YARD(scenario)                                                                             \
    "<game name='yard'><components>"                                                               \
    "<component name='Tally'><field name='n' type='int'/></component></components>"                \
    "<world><component class='Tally'/></world>"                                                    \
    "<machine name='Mood'><state name='calm'><go to='cross' after='1000'/></state>"                \
    "<state name='cross'/><state name='glad'/></machine>"                                          \
    "<types><type name='dog'><component class='Position'/><component "                             \
    "class='Mood'/></type></types>"                                                                \
    "<scenario name='day'><spawn type='dog' name='rex'><component class='Position'>"               \
    "<x value='20'/><y value='20'/></component></spawn>" scenario "</scenario></game>"

static harness *open_yard(void)
{
    harness *d = harness_open();
    write_file("yard.xml", YARD(""));
    harness_go(d, TRANSITION_SANDBOX, "yard.xml", "");
    press(d, ' ');
    press(d, '.');
    return d;
}

static void reopen_from_add_on(harness *d)
{
    click(d, "Save as an add-on");
    click(d, "Save");
    d->settings.game = "yard.xml";
    d->settings.match.scenario = "sandbox";
    TAC_APPEND(d->settings.match.extensions.add_ons, "yard-sandbox");
    harness_go(d, TRANSITION_SANDBOX, "yard.xml", "");
}

static void type_into(harness *d, const char *label, const char *text)
{
    click(d, label);
    d->in.text = text;
    give(d, INPUT_TEXT, 0);
}

static point cell_place(const harness *d, int32_t x, int32_t y)
{
    return to_screen(&d->view->scene->camera, (point){(float)x + 0.5F, (float)y + 0.5F});
}

static int32_t count_walls(const harness *d)
{
    const terrain *ground = &d->view->scene->terrain;
    int32_t count = 0;
    for (int32_t i = 0; i < ground->columns * ground->rows; i++)
        count += terrain_blocked(ground, i % ground->columns, i / ground->columns);
    return count;
}

Test(editors, a_stroke_is_one_undo_and_is_saved_even_in_a_game_that_had_no_map)
{
    harness *d = open_yard();
    click(d, "Ground");
    click(d, "Add a map");
    click(d, "Add the map");
    cr_assert(d->view->scene->terrain.columns == 64 && scene_tick(d->view->scene) == 1);
    drag(d, cell_place(d, 25, 30), cell_place(d, 39, 30));
    cr_assert_eq(count_walls(d), 3 * 17, "a brush of 3 cells, over 15");
    cr_assert_eq(scene_tick(d->view->scene), 2);
    click(d, "Open ground");
    click(d, "Brush -");
    click(d, "Brush -");
    drag(d, cell_place(d, 32, 26), cell_place(d, 32, 34));
    cr_assert_eq(count_walls(d), 3 * 16);
    click(d, "Undo");
    cr_assert_eq(count_walls(d), 3 * 17);
    click(d, "Undo");
    cr_assert_eq(count_walls(d), 0);
    click(d, "Redo");
    reopen_from_add_on(d);
    cr_assert(count_walls(d) == 3 * 17 && terrain_blocked(&d->view->scene->terrain, 24, 29));
    harness_close(d);
}

Test(editors, a_trigger_is_added_mended_and_saved)
{
    harness *d = open_yard();
    sandbox *s = d->app->sandbox;
    click(d, "Triggers");
    click(d, "Add");
    click(d, "On a condition");
    type_into(d, "Condition", "3 < tick & tick < 900");
    type_into(d, "Effects", "<if test='1 < 2'>\n\t<add field='Tally.m' value='7'/>\n</if>");
    click(d, "Apply");
    cr_assert(strstr(tac_buffer_text(&s->mistake), "<add field='Tally.m' value='7'/>"), "%s",
              tac_buffer_text(&s->mistake));

    /* A reload that renumbers the triggers keeps what was typed. */
    save_file(d, "yard.xml", YARD("<trigger at='5'><add field='Tally.n' value='100'/></trigger>"));
    click(d, "Effects");
    press(d, KEY_UP);
    press(d, KEY_HOME);
    for (size_t i = 0; i < strlen("  <add field='Tally."); i++) press(d, KEY_RIGHT);
    press(d, KEY_DELETE);
    d->in.text = "n";
    give(d, INPUT_TEXT, 0);
    press(d, KEY_END);
    press(d, KEY_ENTER);
    d->in.text = "<!-- seven -->";
    give(d, INPUT_TEXT, 0);
    click(d, "Apply");
    cr_assert_not(s->mistake.size, "%s", tac_buffer_text(&s->mistake));
    cr_assert_str_eq(
        tac_sandbox_clause(s->engine, (tac_clause_list){TAC_TRIGGERS}, 1)->effects,
        "<if test='1 < 2'>\n  <add field='Tally.n' value='7'/>\n  <!-- seven -->\n</if>");
    click(d, "Trigger 1");
    click(d, "Remove");
    click(d, "Close");
    for (int i = 0; i < 5; i++) press(d, '.');
    cr_assert_eq(shown_value(d, TAC_WORLD_ID, "Tally.n"), 7);
    reopen_from_add_on(d);
    wait_for(d, 1);
    cr_assert_eq(shown_value(d, TAC_WORLD_ID, "Tally.n"), 7);
    harness_close(d);
}

Test(editors, a_transition_is_added_moved_up_and_saved)
{
    enum { CALM_STATE = 1, GLAD_STATE = 3 };
    harness *d = open_yard();
    click(d, "Machines");
    click(d, "Transition 1");
    click(d, "After");
    type_line(d, "4");
    click(d, "Add");
    click(d, "Target +");
    click(d, "After");
    type_line(d, "four");
    cr_assert(d->app->sandbox->mistake.size && d->app->ui.focus);
    retype(d, "4");
    click(d, "Up");
    click(d, "Close");
    for (int i = 0; i < 3; i++) press(d, '.');
    cr_assert_eq(shown_value(d, 1, "Mood.state"), CALM_STATE);
    press(d, '.');
    cr_assert_eq(shown_value(d, 1, "Mood.state"), GLAD_STATE, "the time in the state was kept");
    reopen_from_add_on(d);
    wait_for(d, 1);
    cr_assert_eq(shown_value(d, 1, "Mood.state"), GLAD_STATE);
    harness_close(d);
}
