/* tactus replay dump: the state at one tick. */
#include <stdio.h>

#include "base/hash.h"
#include "filter.h"
#include "replay/rerun.h"
#include "tool.h"
#include "world/fog.h"
#include "world/hash.h"

typedef struct dump_options {
    int32_t tick, seat;
    bool tick_given;
    filter filter;
} dump_options;

/* A large world is printed as it is written, and never held whole. */
static void drain(tac_buffer *text)
{
    fputs(tac_buffer_text(text), stdout);
    text->size = 0;
}

/* The members of one component: as JSON, or plainly as " name=value". */
static void write_fields(const filter *f, const tac_world *world, tac_entity entity,
                         const tac_component *component, tac_json *json, bool plain)
{
    for (int32_t field = component->first_field;
         field < component->first_field + component->field_count; field++) {
        const char *name = world->schema->fields.items[field].name;
        if (!filter_shows(f->fields, field)) continue;
        if (plain) tac_buffer_print(&json->text, " %s=", name);
        json->needs_comma &= !plain;
        tac_dump_field(json, plain ? NULL : name, world, entity, field);
    }
}

static void write_components(const filter *f, const tac_world *world, tac_entity entity,
                             tac_json *json, bool plain)
{
    const tac_type *type = &world->schema->types.items[tac_world_type_of(world, entity)];
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        const tac_component *component = &world->schema->components.items[part->component];
        bool enabled = tac_world_enabled(world, entity, part->component);
        if (!filter_shows(f->components, part->component)) continue;
        if (plain) {
            tac_buffer_print(&json->text, "  %s%s", component->name, enabled ? "" : " (off)");
            write_fields(f, world, entity, component, json, true);
            tac_buffer_byte(&json->text, '\n');
        } else {
            tac_json_begin_object(json, component->name);
            tac_json_bool(json, "enabled", enabled);
            write_fields(f, world, entity, component, json, false);
            tac_json_end_object(json);
        }
    }
}

static bool is_among(tac_entity entity, const tac_ints *ids)
{
    for (int32_t i = 0; i < ids->count; i++)
        if (ids->items[i] == entity) return true;
    return false;
}

static void print_json(const filter *f, const tac_world *world, uint64_t hash, const tac_ints *ids,
                       const tac_ints *recalled)
{
    tac_json line = tac_line_begin();
    tac_json_int(&line, "tick", world->tick);
    tac_json_hash(&line, "hash", hash);
    bool has_world = ids->count && ids->items[0] == TAC_WORLD_ID;
    tac_json_begin_object(&line, "world");
    if (has_world) write_components(f, world, TAC_WORLD_ID, &line, false);
    tac_json_end_object(&line);
    tac_json_begin_array(&line, "entities");
    for (int32_t i = has_world; i < ids->count; i++) {
        tac_json_begin_object(&line, NULL);
        tac_dump_identity(&line, world, ids->items[i]);
        if (is_among(ids->items[i], recalled)) tac_json_bool(&line, "remembered", true);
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
                        const tac_ints *recalled)
{
    printf("tick %d, hash " TAC_HASH_FORMAT ", %d entities\n", world->tick, hash,
           world->entity_count);
    if (!ids->count) printf("Nothing that is alive on this tick matches.\n");
    tac_json out = {0};
    for (int32_t i = 0; i < ids->count; i++) {
        print_entity(&out.text, world, ids->items[i]);
        tac_buffer_print(&out.text, "%s\n",
                         is_among(ids->items[i], recalled) ? ", as last seen" : "");
        write_components(f, world, ids->items[i], &out, true);
        drain(&out.text);
    }
    tac_buffer_free(&out.text);
}

/* With the hash that the seat's mirror checks, and then with what it remembers. */
static tac_world *view_of(const tac_world *world, int32_t seat, uint64_t *hash, tac_ints *recalled)
{
    tac_world *view = tac_world_create(world->schema);
    tac_sight sight = tac_sight_of_seat(world->schema, seat);
    tac_hasher hasher = {0};
    tac_world_project(view, world, sight);
    *hash = tac_world_hash(view, sight, &hasher);
    tac_hasher_free(&hasher);
    tac_world_recall(view, seat, recalled);
    return view;
}

static bool dump(replay_tool *tool, tac_error *error)
{
    dump_options *options = tool->options;
    int32_t tick = options->tick_given ? options->tick : tac_replay_last_tick(tool->replay);
    if (options->seat > tool->header->seats)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "there is no seat %d; the match has %d",
                        options->seat, tool->header->seats);
    if (!filter_resolve(&options->filter, tool->header->schema, error)) return false;
    tac_playback playback = {tool->replay, tool->natives, tac_progress_observer(&tool->progress)};
    const tac_world *world = tac_playback_seek(&playback, tick, error);
    tac_frame frame;
    bool found = world && tac_replay_frame(tool->replay, tick, &frame, error);
    if (found) {
        tac_ints ids = {0};
        tac_ints recalled = {0};
        tac_world *view =
            options->seat ? view_of(world, options->seat, &frame.hash, &recalled) : NULL;
        if (view) world = view;
        filter_entities(&options->filter, world, &ids);
        tac_progress_clear(&tool->progress);
        (tool->json ? print_json : print_plain)(&options->filter, world, frame.hash, &ids,
                                                &recalled);
        free(recalled.items);
        free(ids.items);
        tac_world_destroy(view);
    }
    tac_rerun_close(&playback.rerun);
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
