/* Drawing Tiled maps. The expected pictures follow from Tiled's manual. A cell is one unit of the
 * world, and the ground is black. */
#include "content/content.h"
#include "logic/rules.h"
#include "sim/sim.h"
#include "window/easel.h"
#include <tactus/kit.h>

static const char game[] =
    "<game tick-rate='10' secrets='true'><types><type name='chest'><component "
    "class='Position'/></type></types>"
    "<scenario name='s' min-seats='2'><param name='map' type='text' default='a.tmx'/><map "
    "file='$map'/>"
    "</scenario>"
    "<look><ground fill='#000000' blocked='#ffffff' %s/><draw type='chest'/></look></game>";

/* Tiles 1 to 4 are red, green, blue and white. Tile 5 has all four, in quarters. */
#define TILESETS                                                                                   \
    "<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='four.png'/></tileset>"      \
    "<tileset firstgid='5' tilewidth='8' tileheight='8' tilerendersize='grid'><image "             \
    "source='four.png'/></tileset>"
#define LAYER(attributes, cells)                                                                   \
    "<layer " attributes "><data encoding='csv'>" cells "</data></layer>"

static easel *open_map(const char *body, const char *ground)
{
    tac_buffer text = {0};
    harness *d = harness_open();
    write_picture("four.png", "rg bw", 4);
    write_picture("tall.png", "r g", 4);
    write_picture("spaced.png", "..... .r.g. ..... .b.w. .....", 4);
    write_picture("secret.png", "wbw", 1);
    tac_buffer_print(&text, "<map width='4' height='2' tilewidth='4' tileheight='4'>%s</map>",
                     body);
    write_file("a.tmx", *body == '{' ? body : tac_buffer_text(&text));
    text.size = 0;
    tac_buffer_print(&text, game, ground);
    easel *e = easel_open(d, tac_buffer_text(&text), 32);
    tac_buffer_free(&text);
    return e;
}

static void close_easel(easel *e)
{
    harness *d = e->harness;
    easel_close(e);
    harness_close(d);
}

static short_string cells(easel *e, int32_t parts)
{
    return letters_in(e, (box){0, 0, 4, 2}, 4 * parts, 2 * parts);
}

static bool holds_text(const tac_bundle *bundle, const char *text)
{
    for (int32_t i = 0; i < bundle->files.count; i++) {
        tac_bytes bytes = bundle->files.items[i].bytes;
        if (strstr(bundle->files.items[i].name, text)) return true;
        for (size_t at = 0; at + strlen(text) <= bytes.size; at++)
            if (!memcmp(bytes.data + at, text, strlen(text))) return true;
    }
    return false;
}

/* The whole game must draw this, and the copy that mirrors get must draw the very same pixels. */
static void expect_cells(easel *e, int32_t parts, const char *wanted)
{
    cr_assert_str_eq(cells(e, parts).text, wanted);
    easel *whole = TAC_NEW(easel);
    *whole = *e;
    tac_bundle copy = {0};
    tac_content_make_public(e->content, &copy);
    easel_use_bundle(e, &copy);
    cr_assert_arr_eq(e->pixels, whole->pixels, sizeof e->pixels);
    cr_assert_not(holds_text(&copy, "secret.png"));
    tac_bundle_free(&copy);
    free(whole);
}

Test(tiles, visible_layers_are_drawn_in_order_with_their_tints_and_offsets)
{
    easel *e =
        open_map(TILESETS LAYER("", "1,1,1,0, 4,4,0,0") LAYER("", "0,2,0,0, 0,0,0,0")
                     LAYER("visible='0'", "3,3,3,3, 3,3,3,3") "<group visible='0'>" LAYER(
                         "", "3,3,3,3, 3,3,3,3") "</group>"
                                                 "<group tintcolor='#0000ff' offsetx='4'>" LAYER(
                                                     "offsetx='2'", "0,0,0,0, 4,0,0,0") "</group>",
                 "");
    expect_cells(e, 2, "rrggrrkk rrggrrkk wwwbbkkk wwwbbkkk");
    close_easel(e);
}

Test(tiles, a_layers_opacity_is_multiplied_by_its_groups)
{
    easel *e = open_map(
        TILESETS "<group opacity='0.5'>" LAYER("opacity='0.5'", "1,0,0,0, 0,0,0,0") "</group>", "");
    cr_assert(abs(e->pixels[16 * EASEL_SIDE + 16].r - 64) <= 1);
    expect_cells(e, 1, "?kkk kkkk");
    close_easel(e);
}

