/* Sprites, their animations, text and particles. A unit of the world is 16 pixels, and the ground
 * is black. */
#include "window/easel.h"

static const char game[] =
    "<game tick-rate='10'><events><event name='pop' presentation='true'/></events><components>"
    "<component name='Age'><field name='n' type='int'/><add field='n' value='1'/>"
    "<emit event='pop' when='tick = 2'/></component></components>"
    "<machine name='Day'><state name='up'><go to='down' after='4'/>"
    "<state name='a'><go to='b' after='2'/></state><state name='b'/></state><state name='down'/>"
    "</machine><types><type name='t'><component class='Age'/><component class='Motion'/>"
    "<component class='Day'/>%s</type><type name='u' extends='t'/>"
    "<type name='card'><component class='Age'/></type></types>"
    "<scenario name='s' min-seats='2'><map file='a.map'/>%s</scenario>"
    "<look><ground fill='#000000'/><sheet name='s' file='four.png' width='4' "
    "height='4'/>%s</look></game>";

#define AT(type, x, y, more)                                                                       \
    "<spawn type='" type "' owner='1'><component class='Position'><x value='" #x                   \
    "'/><y value='" #y "'/></component>" more "</spawn>"
#define GOING(vx, vy)                                                                              \
    "<component class='Motion'><vx value='" #vx "'/><vy value='" #vy "'/></component>"

static easel *open_with(const char *parts, const char *spawns, const char *look)
{
    tac_buffer xml = {0};
    harness *d = harness_open();
    write_picture("four.png", "rg bw", 4);
    write_picture("white.png", "ww ww", 4);
    write_picture("mask.png", "wk .w", 4);
    write_picture("wide.png", "rg", 4);
    write_file(
        "a.map",
        "type octile\nheight 8\nwidth "
        "8\nmap\n........\n........\n........\n........\n........\n........\n........\n........\n");
    tac_buffer_print(&xml, game, parts, spawns, look);
    easel *e = easel_open(d, tac_buffer_text(&xml), 16);
    tac_buffer_free(&xml);
    return e;
}

static void close_easel(easel *e)
{
    harness *d = e->harness;
    easel_close(e);
    harness_close(d);
}

static short_string quarters(easel *e, float x, float y)
{
    return letters_in(e, box_centred((point){x, y}, 2, 2), 2, 2);
}

/* Returns the letter at (2, 2) on this tick and on each of the next. */
static short_string film(easel *e, int32_t ticks)
{
    short_string said = {0};
    for (int32_t i = 0; i < ticks; i++) {
        said.text[i] = letter_at(e, 2, 2);
        easel_step(e, 1);
    }
    return said;
}

Test(sprites, a_picture_keeps_its_proportions_and_its_place_among_the_shapes)
{
    easel *e =
        open_with("", AT("t", 2, 2, ""),
                  "<draw type='t' size='1'><box width='2' height='2' fill='#0000ff' edge='none'/>"
                  "<sprite file='wide.png'/><box x='0.75' width='0.5' height='2' fill='#ffffff' "
                  "edge='none'/></draw>");
    cr_assert_str_eq(letters_in(e, (box){1, 1, 2, 2}, 4, 4).text, "bbbw rrgw rrgw bbbw");
    close_easel(e);
}

Test(sprites, frames_count_by_rows_and_one_past_the_end_is_a_placeholder)
{
    easel *e = open_with("", AT("t", 2, 2, ""),
                         "<draw type='t' size='1'><sprite sheet='s' frame='Age.n'/></draw>");
    cr_assert_str_eq(film(e, 4).text, "rgbw");
    cr_assert_arr_eq(&e->pixels[24 * EASEL_SIDE + 24], &MISSING, sizeof(rgba));
    close_easel(e);
}

Test(sprites, the_mask_takes_the_seats_colour_and_fill_tints_it_all)
{
    easel *e = open_with(
        "", AT("t", 2, 2, "") AT("u", 5, 2, ""),
        "<sheet name='m' file='white.png' mask='mask.png'/><draw type='t' size='1'><sprite "
        "sheet='m'/></draw>"
        "<draw type='u'><sprite file='four.png' fill='#00ff00'/></draw>");
    rgba seat = player_colour(1);
    cr_assert_str_eq(quarters(e, 2, 2).text, "?w w?");
    cr_assert_arr_eq(&e->pixels[24 * EASEL_SIDE + 24], &seat, sizeof seat);
    cr_assert_str_eq(quarters(e, 5, 2).text, "kg kg");
    close_easel(e);
}

