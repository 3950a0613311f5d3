/* Queueing lines of dialogue, and moving the camera for shots. */
#include <string.h>

#include "scene/scene.h"

#define TRAVEL_SECONDS 0.8F /* that the camera takes each way */

/* --- Dialogue. */

/* Allows 15 characters a second, after a moment in which to notice the line. */
static float reading_seconds(const char *text)
{
    int32_t characters = 0;
    for (; *text; text++) characters += (*text & 0xc0) != 0x80;
    return max_float(1.5F + (float)characters / 15, 3);
}

static void free_line(story_line *line)
{
    widget_set_free(&line->said);
    widget_set_free(&line->answers);
}

static void remove_line(story *t, int32_t index)
{
    story_line *line = &t->lines.items[index];
    free_line(line);
    memmove(line, line + 1, (size_t)(--t->lines.count - index) * sizeof *line);
}

void story_dismiss(story *t)
{
    TAC_ASSERT(t->lines.count);
    remove_line(t, 0);
}

/* Someone who watches every seat is sent a copy of a line for each seat that was told it. */
static bool repeats_a_line(const story *t, const story_line *line)
{
    const shown_widget *said = line->said.rows.items;
    for (int32_t i = 0; i < t->lines.count; i++) {
        const shown_widget *other = t->lines.items[i].said.rows.items;
        if (t->lines.items[i].tick == line->tick && other->look == said->look &&
            !strcmp(other->text, said->text))
            return true;
    }
    return false;
}

static void queue_line(scene *s, int32_t row, int32_t serial)
{
    story *t = &s->story;
    if (t->lines.count == MAX_QUEUED_LINES) return;
    story_line line = {{tac_screen_create_for_line(t->notifier, row)},
                       {tac_screen_create_for_line(t->notifier, row)},
                       .tick = scene_tick(s),
                       serial,
                       tac_notifier_column(t->notifier, TAC_NOTICES_SOUND)[row]};
    widget_set_update(&line.said, s, scene_shown_seat(s));
    if (!line.said.rows.count || (!s->viewer && repeats_a_line(t, &line))) {
        free_line(&line);
        return;
    }
    const shown_widget *said = line.said.rows.items;
    line.seconds_left = said->look->seconds > 0 ? said->look->seconds : reading_seconds(said->text);
    TAC_APPEND(t->lines, line);
}

static void advance_line(scene *s, float seconds, bool can_answer)
{
    story_line *line = s->story.lines.items;
    if (line->sound >= 0)
        TAC_APPEND(s->sounds.cues, (sound_cue){line->sound, scene_tick(s), line->serial});
    line->sound = -1;
    bool asks = line->answers.rows.count ? line->answers.rows.count > 1 : line->said.rows.count > 1;
    if (asks && can_answer && line->said.rows.items->look->seconds == 0) return;
    line->seconds_left -= seconds;
    if (line->seconds_left <= 0) story_dismiss(&s->story);
}

/* --- Shots. */

/* A shot that interrupts another returns to where the first began. */
static void start_shot(scene *s, int32_t row, int32_t serial)
{
    const tac_notifier *n = s->story.notifier;
    story_shot *shot = &s->story.shot;
    if (shot->only_zooms) shot->home.centre = s->camera.centre;
    *shot = (story_shot){true,
                         shot->has_home,
                         .follows = tac_notifier_column(n, TAC_NOTICES_ENTITY)[row],
                         {from_fixed(tac_notifier_column(n, TAC_NOTICES_X)[row]),
                          from_fixed(tac_notifier_column(n, TAC_NOTICES_Y)[row])},
                         from_fixed(tac_notifier_column(n, TAC_NOTICES_SIZE)[row]),
                         .seconds = from_fixed(tac_notifier_column(n, TAC_NOTICES_SECONDS)[row]),
                         serial,
                         shot->home,
                         s->camera,
                         s->camera};
    /* There is nothing to show of an entity that fog hides. */
    if (shot->follows && !scene_actor(s, shot->follows)) shot->place = s->camera.centre;
}

static void turn_back(story_shot *shot, const camera *view)
{
    shot->age = shot->seconds;
    shot->from = *view;
}

static void advance_shot(scene *s, float seconds)
{
    story_shot *shot = &s->story.shot;
    if (shot->age < shot->seconds && shot->age + seconds >= shot->seconds)
        turn_back(shot, &s->camera);
    else
        shot->age += seconds;
}

