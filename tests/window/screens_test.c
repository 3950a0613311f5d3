/* A game's own panels: what they list, where they stand, and what their buttons give. */
#include "window/harness.h"

#include "support/game.h"

static const char game[] =
    "<game name='fair' seat-type='player'><enum name='suit' values='cups swords'/><components>"
    "<component name='Hand'><field name='cards' type='int' max='64' default='30, 10, 20, 10'/>"
    "<field name='played' type='int' default='-1'/><field name='aim' type='vector'/></component>"
    "<component name='Load' requires='Position'><field name='mass' type='int'/></component>"
    "</components><types><type name='player'><component class='Hand'/></type>"
    "<type name='cart'><component class='Load'/></type></types><commands>"
    "<command name='play'><arg name='place' type='int'/><set field='Hand.played' "
    "to='place'/></command>"
    "<command name='aim'><arg name='at' type='vector'/><set field='Hand.aim' to='at'/></command>"
    "<command name='load'><units has='Load'/><add field='Load.mass' value='100'/></command>"
    "</commands><scenario name='s' min-seats='2' max-seats='2'><spawn type='cart' count='3' "
    "owner='1'>"
    "<component class='Load'><mass value='5 - index'/></component>"
    "<component class='Position'><x value='4 * index'/></component></spawn></scenario>"
    "<look>%s</look></game>";

static short_string texts_of(const harness *d)
{
    const widget_set *set = &d->view->scene->widgets;
    short_string all = {0};
    for (int32_t i = 0; i < set->rows.count; i++)
        if (*set->rows.items[i].text) all = string_of("%s%s;", all.text, set->rows.items[i].text);
    return all;
}

static harness *open_fair(const char *look)
{
    harness *d = harness_open();
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, look);
    write_file("fair.xml", tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    d->settings.game = "fair.xml";
    harness_go(d, TRANSITION_SANDBOX, "fair.xml", "");
    d->view->inspector.open = false;
    wait_for(d, 0.1);
    return d;
}

static int32_t of_seat(harness *d, const char *field)
{
    wait_for(d, 0.2);
    return shown_value(d, tac_world_seat(scene_world(d->view->scene), 1), field);
}

