/* The Moving AI benchmark's formats: .map, a grid of letters, and .scen, trips across one. */
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "content/maps/reader.h"

static const char *text_at(tac_source_span spot) { return spot.source->text + spot.offset; }

static tac_source_span trimmed(tac_source_span spot)
{
    while (spot.length && tac_is_space(text_at(spot)[spot.length - 1])) spot.length--;
    while (spot.length && tac_is_space(*text_at(spot))) spot.offset++, spot.length--;
    return spot;
}

/* Moves on to the next line that is not blank, and trims the space round it. `*next` starts at
 * 0. */
static bool next_line(const tac_source *source, int32_t *next, tac_source_span *line)
{
    while (*next < source->size) {
        int32_t length = (int32_t)strcspn(source->text + *next, "\n");
        tac_source_span found = trimmed((tac_source_span){source, *next, length});
        *next += length + 1;
        if (!found.length) continue;
        *line = found;
        return true;
    }
    return false;
}

/* Takes the first word off a line. */
static tac_source_span take_word(tac_source_span *line)
{
    tac_source_span word = {line->source, line->offset, 0};
    while (word.length < line->length && !tac_is_space(text_at(word)[word.length])) word.length++;
    *line = trimmed(
        (tac_source_span){line->source, line->offset + word.length, line->length - word.length});
    return word;
}

static tac_source_span take_last_word(tac_source_span *line)
{
    int32_t start = line->length;
    while (start && !tac_is_space(text_at(*line)[start - 1])) start--;
    tac_source_span word = {line->source, line->offset + start, line->length - start};
    *line = trimmed((tac_source_span){line->source, line->offset, start});
    return word;
}

static bool is_word(tac_source_span spot, const char *word)
{
    if ((size_t)spot.length != strlen(word)) return false;
    for (int32_t i = 0; i < spot.length; i++)
        if (tac_to_lower(text_at(spot)[i]) != word[i]) return false;
    return true;
}

static bool parse_count(tac_source_span spot, int32_t *value)
{
    return tac_int_parse(text_at(spot), (size_t)spot.length, value) && *value >= 0;
}

/* Returns how many bytes of a word a message shows, for "%.*s". */
static int shown(tac_source_span spot) { return tac_min(spot.length, 40); }

static bool read_header(tac_map_reader *reader, const tac_source *source, int32_t *next,
                        tac_map *map)
{
    int32_t width = 0;
    int32_t height = 0;
    tac_source_span line = {source};
    tac_source_span larger = line;
    while (next_line(source, next, &line)) {
        tac_source_span value = line;
        tac_source_span key = take_word(&value);
        int32_t *side = is_word(key, "width") ? &width : is_word(key, "height") ? &height : NULL;
        if (is_word(key, "map") && width && height)
            return tac_map_set_size(reader, map, width, height, larger);
        if (side && parse_count(value, side) && *side) {
            if (*side == tac_max(width, height)) larger = value;
            continue;
        }
        if (is_word(key, "type") && is_word(value, "octile")) continue;

        if (side)
            tac_mistakes_error(reader->report, value,
                               "'%.*s' is not a number of cells from 1 to %d", shown(value),
                               text_at(value), TAC_MAX_MAP_SIDE);
        else if (is_word(key, "type"))
            tac_mistakes_error(reader->report, value,
                               "a map of type '%.*s' is not supported; only 'octile' is",
                               shown(value), text_at(value));
        else if (is_word(key, "map"))
            tac_mistakes_error(reader->report, key, "the map's %s must come before this",
                               height ? "width" : "height");
        else if (is_word(key, "version"))
            tac_mistakes_error(reader->report, key,
                               "this is a .scen file, a list of trips, and not a map");
        else
            tac_mistakes_error(
                reader->report, key,
                "expected 'type', 'height', 'width' or 'map', as in a Moving AI .map, "
                "or a Tiled .tmx or .tmj");
        return false;
    }
    tac_mistakes_error(reader->report, line, "the file ends before the line 'map' and its rows");
    return false;
}

static void read_row(tac_map_reader *reader, tac_source_span line, int32_t y, tac_map *map)
{
    const char *row = text_at(line);
    for (int32_t x = 0; x < tac_min(line.length, map->width); x++) {
        if (row[x] == '.' || row[x] == 'G' || row[x] == 'S') continue;
        if (!strchr("@OTW", row[x])) {
            uint32_t code = 0;
            int size = (int)tac_utf8_next(row + x, (size_t)(line.length - x), &code);
            tac_mistakes_error(
                reader->report, (tac_source_span){line.source, line.offset + x, size},
                "'%.*s' is not a kind of ground: . G S are open, and @ O T W blocked", size,
                row + x);
            return;
        }
        tac_map_block(map, x, y);
    }
    if (line.length != map->width)
        tac_mistakes_error(
            reader->report,
            (tac_source_span){line.source, line.offset + tac_min(line.length, map->width), 1},
            "this row has %d cells, but the map's width is %d", line.length, map->width);
}