void story_yield_camera(scene *s)
{
    story_shot *shot = &s->story.shot;
    if (!shot->has_home) return;
    if (s->camera.zoom != shot->left.zoom) {
        *shot = (story_shot){0};
    } else if (!shot->only_zooms &&
               point_length(point_subtract(s->camera.centre, shot->left.centre)) > 0) {
        shot->only_zooms = true;
        turn_back(shot, &s->camera);
    }
}

void story_note_camera(scene *s) { s->story.shot.left = s->camera; }

bool story_move_camera(scene *s, const point *home)
{
    story_shot *shot = &s->story.shot;
    if (!shot->is_running) return false;
    if (!shot->has_home) shot->home = shot->from = s->camera;
    shot->has_home = true;
    if (home) shot->home.centre = *home;
    const actor *followed = shot->follows ? scene_actor(s, shot->follows) : NULL;
    if (followed) shot->place = actor_position(s, followed);

    bool returns = shot->age >= shot->seconds;
    camera to = shot->home;
    if (!returns) to.centre = shot->place;
    if (!returns && shot->span > 0)
        to.zoom = s->camera.port.w / max_float(shot->span, s->terrain.cell);
    float part = clamp(returns ? (shot->age - shot->seconds) / TRAVEL_SECONDS
                               : shot->age / min_float(TRAVEL_SECONDS, shot->seconds / 2),
                       0, 1);
    float eased = part * part * (3 - 2 * part);
    if (!shot->only_zooms) s->camera.centre = point_lerp(shot->from.centre, to.centre, eased);
    s->camera.zoom = part < 1 ? shot->from.zoom * powf(to.zoom / shot->from.zoom, eased) : to.zoom;
    if (returns && part == 1) *shot = (story_shot){0};
    return true;
}

/* --- Both. */

static void cancel(scene *s, int32_t serial)
{
    story *t = &s->story;
    for (int32_t i = t->lines.count - 1; i >= 0; i--)
        if (t->lines.items[i].serial == serial) remove_line(t, i);
    if (t->shot.serial == serial && t->shot.age < t->shot.seconds) turn_back(&t->shot, &s->camera);
}

void story_take(scene *s, const tac_predictor *predictor)
{
    tac_notifier *n = s->story.notifier;
    int32_t count = 0;
    const int32_t *serials =
        predictor ? tac_predictor_read(predictor, TAC_PREDICTOR_EVENT_SERIAL, &count) : NULL;
    count = predictor ? tac_notifier_update_predicted(n, scene_verified_world(s), scene_world(s),
                                                      tac_predictor_events(predictor))
                      : tac_notifier_update(n, scene_world(s));
    for (int32_t row = 0; row < count; row++) {
        int32_t seat = tac_notifier_column(n, TAC_NOTICES_SEAT)[row];
        int32_t event = tac_notifier_column(n, TAC_NOTICES_EVENT)[row];
        int32_t serial = serials && event >= 0 ? serials[event] : 0;
        if (seat && seat != scene_shown_seat(s)) continue;
        if (tac_notifier_column(n, TAC_NOTICES_KIND)[row] == TAC_NOTICE_SHOT)
            start_shot(s, row, serial);
        else
            queue_line(s, row, serial);
    }
    if (!predictor) return;
    const int32_t *cancelled = tac_predictor_read(predictor, TAC_PREDICTOR_CANCELLED, &count);
    for (int32_t i = 0; i < count; i++) cancel(s, cancelled[i]);
}

void story_drop(scene *s)
{
    story_shot *shot = &s->story.shot;
    while (s->story.lines.count) remove_line(&s->story, s->story.lines.count - 1);
    if (shot->has_home) s->camera.zoom = shot->home.zoom;
    if (shot->has_home && !shot->only_zooms) s->camera.centre = shot->home.centre;
    *shot = (story_shot){0};
}

void story_advance(scene *s, float seconds, bool can_answer)
{
    if (s->story.lines.count) advance_line(s, seconds, can_answer);
    if (s->story.shot.is_running) advance_shot(s, seconds);
}

void story_free(story *t)
{
    for (int32_t i = 0; i < t->lines.count; i++) free_line(&t->lines.items[i]);
    free(t->lines.items);
    tac_notifier_destroy(t->notifier);
}
