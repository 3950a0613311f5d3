/* The map and the minimap as things to act on: the camera, selecting, and pointing orders. */
#include "screens/stage.h"

#define RECEIPT_SECONDS 0.55F
#define PAN_SPEED 900.0F /* units of the screen a second */

enum { CLICK_SLACK = 5, EDGE = 3, FINEST_CELLS = 14, PANELS_HEIGHT = 92, CLEARANCE = 80 };

static void draw_receipts(stage *st, ui *u)
{
    const scene *s = st->scene;
    int32_t kept = 0;
    for (int32_t i = 0; i < st->orders.receipts.count; i++) {
        receipt r = st->orders.receipts.items[i];
        const piece *target = scene_piece(s, r.aim.target);
        float left = 1 - r.age / RECEIPT_SECONDS;
        point at = to_screen(&s->camera, r.aim.place);
        if (target) {
            bool hostile = target->owner ? !tac_seats_are_friends(scene_world(s), target->owner,
                                                                  st->orders.seat)
                                         : drawing_of(s, target->type)->turns;
            piece_outline(s, u->canvas, target, 3, colour_faded(hostile ? BAD : GOOD, 2 * left));
        } else if (!r.aim.target) {
            canvas_ring(u->canvas, at, 4 + 14 * left, 2, colour_faded(GOOD, 2 * left));
            canvas_disc(u->canvas, at, 3, colour_faded(GOOD, 2 * left));
        }
        r.age += u->elapsed;
        if (r.age < RECEIPT_SECONDS) st->orders.receipts.items[kept++] = r;
    }
    st->orders.receipts.count = kept;
}

/* If the port's new right edge would hide what is selected, moves the view just far enough. */
static void uncover_selection(stage *st, box port)
{
    camera *view = &st->scene->camera;
    point middle;
    if (!selection_middle(&st->selection, st->scene, &middle)) return;
    point at = to_screen(view, middle);
    float overlap = at.x - (port.x + port.w - least(CLEARANCE, port.w / 2));
    if (box_has(view->port, at) && overlap > 0) view->centre.x += overlap / view->zoom;
}

/* The camera aims at the middle of what the panels leave. A panel that opens moves nothing, unless
 * it would hide what is being inspected. */
static void fit_port(stage *st, box port)
{
    camera *view = &st->scene->camera;
    cut_bottom(&port, PANELS_HEIGHT, 0);
    cut_left(&port, st->inspector.edits ? MINIMAP_SIDE + GAP : 0, 0);
    cut_right(&port, st->inspector.open ? INSPECTOR_WIDTH + GAP : 0, 0);
    cut_right(&port, st->shows_figures ? figures_width(st->scene, port.w) + GAP : 0, 0);
    if (st->inspector.open && port.w < view->port.w) uncover_selection(st, port);
    if (port.h == view->port.h) view->centre = to_world(view, box_middle(port));
    view->port = port;
}

box field_draw(stage *st, ui *u)
{
    scene *s = st->scene;
    box room = u->canvas->bounds;
    cut_top(&room, BAR_HEIGHT, 0);
    u->blocked |= st->dialogue != DIALOGUE_NONE;
    fit_port(st, room);
    if (!st->homed) scene_go_home(s, s->viewer);
    st->homed = true;
    if (st->follows) selection_middle(&st->selection, s, &s->camera.centre);
    camera_confine(&s->camera, s->extent);

    scene_draw(s, u->canvas, &st->selection.ids);
    overlays_draw(s, u->canvas, st->inspector.overlays);
    draw_receipts(st, u);
    if (st->boxing) {
        box b = box_of_corners(to_screen(&s->camera, st->box_corner), u->in.pointer);
        canvas_fill(u->canvas, b, colour_faded(WHITE, 0.08F));
        canvas_outline(u->canvas, b, 0, 1, colour_faded(WHITE, 0.85F));
    }
    return box_inset(room, GAP, GAP);
}

