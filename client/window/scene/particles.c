/* Emitting and drawing particles. What is random about one is a hash of where and when it began,
 * and its age is match time, so a replay always shows it the same. */
#include "scene/scene.h"

enum { LARGEST_BURST = 512 };

/* Returns the next number from 0 to 1. */
static float next_random(uint64_t *state)
{
    *state = hash_combine(*state, 0x5851f42d4c957f2d);
    return (float)(*state >> 32 & 0xffff) / 0xffff;
}

/* The last half of the room is kept for what is in view, or nearly. */
static bool has_room_at(const scene *s, point place)
{
    box port = s->camera.port;
    return s->particles.count < MAX_PARTICLES / 2 ||
           (s->particles.count < MAX_PARTICLES &&
            box_contains(box_inset(port, -port.w / 4, -port.h / 4), to_screen(&s->camera, place)));
}

/* Adds a particle whose `origin` is its emitter's place. `emitter` may be NULL. */
static void emit(scene *s, particle p, const actor *emitter, uint64_t *random)
{
    const look_particles *kind = &s->look->particles[p.kind];
    point ahead = {1, 0};
    point side = {0, 1};
    if (emitter && drawing_of(s, emitter->type)->rotates) {
        ahead = emitter->facing;
        side = (point){-ahead.y, ahead.x};
        if (emitter->heads_left) side = point_scale(side, -1);
    } else if (emitter && emitter->heads_left) {
        ahead.x = -1;
    }
    point half = emitter ? emitter->half : (point){1, 1};
    point scatter = point_at_angle(TURN * next_random(random));
    scatter = point_scale(scatter, kind->radius * sqrtf(next_random(random)));
    p.origin = point_add(point_add(p.origin, scatter),
                         point_add(point_scale(ahead, kind->offset.x * half.x),
                                   point_scale(side, kind->offset.y * half.y)));
    point way = point_at_angle((kind->direction + kind->spread * (next_random(random) - 0.5F)) *
                               TURN / 360);
    way = point_scale(way, kind->speed * (0.3F + 0.7F * next_random(random)));
    p.velocity = point_add(point_scale(ahead, way.x), point_scale(side, way.y));
    p.life = kind->life * (0.6F + 0.4F * next_random(random));
    p.tick = scene_tick(s);
    p.owner = seat_colour(s, emitter ? emitter->owner : 0);
    TAC_APPEND(s->particles, p);
}

/* The entity may have been removed on this tick. */
void particles_burst(scene *s, burst b)
{
    const actor *emitter = scene_actor(s, b.entity);
    if (!emitter) emitter = frame_actor(s->previous, b.entity);
    for (int32_t i = 0; i < tac_min(b.count, LARGEST_BURST) && has_room_at(s, b.place); i++)
        emit(s, (particle){b.place, .kind = b.kind, .serial = b.serial}, emitter, &b.seed);
}

/* Each actor has its own phase, so that slow streams do not all emit on the same tick. */
static void emit_stream(scene *s, const actor *p, int32_t kind, int32_t ticks)
{
    const look_particles *stream = &s->look->particles[kind];
    uint64_t random = hash_combine((uint32_t)p->key, (uint64_t)kind);
    double phase = next_random(&random);
    double rate = (double)stream->rate / s->tick_rate;
    int32_t count = (int32_t)(floor(phase + rate * scene_tick(s)) -
                              floor(phase + rate * (scene_tick(s) - ticks)));
    if (!count || !has_room_at(s, p->to) || !scene_holds(s, stream->when, p->id)) return;
    random = hash_combine(random, (uint64_t)scene_tick(s));
    for (int32_t i = 0; i < count && has_room_at(s, p->to); i++) {
        float delay = ((float)i + 0.5F) / (float)count;
        emit(s, (particle){point_lerp(p->from, p->to, delay), .delay = delay, .kind = kind}, p,
             &random);
    }
}

void particles_advance(scene *s, int32_t ticks)
{
    int32_t tick = scene_tick(s);
    int32_t kept = 0;
    for (int32_t i = 0; i < s->particles.count; i++) {
        particle p = s->particles.items[i];
        if ((float)(tick - p.tick - 1) < p.life * (float)s->tick_rate)
            s->particles.items[kept++] = p;
    }
    s->particles.count = kept;
    if (ticks <= 0 || !s->look->particles_count) return;
    EACH_ACTOR(p, s)
    {
        const look_drawing *d = drawing_of(s, p->type);
        for (int32_t i = 0; i < d->stream_count && !p->remembered; i++)
            emit_stream(s, p, d->first_stream + i, tac_min(ticks, s->tick_rate / 10 + 1));
    }
}

void particles_cancel(scene *s, int32_t serial)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < s->particles.count; i++)
        if (s->particles.items[i].serial != serial)
            s->particles.items[kept++] = s->particles.items[i];
    s->particles.count = kept;
}

static rgba colour_at(const look_particles *kind, rgba owner, float part)
{
    rgba first = ink_colour(kind->fill, owner);
    if (kind->fades) return colour_faded(first, 1 - part * part);
    rgba last = ink_colour(kind->end_fill, owner);
    rgba colour = colour_mixed(first, last, part);
    colour.a = (uint8_t)((float)first.a + (float)(last.a - first.a) * part);
    return colour;
}

static void draw_particle(const scene *s, canvas *c, const particle *p, float age)
{
    const look_particles *kind = &s->look->particles[p->kind];
    float part = age / p->life;
    float travel = kind->drag > 0 ? -expm1f(-kind->drag * age) / kind->drag : age;
    point place = point_add(p->origin, point_scale(p->velocity, travel));
    place.y += kind->gravity * age * age / 2;
    point at = to_screen(&s->camera, place);
    float size = (kind->size + (kind->end_size - kind->size) * part) * s->camera.zoom;
    if (!(size > 0) || !boxes_overlap(box_centred(at, size, size), c->clip)) return;
    rgba colour = colour_at(kind, p->owner, part);
    if (!kind->sheet) {
        canvas_disc(c, at, size / 2, colour);
        return;
    }
    int32_t step = tac_min((int32_t)(part * (float)kind->frame_count), kind->frame_count - 1);
    picture_frame frame = sheet_frame(kind->sheet, step < 0 ? 0 : kind->frames[step]);
    const picture_frame *first = &kind->sheet->first;
    size /= (float)tac_max(first->width, first->height);
    box b =
        canvas_pixels(c, box_centred(at, size * (float)first->width, size * (float)first->height));
    picture_put(c, &frame, (quad){{b.x, b.y}, {b.w, 0}, {0, b.h}}, p->owner, colour);
}

void particles_draw(const scene *s, canvas *c)
{
    int32_t tick = scene_tick(s);
    for (int32_t i = 0; i < s->particles.count; i++) {
        const particle *p = &s->particles.items[i];
        float age = ((float)(tick - p->tick) + scene_fraction(s) - p->delay) / (float)s->tick_rate;
        if (age >= 0 && age < p->life) draw_particle(s, c, p, age);
    }
}
