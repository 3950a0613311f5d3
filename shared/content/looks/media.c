/* Opening the pictures and sounds that a look names, and holding them to the limits. */
#include "content/looks/formats.h"
#include "content/looks/reader.h"

static bool open_picture(tac_look_reader *reader, tac_media *media, tac_buffer *copy,
                         tac_error *error)
{
    int32_t size[2];
    if (tac_media_format_of(media->bytes) != TAC_MEDIA_PNG)
        return TAC_FAIL(error, TAC_ERROR_CONTENT, "it is not a PNG file");
    if (!tac_png_measure(media->bytes, size, error)) return false;
    if (size[0] * size[1] > TAC_MAX_PICTURE_PIXELS - reader->pixel_count)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "with it, the game's pictures come to more than the limit of %d pixels",
                        TAC_MAX_PICTURE_PIXELS);
    reader->pixel_count += size[0] * size[1];
    if (reader->loader->desc.checks_media && !tac_png_check(media->bytes, copy, error))
        return false;
    media->width = size[0];
    media->height = size[1];
    return true;
}

static bool open_clip(tac_look_reader *reader, tac_media *media, tac_media_use use,
                      tac_buffer *copy, tac_error *error)
{
    tac_media_format format = tac_media_format_of(media->bytes);
    int32_t longest = use == TAC_USE_MUSIC ? TAC_MAX_MUSIC_SECONDS : TAC_MAX_SOUND_SECONDS;
    float seconds = 0;
    if (format != TAC_MEDIA_WAV && format != TAC_MEDIA_OGG)
        return TAC_FAIL(error, TAC_ERROR_CONTENT, "it is not a WAV or an Ogg Vorbis file");
    if (!reader->loader->desc.checks_media) return true;
    if (format == TAC_MEDIA_WAV ? !tac_wav_check(media->bytes, &seconds, copy, error)
                                : !tac_vorbis_check(media->bytes, &seconds, error))
        return false;
    if (seconds > (float)longest)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "it lasts longer than the limit of %d seconds",
                        longest);
    if (use == TAC_USE_SOUND && reader->sound_seconds + seconds > TAC_MAX_ALL_SOUND_SECONDS)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "with it, the game's sounds last longer than the limit of %d seconds",
                        TAC_MAX_ALL_SOUND_SECONDS);
    if (use == TAC_USE_SOUND) reader->sound_seconds += seconds;
    media->seconds = seconds;
    return true;
}

static tac_media open_media(tac_look_reader *reader, const char *name, bool is_relative,
                            tac_media_use use)
{
    static const char *const nouns[] = {"picture", "sound", "music"};
    tac_media media = {name};
    tac_buffer copy = {0};
    tac_error error = {.message = "it must be named by its path from this file's folder"};
    bool opened = is_relative && tac_embed_media(reader->loader, name, &media.bytes, &error) &&
                  (use == TAC_USE_PICTURE ? open_picture(reader, &media, &copy, &error)
                                          : open_clip(reader, &media, use, &copy, &error));
    if (!opened) {
        copy.size = 0;
        tac_buffer_print(&copy, "the %s %s cannot be used: %s", nouns[use], name, error.message);
        media =
            (tac_media){name, .fault = tac_arena_duplicate(reader->arena, tac_buffer_text(&copy))};
    } else if (copy.size) {
        media.bytes =
            (tac_bytes){tac_arena_copy(reader->arena, copy.data, copy.size, 1), copy.size};
    }
    tac_buffer_free(&copy);
    return media;
}

static tac_media_list *list_of(tac_look_reader *reader, tac_media_use use)
{
    return use == TAC_USE_PICTURE ? &reader->look->pictures : &reader->look->clips;
}

int32_t tac_look_find_media(tac_look_reader *reader, tac_text path, tac_media_use use)
{
    TAC_ASSERT(path.text && path.spot.source);
    tac_media_list *list = list_of(reader, use);
    tac_arena scratch = {0};
    bool is_relative = tac_is_relative_name(path.text);
    const char *name =
        is_relative ? tac_join_names(&scratch, path.spot.source->name, path.text) : path.text;
    int32_t index = tac_names_find(&reader->indexes, (int32_t)use, name);
    if (index < 0) {
        tac_media media =
            open_media(reader, tac_arena_duplicate(reader->arena, name), is_relative, use);
        index = list->count;
        tac_names_add(&reader->indexes, (int32_t)use, media.name, index);
        TAC_APPEND(*list, media);
    }
    tac_arena_free(&scratch);
    return index;
}

int32_t tac_look_media(tac_look_reader *reader, tac_text path, tac_media_use use)
{
    int32_t index = tac_look_find_media(reader, path, use);
    const char *fault = list_of(reader, use)->items[index].fault;
    if (fault) TAC_MEDIA_MISTAKE(reader, path.spot, "%s", fault);
    return index;
}
