/* The public calls that a renderer or an editor uses, with no window. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "support/game.h"
#include <tactus/kit.h>
#include <tactus/look.h>
#include <tactus/nav.h>
#include <tactus/sandbox.h>
#include <tactus/view.h>

/* Frogs 1 and 2 are seat 1's, aged 10 and 20, and frog 3 is seat 2's, aged 40. */
static const char pond[] =
    "<game name='pond'><param name='depth' default='2' about='In feet.'/>"
    "<param name='volume' default='$depth * 3'/>"
    "<events><event name='croak' presentation='true'/></events>"
    "<components><component name='Age'><field name='years' type='int' default='7'/>"
    "<set field='years' to='Age.years + 1'/><emit event='croak' when='Age.years = 42'/></component>"
    "<component name='Wise'><field name='sayings' type='int' max='4'/></component></components>"
    "<types><type name='frog'><component class='Position'/><component class='Age'/></type>"
    "<type name='ghost'/></types>"
    "<commands><command name='hop'><arg name='x' type='fixed'/><arg name='y' type='int' max='9'/>"
    "<arg name='queued' type='bool'/><arg name='effort' type='int'/></command></commands>"
    "<scenario name='s' min-seats='2'>"
    "<spawn type='frog' owner='1'><component class='Age'><years value='10'/></component></spawn>"
    "<spawn type='frog' owner='1'><component class='Age'><years value='20'/></component></spawn>"
    "<spawn type='frog' owner='2'><component class='Age'><years value='40'/></component>"
    "<component class='Position'><x value='3'/><y value='4'/></component></spawn></scenario>"
    "<look title='The pond'><ground fill='#102030'/>"
    "<draw type='frog' size='1.5' range='Age.years / 4 + me'><circle r='1' fill='owner-dark'/>"
    "<polygon points='0,0 1,0 0,-2' fill='#01020304' when='Age.years > 15'/>"
    "<detail text='{owner} has it at {Age.years}'/></draw>"
    "<figure label='Years' count='frog' value='Age.years'/>"
    "<button command='hop' key='H' for='frog'><effort value='Age.years * 2'/></button>"
    "<notice rises='tick >= 2' kind='alert' text='Tick {tick}.'/>"
    "<flash event='croak' size='2.5' fill='#ff000080'/></look></game>";

typedef struct fixture {
    tac_content *game;
    tac_sandbox *sandbox;
    tac_look *look;
    int32_t frog, drawing;
} fixture;

static const tac_world *world_of(const fixture *f)
{
    return tac_match_world(tac_sandbox_match(f->sandbox));
}

static fixture open_pond(void)
{
    fixture f = {load_xml(pond)};
    f.sandbox = tac_sandbox_create(f.game, tac_kit(), 1, 0, NULL);
    cr_assert(f.sandbox);
    f.look = tac_look_load(tac_content_bundle(f.game), tac_content_empty_world(f.game));
    f.frog = tac_world_type(world_of(&f), "frog");
    f.drawing = tac_look_part(f.look, TAC_LOOK_ROOT, "drawing", f.frog);
    return f;
}

static void close_pond(fixture *f)
{
    tac_look_destroy(f->look);
    tac_sandbox_destroy(f->sandbox);
    tac_content_destroy(f->game);
}

static void step(const fixture *f)
{
    cr_assert(tac_match_step(tac_sandbox_match(f->sandbox), NULL));
}

static int32_t get(const fixture *f, tac_entity entity, const char *field)
{
    return value_of(tac_match_sim(tac_sandbox_match(f->sandbox)), entity, field);
}

static int32_t component_named(const fixture *f, const char *name)
{
    int32_t component = 0;
    while (strcmp(tac_sandbox_component(f->sandbox, component), name) != 0) component++;
    return component;
}