/* The first row is plain, and flipped across, down and both. The second adds the diagonal flip. */
Test(tiles, all_eight_flips)
{
    easel *e = open_map(
        TILESETS LAYER(
            "", "5,2147483653,1073741829,3221225477, 536870917,2684354565,1610612741,3758096389"),
        "");
    expect_cells(e, 2, "rggrbwwb bwwbrggr rbbrgwwg gwwgrbbr");
    close_easel(e);
}

Test(tiles, a_tileset_may_have_a_margin_spacing_and_a_transparent_colour)
{
    easel *e = open_map(
        "<tileset firstgid='1' tilewidth='4' tileheight='4' margin='4' spacing='4'>"
        "<image source='spaced.png' trans='00ff00'/></tileset>" LAYER("", "1,2,3,4, 0,0,0,0"),
        "");
    expect_cells(e, 1, "rkbw kkkk");
    close_easel(e);
}

Test(tiles, a_large_tile_of_a_collection_stands_on_its_cells_bottom_left)
{
    easel *e = open_map(
        "<tileset firstgid='1'><tile id='0'><image source='tall.png'/></tile>"
        "<tile id='1'><image source='secret.png'/></tile>"
        "<tile id='7' x='4' y='4' width='4' height='4'><image source='four.png'/></tile></tileset>"
        "<tileset firstgid='9'><tileoffset x='4' y='0'/><tile id='0' y='4' width='4' "
        "height='4'><image source='four.png'/></tile></tileset>" LAYER("",
                                                                       "0,8,9,0, 1,0,536870913,0"),
        "");
    expect_cells(e, 1, "rwkb gkrg");
    close_easel(e);
}

Test(tiles, tile_objects_are_drawn_unless_they_spawn_or_are_hidden)
{
    easel *e = open_map(
        TILESETS
        "<tileset firstgid='9'><tile id='0'><image source='secret.png'/></tile></tileset>"
        "<objectgroup><object gid='5' x='0' y='8' width='8' height='8'/>"
        "<object gid='5' x='8' y='0' width='4' height='4' rotation='90'/>"
        "<object gid='1' x='12' y='4' visible='0'/><object gid='9' type='chest' x='12' y='8'/>"
        "<object type='start' x='9' y='5'/><object type='start' x='9' y='6'/></objectgroup>",
        "");
    expect_cells(e, 2, "rrggbrkk rrggwgkk bbwwkkkk bbwwkkkk");
    tac_bundle copy = {0};
    tac_content_make_public(e->content, &copy);
    cr_assert(!holds_text(&copy, "\"start\"") && copy.files.count == 3);
    tac_content *loaded = tac_bundle_load(&copy, tac_kit(), NULL);
    cr_assert(loaded && !tac_content_rules(loaded)->placement_count);
    tac_content_destroy(loaded);
    tac_bundle_free(&copy);
    close_easel(e);
}

Test(tiles, an_image_layer_may_repeat)
{
    easel *e =
        open_map("<imagelayer offsetx='4' repeatx='1'><image source='four.png'/></imagelayer>"
                 "<imagelayer visible='0'><image source='secret.png'/></imagelayer>",
                 "");
    expect_cells(e, 1, "grgr wbwb");
    close_easel(e);
}

Test(tiles, an_animated_tile_follows_the_match_in_json_too)
{
    easel *e = open_map(
        "{\"width\":4,\"height\":2,\"tilewidth\":4,\"tileheight\":4,\"tilesets\":[{\"firstgid\":1,"
        "\"tilewidth\":4,\"tileheight\":4,\"image\":\"four.png\",\"tiles\":[{\"id\":0,"
        "\"animation\":["
        "{\"tileid\":1,\"duration\":100},{\"tileid\":2,\"duration\":200}]}]}],\"layers\":["
        "{\"type\":\"tilelayer\",\"visible\":true,\"data\":[1,4,0,0,0,0,0,0]},"
        "{\"type\":\"tilelayer\",\"visible\":false,\"data\":[4,4,4,4,4,4,4,4]}]}",
        "");
    for (const char *letter = "gbbg"; *letter; letter++) {
        expect_cells(e, 1, string_of("%cwkk kkkk", *letter).text);
        easel_step(e, 1);
    }
    close_easel(e);
}

