/* Playing sounds and music through SDL_mixer. A voice is one of its channels. It mixes floats,
 * which cannot overflow, and the limiter then brings the sum into range. */
#include <SDL.h>
#include <SDL_mixer.h>
#include <string.h>

#include "sdl/sdl.h"
#include "sound/samples.h"

enum { BLOCK_PAIRS = 1024, PAIR_BYTES = 2 * sizeof(float), STOP_MILLISECONDS = 30 };

typedef struct audio {
    bool is_open;
    TAC_ARRAY(Mix_Chunk *) clips; /* an item may be NULL */
    struct {
        Mix_Chunk *chunk;
        TAC_ARRAY(float) samples;
    } repitched[VOICE_COUNT];
    Mix_Music *music;
    tac_buffer music_file; /* which SDL_mixer reads as it plays */
    float limiter_gain;    /* only the audio thread uses it */
} audio;

static void limit(void *context, Uint8 *stream, int size)
{
    audio *a = context;
    samples_limit((float *)(void *)stream, size / PAIR_BYTES, &a->limiter_gain);
}

static bool open_device(void *context)
{
    audio *a = context;
    a->is_open = !SDL_InitSubSystem(SDL_INIT_AUDIO) &&
                 !Mix_OpenAudioDevice(SAMPLE_RATE, AUDIO_F32SYS, 2, BLOCK_PAIRS, NULL, 0);
    if (!a->is_open) return false;
    Mix_AllocateChannels(VOICE_COUNT);
    Mix_SetPostMix(limit, a);
    return true;
}

/* SDL_mixer chooses a decoder by the file's first bytes, which the library has found to be those of
 * WAV or Vorbis. A clip that proves longer than it declared is dropped. */
static void load(void *context, int32_t clip, tac_bytes file, float seconds)
{
    audio *a = context;
    Mix_Chunk *chunk = Mix_LoadWAV_RW(SDL_RWFromConstMem(file.data, (int)file.size), 1);
    if (chunk && (float)chunk->alen > (seconds + 0.25F) * SAMPLE_RATE * PAIR_BYTES) {
        Mix_FreeChunk(chunk);
        chunk = NULL;
    }
    while (a->clips.count <= clip) TAC_APPEND(a->clips, NULL);
    a->clips.items[clip] = chunk;
}

static void unload(void *context)
{
    audio *a = context;
    Mix_HaltChannel(-1);
    while (a->clips.count) Mix_FreeChunk(a->clips.items[--a->clips.count]);
}

static void set_gains(void *context, int32_t channel, gains g)
{
    (void)context;
    float loudest = clamp(max_float(g.left, g.right), 0, 1);
    int volume = (int)ceilf(loudest * MIX_MAX_VOLUME);
    float scale = volume ? 255.0F * MIX_MAX_VOLUME / (float)volume : 0;
    Mix_Volume(channel, volume);
    Mix_SetPanning(channel, (Uint8)clamp(g.left * scale + 0.5F, 0, 255),
                   (Uint8)clamp(g.right * scale + 0.5F, 0, 255));
}

/* SDL_mixer cannot change a pitch, so the voice, which must be silent, gets a copy of its own. */
static Mix_Chunk *at_pitch(audio *a, int32_t channel, const Mix_Chunk *chunk, float pitch)
{
    int32_t count = (int32_t)(chunk->alen / PAIR_BYTES);
    Mix_FreeChunk(a->repitched[channel].chunk);
    TAC_RESERVE(a->repitched[channel].samples, 2 * (int32_t)(count / (double)pitch + 2));
    float *samples = a->repitched[channel].samples.items;
    count = samples_repitch((const float *)(const void *)chunk->abuf, count, pitch, samples);
    return a->repitched[channel].chunk =
               Mix_QuickLoad_RAW((Uint8 *)samples, (Uint32)count * PAIR_BYTES);
}

/* Halting a channel takes its panning away, so that comes first. */
static void play(void *context, int32_t channel, int32_t clip, float pitch, gains g)
{
    audio *a = context;
    Mix_Chunk *chunk = clip < a->clips.count ? a->clips.items[clip] : NULL;
    Mix_HaltChannel(channel);
    if (chunk && pitch != 1) chunk = at_pitch(a, channel, chunk, pitch);
    if (!chunk) return;
    set_gains(a, channel, g);
    Mix_PlayChannel(channel, chunk, 0);
}

static void stop(void *context, int32_t channel)
{
    (void)context;
    Mix_FadeOutChannel(channel, STOP_MILLISECONDS);
}

static void play_music(void *context, tac_bytes file)
{
    audio *a = context;
    Mix_FreeMusic(a->music);
    a->music = NULL;
    a->music_file.size = 0;
    if (!file.size) return;
    tac_buffer_append(&a->music_file, file.data, file.size);
    a->music = Mix_LoadMUSType_RW(SDL_RWFromConstMem(a->music_file.data, (int)file.size),
                                  memcmp(file.data, "RIFF", 4) ? MUS_OGG : MUS_WAV, 1);
    if (a->music) Mix_PlayMusic(a->music, -1);
}

static void set_music_gain(void *context, float gain)
{
    (void)context;
    Mix_VolumeMusic((int)(clamp(gain, 0, 1) * MIX_MAX_VOLUME + 0.5F));
}

audio_backend audio_create(void)
{
    audio *a = TAC_NEW(audio);
    a->limiter_gain = 1;
    return (audio_backend){a,         open_device, load,       unload,        play,
                           set_gains, stop,        play_music, set_music_gain};
}

void audio_destroy(audio_backend backend)
{
    audio *a = backend.context;
    if (a->is_open) {
        unload(a);
        play_music(a, (tac_bytes){0});
        for (int32_t i = 0; i < VOICE_COUNT; i++) Mix_FreeChunk(a->repitched[i].chunk);
        Mix_CloseAudio();
        Mix_Quit();
    }
    for (int32_t i = 0; i < VOICE_COUNT; i++) free(a->repitched[i].samples.items);
    tac_buffer_free(&a->music_file);
    free(a->clips.items);
    free(a);
}
