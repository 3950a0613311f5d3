/* Input on the map and the minimap: moving the camera, selecting, and aiming orders. */
#include "screens/match_view.h"

#define ORDER_MARKER_SECONDS 0.55F
#define PAN_SPEED 900.0F /* screen units a second */

enum { CLICK_SLACK = 5, EDGE = 3, FINEST_CELLS = 14, PANELS_HEIGHT = 92, CLEARANCE = 80 };
/* How far the view may pass the map's edge. Below, that brings the edge clear of the panels. */
enum { MARGIN = 24, BOTTOM_MARGIN = 110 };

static void draw_order_markers(match_view *mv, ui *u)
{
    const scene *s = mv->scene;
    int32_t kept = 0;
    for (int32_t i = 0; i < mv->orders.order_markers.count; i++) {
        order_marker r = mv->orders.order_markers.items[i];
        const actor *target = scene_actor(s, r.aim.target);
        float left = 1 - r.age / ORDER_MARKER_SECONDS;
        point at = to_screen(&s->camera, r.aim.place);
        if (target) {
            bool hostile = target->owner ? !tac_seats_are_friends(scene_world(s), target->owner,
                                                                  mv->orders.seat)
                                         : drawing_of(s, target->type)->turns;
            actor_outline(s, u->canvas, target, 3, colour_faded(hostile ? BAD : GOOD, 2 * left));
        } else if (!r.aim.target) {
            canvas_ring(u->canvas, at, 4 + 14 * left, 2, colour_faded(GOOD, 2 * left));
            canvas_disc(u->canvas, at, 3, colour_faded(GOOD, 2 * left));
        }
        r.age += u->elapsed;
        if (r.age < ORDER_MARKER_SECONDS) mv->orders.order_markers.items[kept++] = r;
    }
    mv->orders.order_markers.count = kept;
}

/* If the viewport's new right edge would hide the selection, this moves the camera just far
 * enough. */
static void uncover_selection(match_view *mv, box port)
{
    camera *view = &mv->scene->camera;
    point middle;
    if (!selection_middle(&mv->selection, mv->scene, &middle)) return;
    point at = to_screen(view, middle);
    float overlap = at.x - (port.x + port.w - min_float(CLEARANCE, port.w / 2));
    if (box_contains(view->port, at) && overlap > 0) view->centre.x += overlap / view->zoom;
}

/* The camera aims at the middle of the area that the panels leave. Opening a panel does not move
 * the map, unless the panel would hide what is being inspected. */
static void fit_port(match_view *mv, canvas *c, box port)
{
    camera *view = &mv->scene->camera;
    cut_bottom(&port, mv->is_clean ? 0 : PANELS_HEIGHT, 0);
    cut_left(&port, mv->inspector.edits ? MINIMAP_SIDE + GAP : 0, 0);
    cut_right(&port, mv->inspector.open ? INSPECTOR_WIDTH + GAP : 0, 0);
    cut_right(&port, mv->shows_stats ? stats_width(mv->scene, c, port.w) + GAP : 0, 0);
    if (mv->inspector.open && port.w < view->port.w) uncover_selection(mv, port);
    if (port.h == view->port.h) view->centre = to_world(view, box_centre(port));
    view->port = port;
}

/* Moves the camera toward the entity that the look has it follow. The camera jumps there at first,
 * and whenever the entity is a whole view away. */
static void follow_entity(match_view *mv, const ui *u)
{
    scene *s = mv->scene;
    const look_camera *wanted = &s->look->camera;
    int32_t seat = s->viewer ? s->viewer : mv->orders.seat;
    if (!wanted->follows || !seat || mv->roams) return;
    if (wanted->span > 0 && (!mv->homed || mv->screen_width != u->canvas->bounds.w))
        s->camera.zoom = u->canvas->bounds.w / wanted->span;
    mv->screen_width = u->canvas->bounds.w;
    const actor *p = scene_followed(s, seat);
    if (!p || s->story.shot.is_running) return;
    point place = actor_position(s, p);
    float distance = point_length(point_subtract(place, s->camera.centre)) * s->camera.zoom;
    bool jumps = !mv->homed || wanted->smoothing <= 0 || distance > s->camera.port.w;
    s->camera.centre =
        jumps ? place : point_lerp(place, s->camera.centre, expf(-u->elapsed / wanted->smoothing));
}

