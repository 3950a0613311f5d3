/* Keeping the state of each control, and sampling it for the inputs that it is bound to. */
#include "play/controls.h"

#include <string.h>

#define STICK_DEAD_ZONE 0.2F
#define STICK_FULL 0.95F   /* a worn stick never reaches 1 */
#define AIM_DEAD_ZONE 0.5F /* it is wide, so that a stick that springs back keeps its aim */
#define TRIGGER_DEAD_ZONE 0.1F
#define BUTTON_THRESHOLD 0.3F /* for a trigger that is bound to a button */

/* Each change of an input is recorded, so analogue values move in steps. */
enum { AXIS_STEPS = 16, AIM_DIRECTIONS = 256, POINTER_STEP_PIXELS = 2 };

#define EACH_BINDING(b, c)                                                                         \
    for (const look_binding *(b) = (c)->bindings; (b) && (b) < (c)->bindings + (c)->binding_count; \
         (b)++)

void controls_free(controls *c)
{
    tac_inputs_destroy(c->inputs);
    *c = (controls){0};
}

static void release_all(controls *c)
{
    memset(c->values, 0, sizeof c->values);
    memset(c->tapped, 0, sizeof c->tapped);
    if (c->inputs) tac_inputs_release(c->inputs);
}

void controls_set_seat(controls *c, const scene *s, int32_t seat, tac_commands *out)
{
    if (seat == c->seat) return;
    release_all(c);
    if (c->inputs) tac_inputs_flush(c->inputs, out);
    controls_free(c);
    c->seat = seat;
    c->bindings = s->look->bindings;
    c->binding_count = s->look->binding_count;
    if (seat && s->look->binding_count) c->inputs = tac_inputs_create(scene_world(s), seat);
    release_all(c);
}

void controls_update(controls *c, const ui *u, bool is_active)
{
    if (c->is_active && !is_active) release_all(c);
    c->is_active = is_active;
    controls_move_mouse(c, u->canvas, u->in.pointer);
}

void controls_move_mouse(controls *c, const canvas *screen, point at)
{
    if (at.x != c->pointer.x || at.y != c->pointer.y)
        memset(c->directions, 0, sizeof c->directions);
    c->has_pointer |= box_contains(screen->bounds, at);
    c->pointer = at;
}

bool controls_claim(const controls *c, tac_control control)
{
    if (!c->inputs || !c->is_active) return false;
    EACH_BINDING(b, c)
    {
        if (b->control == control) return true;
    }
    return false;
}

/* Buttons are set at each event and not at each sample, so that no press is lost. */
static void set_buttons(controls *c, const scene *s)
{
    EACH_BINDING(b, c)
    {
        if (tac_command_input(scene_world(s), b->input) != TAC_INPUT_BUTTON) continue;
        bool is_down = false;
        EACH_BINDING(other, c)
        {
            is_down |= other->input == b->input && c->values[other->control] > BUTTON_THRESHOLD;
        }
        tac_inputs_set(c->inputs, b->input, is_down, 0);
    }
}

static void set_control(controls *c, const scene *s, tac_control control, float value)
{
    c->values[control] = value;
    c->tapped[control] |= value > 0 && control < TAC_PAD_LEFT_X;
    set_buttons(c, s);
}

bool controls_take(controls *c, const scene *s, const input *in)
{
    if (!c->inputs || !c->is_active) return false;
    if (in->kind == INPUT_FOCUS_LOST) release_all(c);
    for (int32_t i = TAC_PAD_A; in->kind == INPUT_PAD_LOST && i <= TAC_PAD_RIGHT_TRIGGER; i++)
        set_control(c, s, (tac_control)i, 0);
    if (!in->physical) return false;
    /* Ctrl with a key is the window's, as in Ctrl-Z, unless the game uses Ctrl itself. */
    if (in->control && in->value > 0 && in->physical < TAC_MOUSE_LEFT &&
        !controls_claim(c, TAC_KEY_LEFT_CTRL) && !controls_claim(c, TAC_KEY_RIGHT_CTRL))
        return false;
    if (!in->repeats) set_control(c, s, in->physical, in->value);
    if (in->kind == INPUT_WHEEL) set_control(c, s, in->physical, 0);
    return in->value > 0 && controls_claim(c, in->physical);
}

