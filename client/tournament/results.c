/* Writing and reading the lines of a results file. */
#include "results.h"

#include <jansson.h>

#include "base/fixed.h"
#include "base/hash.h"
#include "base/text.h"
#include "cli/output.h"
#include "platform/files.h"
#include <tactus/reflect.h>

enum { RESULTS_FORMAT = 1, MAX_FILE_BYTES = 1 << 30, HASH_DIGITS = 16 };

/* --- Writing. */

static void end_line(tac_json *line, tac_buffer *out)
{
    tac_json_end_object(line);
    tac_buffer_print(out, "%s\n", tac_buffer_text(&line->text));
    tac_buffer_free(&line->text);
}

/* The digest covers the game's files and add-ons, and the revisions of its rules and components. */
static uint64_t digest_of(const tac_content *content)
{
    const tac_bundle *bundle = tac_content_bundle(content);
    size_t size = tac_bundle_write(bundle, NULL, 0);
    void *bytes = tac_allocate(size, 1);
    uint64_t digest = tac_hash_bytes(bytes, tac_bundle_write(bundle, bytes, size));
    free(bytes);
    return digest;
}

/* A difference is reported by its first key, so the digest comes after what it also covers. The
 * seed is a string, because many readers of JSON cannot hold 64 bits. */
void results_print_header(const schedule *s, shard part, const tac_content *content,
                          const tac_match_options *options, tac_buffer *out)
{
    tac_buffer seed = {0};
    tac_buffer_print(&seed, "%" PRIu64, s->first_seed);
    tac_json line = tac_line_begin();
    tac_json_int(&line, "format", RESULTS_FORMAT);
    tac_json_int(&line, "shard", part.number);
    tac_json_begin_object(&line, "tournament");
    tac_json_text(&line, "game", tac_world_game(tac_content_empty_world(content)));
    tac_json_text(&line, "scenario", tac_bundle_desc(tac_content_bundle(content)).scenario);
    tac_json_begin_array(&line, "params");
    for (int32_t i = 0; i < options->params.count; i++)
        tac_json_text(&line, NULL, options->params.items[i]);
    tac_json_end_array(&line);
    tac_json_begin_array(&line, "sweeps");
    for (int32_t i = 0; i < s->sweep_count; i++) tac_json_text(&line, NULL, s->sweeps[i].word);
    tac_json_end_array(&line);
    tac_json_begin_array(&line, "levels");
    for (int32_t i = 0; i < s->seats; i++) tac_json_text(&line, NULL, s->levels[i].name);
    tac_json_end_array(&line);
    tac_json_text(&line, "seed", tac_buffer_text(&seed));
    tac_json_int(&line, "seeds", s->seeds);
    tac_json_int(&line, "ticks", options->ticks);
    tac_json_text(&line, "replays", s->replay_folder);
    tac_json_int(&line, "shards", part.count);
    tac_json_text(&line, "version", tac_version());
    tac_json_hash(&line, "digest", digest_of(content));
    tac_json_begin_array(&line, "level_numbers");
    for (int32_t i = 0; i < s->seats; i++) tac_json_int(&line, NULL, s->levels[i].number);
    tac_json_end_array(&line);
    tac_json_end_object(&line);
    end_line(&line, out);
    tac_buffer_free(&seed);
}

void results_print_match(int32_t match, const outcome *result, tac_buffer *out)
{
    TAC_ASSERT(result->kind != OUTCOME_PENDING);
    tac_json line = tac_line_begin();
    tac_json_int(&line, "match", match + 1);
    if (result->kind == OUTCOME_FAILED) {
        tac_json_text(&line, "error", result->message);
        tac_json_int(&line, "status", result->status);
        end_line(&line, out);
        return;
    }
    tac_json_int(&line, "winner", result->winner);
    tac_json_begin_array(&line, "winners");
    for (int32_t seat = 1; seat <= TAC_MAX_SEATS; seat++)
        if (result->winners >> (seat - 1) & 1) tac_json_int(&line, NULL, seat);
    tac_json_end_array(&line);
    tac_json_int(&line, "ticks", result->ticks);
    tac_json_hash(&line, "hash", result->hash);
    tac_json_bool(&line, "waiting", result->is_waiting);
    tac_json_int(&line, "asserts_failed", result->failed_asserts);
    if (result->failed_asserts) tac_json_text(&line, "first_failure", result->message);
    end_line(&line, out);
}

/* --- Reading. */

/* Reads the values of one line. A value that is missing or out of range reads as the least that is
 * allowed, and the first such key is kept, so that a caller checks once. */
typedef struct reader {
    const json_t *object;
    tac_arena *arena;
    const char *bad_key;
} reader;

static bool expect(reader *r, const char *key, bool is_good)
{
    if (!is_good && !r->bad_key) r->bad_key = key;
    return is_good;
}