/* A shot returns to the entity that the camera follows, wherever that has gone meanwhile. */
static void run_shot(match_view *mv)
{
    scene *s = mv->scene;
    const actor *p = s->story.shot.is_running && s->look->camera.follows && !mv->roams
                         ? scene_followed(s, s->viewer ? s->viewer : mv->orders.seat)
                         : NULL;
    const point home = p ? actor_position(s, p) : (point){0};
    story_move_camera(s, p ? &home : NULL);
}

/* A camera that follows an entity keeps it in the middle, wherever it is. */
static void confine_camera(match_view *mv)
{
    scene *s = mv->scene;
    const float margin = MARGIN / s->camera.zoom;
    box area = box_inset(s->extent, -margin, -margin);
    if (!mv->is_clean) area.h += (BOTTOM_MARGIN - MARGIN) / s->camera.zoom;
    if (s->terrain.columns && !mv->follows && (!s->look->camera.follows || mv->roams))
        camera_stop_at_edges(&s->camera, area);
    else
        camera_confine(&s->camera, s->extent);
}

/* Keys and gamepads are offered to the game before anything else, so that its bindings win. */
static void take_bound_keys(match_view *mv, ui *u)
{
    controls_update(&mv->controls, u, !u->blocked && !u->focus);
    bool is_mouse_press = is_mouse_control(u->in.physical) && u->in.value > 0;
    if (is_mouse_press || !controls_take(&mv->controls, mv->scene, &u->in)) return;
    hotkeys_forget(u);
    u->in.kind = INPUT_NONE;
}

/* A press of the mouse is the game's only if no panel has taken it. */
static void take_bound_mouse(match_view *mv, ui *u)
{
    if (u->covered || !u->in.kind || !is_mouse_control(u->in.physical) ||
        !controls_take(&mv->controls, mv->scene, &u->in))
        return;
    if (u->in.kind == INPUT_PRESS) u->held[u->in.code] = false;
    hotkeys_forget(u);
    u->in.kind = INPUT_NONE;
}

box viewport_draw(match_view *mv, ui *u)
{
    TAC_ASSERT(mv->scene);
    scene *s = mv->scene;
    box room = u->canvas->bounds;
    cut_top(&room, BAR_HEIGHT, 0);
    u->blocked |= mv->dialog != DIALOG_NONE;
    take_bound_keys(mv, u);
    story_yield_camera(s);
    fit_port(mv, u->canvas, room);
    if (!mv->homed) s->story.shot.has_home = false;
    if (!mv->homed) scene_go_home(s, s->viewer);
    mv->roams &= mv->homed;
    follow_entity(mv, u);
    mv->homed = true;
    if (mv->follows) selection_middle(&mv->selection, s, &s->camera.centre);
    run_shot(mv);
    confine_camera(mv);
    story_note_camera(s);

    scene_draw(s, u->canvas, &mv->selection.ids);
    overlays_draw(s, u->canvas, mv->inspector.overlays);
    draw_order_markers(mv, u);
    markers_draw(&mv->markers, u->canvas, &s->camera, 26);
    if (mv->boxing) {
        box b = box_of_corners(to_screen(&s->camera, mv->box_corner), u->in.pointer);
        canvas_fill(u->canvas, b, colour_faded(WHITE, 0.08F));
        canvas_outline(u->canvas, b, 0, 1, colour_faded(WHITE, 0.85F));
    }
    return box_inset(room, GAP, GAP);
}

static void pan_camera(match_view *mv, ui *u)
{
    scene *s = mv->scene;
    box all = u->canvas->bounds;
    point at = u->in.pointer;
    point way = {(float)(hotkey_held(u, HOTKEY_VIEW_RIGHT) - hotkey_held(u, HOTKEY_VIEW_LEFT)),
                 (float)(hotkey_held(u, HOTKEY_VIEW_DOWN) - hotkey_held(u, HOTKEY_VIEW_UP))};
    const bool drags = hotkey_held(u, HOTKEY_DRAG_VIEW);
    const bool has_edges = mv->scrolls_at_edges && (s->look->has_panels || !mv->controls.inputs);
    if (has_edges && u->in.hovering && !drags)
        way = point_add(way, (point){(float)((at.x >= all.w - EDGE) - (at.x < EDGE)),
                                     (float)((at.y >= all.h - EDGE) - (at.y < EDGE))});
    way = point_scale(way, PAN_SPEED * mv->scroll_speed * u->elapsed);
    if (drags && u->in.kind != INPUT_PRESS) way = point_subtract(way, u->moved);
    s->camera.centre = point_add(s->camera.centre, point_scale(way, 1 / s->camera.zoom));
    mv->follows &= way.x == 0 && way.y == 0;
    mv->roams |= way.x != 0 || way.y != 0;
}