Test(screens, lists_filter_sort_nest_and_number_their_items)
{
    static const char *const cases[][2] = {
        {"<list name='c' in='Hand.cards' index='i' by='c' where='i != 2'><label "
         "text='{c}@{i}'/></list>",
         "10@1;10@3;30@0;"},
        {"<list name='cart' in='cart' index='i' by='cart.Load.mass' where='cart.Load.mass != 4'>"
         "<label text='{i}:{cart.Load.mass}'/></list>",
         "0:3;1:5;"},
        {"<list name='s' in='range(2)'><list name='n' in='range(s, 2)'>"
         "<label text='{suit(s)} {n} {count(c in Hand.cards where c > 10 * (s + "
         "n))}'/></list></list>",
         "Cups 0 4;Cups 1 2;Swords 1 1;"},
        {"<list name='p' in='Hand'><label text='{p}' when='p != self'/></list><label text='{me}'/>",
         "Player 2;Player 1;"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        harness *d = open_fair(string_of("<panel>%s</panel>", cases[i][0]).text);
        cr_assert_str_eq(texts_of(d).text, cases[i][1]);
        harness_close(d);
    }
}

Test(screens, buttons_give_arguments_units_and_points)
{
    harness *d = open_fair(
        "<panel anchor='top'><list name='c' in='Hand.cards' index='i' by='c'>"
        "<button command='play' label='{c}' key='P' enabled='c = 20'><place "
        "value='i'/></button></list>"
        "<list name='u' in='cart'><button command='load' label='Load {u.Load.mass}' "
        "unit='u'/></list>"
        "<button command='load' label='Load these'/><button command='aim' label='Aim'/>"
        "<button command='aim' label='Fixed'><at value='vector(1, 2) * 2'/></button></panel>");
    click(d, "30");
    cr_assert_eq(of_seat(d, "Hand.played"), 0);
    press(d, 'p');
    cr_assert_eq(of_seat(d, "Hand.played"), 2, "a key prefers the button that is enabled");
    click(d, "Load 4");
    wait_for(d, 0.2);
    cr_assert(has_control(d, "Load 104") && has_control(d, "Load 5") && has_control(d, "Load 3"));
    click(d, "Load these");
    cr_assert(was_said(d, "Load these needs a unit that can do it."));
    click(d, "Fixed");
    cr_assert_eq(of_seat(d, "Hand.aim_y"), 4 * TAC_ONE);
    click(d, "Aim");
    click_at(d, (point){1000, 300}, BUTTON_LEFT);
    cr_assert_eq(of_seat(d, "Hand.aim_x"),
                 to_fixed(to_world(&d->view->scene->camera, (point){1000, 300}).x));
    cr_assert(!has_control(d, "Play"), "the command card does not repeat a panel's command");
    harness_close(d);
}

Test(screens, objectives_and_notices_keep_clear_of_a_panel_in_the_opposite_corner)
{
    harness *d = open_fair("<objective text='Win'/><panel anchor='top-right'>"
                           "<button command='aim' label='Aim' width='620'/></panel>");
    d->width = 1066;
    wait_for(d, 0);
    const shown_widget *row = d->view->scene->widgets.rows.items;
    while (row->look->kind != TAC_WIDGET_OBJECTIVE) row++;
    const box objective = row->place;
    cr_assert(objective.w > 0 && objective.x + objective.w < control(d, "Aim").x);
    cr_assert_lt(objective.x + d->view->notice_width, control(d, "Aim").x);
    harness_close(d);
}

Test(screens, a_long_row_overlaps_and_each_visible_strip_is_its_own_button)
{
    harness *d = open_fair(
        "<panel anchor='bottom' direction='row'><list name='n' in='range(11)' width='300'>"
        "<button command='play' label='{n}' width='100'><place "
        "value='n'/></button></list></panel>");
    for (int32_t n = 0; n < 11; n++) {
        box b = control(d, string_of("%d", n).text);
        cr_assert_float_eq(b.x - control(d, "0").x, 20 * (float)n, 0.01);
        cr_assert_float_eq(b.w, n < 10 ? 20.0F : 100.0F, 0.01);
    }
    click(d, "7");
    cr_assert_eq(of_seat(d, "Hand.played"), 7);
    harness_close(d);
}

Test(screens, a_long_column_scrolls_under_its_heading_and_leaves_the_map_alone)
{
    harness *d = open_fair(
        "<panel anchor='right'><button command='aim' label='Head'/><list name='n' in='range(99)'>"
        "<button command='play' label='Row {n}'/></list></panel>");
    const box head = control(d, "Head");
    const float zoom = d->view->scene->camera.zoom;
    cr_assert(head.y > BAR_HEIGHT && head.x > 1100 && has_control(d, "Row 0") &&
              !has_control(d, "Row 98"));
    d->in.pointer = box_centre(control(d, "Row 3"));
    d->in.amount = -1000;
    give(d, INPUT_WHEEL, 0);
    cr_assert(!has_control(d, "Row 0") && has_control(d, "Row 98") &&
              control(d, "Head").y == head.y);
    cr_assert_eq(d->view->scene->camera.zoom, zoom);
    harness_close(d);
}

Test(screens, pictures_take_a_seats_colour_and_a_panel_keeps_clicks_from_the_map)
{
    harness *d =
        open_fair("<panel anchor='middle' width='900' height='500'><list name='n' in='range(2)'>"
                  "<picture owner='n + 1'><box width='2' height='2'/>"
                  "<circle r='0.5' fill='#ff0000' when='n = 0'/></picture></list></panel>");
    const shown_widget *rows = d->view->scene->widgets.rows.items;
    rgba first = pixel_at(d, box_centre(rows[2].place));
    rgba second = pixel_at(d, box_centre(rows[3].place));
    cr_assert(first.r == 255 && !first.g && second.r == player_colour(2).r &&
              second.g == player_colour(2).g);
    point cart = place_of(d, 4);
    cr_assert(box_contains(rows[0].place, cart));
    click_at(d, cart, BUTTON_LEFT);
    cr_assert_eq(d->view->selection.ids.count, 0);
    harness_close(d);
}

Test(screens, lists_stop_at_the_limits)
{
    harness *d =
        open_fair("<panel><list name='a' in='range(60000)'><label text='x'/></list></panel>");
    cr_assert_eq(d->view->scene->widgets.rows.count, 4096);
    harness_close(d);
    d = open_fair("<panel><list name='a' in='range(9)'><label text='{a}'/>"
                  "<list name='b' in='range(65536)' where='false'/></list></panel>");
    cr_assert_str_eq(texts_of(d).text, "0;1;2;3;");
    harness_close(d);
}

Test(screens, mistakes_name_their_cause)
{
    static const char *const cases[][2] = {
        {"<panel anchor='tpo'/>", "top-left"},
        {"<panel><panel anchor='top'/></panel>", "only for an outermost"},
        {"<panel><list name='c' in='Hand.played'/></panel>", "'in' takes a component"},
        {"<panel><list name='c' in='crat'/></panel>", "did you mean 'cart'"},
        {"<panel><list name='c' in='cart where true'/></panel>", "attribute 'where'"},
        {"<panel><list name='c' in='cart'/><label text='{c}'/></panel>", "nothing named 'c'"},
        {"<panel><picture/></panel>", "needs either 'type'"},
        {"<panel><picture type='3'/></panel>", "must give a type or an entity"},
        {"<panel><button command='play' unit='self'/></panel>", "has <units>"},
        {"<panel><button command='aim'><at value='3'/></button></panel>", "expected a vector"},
        {"<dialogue text='x'/>", "needs 'event', 'when' or both"},
        {"<dialogue text='x' when='true' seconds='2'/>", "goes with 'event'"},
        {"<shot event='x'/>", "there is no event 'x'"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_error error = {0};
        tac_buffer_print(&xml, game, cases[i][0]);
        cr_assert_null(try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error), "%s",
                       cases[i][0]);
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
        tac_buffer_free(&xml);
    }
}

Test(screens, a_replay_shows_the_chosen_seats_panels_with_no_buttons_and_no_minimap)
{
    harness *d = harness_open();
    record_match("a.tacreplay", "cards", 20, false, 0);
    harness_go(d, TRANSITION_WATCH, "a.tacreplay", "");
    wait_for(d, 0.3);
    const short_string first = texts_of(d);
    cr_assert(!strncmp(first.text, "Player 2;7 cards", 16), "%s", first.text);
    cr_assert(!has_control(d, "Draw") && !has_control(d, "Minimap") && has_control(d, "Timeline"));
    d->app->replay->playback.viewer = 2;
    wait_for(d, 0.1);
    cr_assert(!strncmp(texts_of(d).text, "Player 1;7 cards", 16), "%s", texts_of(d).text);
    harness_close(d);
}