static int64_t as_number(reader *r, const char *key, const json_t *value, int64_t low, int64_t high)
{
    int64_t number = json_integer_value(value);
    return expect(r, key, json_is_integer(value) && number >= low && number <= high) ? number : low;
}

static const char *as_text(reader *r, const char *key, const json_t *value)
{
    if (!expect(r, key, json_is_string(value))) return "";
    return tac_arena_duplicate(r->arena, json_string_value(value));
}

static int32_t read_int(reader *r, const char *key, int32_t low, int32_t high)
{
    return (int32_t)as_number(r, key, json_object_get(r->object, key), low, high);
}

static const char *read_text(reader *r, const char *key)
{
    return as_text(r, key, json_object_get(r->object, key));
}

static const json_t *read_array(reader *r, const char *key, size_t least, size_t most)
{
    const json_t *array = json_object_get(r->object, key);
    size_t size = json_array_size(array);
    return expect(r, key, json_is_array(array) && size >= least && size <= most) ? array : NULL;
}

static void read_schedule(reader *r, schedule *s)
{
    tac_error ignored;
    const json_t *sweeps = read_array(r, "sweeps", 0, MAX_SWEEPS);
    for (size_t i = 0; i < json_array_size(sweeps); i++)
        expect(r, "sweeps",
               schedule_add_sweep(s, as_text(r, "sweeps", json_array_get(sweeps, i)), &ignored));
    const json_t *names = read_array(r, "levels", 1, TAC_MAX_SEATS);
    size_t seats = json_array_size(names);
    const json_t *numbers = read_array(r, "level_numbers", seats, seats);
    for (size_t i = 0; i < seats; i++) {
        s->levels[i].name = as_text(r, "levels", json_array_get(names, i));
        s->levels[i].number = (int32_t)as_number(r, "level_numbers", json_array_get(numbers, i), 0,
                                                 TAC_MAX_SEATS - 1);
    }
    s->seats = (int32_t)seats;
    const char *seed = read_text(r, "seed");
    expect(r, "seed", tac_unsigned_parse(seed, strlen(seed), &s->first_seed));
    s->seeds = read_int(r, "seeds", 1, MAX_SEEDS);
    if (!json_is_null(json_object_get(r->object, "replays")))
        s->replay_folder = read_text(r, "replays");
}

static bool check(const reader *r, tac_error *error)
{
    return !r->bad_key ||
           TAC_FAIL(error, TAC_ERROR_MALFORMED, "\"%s\" is missing or wrong", r->bad_key);
}

static bool read_header(json_t *line, shard_results *into, tac_error *error)
{
    reader r = {line, &into->schedule.arena};
    if (read_int(&r, "format", 1, INT32_MAX) > RESULTS_FORMAT)
        return TAC_FAIL(error, TAC_ERROR_VERSION, "a later version of Tactus wrote these results");
    into->shard.number = read_int(&r, "shard", 1, INT32_MAX);
    r.object = into->tournament = json_incref(json_object_get(line, "tournament"));
    into->shard.count = read_int(&r, "shards", into->shard.number, INT32_MAX);
    read_schedule(&r, &into->schedule);
    if (!check(&r, error)) return false;
    const size_t flags = JSON_COMPACT | JSON_SORT_KEYS;
    size_t size = json_dumpb(into->tournament, NULL, 0, flags);
    char *text = tac_allocate(size, 1);
    into->identity = tac_hash_bytes(text, json_dumpb(into->tournament, text, size, flags));
    free(text);
    return schedule_count(&into->schedule, error);
}

static outcome read_played(reader *r, int32_t seats)
{
    outcome result = {OUTCOME_PLAYED, .message = ""};
    result.winner = read_int(r, "winner", 0, seats);
    const json_t *winners = read_array(r, "winners", 0, (size_t)seats);
    for (size_t i = 0; i < json_array_size(winners); i++)
        result.winners |= UINT64_C(1)
                          << (as_number(r, "winners", json_array_get(winners, i), 1, seats) - 1);
    result.ticks = read_int(r, "ticks", 0, INT32_MAX);
    const char *hash = read_text(r, "hash");
    if (expect(r, "hash", strspn(hash, "0123456789abcdef") == HASH_DIGITS && !hash[HASH_DIGITS]))
        result.hash = strtoull(hash, NULL, 16);
    const json_t *waiting = json_object_get(r->object, "waiting");
    result.is_waiting = expect(r, "waiting", json_is_boolean(waiting)) && json_is_true(waiting);
    result.failed_asserts =
        as_number(r, "asserts_failed", json_object_get(r->object, "asserts_failed"), 0, INT64_MAX);
    if (result.failed_asserts) result.message = read_text(r, "first_failure");
    return result;
}