/* The mouse zooms at the pointer, and the wheel by as much as it has turned. */
static void zoom_camera(scene *s, ui *u, bool is_fixed)
{
    const bool is_mouse = is_mouse_control(control_pressed(&u->in));
    const float step = u->in.kind == INPUT_WHEEL ? powf(1.18F, fabsf(u->in.amount)) : 1.25F;
    const bool zooms_in = hotkey_pressed(u, HOTKEY_ZOOM_IN);
    if (zooms_in || hotkey_pressed(u, HOTKEY_ZOOM_OUT))
        camera_zoom(&s->camera, is_mouse && !is_fixed ? u->in.pointer : box_centre(s->camera.port),
                    zooms_in ? step : 1 / step, s->extent, FINEST_CELLS * s->terrain.cell);
}

static void move_camera(match_view *mv, ui *u)
{
    scene *s = mv->scene;
    bool is_fixed = mv->is_clean && s->look->camera.follows && mv->orders.seat;
    if (!is_fixed) pan_camera(mv, u);
    zoom_camera(s, u, is_fixed);
    if (!hotkey_pressed(u, HOTKEY_RESET_VIEW)) return;
    mv->homed = mv->follows = false;
    s->story.shot = (story_shot){0};
}

static void use_groups(match_view *mv, ui *u)
{
    for (int32_t group = 0; group < GROUP_COUNT; group++) {
        if (!hotkey_pressed(u, (hotkey)(HOTKEY_GROUP_0 + group))) continue;
        if (u->in.control || u->in.shift)
            selection_store(&mv->selection, group, u->in.shift);
        else if (selection_recall(&mv->selection, mv->scene, group))
            selection_middle(&mv->selection, mv->scene, &mv->scene->camera.centre);
    }
}

static void label_pointer(ui *u, rgba colour, const char *text)
{
    box b = {u->in.pointer.x + 14, u->in.pointer.y + 16, text_width(u->canvas, SMALL, text) + 12,
             19};
    canvas_rounded(u->canvas, b, 4, colour_faded(WELL, 0.88F));
    text_put(u->canvas, b, pen_at(pen_in(SMALL, colour), ALIGN_MIDDLE), text);
}

static void draw_pointing(match_view *mv, ui *u, aim at)
{
    const scene *s = mv->scene;
    const look_action *armed = mv->orders.armed;
    const actor *under = scene_actor(s, at.target);
    if (armed && armed->type) {
        point place = placement_snap(s, armed->type, at.place);
        point half = point_scale(scene_type_half(s, armed->type), s->camera.zoom);
        bool clear = placement_is_clear(s, armed->type, armed->ground, place);
        box b = box_centred(to_screen(&s->camera, place), 2 * half.x, 2 * half.y);
        ghost_draw(s, u->canvas, place, armed->type, mv->orders.seat);
        canvas_fill(u->canvas, b, colour_faded(clear ? GOOD : BAD, clear ? 0.15F : 0.45F));
        canvas_outline(u->canvas, b, 0, 2, clear ? GOOD : BAD);
        if (!clear) label_pointer(u, BAD, "It cannot stand here");
    } else if (armed) {
        canvas_ring(u->canvas, u->in.pointer, 10, 2, ACCENT);
        label_pointer(u, ACCENT, armed->label);
    } else if (under && !mv->boxing && !mv->markers.is_armed) {
        const look_action *default_order = orders_default(&mv->orders, &mv->selection, s, at);
        const char *label = drawing_of(s, under->type)->label;
        const short_string key = hotkey_name(u, HOTKEY_ORDER);
        bool of_it = *key.text && default_order && default_order->target_argument >= 0;
        actor_outline(s, u->canvas, under, 1, colour_faded(WHITE, 0.55F));
        label_pointer(u, INK,
                      of_it ? string_of("%s. %s: %s", label, key.text, default_order->label).text
                            : label);
    }
}

/* Handles clicks that give orders, on the map or the minimap. */
static void take_orders(match_view *mv, ui *u, aim at)
{
    orders *o = &mv->orders;
    if (o->armed && hotkey_pressed(u, HOTKEY_SELECT)) {
        u->pressed_at = (point){-1, -1};
        if (!orders_aim(o, &mv->selection, mv->scene, at))
            message_log_print(&mv->log, MESSAGE_REFUSAL, "%s needs another kind of target.",
                              o->armed->label);
    }
    if (!hotkey_pressed(u, HOTKEY_ORDER)) return;
    u->pressed_at = (point){-1, -1};
    if (!o->armed) orders_click(o, &mv->selection, mv->scene, at);
    o->armed = NULL;
}

