/* Running a sandbox: giving edits to its match, and loading its game again with patches. */
#include "tools/sandbox.h"

#include <string.h>

#include "content/expr/model.h"
#include "logic/edit.h"
#include "replay/translate.h"

enum { EDITING_SEAT = 1, FIRST_COMPONENT = TAC_DECL_NAMED + 1 };

static const tac_model *model_of(const tac_sandbox *s)
{
    return tac_content_model(s->match->own_content);
}

static const char *field_name(tac_sandbox *s, int32_t field)
{
    const tac_world *world = tac_match_world(s->match);
    tac_buffer name = {0};
    tac_buffer_print(&name, "%s.%s", tac_component_name(world, tac_field_component(world, field)),
                     tac_field_name(world, field));
    const char *kept = tac_arena_duplicate(&s->arena, tac_buffer_text(&name));
    tac_buffer_free(&name);
    return kept;
}

/* At tick 0, a value that is not its type's default is one that the scenario has set. */
static void keep_scenario_fields(tac_sandbox *s)
{
    const tac_world *world = tac_match_world(s->match);
    s->kept.count = 0;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, t, &rows);
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            int32_t field = type->columns[c].field;
            if (field < 0 || type->columns[c].is_items) continue;
            const char *name = field_name(s, field);
            int32_t usual = tac_field_default(world, t, field);
            for (int32_t row = 0; row < rows; row++)
                if (ids[row] && world->tables[t].columns[c].values[row] != usual)
                    TAC_APPEND(s->kept, (tac_kept_field){ids[row], name});
        }
    }
}

/* Makes a match of this content, from the scenario or from the state of the present match. */
static tac_match *start_match(tac_sandbox *s, const tac_content *content, bool keeps_world,
                              tac_error *error)
{
    if (!tac_content_rules(content)->first_edit) {
        tac_error_set(error, TAC_ERROR_CONTENT, "the game's parameter 'sandbox' must be a bool");
        return NULL;
    }
    tac_buffer snapshot = {0};
    int32_t seats = tac_min(tac_max(tac_max(s->seats, 1), tac_content_min_seats(content)),
                            tac_content_max_seats(content));
    tac_match *match = NULL;
    if (!keeps_world || tac_snapshot_translate(tac_sim_snapshot(s->match->sim), model_of(s)->schema,
                                               tac_content_schema(content), &snapshot, error))
        match = tac_match_create(
            &(tac_sim_desc){content, s->seed, seats, .snapshot = tac_buffer_bytes(&snapshot)},
            error);
    tac_buffer_free(&snapshot);
    return match;
}

/* Loads the game with these patches, and replaces the match if that succeeds. */
static bool reload(tac_sandbox *s, const tac_content *game, const tac_patches *patches,
                   bool keeps_world, tac_error *error)
{
    tac_buffer xml = {0};
    tac_error failure = {TAC_ERROR_CONTENT};
    s->mistake.size = 0;
    tac_patches_print(patches, &xml);
    tac_content *content = tac_add_on_load(game, s->natives, tac_buffer_bytes(&xml), (tac_bytes){0},
                                           NULL, &s->mistake);
    tac_buffer_free(&xml);
    tac_match *match = content ? start_match(s, content, keeps_world, &failure) : NULL;
    if (!match) {
        if (content) tac_buffer_print(&s->mistake, "%s", failure.message);
        tac_content_destroy(content);
        const char *mistake = tac_buffer_text(&s->mistake);
        return TAC_FAIL(error, failure.status, "%.*s", (int)strcspn(mistake, "\n"), mistake);
    }
    match->own_content = content;
    tac_match_destroy(s->match);
    s->match = match;
    s->game = game;
    if (!keeps_world) keep_scenario_fields(s);
    return true;
}