void tac_read_moving_ai(tac_map_reader *reader, const tac_source *source, tac_map *map)
{
    int32_t next = 0;
    if (!read_header(reader, source, &next, map)) return;
    tac_source_span line = {source, next - 1};
    int32_t y = 0;
    for (; y < map->height && next_line(source, &next, &line); y++) read_row(reader, line, y, map);
    if (y < map->height)
        tac_mistakes_error(reader->report, line, "the map ends after %d rows, but its height is %d",
                           y, map->height);
    else if (next_line(source, &next, &line))
        tac_mistakes_error(reader->report, line, "the map has more rows than its height of %d",
                           map->height);
    map->tile_count = (int64_t)map->width * map->height;
}

/* --- .scen */

static bool fail_at(tac_source_span spot, tac_error *error)
{
    tac_error_prefix(error, "%s:%d:%d", spot.source->name, tac_source_span_line(spot),
                     tac_source_span_column(spot));
    return false;
}

static bool fail_value(tac_source_span word, const char *what, const char *rule, tac_error *error)
{
    char printable[40];
    tac_text_copy_printable(printable, sizeof printable, text_at(word), (size_t)word.length);
    tac_error_set(error, TAC_ERROR_CONTENT, "the %s is '%s', but must be %s%s", what, printable,
                  rule, tac_text_hint(text_at(word), (size_t)word.length));
    return fail_at(word, error);
}

/* The columns are taken from the right, since the map's path may hold spaces. */
static bool read_trip(const tac_map *map, tac_source_span line, tac_map_trip *trip,
                      tac_error *error)
{
    enum { WIDTH, HEIGHT, START_X, START_Y, GOAL_X, GOAL_Y, LENGTH };
    static const char *const names[] = {"width",   "height", "start x",
                                        "start y", "goal x", "goal y"};
    tac_source_span rest = line;
    tac_source_span bucket = take_word(&rest);
    tac_source_span words[LENGTH + 1];
    for (int c = LENGTH; c >= 0; c--) words[c] = take_last_word(&rest);
    if (!rest.length) {
        tac_error_set(error, TAC_ERROR_CONTENT,
                      "a row has nine columns, with tabs or spaces between: bucket, map, width, "
                      "height, start x and y, goal x and y, and length");
        return fail_at(line, error);
    }
    int32_t values[LENGTH];
    if (!parse_count(bucket, &trip->bucket))
        return fail_value(bucket, "bucket", "a whole number", error);
    for (int c = 0; c < LENGTH; c++)
        if (!parse_count(words[c], &values[c]))
            return fail_value(words[c], names[c], "a whole number from 0 up", error);
    if (!tac_map_parse_number(text_at(words[LENGTH]), (size_t)words[LENGTH].length, 1000000,
                              &trip->length_millionths))
        return fail_value(words[LENGTH], "length", "a number such as 12.5", error);
    if (values[WIDTH] != map->width || values[HEIGHT] != map->height) {
        tac_error_set(error, TAC_ERROR_CONTENT,
                      "this row is for a map of %d by %d cells, but the map is %d by %d",
                      values[WIDTH], values[HEIGHT], map->width, map->height);
        return fail_at(words[WIDTH], error);
    }
    for (int c = START_X; c < LENGTH; c++)
        if (values[c] >= values[c % 2]) return fail_value(words[c], names[c], "on the map", error);
    *trip = (tac_map_trip){
        trip->bucket,   values[START_X],         values[START_Y],           values[GOAL_X],
        values[GOAL_Y], trip->length_millionths, tac_source_span_line(line)};
    return true;
}

typedef TAC_ARRAY(tac_map_trip) trip_list;

static bool read_trips(const tac_map *map, const tac_source *source, trip_list *trips,
                       tac_error *error)
{
    int32_t next = 0;
    tac_source_span line = {source};
    next_line(source, &next, &line);
    tac_source_span version = line;
    if (!is_word(take_word(&version), "version")) {
        tac_error_set(error, TAC_ERROR_CONTENT, "a .scen file starts with the line 'version 1'");
        return fail_at(line, error);
    }
    if (!is_word(version, "1") && !is_word(version, "1.0"))
        return fail_value(version, "version", "1", error);
    for (tac_map_trip trip; next_line(source, &next, &line);) {
        if (!read_trip(map, line, &trip, error)) return false;
        TAC_APPEND(*trips, trip);
    }
    return true;
}

const tac_map_trip *tac_map_read_trips(tac_map *map, const char *name, tac_bytes bytes,
                                       const tac_converter *converter, int32_t *count,
                                       tac_error *error)
{
    *count = 0;
    if (bytes.size > TAC_MAX_CONTENT_BYTES) {
        tac_error_set(error, TAC_ERROR_LIMIT, "%s is larger than the limit of %d MiB", name,
                      TAC_MAX_CONTENT_BYTES >> 20);
        return NULL;
    }
    tac_arena arena = {0};
    trip_list trips = {0};
    const tac_map_trip *kept = NULL;
    const tac_source *source = tac_source_decode(&arena, name, bytes, converter);
    if (tac_source_check(source, error) && read_trips(map, source, &trips, error)) {
        kept = TAC_ARENA_KEEP(&map->arena, trips);
        *count = trips.count;
    }
    free(trips.items);
    tac_arena_free(&arena);
    return kept;
}
