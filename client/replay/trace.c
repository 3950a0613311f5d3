/* tactus replay trace: how some values change over time. */
#include <stdio.h>

#include "base/random.h"
#include "filter.h"
#include "platform/machine.h"
#include "tool.h"

typedef struct trace_options {
    filter filter;
    range_options range;
    bool every_tick;
} trace_options;

/* A sample's `field` may also be one of these. An entity's samples are sorted in this order. */
enum { ALIVE = -3, OWNER, ENABLED };

typedef struct sample {
    tac_entity entity;
    int32_t component, field;
    uint64_t digest; /* the value itself, unless it is a list */
} sample;

typedef TAC_ARRAY(sample) samples;

static uint64_t digest_of(const tac_world *world, tac_entity entity, int32_t field)
{
    int32_t value = tac_world_get(world, entity, field);
    uint64_t digest = (uint32_t)value;
    for (int32_t i = 0; tac_field_capacity(world, field) && i < value; i++)
        digest = tac_mix64(digest + 1) ^ (uint32_t)tac_world_get_item(world, entity, field, i);
    return digest;
}

static void take_samples(const filter *f, const tac_world *world, tac_entity entity, samples *out)
{
    int32_t type = tac_world_type_of(world, entity);
    if (entity > 0) TAC_APPEND(*out, (sample){entity, -1, ALIVE, (uint64_t)type});
    if (entity > 0 && !f->fields)
        TAC_APPEND(*out, (sample){entity, -1, OWNER, (uint32_t)tac_world_owner(world, entity)});
    for (int32_t i = 0, c; (c = tac_type_component(world, type, i)) >= 0; i++) {
        int32_t count = 0;
        int32_t first = tac_component_fields(world, c, &count);
        if (filter_shows(f->switches, c))
            TAC_APPEND(*out, (sample){entity, c, ENABLED, tac_world_enabled(world, entity, c)});
        for (int32_t field = first; field < first + count; field++)
            if (filter_shows(f->fields, field))
                TAC_APPEND(*out, (sample){entity, c, field, digest_of(world, entity, field)});
    }
}

static void write_value(tac_json *json, const char *key, const tac_world *world, sample s)
{
    if (s.field == ALIVE)
        tac_json_bool(json, key, tac_world_alive(world, s.entity));
    else if (s.field == OWNER)
        tac_json_int(json, key, tac_world_owner(world, s.entity));
    else if (s.field == ENABLED)
        tac_json_bool(json, key, s.digest);
    else
        tac_dump_field(json, key, world, s.entity, s.field);
}

static void print_sample(replay_tool *tool, const tac_world *world, sample s)
{
    static const char *const others[] = {"alive", "owner", "enabled"};
    const char *component = s.component < 0 ? "Entity" : tac_component_name(world, s.component);
    const char *field = s.field < 0 ? others[s.field - ALIVE] : tac_field_name(world, s.field);
    const char *type = tac_world_type_name(
        world, s.field == ALIVE ? (int32_t)s.digest : tac_world_type_of(world, s.entity));
    tac_json line = tool->json ? tac_line_begin() : (tac_json){0};
    if (tool->json) {
        tac_json_int(&line, "tick", tac_world_tick(world));
        tac_json_id(&line, "entity", tac_max(s.entity, 0));
        tac_json_text(&line, "type", s.entity > 0 ? type : NULL);
        tac_json_text(&line, "component", component);
        tac_json_text(&line, "field", field);
        write_value(&line, "value", world, s);
        tac_line_print(&line);
        return;
    }
    write_value(&line, NULL, world, s);
    if (s.entity > 0)
        printf("tick %-6d entity %d (%s)", tac_world_tick(world), s.entity, type);
    else
        printf("tick %-6d the world", tac_world_tick(world));
    printf("  %s.%s = %s\n", component, field, tac_buffer_text(&line.text));
    tac_buffer_free(&line.text);
}

