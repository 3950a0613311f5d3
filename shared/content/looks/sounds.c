/* Reading a sound's files and settings, and <music>. */
#include "content/looks/reader.h"

enum { USUAL_LIMIT = 3, HIGHEST_LIMIT = 32 };

/* Moves on to the next path. A path may hold spaces, so it runs to the first word that has an
 * extension. */
static bool next_path(tac_arena *arena, tac_text_map *map, tac_text *word, tac_text *path)
{
    tac_text_map start = *map;
    if (!tac_text_next_word(arena, map, word)) return false;
    const int32_t first = map->index;
    for (const char *dot = NULL; !(dot = strrchr(word->text, '.')) || !dot[1] || strchr(dot, '/');)
        if (!tac_text_next_word(arena, map, word)) break;
    const int32_t length = map->index + (int32_t)strlen(word->text) - first;
    *path = (tac_text){tac_arena_text(arena, map->text.text + first, (size_t)length),
                       tac_text_map_spot(&start, first, length)};
    return true;
}

int32_t tac_look_read_sound(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    tac_look *look = reader->look;
    tac_text_map map = {tac_xml_get(node, name)};
    if (!map.text.text || !tac_look_has_room(reader, node, look->sounds.count, TAC_MAX_LOOK_ITEMS))
        return -1;
    tac_ints clips = {0};
    for (tac_text word = {0}, path;
         next_path(reader->arena, &map, &word, &path) &&
         tac_look_has_room(reader, node, clips.count, TAC_MAX_LOOK_ITEMS);)
        TAC_APPEND(clips, tac_look_media(reader, path, TAC_USE_SOUND));
    tac_sound sound = {{TAC_ARENA_KEEP(reader->arena, clips), clips.count}, .command = -1};
    free(clips.items);
    sound.volume = tac_look_number(reader, node, "volume", 0, 1, 1);
    sound.vary = tac_look_number(reader, node, "vary", 0, 0.5F, 0);
    sound.limit = (int32_t)tac_look_number(reader, node, "limit", 1, HIGHEST_LIMIT, USUAL_LIMIT);
    sound.is_placed = tac_read_bool(reader->report, node, "placed", node->element == TAC_XML_SOUND);
    if (!sound.clips.count) {
        TAC_MISTAKE(reader, map.text.spot, "'%s' needs the path of a WAV or Ogg Vorbis file", name);
        return -1;
    }
    TAC_APPEND(look->sounds, sound);
    return look->sounds.count - 1;
}

/* A later look's music is tried first, so that an add-on can replace the game's. */
void tac_look_read_music(tac_look_reader *reader)
{
    for (int32_t i = reader->nodes.count - 1; i >= 0; i--) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element != TAC_XML_MUSIC ||
                !tac_look_has_room(reader, node, reader->look->music.count, TAC_MAX_LOOK_ITEMS))
                continue;
            tac_music music = {tac_look_media(reader, tac_xml_get(node, "file"), TAC_USE_MUSIC)};
            music.volume = tac_look_number(reader, node, "volume", 0, 1, 1);
            music.when = tac_look_condition(reader, node, "when");
            TAC_APPEND(reader->look->music, music);
        }
    }
}
