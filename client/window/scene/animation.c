/* Choosing each sprite's animation and frame. Time here is the match's, so an animation stops in a
 * pause and follows the speed of playback. */
#include "scene/scene.h"

/* The states of one type's actors lie together, by actor and then by sprite. */
static void choose_for_sprite(scene *s, int32_t type, const look_sprite *sprite,
                              sprite_state *first)
{
    int32_t stride = drawing_of(s, type)->sprite_count;
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(s->now.world, type, &rows);
    const double *values = s->values.items;
    tac_formula_evaluate(sprite->frame, s->now.world, s->viewer, ids, rows, 0, s->values.items);
    for (int32_t row = 0, at = 0; row < rows; row++) {
        if (!ids[row]) continue;
        sprite_state *state = first + tac_offset(at++, stride);
        *state = (sprite_state){-1, (int32_t)clamp((float)values[row], -1, 1e9F)};
        for (int32_t a = 0; a < sprite->animation_count && state->animation < 0; a++)
            if (scene_holds(s, sprite->animations[a].when, ids[row])) state->animation = a;
    }
}

void scene_choose_animations(scene *s, int32_t type, actor *first)
{
    const look_drawing *d = drawing_of(s, type);
    int32_t start = s->now.sprites.count;
    if (!d->sprite_count) return;
    for (actor *p = first; p < s->now.actors.items + s->now.actors.count; p++) {
        p->first_sprite = s->now.sprites.count;
        s->now.sprites.count += d->sprite_count;
    }
    TAC_RESERVE(s->now.sprites, s->now.sprites.count);
    for (int32_t i = 0; i < d->sprite_count; i++)
        choose_for_sprite(s, type, &d->sprites[i], s->now.sprites.items + start + i);
}

/* After a jump in time, and for what has only come into sight, nobody knows when an animation
 * began. It then counts from the start of the match. */
void scene_time_animations(scene *s, const actor *p, const actor *was, bool follows)
{
    if (!follows || (!was && p->id <= s->highest_id)) return;
    sprite_state *states = &s->now.sprites.items[p->first_sprite];
    const sprite_state *before =
        was && was->type == p->type ? &s->previous->sprites.items[was->first_sprite] : NULL;
    for (int32_t i = 0; i < drawing_of(s, p->type)->sprite_count; i++)
        states[i].since =
            before && before[i].animation == states[i].animation ? before[i].since : scene_tick(s);
}

int32_t sprite_frame(const scene *s, const look_sprite *sprite, sprite_state state, int32_t key,
                     float fraction)
{
    if (state.animation < 0) return state.frame;
    const look_animation *a = &sprite->animations[state.animation];
    /* The end of a tick belongs to that tick, so a paused match shows no frame early. */
    double ticks = scene_tick(s) - state.since + (double)fraction - 0.001;
    uint64_t step = ticks > 0 ? (uint64_t)(ticks * a->rate / s->tick_rate) : 0;
    uint64_t count = (uint64_t)a->frame_count;
    if (!a->loops) return a->frames[step < count ? step : count - 1];
    if (a->staggers) step += (uint32_t)key * 2654435761U >> 16;
    return a->frames[step % count];
}