tac_sandbox *tac_sandbox_create(const tac_content *game, tac_natives natives, uint64_t seed,
                                int32_t seats, tac_error *error)
{
    TAC_ASSERT(game);
    tac_sandbox *s = TAC_NEW(tac_sandbox);
    *s = (tac_sandbox){game, natives, seed, seats};
    if (reload(s, game, &s->patches, false, error)) return s;
    tac_sandbox_destroy(s);
    return NULL;
}

void tac_sandbox_destroy(tac_sandbox *s)
{
    if (!s) return;
    tac_match_destroy(s->match);
    free(s->patches.items);
    free(s->kept.items);
    tac_buffer *buffers[] = {&s->mistake, &s->scenario, &s->xml, &s->map};
    for (int32_t i = 0; i < TAC_COUNT(buffers); i++) tac_buffer_free(buffers[i]);
    tac_arena_free(&s->arena);
    free(s);
}

tac_match *tac_sandbox_match(const tac_sandbox *s) { return s->match; }

const char *tac_sandbox_mistake(const tac_sandbox *s)
{
    return s->mistake.size ? (const char *)s->mistake.data : "";
}

bool tac_sandbox_restart(tac_sandbox *s, const tac_content *game)
{
    TAC_ASSERT(game);
    return reload(s, game, &s->patches, false, NULL);
}

/* --- Editing entities. */

/* Pass 0 as the sequence number to begin an edit, and the result to add to the same edit. */
static uint32_t give(tac_sandbox *s, uint32_t sequence, tac_edit edit, const int32_t arguments[4])
{
    tac_command command = {model_of(s)->rules.first_edit + (int32_t)edit, EDITING_SEAT, sequence};
    command.argument_count = model_of(s)->schema->commands.items[command.kind].argument_count;
    memcpy(command.arguments, arguments, 4 * sizeof *arguments);
    return tac_match_give(s->match, &command);
}

void tac_sandbox_spawn(tac_sandbox *s, int32_t type, int32_t owner, tac_fixed x, tac_fixed y)
{
    give(s, 0, TAC_EDIT_SPAWN, (int32_t[]){type, owner, x, y});
}

void tac_sandbox_remove(tac_sandbox *s, const tac_entity *entities, int32_t count)
{
    uint32_t sequence = 0;
    for (int32_t i = 0; i < count; i++)
        sequence = give(s, sequence, TAC_EDIT_REMOVE, (int32_t[4]){entities[i]});
}

void tac_sandbox_move(tac_sandbox *s, const tac_entity *entities, const tac_fixed *positions,
                      int32_t count)
{
    const int32_t *fields = model_of(s)->rules.position;
    uint32_t sequence = 0;
    for (int32_t i = 0; i < 2 * count; i++)
        sequence = give(s, sequence, TAC_EDIT_SET,
                        (int32_t[]){entities[i / 2], fields[i % 2], 0, positions[i]});
}

void tac_sandbox_set(tac_sandbox *s, tac_entity entity, int32_t field, const int32_t *values,
                     int32_t count)
{
    const tac_world *world = tac_match_world(s->match);
    TAC_ASSERT(tac_field_name(world, field));
    tac_entity argument = tac_max(entity, 0); /* a command names the world as none */
    uint32_t sequence = 0;
    if (tac_field_capacity(world, field))
        sequence = give(s, 0, TAC_EDIT_SET, (int32_t[]){argument, field, -1, count});
    for (int32_t i = 0; i < count; i++)
        sequence = give(s, sequence, TAC_EDIT_SET, (int32_t[]){argument, field, i, values[i]});
    const char *name = field_name(s, field);
    TAC_APPEND(s->kept, (tac_kept_field){entity, name});
}

int32_t tac_sandbox_undo_count(const tac_sandbox *s, bool redo)
{
    const tac_reversals *stack = redo ? &s->match->editor.redo : &s->match->editor.undo;
    int32_t count = 0;
    for (int32_t i = 0; i < stack->count; i++) count += stack->items[i].seat == EDITING_SEAT;
    return count;
}