Test(look_api, parts_have_the_attributes_of_their_elements)
{
    fixture f = open_pond();
    cr_assert_str_eq(tac_look_get_text(f.look, TAC_LOOK_ROOT, "title"), "The pond");
    cr_assert_eq(tac_look_get_number(f.look, TAC_LOOK_ROOT, "fill"), 0x102030ff);
    cr_assert_str_eq(tac_look_get_text(f.look, f.drawing, "label"), "Frog");
    cr_assert_eq(tac_look_get_number(f.look, f.drawing, "size"), 1.5);
    int32_t circle = tac_look_part(f.look, f.drawing, "shape", 0);
    int32_t polygon = tac_look_part(f.look, f.drawing, "shape", 1);
    cr_assert_eq(tac_look_get_number(f.look, circle, "fill"), -TAC_INK_OWNER_DARK);
    cr_assert_eq(tac_look_get_number(f.look, circle, "condition"), -1);
    cr_assert_eq(tac_look_get_number(f.look, polygon, "kind"), TAC_SHAPE_POLYGON);
    cr_assert_eq(tac_look_get_number(f.look, polygon, "fill"), 0x01020304);
    cr_assert_eq(tac_look_get_number(f.look, polygon, "condition"), 0);
    cr_assert_eq(tac_look_get_number(f.look, polygon, "points"), 3);
    cr_assert_eq(tac_look_get_points(f.look, polygon)[5], -2);
    const bool *units =
        tac_look_get_types(f.look, tac_look_part(f.look, TAC_LOOK_ROOT, "button", 0), "for");
    cr_assert(units[f.frog] && !units[tac_world_type(world_of(&f), "ghost")]);
    close_pond(&f);
}

Test(look_api, what_is_not_there_reads_as_nothing)
{
    fixture f = open_pond();
    cr_assert(!tac_look_part(f.look, f.drawing, "shape", 2) &&
              !tac_look_part(f.look, f.drawing, "shape", -1) &&
              !tac_look_part(f.look, f.drawing, "button", 0) &&
              !tac_look_part(f.look, TAC_LOOK_ROOT, "shape", 0) &&
              !tac_look_part(f.look, TAC_LOOK_ROOT, "drawing", 3) &&
              !tac_look_part(f.look, 0, "drawing", 1));
    cr_assert(!tac_look_get_formula(f.look, f.drawing, "faint") &&
              !tac_look_get_text(f.look, f.drawing, "title"));
    for (int32_t part = -40; part <= 0; part++)
        cr_assert(!tac_look_get_text(f.look, part, "label") && !tac_look_get_points(f.look, part));
    close_pond(&f);
}

Test(look_api, formulas_give_columns_previews_texts_figures_and_arguments)
{
    fixture f = open_pond();
    const tac_world *world = world_of(&f);
    const tac_formula *range = tac_look_get_formula(f.look, f.drawing, "range");
    int32_t rows = 0;
    const tac_entity *frogs = tac_world_ids(world, f.frog, &rows);
    double values[3];
    cr_assert_eq(rows, 3);
    tac_formula_evaluate(range, world, 2, frogs, rows, 0, values);
    cr_assert(values[0] == 4.5 && values[1] == 7 && values[2] == 12);
    cr_assert_eq(tac_formula_preview(range, world, 1, f.frog), 2.75);

    char text[12];
    cr_assert_str_eq(tac_look_name_seat(f.look, 2, "Bo\n"), "Bo?");
    cr_assert_eq(tac_look_format(f.look, tac_look_part(f.look, f.drawing, "detail", 0), world, 0,
                                 frogs[2], text, sizeof text),
                 strlen("Bo? has it at 40"));
    cr_assert_str_eq(text, "Bo? has it ");

    float years[3];
    tac_look_measure(f.look, tac_look_part(f.look, TAC_LOOK_ROOT, "figure", 0), world, years);
    cr_assert(years[0] == 70 && years[1] == 30 && years[2] == 40);

    int32_t given[16];
    int32_t hop = tac_look_part(f.look, TAC_LOOK_ROOT, "button", 0);
    cr_assert_eq(tac_look_arguments(f.look, hop, world, 1, frogs[1], 0, 5 * TAC_ONE / 2,
                                    30 * TAC_ONE, true, given),
                 4);
    cr_assert(given[0] == 5 * TAC_ONE / 2 && given[1] == 9 && given[2] == 1 && given[3] == 40);
    close_pond(&f);
}