static bool precedes(sample a, sample b)
{
    if (a.entity != b.entity) return a.entity < b.entity;
    return a.component != b.component ? a.component < b.component : a.field < b.field;
}

/* Prints the samples that have appeared, gone or changed. Both lists are sorted, so one pass finds
 * them. */
static void print_changes(replay_tool *tool, const tac_world *world, const samples *before,
                          const samples *now, bool everything)
{
    for (int32_t b = 0, n = 0; b < before->count || n < now->count;) {
        if (n == now->count || (b < before->count && precedes(before->items[b], now->items[n]))) {
            sample gone = before->items[b++];
            if (gone.field == ALIVE && !tac_world_alive(world, gone.entity))
                print_sample(tool, world, gone);
            continue;
        }
        sample s = now->items[n++];
        bool known = b < before->count && !precedes(s, before->items[b]);
        bool same = known && before->items[b++].digest == s.digest;
        /* That an entity is alive is printed only if it was spawned within the range. */
        bool wanted = s.field == ALIVE ? !same && tac_world_tick(world) >
                                                      ((trace_options *)tool->options)->range.from
                                       : !same || everything;
        if (wanted) print_sample(tool, world, s);
    }
}

static bool trace(replay_tool *tool, tac_error *error)
{
    trace_options *o = tool->options;
    if (!filter_resolve(&o->filter, tool->game, error) ||
        !range_resolve(&o->range, tool->replay, error))
        return false;
    if (!o->filter.entity_words.count && !o->filter.fields && !o->filter.types &&
        !o->filter.owner_given)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "say what to follow, with --entity or --field");
    /* On a terminal, the lines themselves show the progress. */
    tool->progress.enabled &= !tac_stream_is_terminal(TAC_STANDARD_OUTPUT);

    tac_timeline *timeline =
        tac_timeline_open(tool->replay, &(tac_verify_desc){tool->desc.natives});
    samples lists[2] = {0};
    tac_ints ids = {0};
    bool seen = false;
    const tac_world *world = NULL;
    for (int32_t tick = o->range.from; tick <= o->range.to && !ferror(stdout); tick++) {
        world = tac_timeline_seek(timeline, tick, error);
        if (!world) break;
        samples *now = &lists[tick % 2];
        now->count = 0;
        filter_entities(&o->filter, world, &ids);
        for (int32_t i = 0; i < ids.count; i++) take_samples(&o->filter, world, ids.items[i], now);
        print_changes(tool, world, &lists[(tick + 1) % 2], now, o->every_tick);
        seen |= ids.count > 0;
        tac_progress_update(&tool->progress, tick - o->range.from, o->range.to - o->range.from);
    }
    tac_progress_clear(&tool->progress);
    if (world && !seen) tac_warn("nothing matches from tick %d to %d", o->range.from, o->range.to);
    tool->status = seen ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
    free(lists[0].items);
    free(lists[1].items);
    free(ids.items);
    tac_timeline_destroy(timeline);
    return world != NULL;
}

int replay_trace(tac_arguments *arguments)
{
    trace_options o = {0};
    filter_init(&o.filter);
    range_options_init(&o.range);
    const tac_option options[] = {
        {"", .table = o.filter.table},
        {"", .table = o.range.table},
        {"--every-tick", .help = "Print values that have not changed, too.", .flag = &o.every_tick},
        {0},
    };
    const tac_usage usage = {
        "tactus replay trace",
        "FILE",
        1,
        1,
        "Follows entities or fields over time: a line for each value at the "
        "start, and then for each change, spawn and removal.",
        "  tactus replay trace match.tacreplay --entity 7 --from 100 --to 120\n"
        "  tactus replay trace match.tacreplay --owner 1 --field Health.hp\n",
        options};
    int status = replay_tool_run(&usage, arguments, &o, trace);
    filter_free(&o.filter);
    return status;
}