bool tac_sandbox_can_place(const tac_sandbox *s, int32_t type)
{
    const tac_world *world = tac_match_world(s->match);
    const tac_rules *rules = &model_of(s)->rules;
    return tac_type_has(world, type, tac_field_component(world, rules->position[0])) &&
           !(rules->computer.imagined && rules->computer.imagined[type]);
}

/* --- Editing types. */

const char *tac_sandbox_component(const tac_sandbox *s, int32_t component)
{
    const tac_model *model = model_of(s);
    return component >= 0 && component < model->components.count - FIRST_COMPONENT
               ? model->components.items[FIRST_COMPONENT + component].name
               : NULL;
}

/* NULL if the type lacks the component. */
static const tac_part_decl *part_of(const tac_sandbox *s, int32_t type, int32_t component)
{
    const tac_model *model = model_of(s);
    TAC_ASSERT(type >= 0 && type < model->types.count && tac_sandbox_component(s, component));
    return tac_model_part(&model->types.items[type], FIRST_COMPONENT + component);
}

tac_component_use tac_sandbox_use(const tac_sandbox *s, int32_t type, int32_t component)
{
    if (part_of(s, type, component)) return TAC_USE_PRESENT;
    const tac_component_decl *decl = &model_of(s)->components.items[FIRST_COMPONENT + component];
    if (decl->on_world || part_of(s, TAC_WORLD_TYPE, component)) return TAC_USE_WORLD;
    return decl->native ? TAC_USE_NATIVE : TAC_USE_DECLARED;
}

const char *tac_sandbox_rule(const tac_sandbox *s, int32_t type, int32_t component)
{
    const tac_part_decl *part = part_of(s, type, component);
    const char *text = part && part->activation ? part->activation->content.text : NULL;
    return text ? text : "";
}

/* A NULL name matches any. */
static bool is_patch_of(const tac_patch *patch, const char *type, const char *component)
{
    return (!type || !strcmp(patch->type, type)) &&
           (!component || !strcmp(patch->component, component));
}

bool tac_sandbox_is_patched(const tac_sandbox *s, int32_t type, int32_t component)
{
    for (int32_t i = 0; i < s->patches.count; i++)
        if (is_patch_of(&s->patches.items[i], tac_world_type_name(tac_match_world(s->match), type),
                        tac_sandbox_component(s, component)))
            return true;
    return false;
}

/* Takes over the list of patches, which it keeps only if the game loads with them. */
static bool replace_patches(tac_sandbox *s, tac_patches patches)
{
    bool loaded = reload(s, s->game, &patches, true, NULL);
    free(loaded ? s->patches.items : patches.items);
    if (loaded) s->patches = patches;
    return loaded;
}

bool tac_sandbox_patch(tac_sandbox *s, int32_t type, int32_t component, bool present,
                       const char *rule)
{
    const char *type_name = tac_world_type_name(tac_match_world(s->match), type);
    const char *name = tac_sandbox_component(s, component);
    TAC_ASSERT(type_name && name);
    tac_patches patches = {0};
    for (int32_t i = 0; i < s->patches.count; i++)
        if (!is_patch_of(&s->patches.items[i], type_name, name))
            TAC_APPEND(patches, s->patches.items[i]);

    /* To go back to what the game's files say, it is enough to drop the earlier patch. */
    const tac_world *game = tac_content_empty_world(s->game);
    bool in_game =
        tac_type_has(game, tac_world_type(game, type_name), tac_world_component(game, name));
    if (patches.count == s->patches.count || rule || present != in_game)
        TAC_APPEND(patches, (tac_patch){tac_arena_duplicate(&s->arena, type_name),
                                        tac_arena_duplicate(&s->arena, name), !present,
                                        rule ? tac_arena_duplicate(&s->arena, rule) : NULL});
    return replace_patches(s, patches);
}

bool tac_sandbox_drop_patches(tac_sandbox *s) { return replace_patches(s, (tac_patches){0}); }
