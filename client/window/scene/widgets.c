/* Evaluating a look's widgets. */
#include "scene/scene.h"

enum { MAX_TEXT_BYTES = 1024 };

static const char *format(widget_set *set, int32_t row, int32_t part, const char *name)
{
    char text[MAX_TEXT_BYTES];
    return tac_screen_format(set->screen, row, part, name, text, sizeof text)
               ? tac_arena_duplicate(&set->arena, text)
               : "";
}

static bool holds(const widget_set *set, int32_t row, const tac_formula *condition)
{
    return !condition || tac_screen_evaluate(set->screen, row, condition) != 0;
}

static int32_t whole_value(const widget_set *set, int32_t row, const tac_formula *formula)
{
    return (int32_t)fmin(fmax(tac_screen_evaluate(set->screen, row, formula), -1), INT32_MAX);
}

static const drawing_values *evaluate_picture(widget_set *set, int32_t row, const look_drawing *d)
{
    drawing_values *values = TAC_ARENA_NEW(&set->arena, drawing_values, 1);
    sprite_state *states = TAC_ARENA_NEW(&set->arena, sprite_state, d->sprite_count);
    const char **captions = TAC_ARENA_NEW(&set->arena, const char *, d->caption_count);
    *values = (drawing_values){d, 0, states, captions};
    for (int32_t i = 0; i < d->condition_count; i++)
        values->conditions |= (uint32_t)holds(set, row, d->conditions[i]) << i;
    for (int32_t i = 0; i < d->sprite_count; i++) {
        const look_sprite *sprite = &d->sprites[i];
        states[i] = (sprite_state){-1, whole_value(set, row, sprite->frame)};
        for (int32_t a = 0; a < sprite->animation_count && states[i].animation < 0; a++)
            if (holds(set, row, sprite->animations[a].when)) states[i].animation = a;
    }
    for (int32_t i = 0; i < d->caption_count; i++)
        if (holds(set, row, d->captions[i].when))
            captions[i] = format(set, row, d->captions[i].part, "text");
    return values;
}

static void evaluate_subject(const widget_set *set, const scene *s, int32_t row, shown_widget *w)
{
    int32_t value = whole_value(set, row, w->look->subject);
    w->subject_owner = w->owner;
    if (!w->look->is_of_entity) {
        w->type = value > 0 && value < s->type_count ? value : 0;
    } else if (value > 0 && tac_world_alive(scene_world(s), value)) {
        w->entity = value;
        w->type = tac_world_type_of(scene_world(s), value);
        w->subject_owner = tac_world_owner(scene_world(s), value);
    }
}

static shown_widget evaluate(widget_set *set, const scene *s, int32_t row)
{
    const tac_screen *screen = set->screen;
    const look_widget *look = &s->look->widgets[tac_screen_get(screen, row, TAC_SCREEN_WIDGET)];
    shown_widget w = {look,
                      tac_screen_get(screen, row, TAC_SCREEN_END),
                      tac_screen_get(screen, row, TAC_SCREEN_OWNER),
                      "",
                      "",
                      ""};
    if (look->kind == TAC_WIDGET_PANEL || look->kind == TAC_WIDGET_LIST) return w;
    w.text = format(set, row, look->part, "text");
    w.enabled = holds(set, row, look->enabled);
    w.done = tac_screen_evaluate(screen, row, look->done) != 0;
    w.failed = tac_screen_evaluate(screen, row, look->failed) != 0;
    double full = tac_screen_evaluate(screen, row, look->max);
    if (full > 0)
        w.fullness = clamp((float)(tac_screen_evaluate(screen, row, look->value) / full), 0, 1);
    evaluate_subject(set, s, row, &w);
    if (look->drawing_count) w.picture = evaluate_picture(set, row, look->drawing);
    if (look->kind == TAC_WIDGET_DIALOGUE) w.speaker = format(set, row, look->part, "speaker");
    if (look->kind == TAC_WIDGET_BUTTON) {
        given_arguments *given = TAC_ARENA_NEW(&set->arena, given_arguments, 1);
        given->bits = tac_screen_arguments(screen, row, given->values);
        w.arguments = given;
        w.about = format(set, row, look->part, "about");
    }
    return w;
}

void widget_set_update(widget_set *set, const scene *s, int32_t seat)
{
    TAC_ASSERT(set->screen);
    uint64_t key = hash_combine(s->revision, (uint64_t)s->renamings << 8 | (uint64_t)seat);
    if (key == set->key) return;
    set->key = key;
    set->measured_scale = 0;
    set->rows.count = 0;
    tac_arena_free(&set->arena);
    set->arena = (tac_arena){0};
    int32_t count = tac_screen_update(set->screen, scene_world(s), seat);
    for (int32_t row = 0; row < count; row++) TAC_APPEND(set->rows, evaluate(set, s, row));
}

void widget_set_free(widget_set *set)
{
    tac_screen_destroy(set->screen);
    tac_arena_free(&set->arena);
    free(set->rows.items);
    *set = (widget_set){0};
}
