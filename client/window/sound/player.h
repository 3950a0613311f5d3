/* Deciding what is heard: which of a scene's sounds get a voice, how loud each is in each ear, and
 * which music plays. docs/sound.md describes it. */
#ifndef TACTUS_WINDOW_SOUND_PLAYER_H
#define TACTUS_WINDOW_SOUND_PLAYER_H

#include "scene/scene.h"

enum { VOICE_COUNT = 32 };

/* How loud a sound is in each ear, from 0 to 1. */
typedef struct gains {
    float left, right;
} gains;

/* What makes the sounds. Files are lent only for the call. A zeroed table is silent. */
typedef struct audio_backend {
    void *context;
    /* Is called once, before any other, when there is first something to hear. Returns false if
     * there is no device. */
    bool (*open)(void *context);
    /* Decodes a file as the clip of that number. One that fails plays as silence. */
    void (*load)(void *context, int32_t clip, tac_bytes file, float seconds);
    /* Stops every voice, and forgets every clip. */
    void (*unload)(void *context);
    /* Replaces what the voice is playing. A pitch of 2 is an octave up, and half as long. */
    void (*play)(void *context, int32_t voice, int32_t clip, float pitch, gains g);
    void (*set_gains)(void *context, int32_t voice, gains g);
    void (*stop)(void *context, int32_t voice);
    /* Loops the file in place of the last one, or with no bytes, stops the music. */
    void (*play_music)(void *context, tac_bytes file);
    void (*set_music_gain)(void *context, float gain);
} audio_backend;

/* Each is from 0 to 1, and may be changed at any time. */
typedef struct volumes {
    float master, effects, music;
    bool muted;
} volumes;

typedef struct voice {
    sound_cue cue;
    float loudness;     /* of the sound at its place, before the volumes */
    gains gains;        /* as the backend last had them */
    float age, seconds; /* `seconds` is 0 if the voice is free */
    bool is_new;        /* the backend has yet to hear of it */
} voice;

typedef struct sound_player {
    audio_backend backend;
    volumes volumes;
    bool has_tried_device, has_device, has_clips;
    voice voices[VOICE_COUNT];
    uint64_t random;
    uint64_t music_key; /* of the clip that is playing, or 0 */
    float music_fade;   /* from 0 to 1 */
    float music_volume; /* that its <music> gives */
    float music_gain;   /* as the backend last had it */
} sound_player;

/* Starts with every volume at 1, and no backend. */
void sound_player_init(sound_player *p);
/* Queues the sounds of the orders that the player has just given. */
void sound_queue_orders(scene *s, const tac_commands *orders);
/* Lets time pass, and plays what the scene has queued. `s` is NULL outside a match. While
 * `is_hushed`, only the music plays. */
void sound_player_advance(sound_player *p, scene *s, float seconds, bool is_hushed);

#endif
