/* Scanning every chunk of a replay. */
#include "replay/chunk_scan.h"

#include <inttypes.h>

typedef struct scanner {
    tac_chunk_scan *scan;
    int32_t next_tick;   /* the first tick whose frame has not been seen */
    uint64_t garbage_at; /* the offset of this span's first bytes outside a chunk, or 0 */
    int32_t state_ticks; /* how many ticks of this span have state */
} scanner;

static void add_damage(tac_chunk_scan *scan, tac_chunk chunk)
{
    if (scan->damage_count < TAC_MAX_LISTED_DAMAGE) scan->damage[scan->damage_count] = chunk;
    scan->damage_count++;
}

/* Ends a span. The ticks of a chunk with a damaged head are inferred from the chunks around it. */
static void close_span(scanner *s, int32_t first_tick, int32_t tick_count, uint64_t offset)
{
    if (first_tick > s->next_tick)
        add_damage(s->scan, (tac_chunk){TAC_CHUNK_FRAMES, s->next_tick, first_tick - s->next_tick,
                                        s->garbage_at ? s->garbage_at : offset});
    else if (s->garbage_at || first_tick < s->next_tick)
        add_damage(s->scan, (tac_chunk){tick_count ? TAC_CHUNK_DELTAS : TAC_CHUNK_INDEX, first_tick,
                                        tick_count, s->garbage_at ? s->garbage_at : offset});
    if (first_tick >= s->next_tick)
        s->scan->ticks_with_state += tac_min(s->state_ticks, tick_count);
    *s = (scanner){s->scan, tac_max(s->next_tick, first_tick + tick_count)};
}

static void visit(scanner *s, const tac_chunk *chunk, bool intact)
{
    tac_chunk_scan *scan = s->scan;
    uint64_t size = tac_chunk_end(chunk) - chunk->offset;
    if (chunk->kind == TAC_CHUNK_FRAMES || chunk->kind == TAC_CHUNK_END)
        close_span(s, chunk->first_tick, chunk->tick_count, chunk->offset);
    if (chunk->kind == TAC_CHUNK_DELTAS || chunk->kind == TAC_CHUNK_KEYFRAME)
        s->state_ticks = tac_max(s->state_ticks, chunk->tick_count);
    scan->keyframes += chunk->kind == TAC_CHUNK_KEYFRAME && scan->keyframes < INT32_MAX;
    *(chunk->kind == TAC_CHUNK_DELTAS     ? &scan->state_bytes
      : chunk->kind == TAC_CHUNK_KEYFRAME ? &scan->keyframe_bytes
      : chunk->kind == TAC_CHUNK_FRAMES   ? &scan->frame_bytes
                                          : &scan->other_bytes) += size;
    if (!intact) add_damage(scan, *chunk);
}

bool tac_replay_scan_chunks(tac_replay *replay, tac_chunk_scan *scan, const tac_verify_desc *desc,
                            tac_error *error)
{
    tac_chunk_reader *reader = tac_replay_chunks(replay);
    *scan = (tac_chunk_scan){.other_bytes = TAC_PREAMBLE_BYTES};
    scanner s = {scan, tac_replay_first_tick(replay)};
    uint64_t at = TAC_PREAMBLE_BYTES;
    bool ended = false;
    while (!ended) {
        tac_chunk chunk;
        bool found = tac_chunk_find(reader, at, &chunk);
        if (chunk.offset != at && !s.garbage_at) s.garbage_at = at;
        if (!found) break;
        visit(&s, &chunk, tac_chunk_intact(reader, &chunk));
        at = tac_chunk_end(&chunk);
        ended = chunk.kind == TAC_CHUNK_END;
        tac_tell_progress(desc, (int64_t)at, (int64_t)reader->size);
    }
    if (ended && at < reader->size) s.garbage_at = at;
    if (s.garbage_at) add_damage(scan, (tac_chunk){.offset = s.garbage_at});
    return !reader->failure.status || tac_chunk_damaged(reader, NULL, error);
}

void tac_damage_json(const tac_chunk_scan *scan, tac_json *json, const char *key)
{
    tac_json_begin_array(json, key);
    for (int64_t i = 0; i < scan->damage_count && i < TAC_MAX_LISTED_DAMAGE; i++) {
        const tac_chunk *chunk = &scan->damage[i];
        tac_json_begin_object(json, NULL);
        if (chunk->tick_count) {
            tac_json_int(json, "first_tick", chunk->first_tick);
            tac_json_int(json, "last_tick", tac_chunk_last_tick(chunk));
        } else {
            tac_json_null(json, "first_tick");
            tac_json_null(json, "last_tick");
        }
        tac_json_text(json, "what", tac_chunk_kind_name(chunk->kind));
        tac_json_unsigned(json, "offset", chunk->offset);
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
}

void tac_damage_print(const tac_chunk_scan *scan, const char *indent, tac_buffer *out)
{
    for (int64_t i = 0; i < scan->damage_count && i < TAC_MAX_LISTED_DAMAGE; i++) {
        const tac_chunk *chunk = &scan->damage[i];
        if (chunk->tick_count > 1)
            tac_buffer_print(out, "%sticks %d to %d", indent, chunk->first_tick,
                             tac_chunk_last_tick(chunk));
        else if (chunk->tick_count)
            tac_buffer_print(out, "%stick %d", indent, chunk->first_tick);
        else
            tac_buffer_print(out, "%safter the last tick", indent);
        tac_buffer_print(out, ": %s, at byte %" PRIu64 "\n", tac_chunk_kind_name(chunk->kind),
                         chunk->offset);
    }
    if (scan->damage_count > TAC_MAX_LISTED_DAMAGE)
        tac_buffer_print(out, "%sand %" PRId64 " more places\n", indent,
                         scan->damage_count - TAC_MAX_LISTED_DAMAGE);
}
