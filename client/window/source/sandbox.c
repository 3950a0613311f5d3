/* Running a sandbox, and loading its game again. */
#include "source/sandbox.h"

#include <string.h>

#include "content/expr/model.h"
#include "platform/clock.h"
#include "platform/paths.h"
#include "replay/translate.h"
#include "sim/why.h"
#include "world/delta.h"

enum { SLICE_NS = 10000000 };

static void watch(sandbox *s, const char *path)
{
    int64_t time_ns = tac_file_time_ns(path);
    for (int32_t i = 0; i < s->watched.count; i++)
        if (!strcmp(s->watched.items[i].path, path)) return;
    if (time_ns)
        TAC_APPEND(s->watched, (watched_file){tac_arena_duplicate(&s->arena, path), time_ns});
}

/* A file's name counts from the folder of the game, or of its add-on. */
static void watch_files(sandbox *s)
{
    const tac_bundle *bundle = tac_content_bundle(s->base);
    tac_buffer path = {0};
    for (int32_t i = 0; i < bundle->files.count; i++) {
        const char *name = bundle->files.items[i].name;
        int32_t add_on = tac_add_on_of(name, &name);
        const char *root = add_on ? s->options.extensions.add_ons.items[add_on - 1] : s->game;
        const char *slash = strrchr(root, '/');
        path.size = 0;
        if (tac_path_kind_of(root) == TAC_PATH_FOLDER)
            tac_buffer_print(&path, "%s/%s", root, name);
        else
            tac_buffer_print(&path, "%.*s%s", slash ? (int)(slash + 1 - root) : 0, root, name);
        if (tac_path_kind_of(root) == TAC_PATH_FILE) watch(s, root);
        if (tac_path_kind_of(root) != TAC_PATH_MISSING) watch(s, tac_buffer_text(&path));
    }
    tac_buffer_free(&path);
}

/* A mistake may be in a file that the last good version did not have. */
static void note_and_watch(void *context, const tac_diagnostic *diagnostic)
{
    sandbox *s = context;
    note_mistake(&s->mistake, diagnostic);
    if (!diagnostic->is_warning) watch(s, diagnostic->file);
}

static void keep_setting(sandbox *s, tac_entity entity, const char *name)
{
    TAC_APPEND(s->settings, (setting){entity, name});
}

static const char *field_name(sandbox *s, int32_t number)
{
    const tac_schema *schema = tac_content_schema(s->content);
    const tac_field *field = &schema->fields.items[number];
    return tac_arena_duplicate(
        &s->arena,
        words_of("%s.%s", schema->components.items[field->component].name, field->name).text);
}

static void keep_scenario_settings(sandbox *s)
{
    const tac_world *world = tac_sim_world(s->local.sim);
    s->settings.count = 0;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, t, &rows);
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            int32_t field = type->columns[c].field;
            if (field < 0 || type->columns[c].is_items) continue;
            const char *name = field_name(s, field);
            int32_t usual = tac_type_constant(world->schema, t, field);
            for (int32_t row = 0; row < rows; row++)
                if (ids[row] && world->tables[t].columns[c].values[row] != usual)
                    keep_setting(s, ids[row], name);
        }
    }
}

/* It takes both the content and the match. */
static void adopt(sandbox *s, stage *st, tac_content *content, local next)
{
    camera view = st->scene ? st->scene->camera : (camera){0};
    dialogue open = st->dialogue;
    local_close(&s->local);
    tac_content_destroy(s->content);
    s->local = next;
    s->content = content;
    stage_open(st, local_scene(&s->local));
    st->homed = view.zoom > 0;
    if (st->homed) st->scene->camera = view;
    st->dialogue = open;
    st->inspector.edits = true;
    st->meter = (meter){"Time to simulate a tick", "Bytes of its delta"};
    s->pace.time = scene_tick(st->scene);
    s->placing = 0;
    s->owner = tac_min(s->owner, st->scene->seats);
    s->mistake.size = 0;
    tac_delta_writer_destroy(s->view);
    s->view = NULL;
}

static tac_content *load_patched(sandbox *s, const tac_content *base)
{
    tac_buffer xml = {0};
    add_on_print_patches(&s->patches, &xml);
    tac_content *content = add_on_load(s, base, &xml, NULL, NULL, &s->mistake);
    tac_buffer_free(&xml);
    return content;
}

