/* The user's settings that are kept between runs. */
#ifndef TACTUS_WINDOW_SETTINGS_PREFERENCES_H
#define TACTUS_WINDOW_SETTINGS_PREFERENCES_H

#include "play/keymap.h"
#include "settings/settings_file.h"

/* Each is a percentage, or a switch that is 0 or 1. */
typedef enum preference {
    PREFERENCE_VOLUME,
    PREFERENCE_SOUND_VOLUME,
    PREFERENCE_MUSIC_VOLUME,
    PREFERENCE_SCALE, /* of the interface, or 0 to follow the window's size */
    PREFERENCE_FULL_SCREEN,
    PREFERENCE_SCROLL_SPEED,
    PREFERENCE_EDGE_SCROLLING,
    PREFERENCE_COUNT,
} preference;

typedef struct preference_info {
    const char *id, *label;
    int32_t low, high, usual; /* a switch's `high` is 1 */
} preference_info;

typedef struct preferences {
    /* Writing one of these directly changes it for this run alone. */
    int32_t values[PREFERENCE_COUNT];
    char name[TAC_NAME_SIZE]; /* or "" */

    settings_file file;
    short_string remark; /* on what the file has that this release leaves unused, or "" */
    int32_t revision;    /* counts the changes to keys, from 1 */
    float store_seconds; /* until the changes are stored, or 0 */
} preferences;

const preference_info *preference_info_of(preference which);

/* A value that cannot be used gets its default, and sets `file.problem`. */
void preferences_open(preferences *p);
/* Stores any changes that are waiting. */
void preferences_close(preferences *p);
/* Lets time pass. Changes are stored once they stop coming, so that a slider is written once. */
void preferences_advance(preferences *p, float seconds);

void preferences_set(preferences *p, preference which, int32_t value);
void preferences_set_name(preferences *p, const char *name);
/* Gives every row of a keymap its stored chords, or else its defaults. Returns false, and does
 * nothing, if no key has changed since the last call for that keymap. */
bool preferences_read_keys(preferences *p, keymap *map);
void preferences_set_keys(preferences *p, const keymap *map, key_row *row, chord_list chords);

/* Returns the pixels in one unit of the interface, for a window of this size in pixels. A scale
 * that the user has chosen is lowered if the screens would not fit. */
float preferences_scale(const preferences *p, int32_t width, int32_t height);

#endif
