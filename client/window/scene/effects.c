/* Taking each tick's sounds and bursts of particles, and taking them back if a prediction of them
 * was wrong. */
#include "scene/scene.h"

enum { MAX_CUES = 1 << 14 }; /* a scene that nobody listens to never has its queue emptied */

void scene_drop_effects(scene *s)
{
    s->particles.count = s->sounds.cues.count = 0;
    story_drop(s);
    s->sounds.has_jumped = s->effects_tick >= 0;
}

/* A notifier gives (0, 0) both for no place and for that one. */
static bool is_placed(const scene *s, point place, tac_entity entity)
{
    return place.x != 0 || place.y != 0 || scene_actor(s, entity) ||
           frame_actor(s->previous, entity);
}

/* `serials` has one for each event that the notifier was given, or is NULL. */
static void take_rows(scene *s, const tac_notifier *notifier, int32_t count, const int32_t *serials)
{
    const int32_t *columns[TAC_NOTICES_COLUMN_COUNT];
    for (int32_t c = 0; c < TAC_NOTICES_COLUMN_COUNT; c++)
        columns[c] = tac_notifier_column(notifier, (tac_notice_column)c);
    for (int32_t row = 0; row < count; row++) {
        int32_t sound = columns[TAC_NOTICES_SOUND][row];
        int32_t particles = columns[TAC_NOTICES_PARTICLES][row];
        int32_t event = columns[TAC_NOTICES_EVENT][row];
        int32_t serial = serials && event >= 0 ? serials[event] : 0;
        tac_entity entity = columns[TAC_NOTICES_ENTITY][row];
        point place = {from_fixed(columns[TAC_NOTICES_X][row]),
                       from_fixed(columns[TAC_NOTICES_Y][row])};
        bool placed = is_placed(s, place, entity);
        if (sound >= 0 && s->sounds.cues.count < MAX_CUES)
            TAC_APPEND(s->sounds.cues,
                       (sound_cue){sound, scene_tick(s), serial,
                                   placed && s->look->sounds[sound].is_placed, place});
        if (particles >= 0 && placed)
            particles_burst(s, (burst){particles, columns[TAC_NOTICES_SIZE][row] / TAC_ONE, serial,
                                       entity, place,
                                       hash_combine((uint64_t)scene_tick(s), (uint64_t)row)});
    }
}

static void take_cancellations(scene *s, const tac_predictor *predictor)
{
    int32_t count = 0;
    const int32_t *cancelled = tac_predictor_read(predictor, TAC_PREDICTOR_CANCELLED, &count);
    for (int32_t i = 0; i < count; i++) {
        particles_cancel(s, cancelled[i]);
        if (s->sounds.cancelled.count < MAX_CUES) TAC_APPEND(s->sounds.cancelled, cancelled[i]);
    }
}

/* A prediction may repeat a tick, or skip or go back by a few, and still be no jump. */
void scene_take_effects(scene *s, const tac_predictor *predictor)
{
    int32_t ticks = scene_tick(s) - s->effects_tick;
    bool jumps =
        s->effects_tick < 0 ||
        (predictor ? abs(ticks) > tac_max(s->tick_rate, TAC_MAX_PREDICTED_TICKS) : ticks != 1);
    if (jumps) scene_drop_effects(s);
    s->effects_tick = scene_tick(s);
    particles_advance(s, jumps ? 1 : ticks);
    int32_t count = 0;
    const int32_t *serials =
        predictor ? tac_predictor_read(predictor, TAC_PREDICTOR_EVENT_SERIAL, &count) : NULL;
    count = predictor
                ? tac_notifier_update_predicted(s->effects, scene_verified_world(s), scene_world(s),
                                                tac_predictor_events(predictor))
                : tac_notifier_update(s->effects, scene_world(s));
    take_rows(s, s->notifier, s->notice_count, serials);
    take_rows(s, s->effects, count, serials);
    story_take(s, predictor);
    if (predictor) take_cancellations(s, predictor);
}