static bool start(sandbox *s, stage *st, tac_error *error)
{
    local next = {0};
    s->mistake.size = 0;
    tac_content *base = tac_game_open(s->game, &s->options, note_and_watch, s, error);
    tac_content *content = base ? load_patched(s, base) : NULL;
    if (!content || !local_open(&next, (tac_sim_desc){content, s->options.seed, s->seats}, error)) {
        if (!s->mistake.size) tac_buffer_print(&s->mistake, "%s", error->message);
        tac_content_destroy(content);
        tac_content_destroy(base);
        return false;
    }
    adopt(s, st, content, next);
    tac_content_destroy(s->base);
    s->base = base;
    watch_files(s);
    keep_scenario_settings(s);
    return true;
}

sandbox *sandbox_open(stage *st, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error)
{
    sandbox *s = TAC_NEW(sandbox);
    *s = (sandbox){.options = options, .seats = seats, .owner = 1};
    s->game = tac_arena_duplicate(&s->arena, game);
    s->options.params = (tac_words){0};
    for (int32_t i = 0; i < options.params.count; i++)
        TAC_APPEND(s->options.params, options.params.items[i]);
    TAC_APPEND(s->options.params, "sandbox=true");
    if (start(s, st, error)) return s;
    sandbox_close(s);
    return NULL;
}

void sandbox_close(sandbox *s)
{
    if (!s) return;
    tac_delta_writer_destroy(s->view);
    local_close(&s->local);
    tac_content_destroy(s->content);
    tac_content_destroy(s->base);
    free(s->options.params.items);
    free(s->patches.items);
    free(s->settings.items);
    free(s->watched.items);
    tac_buffer_free(&s->mistake);
    tac_arena_free(&s->arena);
    free(s);
}

void sandbox_restart(sandbox *s, stage *st)
{
    tac_error error = {0};
    if (start(s, st, &error))
        bulletin_say(&st->bulletin, TAC_NOTICE_NEWS, "The sandbox has started afresh.");
}

void sandbox_edit(sandbox *s, tac_edit edit, const int32_t arguments[4], bool joined)
{
    tac_command command = {tac_content_rules(s->content)->first_edit + (int32_t)edit, 1};
    command.argument_count =
        tac_content_schema(s->content)->commands.items[command.kind].argument_count;
    memcpy(command.arguments, arguments, 4 * sizeof *arguments);
    local_give(&s->local, command, joined);
}

void sandbox_set(sandbox *s, tac_entity entity, int32_t field, const tac_ints *values, bool joined)
{
    bool is_list = tac_content_schema(s->content)->fields.items[field].max;
    if (is_list)
        sandbox_edit(s, TAC_EDIT_SET, (int32_t[]){tac_max(entity, 0), field, -1, values->count},
                     joined);
    for (int32_t i = 0; i < values->count; i++)
        sandbox_edit(s, TAC_EDIT_SET, (int32_t[]){tac_max(entity, 0), field, i, values->items[i]},
                     joined || is_list);
    keep_setting(s, entity, field_name(s, field));
}

static bool carry_over(sandbox *s, stage *st)
{
    tac_error error = {0};
    tac_buffer snapshot = {0};
    local next = {0};
    s->mistake.size = 0;
    tac_content *content = load_patched(s, s->base);
    bool carried =
        content &&
        tac_snapshot_translate(tac_sim_snapshot(s->local.sim), tac_content_schema(s->content),
                               tac_content_schema(content), &snapshot, &error) &&
        local_open(&next,
                   (tac_sim_desc){content, s->options.seed, s->seats,
                                  .snapshot = tac_buffer_bytes(&snapshot)},
                   &error);
    tac_buffer_free(&snapshot);
    if (carried) {
        selection kept = st->selection;
        st->selection = (selection){0};
        adopt(s, st, content, next);
        st->selection = kept;
    } else {
        tac_content_destroy(content);
    }
    if (!carried && !s->mistake.size) tac_buffer_print(&s->mistake, "%s", error.message);
    return carried;
}

static bool base_has(const sandbox *s, patch p)
{
    const tac_schema *schema = tac_content_schema(s->base);
    int32_t type = tac_schema_type(schema, p.type);
    int32_t component = tac_schema_component(schema, p.component);
    return type > 0 && component >= 0 && tac_type_part(&schema->types.items[type], component);
}