static void take_selecting(match_view *mv, ui *u, const actor *under)
{
    scene *s = mv->scene;
    if (!u->covered && hotkey_pressed(u, HOTKEY_SELECT)) {
        mv->boxing = !(under && (u->in.clicks > 1 || u->in.control));
        mv->box_corner = to_world(&s->camera, u->in.pointer);
        if (!mv->boxing) selection_like(&mv->selection, s, under, u->canvas->bounds, u->in.shift);
    }
    if (!mv->boxing || hotkey_held(u, HOTKEY_SELECT)) return;
    box b = box_of_corners(to_screen(&s->camera, mv->box_corner), u->in.pointer);
    if (max_float(b.w, b.h) < CLICK_SLACK)
        selection_click(&mv->selection, s, u->in.pointer, u->in.shift);
    else
        selection_box(&mv->selection, s, b, u->in.shift);
    mv->boxing = false;
}

void viewport_take_input(match_view *mv, ui *u)
{
    scene *s = mv->scene;
    tac_entity self = 0;
    mv->boxing &= !u->blocked;
    if (u->blocked) return;
    if (mv->orders.armed &&
        (ui_key(u, KEY_ESCAPE) ||
         !orders_action_state(&mv->orders, &mv->selection, s, mv->orders.armed, &self)))
        mv->orders.armed = NULL;
    if (mv->markers.is_armed && ui_key(u, KEY_ESCAPE)) mv->markers.is_armed = false;
    if (!u->covered) markers_take_input(&mv->markers, u, to_world(&s->camera, u->in.pointer));
    if (!u->covered && mv->markers.is_armed) label_pointer(u, ACCENT, "Click to mark a place");
    if (!mv->orders.armed) take_bound_mouse(mv, u);
    move_camera(mv, u);
    if ((mv->is_clean || !s->has_map) && !mv->orders.armed) return;
    use_groups(mv, u);
    const actor *under = u->covered ? NULL : scene_pick(s, u->in.pointer);
    aim at = {to_world(&s->camera, u->in.pointer), under ? under->id : 0, u->in.shift};
    dragging_take_input(mv, u, at);
    if (!u->covered) {
        draw_pointing(mv, u, at);
        take_orders(mv, u, at);
    }
    if (!mv->is_clean) take_selecting(mv, u, under);
}

box minimap_panel(match_view *mv, ui *u, box room)
{
    scene *s = mv->scene;
    canvas *c = u->canvas;
    if (!s->has_map) return (box){room.x - GAP, room.y + room.h};
    box panel = {room.x, room.y + room.h - MINIMAP_SIDE, MINIMAP_SIDE, MINIMAP_SIDE};
    box map = minimap_draw(s, c, ui_panel(u, panel, 6));
    camera small = {box_centre(s->extent), map.w / s->extent.w, map};
    c->clip = map;
    canvas_outline(
        c, box_intersection(box_to_screen(&small, box_to_world(&s->camera, c->bounds)), map), 0, 1,
        WHITE);
    for (const log_message *n = mv->log.messages; n < mv->log.messages + mv->log.count; n++)
        if (n->kind == TAC_NOTICE_ALERT && n->placed && message_is_shown(n))
            canvas_ring(c, to_screen(&small, n->place), 14 - 10 * fmodf(n->age, 1), 2, BAD);
    for (int32_t i = 0; i < mv->orders.order_markers.count; i++)
        if (!mv->orders.order_markers.items[i].aim.target)
            canvas_ring(c, to_screen(&small, mv->orders.order_markers.items[i].aim.place), 4, 1.5F,
                        GOOD);
    markers_draw(&mv->markers, c, &small, 12);
    c->clip = c->bounds;
    point place = to_world(&small, u->in.pointer);
    if (ui_over(u, map)) markers_take_input(&mv->markers, u, place);
    if (ui_over(u, map)) take_orders(mv, u, (aim){place, 0, u->in.shift});
    if (ui_dragged(u, map, "Minimap") || (ui_over(u, map) && hotkey_pressed(u, HOTKEY_SELECT))) {
        s->camera.centre = place;
        mv->follows = false;
        mv->roams = true;
    }
    return panel;
}
