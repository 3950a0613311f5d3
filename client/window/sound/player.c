/* Giving voices to the loudest sounds, and fading from one piece of music to the next. */
#include "sound/player.h"

#include "base/arrays.h"

#define FADE_SECONDS 1.0F
#define OLDEST_CUE_SECONDS 0.25F /* an older one is from ticks that a client has raced through */
#define FAINTEST 0.01F           /* a quieter sound gets no voice */
#define WIDEST_PAN 0.8F          /* at the edge of the view, where 1 would be in one ear only */

void sound_player_init(sound_player *p)
{
    *p = (sound_player){.volumes = {1, 1, 1}, .music_gain = -1};
}

static float master_gain(const sound_player *p) { return p->volumes.muted ? 0 : p->volumes.master; }

void sound_queue_orders(scene *s, const tac_commands *orders)
{
    const tac_world *world = scene_world(s);
    for (int32_t n = 0; n < s->look->sound_count; n++) {
        const look_sound *sound = &s->look->sounds[n];
        bool is_due = false;
        for (int32_t i = 0; i < tac_commands_count(orders) && !is_due; i++) {
            const tac_command *order = tac_commands_at(orders, i);
            if (order->kind != sound->command) continue;
            tac_entity self =
                order->unit_count ? order->units[0] : tac_world_seat(world, order->seat);
            is_due = type_is_in(sound->units, tac_world_type_of(world, self)) &&
                     scene_holds(s, sound->when, self);
        }
        if (is_due) TAC_APPEND(s->sounds.cues, (sound_cue){n, scene_tick(s)});
    }
}

/* --- Places. */

/* Returns where a place is in the view, whose sides are at -1 and 1. */
static point place_in_view(const camera *view, point place)
{
    point away = point_scale(point_subtract(place, view->centre), 2 * view->zoom);
    return (point){away.x / max_float(view->port.w, 1), away.y / max_float(view->port.h, 1)};
}

/* A sound falls to three quarters at the edge of the view, and to nothing a whole view further on.
 * It is also quieter while the view is wider than the look's own. */
static float loudness_of(const scene *s, const sound_cue *cue)
{
    const game_look *look = s->look;
    float volume = look->sounds[cue->sound].volume;
    if (!cue->placed) return volume;
    point at = place_in_view(&s->camera, cue->place);
    float distance = max_float(fabsf(at.x), fabsf(at.y));
    float beyond = clamp((3 - distance) / 2, 0, 1);
    float span = look->camera.span > 0 ? look->camera.span : look->span;
    float closeness = span > 0 ? sqrtf(span * s->camera.zoom / max_float(s->camera.port.w, 1)) : 1;
    return volume * (1 - min_float(distance, 1) / 4) * beyond * beyond * clamp(closeness, 0.3F, 1);
}

static gains gains_of(const sound_player *p, const scene *s, const voice *v)
{
    float gain = v->loudness * master_gain(p) * p->volumes.effects;
    float pan =
        v->cue.placed ? WIDEST_PAN * clamp(place_in_view(&s->camera, v->cue.place).x, -1, 1) : 0;
    return (gains){gain * min_float(1 - pan, 1), gain * min_float(1 + pan, 1)};
}

/* --- Voices. */

static void silence(sound_player *p, voice *v)
{
    if (v->seconds > 0) p->backend.stop(p->backend.context, (int32_t)(v - p->voices));
    v->seconds = 0;
}

/* Returns how loud a sound must be to take the voice. An equal one waits until it is half over, so
 * that a battle's sounds are heard and not forever cut short. */
static float claim_of(const voice *v)
{
    return v->is_new        ? v->loudness
           : v->seconds > 0 ? 2 * v->loudness * (1 - v->age / v->seconds)
                            : 0;
}

/* Returns the voice with the least claim among those that the sound may take. */
static voice *weakest_voice(sound_player *p, const scene *s, int32_t sound)
{
    voice *weakest = p->voices;
    voice *weakest_own = NULL;
    int32_t own_count = 0;
    for (voice *v = p->voices; v < p->voices + VOICE_COUNT; v++) {
        if (claim_of(v) < claim_of(weakest)) weakest = v;
        if (v->cue.sound != sound || !(v->is_new || v->seconds > 0)) continue;
        own_count++;
        if (!weakest_own || claim_of(v) < claim_of(weakest_own)) weakest_own = v;
    }
    return weakest_own && own_count >= s->look->sounds[sound].limit ? weakest_own : weakest;
}

/* The cues of one sound mostly come together, so the voice that it may take is kept between them.
 */
static void assign_voices(sound_player *p, const scene *s)
{
    int32_t oldest = scene_tick(s) - (int32_t)(OLDEST_CUE_SECONDS * (float)s->tick_rate) - 1;
    int32_t sound = -1;
    voice *weakest = NULL;
    for (int32_t i = 0; i < s->sounds.cues.count; i++) {
        const sound_cue *cue = &s->sounds.cues.items[i];
        float loudness = loudness_of(s, cue);
        if (cue->tick < oldest || loudness < FAINTEST) continue;
        if (!weakest || cue->sound != sound) weakest = weakest_voice(p, s, sound = cue->sound);
        if (loudness <= claim_of(weakest) || tac_ints_contain(s->sounds.cancelled, cue->serial))
            continue;
        *weakest = (voice){*cue, loudness, .is_new = true};
        weakest = NULL;
    }
}