static void move_camera(stage *st, ui *u)
{
    scene *s = st->scene;
    box all = u->canvas->bounds;
    point at = u->in.pointer;
    point way = u->focus ? (point){0} : u->in.arrows;
    if (u->in.hovering && !u->held[BUTTON_MIDDLE])
        way = point_add(way, (point){(float)((at.x >= all.w - EDGE) - (at.x < EDGE)),
                                     (float)((at.y >= all.h - EDGE) - (at.y < EDGE))});
    way = point_times(way, PAN_SPEED * u->elapsed);
    if (u->held[BUTTON_MIDDLE] && u->in.kind != INPUT_PRESS) way = point_less(way, u->moved);
    s->camera.centre = point_add(s->camera.centre, point_times(way, 1 / s->camera.zoom));
    st->follows &= way.x == 0 && way.y == 0;

    float finest = FINEST_CELLS * s->terrain.cell;
    if (!u->covered && ui_take(u, INPUT_WHEEL, 0))
        camera_zoom(&s->camera, at, powf(1.18F, u->in.amount), s->extent, finest);
    if (ui_key(u, '=') || ui_key(u, '+'))
        camera_zoom(&s->camera, box_middle(s->camera.port), 1.25F, s->extent, finest);
    if (ui_key(u, '-'))
        camera_zoom(&s->camera, box_middle(s->camera.port), 0.8F, s->extent, finest);
    if (ui_key(u, KEY_HOME)) st->homed = st->follows = false;
}

static void use_groups(stage *st, ui *u)
{
    for (int32_t group = 0; group < GROUP_COUNT; group++) {
        if (ui_control_key(u, '0' + group) || (u->in.shift && ui_key(u, '0' + group)))
            selection_store(&st->selection, group, u->in.shift);
        if (ui_key(u, '0' + group) && selection_recall(&st->selection, st->scene, group))
            selection_middle(&st->selection, st->scene, &st->scene->camera.centre);
    }
}

static void label_pointer(ui *u, tac_colour colour, const char *text)
{
    box b = {u->in.pointer.x + 14, u->in.pointer.y + 16, text_width(u->canvas, SMALL, text) + 12,
             19};
    canvas_rounded(u->canvas, b, 4, colour_faded(WELL, 0.88F));
    text_put(u->canvas, b, pen_at(pen_in(SMALL, colour), ALIGN_MIDDLE), text);
}

static void draw_pointing(stage *st, ui *u, aim at)
{
    const scene *s = st->scene;
    const tac_look_action *armed = st->orders.armed;
    const piece *under = scene_piece(s, at.target);
    if (armed && armed->type) {
        point place = placement_snap(s, armed->type, at.place);
        point half = point_times(scene_type_half(s, armed->type), s->camera.zoom);
        bool clear = placement_is_clear(s, armed->type, armed->ground, place);
        box b = box_round(to_screen(&s->camera, place), 2 * half.x, 2 * half.y);
        ghost_draw(s, u->canvas, place, armed->type, st->orders.seat);
        canvas_fill(u->canvas, b, colour_faded(clear ? GOOD : BAD, clear ? 0.15F : 0.45F));
        canvas_outline(u->canvas, b, 0, 2, clear ? GOOD : BAD);
        if (!clear) label_pointer(u, BAD, "It cannot stand here");
    } else if (armed) {
        canvas_ring(u->canvas, u->in.pointer, 10, 2, ACCENT);
        label_pointer(u, ACCENT, armed->label);
    } else if (under && !st->boxing) {
        const tac_look_action *obvious = orders_obvious(&st->orders, &st->selection, s, at);
        const char *label = drawing_of(s, under->type)->label;
        bool of_it = obvious && tac_look_open_arguments(s->schema, obvious).entity >= 0;
        piece_outline(s, u->canvas, under, 1, colour_faded(WHITE, 0.55F));
        label_pointer(u, INK,
                      of_it ? words_of("%s. Right-click: %s", label, obvious->label).text : label);
    }
}

