/* Numbering a tournament's matches. */
#include "schedule.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TURNS = 26 }; /* a replay's name has a letter for its turn */

static bool read_values(schedule *s, sweep *added, const char *list, tac_error *error)
{
    size_t count = 1;
    for (const char *at = list; *at; at++) count += *at == ',';
    if (count > MAX_POINTS)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "a sweep has at most %d values", MAX_POINTS);
    added->values = TAC_ARENA_NEW(&s->arena, const char *, count);
    for (const char *at = list; added->count < (int32_t)count; added->count++) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        const char *value = tac_arena_text(&s->arena, at, length);
        if (!length)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "--sweep %s has an empty value", added->word);
        for (int32_t i = 0; i < added->count; i++)
            if (!strcmp(added->values[i], value))
                return TAC_FAIL(error, TAC_ERROR_USAGE, "--sweep %s has the value %s twice",
                                added->name, value);
        added->values[added->count] = value;
        at += length + (at[length] == ',');
    }
    return true;
}

bool schedule_add_sweep(void *context, const char *word, tac_error *error)
{
    schedule *s = context;
    size_t length = strcspn(word, "=");
    if (!length || !word[length])
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--sweep takes NAME=A,B,C, not '%s'", word);
    if (s->sweep_count == MAX_SWEEPS)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "a tournament has at most %d sweeps", MAX_SWEEPS);
    sweep added = {tac_arena_text(&s->arena, word, length), tac_arena_duplicate(&s->arena, word)};
    for (int32_t i = 0; i < s->sweep_count; i++)
        if (!strcmp(s->sweeps[i].name, added.name))
            return TAC_FAIL(error, TAC_ERROR_USAGE, "--sweep names %s twice", added.name);
    if (!read_values(s, &added, word + length + 1, error)) return false;
    s->sweeps[s->sweep_count++] = added;
    return true;
}

static bool is_unchanged_by(const schedule *s, int32_t turns)
{
    for (int32_t i = 0; i < s->seats; i++)
        if (s->levels[i].number != s->levels[(i + turns) % s->seats].number) return false;
    return true;
}

bool schedule_count(schedule *s, tac_error *error)
{
    TAC_ASSERT(s->seats >= 1 && s->seats <= TAC_MAX_SEATS && s->seeds >= 1);
    for (s->turns = 1; !is_unchanged_by(s, s->turns);) s->turns++;
    if (s->turns > MAX_TURNS)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "different levels can take turns in at most %d seats", MAX_TURNS);
    s->points = 1;
    for (int32_t i = 0; i < s->sweep_count; i++) {
        s->points *= s->sweeps[i].count;
        if (s->points > MAX_POINTS)
            return TAC_FAIL(error, TAC_ERROR_LIMIT, "the sweeps make more than %d combinations",
                            MAX_POINTS);
    }
    int64_t matches = (int64_t)s->points * s->seeds * s->turns;
    if (matches > MAX_MATCHES)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "that is %" PRId64 " matches; a tournament has at most %d", matches,
                        MAX_MATCHES);
    s->matches = (int32_t)matches;
    return true;
}

int32_t schedule_point(const schedule *s, int32_t match) { return match / s->turns / s->seeds; }

uint64_t schedule_seed(const schedule *s, int32_t match)
{
    return s->first_seed + (uint64_t)(match / s->turns % s->seeds);
}

level schedule_level(const schedule *s, int32_t match, int32_t seat)
{
    return s->levels[(seat - 1 + match % s->turns) % s->seats];
}

const char *schedule_value(const schedule *s, int32_t point, int32_t index)
{
    for (int32_t i = s->sweep_count - 1; i > index; i--) point /= s->sweeps[i].count;
    return s->sweeps[index].values[point % s->sweeps[index].count];
}

void schedule_print_point(const schedule *s, int32_t point, tac_buffer *out)
{
    for (int32_t i = 0; i < s->sweep_count; i++)
        tac_buffer_print(out, "%s%s=%s", i ? " " : "", s->sweeps[i].name,
                         schedule_value(s, point, i));
}

void schedule_print_match(const schedule *s, int32_t match, tac_buffer *out)
{
    schedule_print_point(s, schedule_point(s, match), out);
    tac_buffer_print(out, "%sseed %" PRIu64, s->sweep_count ? ", " : "", schedule_seed(s, match));
}

void schedule_print_replay(const schedule *s, int32_t match, tac_buffer *out)
{
    TAC_ASSERT(s->replay_folder);
    tac_buffer_print(out, "%s/", s->replay_folder);
    if (s->sweep_count) tac_buffer_print(out, "point-%d-", schedule_point(s, match) + 1);
    tac_buffer_print(out, "seed-%" PRIu64 "-%c.tacreplay", schedule_seed(s, match),
                     "abcdefghijklmnopqrstuvwxyz"[match % s->turns]);
}
