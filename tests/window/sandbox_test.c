/* The sandbox: edits, changes to types, and saving an add-on. */
#include "window/harness.h"

#include "games/games.h"

#define POND(step)                                                                                 \
    "<game name='pond'><components>\n"                                                             \
    "<component name='Age'><field name='years' type='int'/><set field='years' to='" step           \
    "'/></component>\n"                                                                            \
    "<component name='Wise'><field name='level' type='int' "                                       \
    "default='4'/></component></components>\n"                                                     \
    "<types><type name='frog'><component class='Position'/><component "                            \
    "class='Age'/></type></types>\n"                                                               \
    "<scenario name='spring'><spawn type='frog' name='first'/></scenario></game>"

static harness *open_pond(void)
{
    harness *d = harness_open();
    write_file("pond.xml", POND("Age.years + 1"));
    harness_go(d, TRANSITION_SANDBOX, "pond.xml", "");
    press(d, ' ');
    return d;
}

static int32_t count(const harness *d) { return d->view->scene->now.actors.count; }

Test(sandbox, placing_moving_editing_and_deleting_are_each_undone_and_redone)
{
    harness *d = open_pond();
    point here = {800, 200};
    point there = {500, 300};
    click(d, "Place frog");
    click_at(d, here, BUTTON_LEFT);
    press(d, KEY_ESCAPE);
    cr_assert_eq(count(d), 2);
    tac_entity frog = d->view->scene->now.actors.items[1].id;
    drag(d, here, there);
    cr_assert_lt(point_length(point_subtract(place_of(d, frog), there)), 0.1);
    press(d, KEY_F3);
    click(d, "Age.years");
    type_line(d, "many");
    cr_assert(was_said(d, "takes a whole number of 32 bits, not 'many'"));
    cr_assert(d->app->ui.focus == d->view->inspector.typed);
    cr_assert_str_eq(d->view->inspector.typed, "many");
    retype(d, "500");
    cr_assert_eq(shown_value(d, frog, "Age.years"), 501);
    press(d, KEY_DELETE);
    cr_assert_eq(count(d), 1);

    click(d, "Undo");
    cr_assert_geq(shown_value(d, frog, "Age.years"), 501);
    click(d, "Undo");
    cr_assert_lt(shown_value(d, frog, "Age.years"), 10);
    click(d, "Undo");
    cr_assert_lt(point_length(point_subtract(place_of(d, frog), here)), 0.1);
    click(d, "Undo");
    cr_assert_eq(count(d), 1);
    click(d, "Redo");
    click(d, "Redo");
    cr_assert_lt(point_length(point_subtract(place_of(d, frog), there)), 0.1);
    harness_close(d);
}

Test(sandbox, a_type_changes_while_the_world_goes_on_and_the_add_on_holds_the_change)
{
    harness *d = open_pond();
    for (int i = 0; i < 3; i++) press(d, '.');
    click(d, "Types and rules");
    click(d, "Wise");
    click(d, "Rule of Age");
    type_line(d, "0 < 5 & Age.yeers <5");
    const char *mistake = tac_buffer_text(&d->app->sandbox->mistake);
    cr_assert(strstr(mistake, "did you mean 'years'?\n"
                              "    0 < 5 & Age.yeers <5\n"
                              "                ^~~~~"),
              "%s", mistake);
    click_at(d, (point){640, 70}, BUTTON_LEFT);
    click(d, "Rule of Age");
    cr_assert_str_eq(d->app->sandbox->rule, "0 < 5 & Age.yeers <5");
    retype(d, "Age.years < 5 & true");
    click(d, "Close");
    cr_assert(shown_value(d, 1, "Age.years") == 3 && shown_value(d, 1, "Wise.level") == 4);
    for (int i = 0; i < 4; i++) press(d, '.');
    cr_assert_eq(shown_value(d, 1, "Age.years"), 5);
    click(d, "Save as an add-on");
    click(d, "Save");

    d->settings.game = "pond.xml";
    TAC_APPEND(d->settings.match.extensions.add_ons, "pond-sandbox");
    harness_go(d, TRANSITION_SANDBOX, "pond.xml", "");
    wait_for(d, 1);
    cr_assert(shown_value(d, 1, "Age.years") == 5 && shown_value(d, 1, "Wise.level") == 4);
    click(d, "Save as an add-on");
    click(d, "Save");
    cr_assert(was_said(d, "holds an add-on already"));
    harness_close(d);
}

/* Each entity's type, owner, place and Area, and the ground, whatever the ids. */
static uint64_t layout_of(const scene *s)
{
    uint64_t sum = s->terrain.key;
    EACH_ACTOR(p, s)
    {
        uint64_t key = hash_combine(hash_combine(0, (uint64_t)p->type), (uint64_t)p->owner);
        sum += hash_combine(hash_combine(hash_combine(key, (uint32_t)to_fixed(p->to.x)),
                                         (uint32_t)to_fixed(p->to.y)),
                            drawing_of(s, p->type)->size > 0 ? 0 : (uint32_t)to_fixed(p->half.x));
    }
    return sum;
}

Test(sandbox, each_shipped_games_world_comes_back_from_its_add_on)
{
    for (const tac_shipped_game *game = tac_shipped_games; game->name; game++) {
        harness *d = harness_open();
        tac_error error;
        harness_go(d, TRANSITION_SANDBOX, game->name, "");
        d->app->sandbox->computers_play = true;
        wait_for(d, 2);
        uint64_t layout = layout_of(d->view->scene);
        bool has_map = d->view->scene->has_map;
        int32_t starts = has_map ? shown_value(d, TAC_WORLD_ID, "Terrain.start_x") : 0;
        const char *name = sandbox_save(d->app->sandbox, "kept", &error);
        cr_assert(name, "%s", error.message);
        short_string scenario = string_of("%s", name);
        d->settings.game = game->name;
        d->settings.match.scenario = scenario.text;
        d->settings.match.seed = 99;
        TAC_APPEND(d->settings.match.extensions.add_ons, "kept");
        harness_go(d, TRANSITION_SANDBOX, game->name, "");
        cr_assert_eq(layout_of(d->view->scene), layout, "%s", game->name);
        if (has_map) cr_assert_eq(shown_value(d, TAC_WORLD_ID, "Terrain.start_x"), starts);
        harness_close(d);
    }
}