Test(look_api, a_notifier_reports_rises_and_events_but_no_rise_after_a_jump)
{
    fixture f = open_pond();
    tac_look *look = tac_look_load(tac_content_bundle(f.game), world_of(&f));
    tac_notifier *steady = tac_notifier_create(look, 0);
    tac_notifier *jumping = tac_notifier_create(look, 0);
    cr_assert(!tac_notifier_update(steady, world_of(&f)) &&
              !tac_notifier_update(jumping, world_of(&f)));
    step(&f);
    cr_assert_eq(tac_notifier_update(steady, world_of(&f)), 0);
    step(&f);
    cr_assert_eq(tac_notifier_update(steady, world_of(&f)), 2);
    cr_assert_eq(tac_notifier_column(steady, TAC_NOTICES_KIND)[0], TAC_NOTICE_ALERT);
    cr_assert_str_eq(tac_notifier_text(steady, 0), "Tick 2.");
    cr_assert_eq(tac_notifier_update(jumping, world_of(&f)), 1);
    const int32_t flash[] = {TAC_NOTICE_FLASH,
                             0,
                             3 * TAC_ONE,
                             4 * TAC_ONE,
                             5 * TAC_ONE / 2,
                             tac_int_wrap(0xff000080),
                             -1,
                             3,
                             -1,
                             -1,
                             -1,
                             0};
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++)
        cr_assert_eq(tac_notifier_column(jumping, (tac_notice_column)c)[0], flash[c], "column %d",
                     c);
    tac_notifier_destroy(steady);
    tac_notifier_destroy(jumping);
    tac_look_destroy(look);
    close_pond(&f);
}

Test(sandbox_api, each_call_is_one_edit_to_undo)
{
    fixture f = open_pond();
    cr_assert_eq(tac_world_seat_count(world_of(&f)), 2);
    cr_assert(tac_sandbox_can_place(f.sandbox, f.frog) &&
              !tac_sandbox_can_place(f.sandbox, tac_world_type(world_of(&f), "ghost")));
    tac_sandbox_move(f.sandbox, (tac_entity[]){1, 2}, (tac_fixed[]){5, 6, 7, 8}, 2);
    tac_sandbox_spawn(f.sandbox, f.frog, 2, 9, 10);
    step(&f);
    cr_assert(get(&f, 1, "Position.y") == 6 && get(&f, 2, "Position.x") == 7 &&
              get(&f, 4, "Position.x") == 9);
    tac_sandbox_remove(f.sandbox, (tac_entity[]){1, 3}, 2);
    step(&f);
    cr_assert_eq(tac_world_entity_count(world_of(&f)), 2);
    const int32_t counts[] = {4, 3, 3};
    for (int32_t i = 0; i < TAC_COUNT(counts); i++) {
        cr_assert(tac_sandbox_undo_count(f.sandbox, false) == 3 - i &&
                  tac_sandbox_undo_count(f.sandbox, true) == i);
        tac_match_give(tac_sandbox_match(f.sandbox),
                       &(tac_command){tac_command_kind(world_of(&f), "undo"), 1});
        step(&f);
        cr_assert_eq(tac_world_entity_count(world_of(&f)), counts[i]);
    }
    cr_assert(!get(&f, 1, "Position.y") && !get(&f, 2, "Position.x"));
    close_pond(&f);
}

