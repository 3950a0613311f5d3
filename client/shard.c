/* Sharing numbered jobs among machines. */
#include "shard.h"

#include <string.h>

#include "base/fixed.h"
#include "cli/output.h"

bool shard_parse(void *context, const char *text, tac_error *error)
{
    shard *s = context;
    size_t length = strcspn(text, "/");
    if (!text[length] || !tac_int_parse(text, length, &s->number) ||
        !tac_int_parse(text + length + 1, strlen(text + length + 1), &s->count) || s->number < 1 ||
        s->number > s->count)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--shard takes I/N with I from 1 to N, not '%s'",
                        text);
    return true;
}

int32_t shard_size(shard s, int32_t total)
{
    return total < s.number ? 0 : (total - s.number) / s.count + 1;
}

int32_t shard_job(shard s, int32_t place) { return s.number - 1 + place * s.count; }

bool shard_has(shard s, int32_t job) { return job % s.count == s.number - 1; }

void shard_warn_if_empty(shard s, int32_t total, const char *noun)
{
    if (!shard_size(s, total))
        tac_warn("shard %d/%d gets none of the %d %s", s.number, s.count, total, noun);
}