/* For the map and the minimap alike. */
static void take_orders(stage *st, ui *u, aim at)
{
    orders *o = &st->orders;
    if (o->armed && ui_take(u, INPUT_PRESS, BUTTON_LEFT)) {
        u->pressed_at = (point){-1, -1};
        if (!orders_aim(o, &st->selection, st->scene, at))
            bulletin_say(&st->bulletin, NOTE_REFUSAL, "%s needs another kind of target.",
                         o->armed->label);
    }
    if (!ui_take(u, INPUT_PRESS, BUTTON_RIGHT)) return;
    if (!o->armed) orders_click(o, &st->selection, st->scene, at);
    o->armed = NULL;
}

static void take_selecting(stage *st, ui *u, const piece *under)
{
    scene *s = st->scene;
    if (!u->covered && ui_take(u, INPUT_PRESS, BUTTON_LEFT)) {
        st->boxing = !(under && (u->in.clicks > 1 || u->in.control));
        st->box_corner = to_world(&s->camera, u->in.pointer);
        if (!st->boxing) selection_like(&st->selection, s, under, u->canvas->bounds, u->in.shift);
    }
    if (!st->boxing || u->held[BUTTON_LEFT]) return;
    box b = box_of_corners(to_screen(&s->camera, st->box_corner), u->in.pointer);
    if (most(b.w, b.h) < CLICK_SLACK)
        selection_click(&st->selection, s, u->in.pointer, u->in.shift);
    else
        selection_box(&st->selection, s, b, u->in.shift);
    st->boxing = false;
}

void field_take_input(stage *st, ui *u)
{
    scene *s = st->scene;
    tac_entity self = 0;
    st->boxing &= !u->blocked;
    if (u->blocked) return;
    if (st->orders.armed && (ui_key(u, KEY_ESCAPE) || !orders_offer(&st->orders, &st->selection, s,
                                                                    st->orders.armed, &self)))
        st->orders.armed = NULL;
    move_camera(st, u);
    use_groups(st, u);
    const piece *under = u->covered ? NULL : scene_pick(s, u->in.pointer);
    aim at = {to_world(&s->camera, u->in.pointer), under ? under->id : 0, u->in.shift};
    if (!u->covered) {
        draw_pointing(st, u, at);
        take_orders(st, u, at);
    }
    take_selecting(st, u, under);
}

box minimap_panel(stage *st, ui *u, box room)
{
    scene *s = st->scene;
    canvas *c = u->canvas;
    box panel = {room.x, room.y + room.h - MINIMAP_SIDE, MINIMAP_SIDE, MINIMAP_SIDE};
    box map = minimap_draw(s, c, ui_panel(u, panel, 6));
    camera small = {box_middle(s->extent), map.w / s->extent.w, map};
    c->clip = map;
    canvas_outline(c, box_within(box_to_screen(&small, box_to_world(&s->camera, c->bounds)), map),
                   0, 1, WHITE);
    for (const note *n = st->bulletin.notes; n < st->bulletin.notes + st->bulletin.count; n++)
        if (n->kind == TAC_NOTICE_ALERT && n->placed && note_is_shown(n))
            canvas_ring(c, to_screen(&small, n->place), 14 - 10 * fmodf(n->age, 1), 2, BAD);
    for (int32_t i = 0; i < st->orders.receipts.count; i++)
        if (!st->orders.receipts.items[i].aim.target)
            canvas_ring(c, to_screen(&small, st->orders.receipts.items[i].aim.place), 4, 1.5F,
                        GOOD);
    c->clip = c->bounds;
    point place = to_world(&small, u->in.pointer);
    if (ui_over(u, map)) take_orders(st, u, (aim){place, 0, u->in.shift});
    if (ui_dragged(u, map, "Minimap")) {
        s->camera.centre = place;
        st->follows = false;
    }
    return panel;
}