Test(sandbox_api, a_patch_keeps_the_world_and_a_bad_one_changes_nothing)
{
    fixture f = open_pond();
    int32_t age = component_named(&f, "Age");
    int32_t wise = component_named(&f, "Wise");
    cr_assert(tac_sandbox_use(f.sandbox, f.frog, age) == TAC_USE_PRESENT &&
              tac_sandbox_use(f.sandbox, f.frog, wise) == TAC_USE_DECLARED &&
              tac_sandbox_use(f.sandbox, f.frog, component_named(&f, "Motion")) == TAC_USE_NATIVE);
    step(&f);
    tac_match *before = tac_sandbox_match(f.sandbox);
    cr_assert_not(tac_sandbox_patch(f.sandbox, f.frog, age, true, "Age.yeers < 12"));
    cr_assert(strstr(tac_sandbox_mistake(f.sandbox), "did you mean 'years'"));
    cr_assert(tac_sandbox_match(f.sandbox) == before &&
              !tac_sandbox_is_patched(f.sandbox, TAC_NONE, TAC_NONE));

    cr_assert(tac_sandbox_patch(f.sandbox, f.frog, age, true, "Age.years < 12"));
    cr_assert_str_eq(tac_sandbox_mistake(f.sandbox), "");
    cr_assert_str_eq(tac_sandbox_rule(f.sandbox, f.frog, age), "Age.years < 12");
    for (int i = 0; i < 3; i++) step(&f);
    cr_assert(get(&f, 1, "Age.years") == 12 && get(&f, 2, "Age.years") == 21);

    cr_assert(tac_sandbox_patch(f.sandbox, f.frog, wise, true, NULL) &&
              tac_sandbox_patch(f.sandbox, f.frog, wise, false, NULL));
    cr_assert(tac_sandbox_is_patched(f.sandbox, f.frog, age) &&
              !tac_sandbox_is_patched(f.sandbox, f.frog, wise));
    cr_assert(tac_sandbox_restart(f.sandbox, f.game));
    step(&f);
    cr_assert_eq(get(&f, 2, "Age.years"), 20);
    cr_assert(tac_sandbox_drop_patches(f.sandbox));
    cr_assert_str_eq(tac_sandbox_rule(f.sandbox, f.frog, age), "");
    for (int i = 0; i < 3; i++) step(&f);
    cr_assert_eq(get(&f, 1, "Age.years"), 14);
    close_pond(&f);
}

Test(sandbox_api, a_component_whose_rule_is_dropped_runs_again)
{
    fixture f = open_pond();
    cr_assert(tac_sandbox_patch(f.sandbox, f.frog, component_named(&f, "Age"), true, "false"));
    step(&f);
    int32_t years = get(&f, 2, "Age.years");
    cr_assert(tac_sandbox_drop_patches(f.sandbox));
    step(&f);
    cr_assert_eq(get(&f, 2, "Age.years"), years + 1);
    close_pond(&f);
}

Test(sandbox_api, an_export_holds_the_patches_and_the_values_that_were_set)
{
    fixture f = open_pond();
    cr_assert(tac_sandbox_patch(f.sandbox, f.frog, component_named(&f, "Wise"), true, NULL));
    tac_sandbox_set(f.sandbox, 2, tac_world_field(world_of(&f), "Wise.sayings"), (int32_t[]){5, 8},
                    2);
    step(&f);
    const char *scenario = tac_sandbox_export(f.sandbox, NULL);
    const char *xml = NULL;
    cr_assert_str_eq(scenario, "sandbox");
    cr_assert_str_eq(tac_sandbox_export_file(f.sandbox, 0, &xml), "mod.xml");
    cr_assert_null(tac_sandbox_export_file(f.sandbox, 1, &xml));

    const tac_file files[] = {{"game.xml", tac_bytes_of_text(pond)},
                              {"+1/mod.xml", tac_bytes_of_text(xml)}};
    tac_bundle *bundle = tac_bundle_create(files, TAC_COUNT(files));
    tac_content_desc desc = tac_bundle_desc(bundle);
    desc.natives = tac_kit();
    desc.scenario = scenario;
    tac_sim *sim = start_sim(tac_content_load(&desc, NULL), 1, 2);
    const tac_world *world = tac_sim_world(sim);
    cr_assert(value_of(sim, 2, "Age.years") == 21 && value_of(sim, 2, "Wise.sayings") == 2);
    cr_assert_eq(tac_world_get_item(world, 2, tac_world_field(world, "Wise.sayings"), 1), 8);

    int32_t add_on = -1;
    cr_assert(!strcmp(tac_bundle_file(bundle, 0, &add_on), "game.xml") && add_on == 0);
    cr_assert(!strcmp(tac_bundle_file(bundle, 1, &add_on), "mod.xml") && add_on == 1);
    cr_assert_null(tac_bundle_file(bundle, 2, &add_on));
    end_sim(sim);
    tac_bundle_destroy(bundle);
    close_pond(&f);
}

