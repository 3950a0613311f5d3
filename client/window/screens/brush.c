/* Painting the sandbox's terrain with a round brush. */
#include "base/arrays.h"
#include "screens/app.h"

enum { LEAST_NEW_CELLS = 64, MOST_NEW_CELLS = 256 }; /* along a side of a map that is added */

static const int32_t widths[] = {1, 2, 3, 5, 8, 12, 20, 32}; /* in cells */

static rgba paint_colour(paint kind) { return kind == PAINT_WALL ? BAD : GOOD; }

static void paint_button(ui *u, box *room, brush *b, paint kind, const char *label, rgba swatch)
{
    box row = cut_top(room, 30, 3);
    if (ui_blank_button(u, row, label, b->paint == kind ? IS_ON : IS_FLAT))
        b->paint = b->paint == kind ? PAINT_NOTHING : kind;
    const box sample = box_centred(box_centre(cut_left(&row, 32, 2)), 18, 18);
    canvas_rounded(u->canvas, sample, 3, swatch);
    canvas_outline(u->canvas, sample, 3, 1, DIM);
    text_put(u->canvas, row, BODY, label);
}

void brush_palette(app *a, box room)
{
    ui *u = &a->ui;
    brush *b = &a->sandbox->brush;
    const scene *shown = a->view.scene;
    if (!shown->terrain.columns) {
        cut_top(&room,
                text_wrap(u->canvas, room, QUIET,
                          "This scenario has no map, so there is no ground to paint yet."),
                10);
        if (ui_button(u, cut_top(&room, 30, 0), "Add a map", IS_PLAIN))
            a->view.dialog = DIALOG_ADD_MAP;
        return;
    }
    paint_button(u, &room, b, PAINT_WALL, "Wall", shown->look->blocked);
    paint_button(u, &room, b, PAINT_OPEN, "Open ground", shown->look->ground);
    cut_top(&room, 6, 0);
    const int32_t width = widths[b->size];
    b->size += ui_stepper(u, cut_top(&room, 26, 10), "Brush",
                          string_of("%d cell%s wide", width, width == 1 ? "" : "s").text, true);
    b->size = tac_min(tac_max(b->size, 0), TAC_COUNT(widths) - 1);
    text_wrap(u->canvas, room, QUIET,
              b->paint ? "Drag on the map to paint. Undo takes back a whole stroke. Right-click to "
                         "stop painting."
                       : "Choose what to paint with.");
}

/* --- The stroke. */

/* Returns the brush's middle, in cells. An odd width is centred on a cell, and an even one on a
 * corner, so the shape is always the same. */
static point snapped(const brush *b, point at)
{
    return widths[b->size] % 2 ? (point){floorf(at.x) + 0.5F, floorf(at.y) + 0.5F}
                               : (point){roundf(at.x), roundf(at.y)};
}

static void stamp(brush *b, point at)
{
    const point middle = snapped(b, at);
    const float radius = (float)widths[b->size] / 2;
    const int32_t left = tac_max((int32_t)floorf(middle.x - radius), 0);
    const int32_t right = tac_min((int32_t)ceilf(middle.x + radius), b->columns);
    const int32_t bottom = tac_min((int32_t)ceilf(middle.y + radius), b->rows);
    for (int32_t y = tac_max((int32_t)floorf(middle.y - radius), 0); y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            if (point_length(point_subtract((point){(float)x + 0.5F, (float)y + 0.5F}, middle)) >
                radius)
                continue;
            b->stroke[tac_offset(y, b->columns) + (size_t)x] = true;
            b->left = tac_min(b->left, x);
            b->top = tac_min(b->top, y);
            b->right = tac_max(b->right, x + 1);
            b->bottom = tac_max(b->bottom, y + 1);
        }
    }
}

/* It steps along one axis at a time, so even the finest wall has no diagonal gap. */
static void extend_stroke(brush *b, point to)
{
    const point from = b->last;
    const int32_t steps = (int32_t)ceilf(2 * point_length(point_subtract(to, from)));
    for (int32_t i = 1; i <= steps; i++) {
        const point next = point_lerp(from, to, (float)i / (float)steps);
        stamp(b, (point){next.x, b->last.y});
        stamp(b, next);
        b->last = next;
    }
}

static void begin_stroke(brush *b, const terrain *ground, point at)
{
    b->stroke = tac_allocate(tac_offset(ground->rows, ground->columns), sizeof *b->stroke);
    b->left = b->columns = ground->columns;
    b->top = b->rows = ground->rows;
    b->right = b->bottom = 0;
    b->last = at;
    stamp(b, at);
}