/* `stick` is 0 for the left and 1 for the right. */
static point stick_position(const controls *c, int32_t stick)
{
    return (point){c->values[TAC_PAD_LEFT_X + 2 * stick], c->values[TAC_PAD_LEFT_Y + 2 * stick]};
}

/* A value must pass the middle between two steps by a margin, so that noise changes nothing. */
static void quantise(controls *c, int32_t control, float value)
{
    if (fabsf(value - c->steps[control]) > 0.75F / AXIS_STEPS)
        c->steps[control] = roundf(value * AXIS_STEPS) / AXIS_STEPS;
}

static void read_analogue_controls(controls *c)
{
    for (int32_t stick = 0; stick < 2; stick++) {
        point raw = stick_position(c, stick);
        float length = point_length(raw);
        float push = clamp((length - STICK_DEAD_ZONE) / (STICK_FULL - STICK_DEAD_ZONE), 0, 1);
        point way = length > 0 ? point_scale(raw, 1 / length) : raw;
        quantise(c, TAC_PAD_LEFT_X + 2 * stick, way.x * push);
        quantise(c, TAC_PAD_LEFT_Y + 2 * stick, way.y * push);
        float step = TURN / AIM_DIRECTIONS;
        if (length > AIM_DEAD_ZONE &&
            point_length(point_subtract(way, c->directions[stick])) > 0.75F * step)
            c->directions[stick] = point_at_angle(roundf(atan2f(way.y, way.x) / step) * step);
        int32_t trigger = TAC_PAD_LEFT_TRIGGER + stick;
        quantise(c, trigger,
                 clamp((c->values[trigger] - TRIGGER_DEAD_ZONE) / (1 - TRIGGER_DEAD_ZONE), 0, 1));
    }
}

/* Opposite directions cancel out. A key that was only tapped counts as held for one tick. */
static float axis_value(const controls *c, int32_t axis)
{
    float lowest = 0;
    float highest = 0;
    EACH_BINDING(b, c)
    {
        if (b->input != axis) continue;
        float value = b->control >= TAC_PAD_LEFT_X ? c->steps[b->control]
                      : c->tapped[b->control]      ? 1
                                                   : c->values[b->control];
        lowest = min_float(lowest, b->sign * value);
        highest = max_float(highest, b->sign * value);
    }
    return lowest + highest;
}

/* With no camera in the look, a stick aims from the seat's oldest entity. */
static const actor *aiming_actor(const controls *c, const scene *s)
{
    if (s->look->camera.follows) return scene_followed(s, c->seat);
    const actor *oldest = NULL;
    EACH_ACTOR(p, s)
    {
        if (p->owner == c->seat && (!oldest || p->id < oldest->id)) oldest = p;
    }
    return oldest;
}

/* Finds where a pointer is in the world. A stick has it from when it is pushed until the mouse next
 * moves. Returns false if neither has given it a place. */
static bool find_pointer(const controls *c, const scene *s, int32_t pointer, point *place)
{
    bool found = false;
    EACH_BINDING(b, c)
    {
        if (b->input != pointer) continue;
        if (b->control == TAC_MOUSE_POINTER) {
            *place = to_world(&s->camera, c->pointer);
            found = c->has_pointer;
            continue;
        }
        point way = c->directions[b->control - TAC_PAD_LEFT_STICK];
        if (way.x == 0 && way.y == 0) continue;
        const actor *from = aiming_actor(c, s);
        if (from) *place = point_add(from->to, point_scale(way, b->reach));
        return from;
    }
    return found;
}

void controls_sample(controls *c, const scene *s, tac_commands *out)
{
    if (!c->inputs) return;
    read_analogue_controls(c);
    float step = exp2f(floorf(log2f(POINTER_STEP_PIXELS / s->camera.zoom)));
    EACH_BINDING(b, c)
    {
        tac_input_kind kind = tac_command_input(scene_world(s), b->input);
        point place = {0};
        if (kind == TAC_INPUT_AXIS)
            tac_inputs_set(c->inputs, b->input, to_fixed(axis_value(c, b->input)), 0);
        if (kind == TAC_INPUT_POINTER && c->is_active && find_pointer(c, s, b->input, &place))
            tac_inputs_set(c->inputs, b->input, to_fixed(roundf(place.x / step) * step),
                           to_fixed(roundf(place.y / step) * step));
    }
    tac_inputs_flush(c->inputs, out);
}

void controls_end_tick(controls *c) { memset(c->tapped, 0, sizeof c->tapped); }