Test(reads_api, an_outline_says_where_each_parameter_comes_from)
{
    tac_content *game = load_xml(pond);
    tac_outline *outline = tac_outline_read(tac_content_bundle(game), NULL);
    cr_assert_eq(tac_outline_param_origin(outline, 0), TAC_PARAM_PLAIN);
    cr_assert_eq(tac_outline_param_origin(outline, 1), TAC_PARAM_COMPUTED);
    cr_assert_str_eq(tac_outline_param_name(outline, 2), "sandbox");
    cr_assert_eq(tac_outline_param_origin(outline, 2), TAC_PARAM_BUILT_IN);
    cr_assert(!tac_content_generates_map(game) &&
              !tac_world_has_fog(tac_content_empty_world(game)));
    tac_outline_destroy(outline);
    tac_content_destroy(game);
}

Test(reads_api, a_view_that_changes_viewer_holds_what_a_new_one_would)
{
    tac_sim *sim = start_sim(load_shipped("skirmish", NULL, NULL), 5, 2);
    const tac_world *world = tac_sim_world(sim);
    cr_assert(tac_content_generates_map(tac_sim_content(sim)) && tac_world_has_fog(world));
    run_ticks(sim, 3);
    int32_t total = 0;
    int32_t dirty = tac_world_dirty_blocks(world, &total);
    cr_assert(dirty > 0 && dirty < total, "%d of %d", dirty, total);

    tac_view *changed = tac_view_create(world, TAC_VIEWER_ALL);
    tac_view *fresh = tac_view_create(world, 2);
    tac_view_update(changed, world);
    tac_view_set_viewer(changed, 2);
    cr_assert_eq(tac_world_entity_count(tac_view_world(changed)), 0);
    cr_assert_eq(tac_view_hash(tac_view_update(changed, world), TAC_VIEWER_ALL),
                 tac_view_hash(tac_view_update(fresh, world), TAC_VIEWER_ALL));
    cr_assert(tac_route_column(7 * 65536 + 3) == 3 && tac_route_row(7 * 65536 + 3) == 7);
    tac_view_destroy(changed);
    tac_view_destroy(fresh);
    end_sim(sim);
}

Test(reads_api, a_bundle_names_the_native_that_it_lacks)
{
    const tac_component_desc glow = {.name = "Glow", .revision = 1, .build = 9};
    tac_natives natives = {(const tac_component_desc *[]){&glow}, 1};
    tac_error error = {0};
    tac_content *game = try_xml(
        "<game name='g'><types><type name='t'><component class='Glow'/></type></types></game>",
        (tac_content_desc){.natives = natives}, &error);
    cr_assert(game, "%s", error.message);
    cr_assert_null(tac_bundle_missing_native(tac_content_bundle(game), natives));
    cr_assert_str_eq(tac_bundle_missing_native(tac_content_bundle(game), tac_kit()), "Glow");
    tac_content_destroy(game);
}