Test(sprites, a_sprite_turns_or_flips_to_its_heading)
{
    easel *e =
        open_with("",
                  AT("t", 2, 2, GOING(0, 0.125)) AT("u", 5, 2, GOING(-0.125, 0))
                      AT("u", 5, 5, GOING(0.125, 0)),
                  "<draw type='t' size='1' turns='true'><sprite file='four.png'/></draw>"
                  "<draw type='u' turns='false'><sprite file='four.png' flips='true'/></draw>");
    easel_step(e, 1);
    cr_assert_str_eq(quarters(e, 2, 2).text, "br wg");
    cr_assert_str_eq(quarters(e, 5, 2).text, "gr wb");
    cr_assert_str_eq(quarters(e, 5, 5).text, "rg bw");
    close_easel(e);
}

Test(sprites, one_that_turns_and_flips_is_never_upside_down)
{
    easel *e = open_with(
        "", AT("t", 2, 2, GOING(-0.125, 0)),
        "<draw type='t' size='1' turns='true'><sprite file='four.png' flips='true'/></draw>");
    cr_assert_str_eq(quarters(e, 2, 2).text, "gr wb");
    close_easel(e);
}

Test(sprites, the_first_animation_that_holds_plays_from_its_first_frame)
{
    easel *e = open_with("", AT("t", 2, 2, ""),
                         "<draw type='t' size='1'><sprite sheet='s' frame='3'>"
                         "<animation frames='2-0' loop='false' when='Age.n >= 7'/>"
                         "<animation frames='0 1' rate='5' when='Age.n >= 1'/></sprite></draw>");
    cr_assert_str_eq(film(e, 12).text, "wrrggrrbgrrr");
    close_easel(e);
}

Test(sprites, an_animation_moves_between_ticks_and_only_with_the_match)
{
    easel *e =
        open_with("", AT("t", 2, 2, ""),
                  "<draw type='t' size='1'><sprite sheet='s'><animation frames='0-3' rate='20' "
                  "when='Age.n > 2'/></sprite></draw>");
    easel_step(e, 3);
    for (int i = 0; i < 3; i++) {
        e->scene->fraction = i ? 0.75F : 0.25F;
        easel_draw(e);
        cr_assert_eq(letter_at(e, 2, 2), "rgg"[i]);
    }
    close_easel(e);
}

Test(sprites, a_mirror_knows_outer_states_as_well_as_inner_ones)
{
    easel *e = open_with(
        "", AT("t", 2, 2, ""),
        "<draw type='t' size='1'><sprite sheet='s' frame='3'><animation frames='0' state='Day.a'/>"
        "<animation frames='1' state='Day.up'/><animation frames='2' state='Day.down' when='tick > "
        "5'/></sprite></draw>");
    scene_set_viewer(e->scene, 2);
    easel_step(e, 1);
    cr_assert_str_eq(film(e, 7).text, "rrggwbb");
    close_easel(e);
}

Test(sprites, sorting_by_y_mixes_the_types_of_a_layer)
{
    easel *e =
        open_with("", AT("t", 2, 3, "") AT("u", 2, 2, "") AT("t", 5, 2, "") AT("u", 5, 3, ""),
                  "<draw type='t' size='1' y-sort='true'><sprite sheet='s'/></draw><draw "
                  "type='u'><sprite sheet='s' frame='1'/></draw>");
    cr_assert(letter_at(e, 2, 2.5F) == 'r' && letter_at(e, 5, 2.5F) == 'g');
    close_easel(e);
}

Test(sprites, a_click_reaches_a_sprite_that_stands_above_its_place)
{
    easel *e = open_with("", AT("t", 4, 4, ""),
                         "<draw type='t' size='1'><sprite sheet='s' y='-2'/></draw>");
    cr_assert_not_null(scene_pick(e->scene, (point){64, 24}));
    cr_assert_null(scene_pick(e->scene, (point){64, 104}));
    close_easel(e);
}