static bool read_match(const json_t *line, int32_t number, shard_results *into, tac_error *error)
{
    reader r = {line, &into->schedule.arena};
    match_result read = {read_int(&r, "match", 1, into->schedule.matches) - 1, .line = number};
    if (json_object_get(line, "error")) {
        read.outcome.kind = OUTCOME_FAILED;
        read.outcome.message = read_text(&r, "error");
        read.outcome.status = read_int(&r, "status", TAC_EXIT_NO, TAC_EXIT_FAILURE);
    } else {
        read.outcome = read_played(&r, into->schedule.seats);
    }
    if (!check(&r, error)) return false;
    if (!shard_has(into->shard, read.match))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "match %d is not one of shard %d/%d's",
                        read.match + 1, into->shard.number, into->shard.count);
    TAC_APPEND(into->matches, read);
    return true;
}

static bool fail_as_other_file(tac_error *error)
{
    return TAC_FAIL(error, TAC_ERROR_MALFORMED,
                    "this is not a results file, as 'tactus tournament --shard' writes in UTF-8");
}

static bool is_blank(tac_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != ' ' && text.data[i] != '\t' && text.data[i] != '\r') return false;
    return true;
}

/* A file's place in the list, and the line that is being read. */
typedef struct parser {
    const char *path;
    results_list *list;
    int32_t first_shard, line;
} parser;

static bool read_line(const parser *p, tac_bytes text, bool has_line_end, tac_error *error)
{
    if (is_blank(text)) return true;
    bool has_header = p->list->count > p->first_shard;
    json_error_t mistake;
    json_t *line = json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &mistake);
    if (!line && !has_header) return fail_as_other_file(error);
    if (!line)
        return !has_line_end ||
               TAC_FAIL(error, TAC_ERROR_MALFORMED,
                        "this line is damaged (%s); delete it, and run its shard again",
                        mistake.text);
    bool is_read;
    if (json_object_get(line, "tournament")) {
        TAC_APPEND(*p->list, (shard_results){p->path});
        is_read = read_header(line, &p->list->items[p->list->count - 1], error);
    } else {
        is_read = has_header ? read_match(line, p->line, &p->list->items[p->list->count - 1], error)
                             : fail_as_other_file(error);
    }
    json_decref(line);
    return is_read;
}

bool results_parse(tac_bytes text, const char *path, results_list *list, tac_error *error)
{
    static const uint8_t byte_order_mark[] = {0xef, 0xbb, 0xbf};
    parser p = {path, list, list->count, 1};
    tac_cursor cursor = tac_cursor_of(text);
    if (text.size >= sizeof byte_order_mark &&
        !memcmp(text.data, byte_order_mark, sizeof byte_order_mark))
        tac_cursor_take(&cursor, sizeof byte_order_mark);
    for (; cursor.left; p.line++) {
        const uint8_t *end = memchr(cursor.at, '\n', cursor.left);
        tac_bytes line = {cursor.at, end ? (size_t)(end - cursor.at) : cursor.left};
        tac_cursor_take(&cursor, line.size + (end != NULL));
        if (read_line(&p, line, end != NULL, error)) continue;
        tac_error_prefix(error, "%s:%d", path, p.line);
        return false;
    }
    return true;
}

bool results_read(const char *path, results_list *list, tac_error *error)
{
    tac_buffer text = {0};
    bool is_read = tac_file_read(path, MAX_FILE_BYTES, &text, error) &&
                   results_parse(tac_buffer_bytes(&text), path, list, error);
    tac_buffer_free(&text);
    return is_read;
}

void results_free(results_list *list)
{
    for (int32_t i = 0; i < list->count; i++) {
        json_decref(list->items[i].tournament);
        tac_arena_free(&list->items[i].schedule.arena);
        free(list->items[i].matches.items);
    }
    free(list->items);
    *list = (results_list){0};
}

static int append_json(const char *text, size_t size, void *out)
{
    tac_buffer_append(out, text, size);
    return 0;
}

void results_print_difference(const shard_results *found, const shard_results *expected,
                              tac_buffer *out)
{
    TAC_ASSERT(found->identity != expected->identity);
    for (void *at = json_object_iter(expected->tournament); at;
         at = json_object_iter_next(expected->tournament, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_get(found->tournament, key);
        if (!value || json_equal(value, json_object_iter_value(at))) continue;
        if (!strcmp(key, "digest")) {
            tac_buffer_print(out, "the game's files, add-ons or modules differ");
            return;
        }
        tac_buffer_print(out, "its \"%s\" is ", key);
        json_dump_callback(value, append_json, out, JSON_ENCODE_ANY);
        tac_buffer_print(out, ", not ");
        json_dump_callback(json_object_iter_value(at), append_json, out, JSON_ENCODE_ANY);
        return;
    }
    tac_buffer_print(out, "its first line has other keys");
}
