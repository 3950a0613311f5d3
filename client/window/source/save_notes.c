/* Turning a match view into JSON, and back. */
#include "source/save_notes.h"

#define LARGEST_NUMBER 1e30 /* well within a float */

enum { MAX_HALVINGS = 20, NARROWEST_MAP = 100, WIDEST_CELL = 4000 /* on the screen */ };

static json_t *list_of_ints(const tac_ints *ints)
{
    json_t *list = json_array();
    for (int32_t i = 0; i < ints->count; i++)
        json_array_append_new(list, json_integer(ints->items[i]));
    return list;
}

static int32_t int_of(const json_t *value)
{
    const json_int_t number = json_integer_value(value);
    return number > 0 && number <= INT32_MAX ? (int32_t)number : 0;
}

static float float_of(const json_t *value)
{
    return (float)fmax(fmin(json_number_value(value), LARGEST_NUMBER), -LARGEST_NUMBER);
}

static void read_ints(const json_t *list, tac_ints *ints)
{
    ints->count = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        TAC_APPEND(*ints, int_of(json_array_get(list, i)));
    ids_sort_unique(ints);
}

/* The graphs are stored, and not measured again from the replay, which would lift the fog. */
void save_notes_add_view(json_t *notes, const match_view *mv)
{
    const camera *view = &mv->scene->camera;
    const match_stats *stats = &mv->match_stats;
    json_t *groups = json_array();
    json_t *values = json_array();
    for (int32_t g = 0; g < GROUP_COUNT; g++)
        json_array_append_new(groups, list_of_ints(&mv->selection.groups[g]));
    for (int32_t i = 0; i < stats->values.count; i++)
        json_array_append_new(values, json_real((double)stats->values.items[i]));
    json_object_set_new(notes, "seat", json_integer(mv->selection.seat));
    json_object_set_new(notes, "camera",
                        json_pack("{sfsfsfsb}", "x", (double)view->centre.x, "y",
                                  (double)view->centre.y, "zoom", (double)view->zoom, "roams",
                                  mv->roams));
    json_object_set_new(notes, "selection", list_of_ints(&mv->selection.ids));
    json_object_set_new(notes, "groups", groups);
    json_object_set_new(notes, "graphs",
                        json_pack("{sisoso}", "halvings", stats->halvings, "ticks",
                                  list_of_ints(&stats->ticks), "values", values));
}

static void restore_camera(const json_t *saved, match_view *mv)
{
    scene *s = mv->scene;
    const float zoom = float_of(json_object_get(saved, "zoom"));
    if (zoom * max_float(s->extent.w, s->extent.h) < NARROWEST_MAP ||
        zoom * s->terrain.cell > WIDEST_CELL)
        return;
    s->camera.zoom = zoom;
    s->camera.centre =
        (point){float_of(json_object_get(saved, "x")), float_of(json_object_get(saved, "y"))};
    camera_confine(&s->camera, s->extent);
    mv->roams = json_is_true(json_object_get(saved, "roams"));
    mv->homed = true;
}

static void restore_graphs(const json_t *saved, match_view *mv)
{
    const scene *s = mv->scene;
    const json_t *values = json_object_get(saved, "values");
    match_stats stats = {.halvings = int_of(json_object_get(saved, "halvings"))};
    read_ints(json_object_get(saved, "ticks"), &stats.ticks);
    const int32_t count = stats.ticks.count;
    if (!count || count > MAX_SAMPLES || stats.halvings > MAX_HALVINGS ||
        stats.ticks.items[count - 1] > scene_tick(s) ||
        json_array_size(values) != tac_offset(count, figure_index(s, s->look->figure_count, 0))) {
        match_stats_free(&stats);
        return;
    }
    for (size_t i = 0; i < json_array_size(values); i++)
        TAC_APPEND(stats.values, float_of(json_array_get(values, i)));
    match_stats_free(&mv->match_stats);
    mv->match_stats = stats;
}

void save_notes_restore_view(const json_t *notes, match_view *mv)
{
    TAC_ASSERT(mv->scene);
    selection *sel = &mv->selection;
    if (!notes || int_of(json_object_get(notes, "seat")) != sel->seat) return;
    read_ints(json_object_get(notes, "selection"), &sel->ids);
    for (size_t g = 0; g < GROUP_COUNT; g++)
        read_ints(json_array_get(json_object_get(notes, "groups"), g), &sel->groups[g]);
    selection_prune(sel, mv->scene);
    restore_camera(json_object_get(notes, "camera"), mv);
    restore_graphs(json_object_get(notes, "graphs"), mv);
}

void save_notes_add_speed(json_t *notes, tac_fixed speed)
{
    json_object_set_new(notes, "speed", json_real((double)speed / TAC_ONE));
}

/* A speed that a host cannot choose came from the command line, and the replay has that. */
tac_fixed save_notes_speed(const json_t *notes)
{
    const double speed = json_number_value(json_object_get(notes, "speed"));
    return speed >= 0.25 && speed <= 8 ? (tac_fixed)(speed * TAC_ONE) : 0;
}

/* A path that is not UTF-8 cannot be stored, and then none is. */
void save_notes_add_game(json_t *notes, const game_watch *watch)
{
    const tac_words add_ons = watch->options.extensions.add_ons;
    json_t *paths = json_array();
    bool is_whole = !json_array_append_new(paths, json_string(watch->game));
    for (int32_t i = 0; i < add_ons.count; i++)
        is_whole &= !json_array_append_new(paths, json_string(add_ons.items[i]));
    if (is_whole) json_object_set(notes, "game", paths);
    json_decref(paths);
}

const char *save_notes_game(const json_t *notes, tac_words *add_ons)
{
    const json_t *paths = json_object_get(notes, "game");
    for (size_t i = 1; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (!path) return NULL;
        TAC_APPEND(*add_ons, path);
    }
    return json_string_value(json_array_get(paths, 0));
}