static void end_stroke(sandbox *s)
{
    brush *b = &s->brush;
    tac_ints cells = {0};
    for (int32_t y = b->top; y < b->bottom; y++) {
        for (int32_t x = b->left; x < b->right; x++) {
            if (!b->stroke[tac_offset(y, b->columns) + (size_t)x]) continue;
            TAC_APPEND(cells, x);
            TAC_APPEND(cells, y);
        }
    }
    s->has_commands |=
        tac_sandbox_paint(s->engine, cells.items, cells.count / 2, b->paint == PAINT_WALL) > 0;
    TAC_FREE(cells.items, b->stroke);
    b->stroke = NULL;
}

void brush_take_input(app *a, point place)
{
    ui *u = &a->ui;
    brush *b = &a->sandbox->brush;
    const scene *shown = a->view.scene;
    const terrain *ground = &shown->terrain;
    /* The pointer may be far off the map, where a stroke need not follow it. */
    const int32_t reach = widths[TAC_COUNT(widths) - 1];
    const point at = {
        clamp(place.x / ground->cell, (float)-reach, (float)(ground->columns + reach)),
        clamp(place.y / ground->cell, (float)-reach, (float)(ground->rows + reach))};
    if (ui_key(u, KEY_ESCAPE) || (!u->covered && hotkey_pressed(u, HOTKEY_ORDER))) {
        free(b->stroke);
        b->stroke = NULL;
        b->paint = PAINT_NOTHING;
        return;
    }
    if (!b->stroke && !u->covered && hotkey_pressed(u, HOTKEY_SELECT)) begin_stroke(b, ground, at);
    if (b->stroke) extend_stroke(b, at);
    if (b->stroke && (!hotkey_held(u, HOTKEY_SELECT) || u->blocked)) end_stroke(a->sandbox);
    if (u->covered || u->blocked) return;
    canvas_ring(u->canvas, to_screen(&shown->camera, point_scale(snapped(b, at), ground->cell)),
                max_float((float)widths[b->size] / 2 * ground->cell * shown->camera.zoom, 3), 2,
                paint_colour(b->paint));
}

void brush_draw(const app *a)
{
    const brush *b = &a->sandbox->brush;
    const scene *shown = a->view.scene;
    const float cell = shown->terrain.cell;
    for (int32_t y = b->top; b->stroke && y < b->bottom; y++) {
        const bool *row = b->stroke + tac_offset(y, b->columns);
        for (int32_t x = b->left, start = x; x <= b->right; x++) {
            if (x < b->right && row[x]) continue;
            const box run = {(float)start * cell, (float)y * cell, (float)(x - start) * cell, cell};
            if (x > start)
                canvas_fill(a->ui.canvas, box_to_screen(&shown->camera, run),
                            colour_faded(paint_colour(b->paint), 0.55F));
            start = x + 1;
        }
    }
}

/* --- A game that has no map. */

/* The map starts at the origin, and reaches past everything that has been seen. */
void add_map_dialog(app *a)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    const box extent = a->view.scene->extent;
    const point far = {clamp(extent.x + extent.w, 1, 32000), clamp(extent.y + extent.h, 1, 32000)};
    float cell = 1;
    while (max_float(far.x, far.y) > MOST_NEW_CELLS * cell) cell *= 2;
    const int32_t columns = tac_max((int32_t)ceilf(far.x / cell), LEAST_NEW_CELLS);
    const int32_t rows = tac_max((int32_t)ceilf(far.y / cell), LEAST_NEW_CELLS);

    const float mistake = mistake_height(&s->mistake, NULL, u->canvas, 512);
    box room = ui_dialog(u, 560, 236 + mistake, "Add a map");
    box buttons = cut_bottom(&room, 32, 12);
    mistake_draw(&s->mistake, NULL, u->canvas, cut_bottom(&room, mistake, 0));
    text_wrap(
        u->canvas, room, QUIET,
        string_of("The map is open ground, %d by %d cells, from position 0, 0 to %g, %g. All that "
                  "is beyond it counts as wall.\nOnly things that have Travel or a Collider keep "
                  "out of walls by themselves. A rule can test for one with blocked(x, y).",
                  columns, rows, (double)((float)columns * cell), (double)((float)rows * cell))
            .text);
    const bool adds = ui_button(u, cut_right(&buttons, 130, 8), "Add the map", IS_MAIN);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN)) a->view.dialog = DIALOG_NONE;
    if (!adds || !sandbox_show_change(
                     s, &a->view, tac_sandbox_add_map(s->engine, columns, rows, to_fixed(cell))))
        return;
    a->view.dialog = DIALOG_NONE;
    a->view.homed = false;
    s->brush.paint = PAINT_WALL;
}