bool sandbox_patch(sandbox *s, stage *st, patch change)
{
    patches before = s->patches;
    bool had_one = false;
    s->patches = (patches){0};
    for (int32_t i = 0; i < before.count; i++) {
        bool same = !strcmp(before.items[i].type, change.type) &&
                    !strcmp(before.items[i].component, change.component);
        had_one |= same;
        if (!same) TAC_APPEND(s->patches, before.items[i]);
    }
    bool only_reverts = had_one && !change.rule && change.removes != base_has(s, change);
    if (!only_reverts)
        TAC_APPEND(s->patches,
                   (patch){tac_arena_duplicate(&s->arena, change.type),
                           tac_arena_duplicate(&s->arena, change.component), change.removes,
                           change.rule ? tac_arena_duplicate(&s->arena, change.rule) : NULL});
    bool carried = carry_over(s, st);
    free(carried ? before.items : s->patches.items);
    if (!carried) s->patches = before;
    return carried;
}

void sandbox_drop_patches(sandbox *s, stage *st)
{
    s->patches.count = 0;
    carry_over(s, st);
}

static void step(sandbox *s, stage *st)
{
    inspector *in = &st->inspector;
    const tac_world *world = tac_sim_world(s->local.sim);
    bool measures = in->open && in->tab == TAB_COST;
    if (!measures) tac_delta_writer_destroy(s->view);
    s->view = !measures ? NULL : s->view ? s->view : tac_delta_writer_create(world, TAC_FILTER_ALL);
    in->why.size = 0;
    in->why_entity = inspector_question(st);
    int64_t start_ns = tac_clock_ns();
    local_step(&s->local, s->computers_play ? 2 : 0, in->why_entity, &in->why);
    int64_t time_ns = tac_clock_ns() - start_ns;
    tac_buffer delta = {0};
    if (measures) tac_delta_writer_advance(s->view, world, &delta);
    if (measures) meter_note(&st->meter, world, time_ns, delta.size);
    tac_buffer_free(&delta);
    if (s->local.refusal.refusal) bulletin_refuse(&st->bulletin, s->local.refusal.reason);
    scene_show(st->scene, world, false);
    selection_prune(&st->selection, st->scene);
    stage_hear(st);
    match_stats_note(&st->match_stats, st->scene, world, false);
}

/* The last tick was not asked about this entity, so a copy takes the next. */
static void foresee(sandbox *s, inspector *in, tac_entity entity)
{
    local twin = {0};
    in->why.size = 0;
    in->why_entity = entity;
    tac_buffer_print(&in->why, "On the next tick:\n");
    if (local_open(&twin,
                   (tac_sim_desc){s->content, s->options.seed, s->seats,
                                  .snapshot = tac_sim_snapshot(s->local.sim)},
                   NULL))
        local_step(&twin, 0, entity, &in->why);
    local_close(&twin);
}

static bool have_files_changed(sandbox *s, float seconds)
{
    bool changed = false;
    s->since_watched += seconds;
    if (s->since_watched < 0.3F) return false;
    s->since_watched = 0;
    for (int32_t i = 0; i < s->watched.count; i++) {
        int64_t time_ns = tac_file_time_ns(s->watched.items[i].path);
        changed |= time_ns != s->watched.items[i].time_ns;
        s->watched.items[i].time_ns = time_ns;
    }
    return changed;
}

void sandbox_advance(sandbox *s, stage *st, float seconds)
{
    if (have_files_changed(s, seconds)) sandbox_restart(s, st);
    for (int32_t i = 0; i < st->orders.out.count; i++)
        local_give(&s->local, st->orders.out.items[i], false);
    tac_commands_clear(&st->orders.out);
    st->orders.seat = s->owner;
    s->pace.paused |= tac_world_ended(scene_world(st->scene));
    pace_run(&s->pace, seconds, st->scene->schema->tick_rate);
    if (s->pace.paused && s->local.commands.count) s->pace.time = scene_tick(st->scene) + 1;
    for (int64_t end_ns = tac_clock_ns() + SLICE_NS;
         scene_tick(st->scene) < pace_tick(&s->pace) && tac_clock_ns() < end_ns;)
        step(s, st);
    s->pace.time = fmin(s->pace.time, scene_tick(st->scene));
    st->scene->part = pace_part(&s->pace);
    tac_entity asked = inspector_question(st);
    if (s->pace.paused && asked && asked != st->inspector.why_entity)
        foresee(s, &st->inspector, asked);
}
