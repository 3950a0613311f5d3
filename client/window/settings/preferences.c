/* What each setting is called in the file, and which values it may have. */
#include "settings/preferences.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "platform/clock.h"

#define STORE_DELAY_SECONDS 0.4F

/* The screens are laid out for the first size, and still fit in the second. */
enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, LEAST_WIDTH = 1066, LEAST_HEIGHT = 660 };
enum { CLOSING_TRIES = 200, CLOSING_WAIT_NS = 10000000 };

static const preference_info infos[PREFERENCE_COUNT] = {
    [PREFERENCE_VOLUME] = {"volume", "Volume", 0, 100, 100},
    [PREFERENCE_SOUND_VOLUME] = {"sound_volume", "Sounds", 0, 100, 100},
    [PREFERENCE_MUSIC_VOLUME] = {"music_volume", "Music", 0, 100, 100},
    [PREFERENCE_SCALE] = {"scale", "Size of the interface", 50, 400, 0},
    [PREFERENCE_FULL_SCREEN] = {"full_screen", "Full screen", 0, 1, 0},
    [PREFERENCE_SCROLL_SPEED] = {"scroll_speed", "Scrolling speed", 25, 300, 100},
    [PREFERENCE_EDGE_SCROLLING] = {"edge_scrolling", "Scroll at the edges", 0, 1, 1},
};

const preference_info *preference_info_of(preference which) { return &infos[which]; }

/* A later format may have values that mean nothing here, and those are not mistakes. */
static void refuse(preferences *p, const char *id, const char *remedy)
{
    if (!p->file.problem.status && !settings_file_is_later(&p->file))
        tac_error_set(&p->file.problem, TAC_ERROR_MALFORMED,
                      "The setting \"%s\" has its default for now. %s It is in %s", id, remedy,
                      p->file.path);
}

static int32_t read_value(preferences *p, preference which)
{
    const preference_info *info = &infos[which];
    const json_t *value = json_object_get(p->file.document, info->id);
    const bool has_auto = which == PREFERENCE_SCALE;
    const double number = json_number_value(value);
    if (!value || (has_auto && json_is_string(value) &&
                   tac_text_equal_ignoring_case(json_string_value(value), "auto")))
        return info->usual;
    if (info->high == 1 && json_is_boolean(value)) return json_is_true(value);
    if (info->high > 1 && json_is_number(value) && number >= info->low && number <= info->high &&
        number == floor(number))
        return (int32_t)number;
    refuse(p, info->id,
           info->high == 1 ? "It must be true or false, with no quotes."
                           : string_of("It must be %sa whole number from %d to %d, with no quotes.",
                                       has_auto ? "\"auto\", or " : "", info->low, info->high)
                                 .text);
    return info->usual;
}

static void read_name(preferences *p)
{
    const json_t *name = json_object_get(p->file.document, "name");
    if (!name || (json_is_string(name) && TAC_LABEL_SET(p->name, json_string_value(name)))) return;
    p->name[0] = '\0';
    refuse(
        p, "name",
        string_of("It must be one line of at most %d bytes, in quotes.", TAC_NAME_SIZE - 1).text);
}

static void remark_on(preferences *p, const char *key, tac_suggestion *near)
{
    if (!*p->remark.text)
        p->remark = string_of("The file's \"%.60s\" is kept, but is not a setting%s", key,
                              tac_suggestion_or(near, "."));
}

static void check_members(preferences *p)
{
    static const char *const others[] = {"format", "name", "keys", "games"};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(p->file.document, key, value)
    {
        tac_suggestion near = {.word = key};
        bool is_known = false;
        for (int32_t i = 0; i < PREFERENCE_COUNT + TAC_COUNT(others); i++) {
            const char *id = i < PREFERENCE_COUNT ? infos[i].id : others[i - PREFERENCE_COUNT];
            is_known |= !strcmp(id, key);
            tac_suggestion_consider(&near, id);
        }
        if (!is_known) remark_on(p, key, &near);
        if ((!strcmp(key, "keys") || !strcmp(key, "games")) && !json_is_object(value))
            refuse(p, key, "It must be an object, in braces.");
    }
}

void preferences_open(preferences *p)
{
    *p = (preferences){.revision = 1};
    settings_file_open(&p->file);
    if (settings_file_is_later(&p->file))
        p->remark = string_of("The file is from a later release. What this one lacks is kept.");
    for (int32_t i = 0; i < PREFERENCE_COUNT; i++) p->values[i] = read_value(p, (preference)i);
    read_name(p);
    check_members(p);
}

void preferences_close(preferences *p)
{
    for (int32_t tries = 0; !settings_file_store(&p->file) && tries < CLOSING_TRIES; tries++)
        tac_sleep_ns(CLOSING_WAIT_NS);
    if (p->file.problem.status) tac_warn("%s", p->file.problem.message);
    settings_file_close(&p->file);
}