/* Returns the next number from 0 to just under 1. */
static float next_random(sound_player *p)
{
    p->random = hash_combine(p->random, 1);
    return (float)(p->random >> 32 & 0xffff) / 0x10000;
}

static void start_voice(sound_player *p, const scene *s, voice *v)
{
    const look_sound *sound = &s->look->sounds[v->cue.sound];
    int32_t clip = sound->clips[(int32_t)(next_random(p) * (float)sound->clip_count)];
    float pitch = 1 + sound->vary * (2 * next_random(p) - 1);
    v->is_new = false;
    v->seconds = s->look->clips[clip].seconds / pitch;
    v->gains = gains_of(p, s, v);
    p->backend.play(p->backend.context, (int32_t)(v - p->voices), clip, pitch, v->gains);
}

/* A sound that is playing follows the camera and the volumes. */
static void follow_voice(sound_player *p, const scene *s, voice *v)
{
    v->loudness = loudness_of(s, &v->cue);
    gains g = gains_of(p, s, v);
    if (fabsf(g.left - v->gains.left) + fabsf(g.right - v->gains.right) < 1.0F / 256) return;
    v->gains = g;
    p->backend.set_gains(p->backend.context, (int32_t)(v - p->voices), g);
}

static void load_clips(sound_player *p, const game_look *look)
{
    bool *is_loaded = tac_allocate((size_t)look->clip_count + 1, sizeof *is_loaded);
    for (const look_sound *sound = look->sounds; sound < look->sounds + look->sound_count;
         sound++) {
        for (int32_t i = 0; i < sound->clip_count; i++) {
            const look_clip *clip = &look->clips[sound->clips[i]];
            if (!is_loaded[sound->clips[i]] && clip->file.size)
                p->backend.load(p->backend.context, sound->clips[i], clip->file, clip->seconds);
            is_loaded[sound->clips[i]] = true;
        }
    }
    free(is_loaded);
    p->has_clips = true;
}

static void advance_voices(sound_player *p, const scene *s, float seconds, bool is_hushed)
{
    if (!p->has_clips) load_clips(p, s->look);
    is_hushed |= s->sounds.has_jumped || master_gain(p) * p->volumes.effects <= 0;
    for (voice *v = p->voices; v < p->voices + VOICE_COUNT; v++) {
        v->age += seconds;
        if (v->age >= v->seconds) v->seconds = 0;
        if (is_hushed || tac_ints_contain(s->sounds.cancelled, v->cue.serial)) silence(p, v);
        if (v->seconds > 0) follow_voice(p, s, v);
    }
    if (!is_hushed) assign_voices(p, s);
    for (voice *v = p->voices; v < p->voices + VOICE_COUNT; v++)
        if (v->is_new) start_voice(p, s, v);
}

/* --- Music. */

/* Returns NULL if there is none. Someone who sees every seat hears the music of the first. */
static const look_music *music_wanted(const scene *s)
{
    const tac_world *world = scene_verified_world(s);
    tac_entity self = tac_world_seat(world, tac_max(s->viewer, 1));
    for (const look_music *m = s->look->music; m < s->look->music + s->look->music_count; m++) {
        double holds = 1;
        if (m->when) tac_formula_evaluate(m->when, world, s->viewer, &self, 1, 0, &holds);
        if (holds != 0) return m->clip->file.size ? m : NULL;
    }
    return NULL;
}

static void set_music_gain(sound_player *p)
{
    float gain = p->music_fade * p->music_volume * master_gain(p) * p->volumes.music;
    if (gain != p->music_gain) p->backend.set_music_gain(p->backend.context, gain);
    p->music_gain = gain;
}

/* One piece fades out before the next fades in. If it is wanted again meanwhile, it comes back. */
static void advance_music(sound_player *p, const look_music *wanted, float seconds)
{
    uint64_t key = wanted ? wanted->clip->key : 0;
    float step = seconds / FADE_SECONDS;
    bool stays = key == p->music_key;
    p->music_fade = clamp(p->music_fade + (stays && key ? step : -step), 0, 1);
    if (stays && wanted) p->music_volume += clamp(wanted->volume - p->music_volume, -step, step);
    set_music_gain(p);
    if (stays || p->music_fade > 0) return;
    p->music_key = key;
    p->music_volume = wanted ? wanted->volume : 0;
    p->backend.play_music(p->backend.context, wanted ? wanted->clip->file : (tac_bytes){0});
}

void sound_player_advance(sound_player *p, scene *s, float seconds, bool is_hushed)
{
    TAC_ASSERT(seconds >= 0);
    if (!p->has_tried_device && p->backend.open && s && s->look->clip_count && master_gain(p) > 0) {
        p->has_tried_device = true;
        p->has_device = p->backend.open(p->backend.context);
    }
    if (p->has_clips && (!s || !s->sounds.is_known)) {
        p->backend.unload(p->backend.context);
        p->has_clips = false;
        memset(p->voices, 0, sizeof p->voices);
    }
    if (p->has_device && s) advance_voices(p, s, seconds, is_hushed);
    if (p->has_device) advance_music(p, s ? music_wanted(s) : NULL, seconds);
    if (!s) return;
    s->sounds.cues.count = s->sounds.cancelled.count = 0;
    s->sounds.has_jumped = false;
    s->sounds.is_known = true;
}