Test(tiles, no_seam_shows_at_any_zoom)
{
    easel *e = open_map(TILESETS LAYER("", "1,1,1,1, 1,1,1,1"), "");
    for (int32_t step = 0; step < 24; step++) {
        camera *view = &e->scene->camera;
        view->zoom = 3 * powf(1.21F, (float)step);
        view->centre = (point){2 + 0.013F * (float)step, 1 - 0.007F * (float)step};
        easel_draw(e);
        box map =
            box_intersection(box_inset(box_to_screen(view, e->scene->extent), 2, 2), view->port);
        int32_t wrong = 0;
        for (int32_t y = (int32_t)ceilf(map.y); (float)y < map.y + map.h; y++)
            for (int32_t x = (int32_t)ceilf(map.x); (float)x < map.x + map.w; x++)
                wrong += e->pixels[y * EASEL_SIDE + x].r < 254 || e->pixels[y * EASEL_SIDE + x].g;
        cr_assert_eq(wrong, 0, "at a zoom of %g", (double)view->zoom);
    }
    close_easel(e);
}

Test(tiles, the_minimap_has_the_tiles)
{
    easel *e = open_map(TILESETS LAYER("", "1,2,3,4, 4,3,2,0"), "");
    canvas_begin(e->canvas, EASEL_SIDE, EASEL_SIDE, 1);
    minimap_draw(e->scene, e->canvas, (box){0, 0, 32, 16});
    canvas_rasterize(e->canvas, e->pixels);
    cr_assert_str_eq(letters_in(e, (box){0, 0, 1, 0.5F}, 4, 2).text, "rgbw wbgk");
    close_easel(e);
}

#define WALLS                                                                                      \
    TILESETS "<layer><properties><property name='blocked' value='true'/></properties><data "       \
             "encoding='csv'>1,0,1,0, 0,0,0,0</data></layer>"

Test(tiles, cells_that_are_blocked_or_opened_later_are_plain)
{
    easel *e = open_map(WALLS, "");
    expect_cells(e, 1, "rkrk kkkk");
    tac_world *world = tac_sim_tamper(tac_match_sim(e->match));
    *(int32_t *)tac_world_values(world, TAC_WORLD_TYPE, tac_world_field(world, "Terrain.blocked"))
         .values = 2;
    easel_step(e, 1);
    expect_cells(e, 1, "kwkk kkkk");
    close_easel(e);
}

Test(tiles, the_look_can_keep_the_plain_ground_and_then_carries_no_picture)
{
    easel *e = open_map(WALLS, "tiles='false'");
    cr_assert_eq(letter_at(e, 0.5F, 0.5F), 'w');
    cr_assert_eq(tac_content_bundle(e->content)->files.count, 2);
    close_easel(e);
}

Test(tiles, a_map_whose_pictures_did_not_travel_has_the_plain_ground)
{
    easel *e = open_map(WALLS, "");
    tac_bundle *old = tac_bundle_create(tac_content_bundle(e->content)->files.items, 2);
    easel_use_bundle(e, old);
    cr_assert_eq(letter_at(e, 0.5F, 0.5F), 'w');
    tac_bundle_destroy(old);
    close_easel(e);
}

Test(tiles, a_sandboxs_add_on_keeps_the_tiles_and_so_does_its_public_copy)
{
    easel *e = open_map(WALLS, "");
    harness *d = e->harness;
    easel_close(e);
    harness_go(d, TRANSITION_SANDBOX, "game.xml", "");
    click(d, "Save as an add-on");
    retype(d, "mod");
    d->settings.match.scenario = "sandbox";
    TAC_APPEND(d->settings.match.extensions.add_ons, "mod");
    harness_go(d, TRANSITION_SANDBOX, "game.xml", "");
    cr_assert(d->view->scene->terrain.has_tiles && !d->view->scene->terrain.differs_from_tiles);

    app_go(d->app, TRANSITION_PLAY, "game.xml")->skips_lobby = true;
    UNTIL(d, d->app->session && d->view->scene && scene_tick(d->view->scene) > 0);
    cr_assert(d->view->scene->terrain.has_tiles);
    harness_close(d);
}

Test(tiles, a_picture_that_is_saved_again_is_reloaded)
{
    easel *e = open_map(WALLS, "");
    harness *d = e->harness;
    easel_close(e);
    harness_go(d, TRANSITION_SANDBOX, "game.xml", "");
    press(d, ' ');
    const point cell = {0.5F, 0.5F};
    cr_assert_eq(pixel_at(d, to_screen(&d->view->scene->camera, cell)).r, 255);
    write_picture("four.png", "bg rw", 4);
    for (int i = 0; i < 100 && !was_said(d, "Reloaded four.png."); i++) wait_for(d, 1);
    cr_assert_eq(pixel_at(d, to_screen(&d->view->scene->camera, cell)).b, 255);
    harness_close(d);
}