void preferences_advance(preferences *p, float seconds)
{
    if (p->store_seconds <= 0) return;
    p->store_seconds -= seconds;
    if (p->store_seconds <= 0 && !settings_file_store(&p->file))
        p->store_seconds = STORE_DELAY_SECONDS;
}

static void change(preferences *p, const char *const *keys, json_t *value)
{
    settings_file_set(&p->file, keys, value);
    p->store_seconds = STORE_DELAY_SECONDS;
}

void preferences_set(preferences *p, preference which, int32_t value)
{
    const preference_info *info = &infos[which];
    TAC_ASSERT(value == info->usual || (value >= info->low && value <= info->high));
    p->values[which] = value;
    change(p, (const char *[]){info->id, NULL},
           info->high == 1                       ? json_boolean(value)
           : which == PREFERENCE_SCALE && !value ? json_string("auto")
                                                 : json_integer(value));
}

void preferences_set_name(preferences *p, const char *name)
{
    TAC_LABEL_SET(p->name, name);
    change(p, (const char *[]){"name", NULL}, *p->name ? json_string(p->name) : NULL);
}

/* --- Keys. */

typedef struct key_path {
    const char *keys[4];
} key_path;

/* With a NULL id, the path is that of the whole keymap. */
static key_path path_of(const keymap *map, const char *id)
{
    return map->game ? (key_path){{"games", map->game, id}} : (key_path){{"keys", id}};
}

/* Returns what is wrong with a stored list of chords, or NULL. One string may stand for a list. */
static const char *read_chords(const json_t *stored, const key_row *row, chord_list *chords)
{
    const size_t count = json_is_array(stored) ? json_array_size(stored) : 1;
    for (size_t i = 0; i < count; i++) {
        const char *text =
            json_string_value(json_is_array(stored) ? json_array_get(stored, i) : stored);
        if (!text || !chords_parse(chords, text))
            return "It must be a list of at most 8 keys, such as [\"f5\", \"ctrl+q\"].";
    }
    const char *objection = NULL;
    for (int32_t i = 0; !objection && i < chords->count; i++)
        objection = key_row_objection(row, chords->items[i]);
    return objection;
}

static void check_ids(preferences *p, const keymap *map)
{
    const char *id = NULL;
    json_t *value = NULL;
    json_t *stored = settings_file_get(&p->file, path_of(map, NULL).keys);
    json_object_foreach(stored, id, value)
    {
        tac_suggestion near = {.word = id};
        bool is_known = false;
        EACH_KEY_ROW(row, map)
        {
            is_known |= !strcmp(row->id, id);
            tac_suggestion_consider(&near, row->id);
        }
        if (!is_known) remark_on(p, id, &near);
    }
}

/* Mistakes are reported only on a keymap's first reading, so that each is reported once. */
bool preferences_read_keys(preferences *p, keymap *map)
{
    if (map->revision == p->revision) return false;
    EACH_KEY_ROW(row, map)
    {
        const json_t *stored = settings_file_get(&p->file, path_of(map, row->id).keys);
        chord_list chords = {0};
        const char *fault = stored ? read_chords(stored, row, &chords) : NULL;
        row->chords = stored && !fault ? chords : row->defaults;
        if (fault && !map->revision) refuse(p, row->id, fault);
    }
    if (!map->revision && !map->game) check_ids(p, map);
    map->revision = p->revision;
    return true;
}

/* Defaults are not stored, so a row that has them follows a later version of the game. */
void preferences_set_keys(preferences *p, const keymap *map, key_row *row, chord_list chords)
{
    json_t *list = chords_equal(&chords, &row->defaults) ? NULL : json_array();
    for (int32_t i = 0; list && i < chords.count; i++)
        json_array_append_new(list, json_string(chord_format(chords.items[i]).text));
    row->chords = chords;
    change(p, path_of(map, row->id).keys, list);
    p->revision++;
}

/* By default, a larger window gets larger panels, and also more room between them. */
float preferences_scale(const preferences *p, int32_t width, int32_t height)
{
    const float ratio = min_float((float)width / USUAL_WIDTH, (float)height / USUAL_HEIGHT);
    const float largest = min_float((float)width / LEAST_WIDTH, (float)height / LEAST_HEIGHT);
    const float chosen = (float)p->values[PREFERENCE_SCALE] / 100;
    /* In a small window, text shrinks only as far as the screens need it to. */
    return max_float(chosen > 0  ? min_float(chosen, largest)
                     : ratio > 1 ? max_float(1 + (ratio - 1) * 0.7F, ratio * 0.88F)
                                 : min_float(largest, 1),
                     0.1F);
}
