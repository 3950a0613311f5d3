/* tactus replay dump: the state at one tick. */
#include <stdio.h>

#include "base/hash.h"
#include "filter.h"
#include "tool.h"
#include <tactus/view.h>

typedef struct dump_options {
    int32_t tick, seat;
    bool tick_given;
    filter filter;
} dump_options;

/* Prints and empties the buffer, so that a large world's text is never held whole. */
static void drain(tac_buffer *text)
{
    fputs(tac_buffer_text(text), stdout);
    text->size = 0;
}

/* Writes the fields of one component, as JSON members or as " name=value". */
static void write_fields(const filter *f, const tac_world *world, tac_entity entity,
                         int32_t component, tac_json *json, bool plain)
{
    int32_t count = 0;
    int32_t first = tac_component_fields(world, component, &count);
    for (int32_t field = first; field < first + count; field++) {
        const char *name = tac_field_name(world, field);
        if (!filter_shows(f->fields, field)) continue;
        if (plain) tac_buffer_print(&json->text, " %s=", name);
        json->needs_comma &= !plain;
        tac_dump_field(json, plain ? NULL : name, world, entity, field);
    }
}

static void write_components(const filter *f, const tac_world *world, tac_entity entity,
                             tac_json *json, bool plain)
{
    int32_t type = tac_world_type_of(world, entity);
    for (int32_t i = 0, component; (component = tac_type_component(world, type, i)) >= 0; i++) {
        const char *name = tac_component_name(world, component);
        bool enabled = tac_world_enabled(world, entity, component);
        if (!filter_shows(f->components, component)) continue;
        if (plain) {
            tac_buffer_print(&json->text, "  %s%s", name, enabled ? "" : " (off)");
            write_fields(f, world, entity, component, json, true);
            tac_buffer_byte(&json->text, '\n');
        } else {
            tac_json_begin_object(json, name);
            tac_json_bool(json, "enabled", enabled);
            write_fields(f, world, entity, component, json, false);
            tac_json_end_object(json);
        }
    }
}

/* Returns whether the view, which may be NULL, shows the entity as it was last seen. */
static bool is_remembered(tac_entity entity, const tac_view *view)
{
    int32_t count = 0;
    const tac_entity *ids = view ? tac_view_remembered(view, &count) : NULL;
    for (int32_t i = 0; i < count; i++)
        if (ids[i] == entity) return true;
    return false;
}

static void print_json(const filter *f, const tac_world *world, uint64_t hash, const tac_ints *ids,
                       const tac_view *view)
{
    tac_json line = tac_line_begin();
    tac_json_int(&line, "tick", tac_world_tick(world));
    tac_json_hash(&line, "hash", hash);
    bool has_world = ids->count && ids->items[0] == TAC_WORLD_ID;
    tac_json_begin_object(&line, "world");
    if (has_world) write_components(f, world, TAC_WORLD_ID, &line, false);
    tac_json_end_object(&line);
    tac_json_begin_array(&line, "entities");
    for (int32_t i = has_world; i < ids->count; i++) {
        tac_json_begin_object(&line, NULL);
        tac_dump_identity(&line, world, ids->items[i]);
        if (is_remembered(ids->items[i], view)) tac_json_bool(&line, "remembered", true);
        tac_json_begin_object(&line, "components");
        write_components(f, world, ids->items[i], &line, false);
        tac_json_end_object(&line);
        tac_json_end_object(&line);
        drain(&line.text);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static void print_plain(const filter *f, const tac_world *world, uint64_t hash, const tac_ints *ids,
                        const tac_view *view)
{
    printf("tick %d, hash " TAC_HASH_FORMAT ", %d entities\n", tac_world_tick(world), hash,
           tac_world_entity_count(world));
    if (!ids->count) printf("Nothing that is alive on this tick matches.\n");
    tac_json out = {0};
    for (int32_t i = 0; i < ids->count; i++) {
        print_entity(&out.text, world, ids->items[i]);
        tac_buffer_print(&out.text, "%s\n",
                         is_remembered(ids->items[i], view) ? ", as last seen" : "");
        write_components(f, world, ids->items[i], &out, true);
        drain(&out.text);
    }
    tac_buffer_free(&out.text);
}

static bool dump(replay_tool *tool, tac_error *error)
{
    dump_options *options = tool->options;
    int32_t tick = options->tick_given ? options->tick : tac_replay_last_tick(tool->replay);
    if (options->seat > tac_replay_seat_count(tool->replay))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "there is no seat %d; the match has %d",
                        options->seat, tac_replay_seat_count(tool->replay));
    if (!filter_resolve(&options->filter, tool->game, error)) return false;
    tac_timeline *timeline = tac_timeline_open(tool->replay, &tool->desc);
    const tac_world *world = tac_timeline_seek(timeline, tick, error);
    tac_frame frame;
    bool found = world && tac_replay_frame(tool->replay, tick, &frame, error);
    if (found) {
        tac_view *view = options->seat ? tac_view_create(world, options->seat) : NULL;
        uint64_t hash = view ? tac_view_hash(world, options->seat) : frame.hash;
        if (view) world = tac_view_update(view, world);
        tac_ints ids = {0};
        filter_entities(&options->filter, world, &ids);
        tac_progress_clear(&tool->progress);
        (tool->json ? print_json : print_plain)(&options->filter, world, hash, &ids, view);
        free(ids.items);
        tac_view_destroy(view);
    }
    tac_timeline_destroy(timeline);
    return found;
}

int replay_dump(tac_arguments *arguments)
{
    dump_options o = {0};
    filter_init(&o.filter);
    const tac_option options[] = {
        {"--tick", "N", "The tick to show (default: the last).", .number = &o.tick,
         .high = TAC_MAX_TICK, .given = &o.tick_given},
        {"--seat", "N", "Show only what this seat saw or remembered.", .number = &o.seat, .low = 1,
         .high = TAC_MAX_SEATS},
        {"", .table = o.filter.table},
        {0},
    };
    const tac_usage usage = {
        "tactus replay dump",
        "FILE",
        1,
        1,
        "Prints the state at one tick. It needs no game files; where the replay "
        "kept no state, it simulates the replay's own copy of the game.",
        "  tactus replay dump match.tacreplay --tick 200\n"
        "  tactus replay dump match.tacreplay --owner 1 --field Health.hp\n",
        options};
    int status = replay_tool_run(&usage, arguments, &o, dump);
    filter_free(&o.filter);
    return status;
}