Test(sprites, a_panel_shows_a_type_or_an_entity_that_has_no_place)
{
    easel *e = open_with("", "<spawn type='card' name='ace'/>",
                         "<draw type='card' size='1'><sprite sheet='s' frame='Age.n'/></draw>");
    easel_step(e, 2);
    const tac_world *world = scene_world(e->scene);
    portrait_draw(e->scene, e->canvas, (box){0, 0, 32, 32}, tac_world_type(world, "card"), 1, 1);
    entity_portrait_draw(e->scene, e->canvas, (box){32, 0, 32, 32}, tac_world_named(world, "ace"));
    ghost_draw(e->scene, e->canvas, (point){5, 5}, tac_world_type(world, "card"), 1);
    canvas_rasterize(e->canvas, e->pixels);
    cr_assert_str_eq(letters_in(e, (box){0, 0, 5, 2}, 5, 2).text, "rrbbk rrbbk");
    rgba ghost = e->pixels[80 * EASEL_SIDE + 80];
    cr_assert(ghost.r > 100 && ghost.r < 160 && !ghost.g);
    close_easel(e);
}

Test(sprites, text_is_upright_and_has_the_entitys_values)
{
    easel *e =
        open_with("", AT("t", 4, 2, GOING(0, 0.125)),
                  "<draw type='t' size='1' turns='true'><text text='{Age.n + 6}' y='2' size='2' "
                  "fill='#00ff00' when='tick > 0'/></draw>");
    cr_assert_eq(letter_at(e, 4, 4.3F), 'k');
    easel_step(e, 1);
    cr_assert_eq(letter_at(e, 4, 4.3F), 'g');
    cr_assert_str_eq(e->harness->blocks.last, "7");
    close_easel(e);
}

Test(sprites, pictures_that_overfill_the_atlas_are_drawn_coarser)
{
    easel *e = open_with("", AT("t", 2, 2, ""),
                         "<draw type='t' size='1'><sprite file='four.png'/></draw>");
    canvas *c = e->canvas;
    for (int32_t frame = 0; frame < 2; frame++) {
        canvas_begin(c, EASEL_SIDE, EASEL_SIDE, 1);
        cr_assert_eq(c->atlas.coarseness, 0);
        cr_assert_null(atlas_add(&c->atlas, 99, ATLAS_SIDE, ATLAS_SIDE));
    }
    easel_draw(e);
    cr_assert(c->atlas.coarseness == 1 && !c->atlas.full);
    cr_assert_str_eq(quarters(e, 2, 2).text, "rg bw");
    close_easel(e);
}

Test(sprites, a_burst_flies_out_and_is_gone_after_its_life_or_a_seek)
{
    easel *e = open_with(
        "", AT("t", 1, 4, ""),
        "<draw type='t'/><particles event='pop' count='20' speed='10' spread='0' life='0.5' "
        "size='1' "
        "fill='#ff0000' end-fill='#ff0000'/>");
    easel_step(e, 1);
    cr_assert_eq(e->scene->particles.count, 0);
    easel_step(e, 3);
    cr_assert_eq(e->scene->particles.count, 20);
    /* After 0.3 s, at speeds from 3 to 10, they are from 0.9 to 3 units on. */
    cr_assert_str_eq(letters_in(e, (box){0, 3, 6, 2}, 3, 1).text, "krk");
    easel_step(e, 4);
    cr_assert_eq(e->scene->particles.count, 0);
    close_easel(e);
}

Test(sprites, a_stream_has_its_rate_while_it_holds_and_a_seek_clears_it)
{
    easel *e = open_with(
        "", AT("t", 4, 4, ""),
        "<draw type='t'><particles rate='25' life='10' when='tick > 2 and 12 >= tick'/></draw>");
    easel_step(e, 14);
    cr_assert_eq(e->scene->particles.count, 25);
    cr_assert(tac_match_step(e->match, NULL));
    easel_step(e, 1);
    cr_assert_eq(e->scene->particles.count, 0);
    close_easel(e);
}

Test(sprites, particles_are_limited_and_fog_hides_them)
{
    easel *e = open_with(
        "<component class='Seen'/>", AT("t", 4, 4, ""),
        "<draw type='t'><particles rate='1000' life='10' size='0'/><particles rate='1000' "
        "life='10' size='0'/></draw>"
        "<particles event='pop'/><particles rises='Age.n' for='t'/>");
    scene_set_viewer(e->scene, 2);
    easel_step(e, 3);
    cr_assert_eq(e->scene->particles.count, 0);
    scene_set_viewer(e->scene, 1);
    easel_step(e, 45);
    cr_assert_eq(e->scene->particles.count, 8192);
    close_easel(e);
}
