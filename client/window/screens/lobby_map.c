/* The lobby's picture of the map that will be played, with its starts. */
#include <xxhash.h>

#include "screens/app.h"

/* The scene is shown no tick. It is only given the ground, to draw as the game's look says. */
static void set_ground(scene *s, const tac_lobby_map *map, tac_ints *blocked)
{
    const rgba colours[] = {s->look->ground, s->look->blocked};
    uint64_t key = hash_combine(XXH3_64bits(colours, sizeof colours), (uint64_t)map->width);
    key = hash_combine(key, XXH3_64bits(map->blocked.data, map->blocked.size));
    s->terrain.cell = from_fixed(map->cell_size);
    s->extent =
        (box){0, 0, (float)map->width * s->terrain.cell, (float)map->height * s->terrain.cell};
    if (s->terrain.key == key) return;

    int32_t words = (map->width + 31) / 32;
    int32_t bytes = (map->width + 7) / 8;
    blocked->count = 0;
    for (int32_t i = 0; i < words * map->height; i++) {
        const uint8_t *row = map->blocked.data + tac_offset(i / words, bytes);
        uint32_t word = 0;
        for (int32_t at = i % words * 4; at < tac_min(i % words * 4 + 4, bytes); at++)
            word |= (uint32_t)row[at] << at % 4 * 8;
        TAC_APPEND(*blocked, tac_int_wrap(word));
    }
    const tac_tile_map *tiles = s->look->tiles;
    s->terrain =
        (terrain){map->width,
                  map->height,
                  s->terrain.cell,
                  blocked->items,
                  key,
                  tiles && tiles->grid.width == map->width && tiles->grid.height == map->height};
}

/* A scenario with no map is pictured by a match that is started here, with a seed of its own. */
void lobby_map_advance(app *a, const tac_lobby *lobby)
{
    preview *p = &a->preview;
    const tac_lobby_map *map = tac_seat_lobby_map(a->session->seat);
    TAC_ASSERT(p->own_content);
    if (map && p->match) {
        scene_destroy(p->scene);
        tac_match_destroy(p->match);
        *p = (preview){p->own_content};
    }
    if (!p->scene && !map && !tac_content_generates_map(p->own_content))
        preview_start(p, 1, lobby->seat_count);
    if (!p->scene)
        p->scene = scene_create(tac_content_empty_world(p->own_content),
                                tac_content_bundle(p->own_content));
    if (map) set_ground(p->scene, map, &a->choices.blocked);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        scene_colour_seat(p->scene, seat, lobby->seats[seat - 1].colour);
}

static void draw_map(const scene *s, canvas *c, box b, const tac_lobby_map *map)
{
    camera view = {box_centre(s->extent), .port = b};
    view.zoom = zoom_to_fit(&view, s->extent);
    box clip = c->clip;
    box whole = box_to_screen(&view, s->extent);
    c->clip = box_intersection(whole, clip);
    ground_draw_small(s, c, whole);
    int32_t type = 0;
    rgba colour = {0};
    /* The starts come first in the list, and are drawn last. */
    for (int32_t i = map->mark_count - 1; i >= 0; i--) {
        const tac_map_mark *mark = &map->marks[i];
        point at = to_screen(&view, (point){from_fixed(mark->x), from_fixed(mark->y)});
        if (!mark->type) {
            canvas_disc(c, at, 9, colour_faded(NIGHT, 0.85F));
            icon_put(c, ICON_STAR, at, 6, WHITE);
        } else if (mark->type < s->type_count && drawing_of(s, mark->type)->selectable) {
            if (mark->type != type) colour = unowned_colour(c, drawing_of(s, type = mark->type));
            canvas_strip(c, box_centred(at, 3, 3), colour);
        }
    }
    c->clip = clip;
}

static void draw_buttons(app *a, box row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    box last =
        cut_right(&row, lobby->has_last_map ? (row.w - 8) / 2 : 0, lobby->has_last_map ? 8.0F : 0);
    if (ui_button(u, row, "New map", IS_PLAIN))
        lobby_ask(a, (tac_request){TAC_REQUEST_MAP, .value = TAC_MAP_NEW});
    if (!lobby->has_last_map) return;
    ui_tip(u, last, "Last map", "Play the last match's map again.");
    if (ui_button(u, last, "Last map", IS_PLAIN))
        lobby_ask(a, (tac_request){TAC_REQUEST_MAP, .value = TAC_MAP_LAST});
}

void lobby_map_draw(app *a, box room, const tac_lobby *lobby)
{
    canvas *c = a->ui.canvas;
    const scene *s = a->preview.scene;
    const tac_lobby_map *map = tac_seat_lobby_map(a->session->seat);
    bool has_starts = map && map->mark_count && !map->marks[0].type && !lobby->resumed;
    if (lobby->generates_map && !lobby->resumed && session_is_host(a->session))
        draw_buttons(a, cut_bottom(&room, 28, 8), lobby);
    short_string about =
        string_of("%s%s%s", a->choices.about.text, *a->choices.about.text && has_starts ? " " : "",
                  has_starts ? "Players start at the stars." : "");
    pen p = pen_at(SMALL, ALIGN_MIDDLE);
    text_wrap(c, cut_bottom(&room, text_height(c, room.w, p, about.text), 6), p, about.text);
    if (s && a->preview.match)
        minimap_draw(s, c, room);
    else if (s && map && s->terrain.columns && room.h > 0)
        draw_map(s, c, room, map);
}
