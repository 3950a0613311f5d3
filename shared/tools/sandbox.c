/* Running a sandbox: giving edits to its match, and loading its game again with patches. */
#include "tools/sandbox.h"

#include <string.h>

#include "base/arrays.h"
#include "content/expr/model.h"
#include "logic/edit.h"
#include "match/reload.h"
#include "replay/translate.h"
#include "world/diff.h"

enum { EDITING_SEAT = 1 };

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
                              tac_reload_news *news, tac_error *error)
{
    if (!tac_content_rules(content)->first_edit) {
        tac_error_set(error, TAC_ERROR_CONTENT, "the game's parameter 'sandbox' must be a bool");
        return NULL;
    }
    int32_t seats = tac_min(tac_max(tac_max(s->seats, 1), tac_content_min_seats(content)),
                            tac_content_max_seats(content));
    const tac_sim_desc desc = {content, s->seed, seats};
    return keeps_world ? tac_match_reload(s->match, &desc, news, error)
                       : tac_match_create(&desc, error);
}

/* Loads the game with these patches, and replaces the match if that succeeds. It takes over the
 * patches and the news. */
static bool load(tac_sandbox *s, const tac_content *game, tac_patches patches, bool keeps_world,
                 tac_reload_news news, tac_error *error)
{
    tac_error failure = {TAC_ERROR_CONTENT};
    s->mistake.size = s->news.size = 0;
    tac_content *content = tac_patches_load(&patches, game, s->natives, &s->mistake);
    tac_match *match = content ? start_match(s, content, keeps_world, &news, &failure) : NULL;
    if (match) tac_reload_news_print(&news, &s->news);
    tac_reload_news_free(&news);
    tac_patches_free(match ? &s->patches : &patches);
    if (!match) {
        if (content) tac_buffer_print(&s->mistake, "%s", failure.message);
        tac_content_destroy(content);
        const char *mistake = tac_buffer_text(&s->mistake);
        return TAC_FAIL(error, failure.status, "%.*s", (int)strcspn(mistake, "\n"), mistake);
    }
    tac_buffer_text(&s->news);
    match->own_content = content;
    tac_match_destroy(s->match);
    s->match = match;
    s->game = game;
    s->patches = patches;
    tac_clause_lists_free(&s->clauses);
    tac_clause_lists_read(&s->clauses, content);
    if (!keeps_world) keep_scenario_fields(s);
    return true;
}

bool tac_sandbox_apply(tac_sandbox *s, tac_patches patches)
{
    return load(s, s->game, patches, true, (tac_reload_news){0}, NULL);
}

tac_sandbox *tac_sandbox_create(const tac_content *game, tac_natives natives, uint64_t seed,
                                int32_t seats, tac_error *error)
{
    TAC_ASSERT(game);
    tac_sandbox *s = TAC_NEW(tac_sandbox);
    *s = (tac_sandbox){game, natives, seed, seats};
    if (load(s, game, s->patches, false, (tac_reload_news){0}, error)) return s;
    tac_sandbox_destroy(s);
    return NULL;
}

void tac_sandbox_destroy(tac_sandbox *s)
{
    if (!s) return;
    tac_match_destroy(s->match);
    tac_patches_free(&s->patches);
    tac_clause_lists_free(&s->clauses);
    free(s->kept.items);
    tac_buffer *buffers[] = {&s->mistake, &s->news, &s->scenario, &s->xml, &s->map};
    for (int32_t i = 0; i < TAC_COUNT(buffers); i++) tac_buffer_free(buffers[i]);
    tac_arena_free(&s->arena);
    free(s);
}

tac_match *tac_sandbox_match(const tac_sandbox *s) { return s->match; }

const char *tac_sandbox_mistake(const tac_sandbox *s)
{
    return s->mistake.size ? (const char *)s->mistake.data : "";
}

const char *tac_sandbox_news(const tac_sandbox *s)
{
    return s->news.size ? (const char *)s->news.data : "";
}

/* --- Another version of the game. */

static bool has_part(const tac_content *game, const tac_patch *patch)
{
    const tac_world *world = tac_content_empty_world(game);
    return tac_type_has(world, tac_world_type(world, patch->type),
                        tac_world_component(world, patch->component));
}

/* Returns the patches that still apply to this version, and adds the others to `lost`. If the user
 * has edited a list both here and in the files, the files have the later word. */
static tac_patches surviving_patches(const tac_sandbox *s, const tac_content *game,
                                     tac_string_list *lost)
{
    const tac_model *model = tac_content_model(game);
    tac_patches kept = {.map = model->rules.map ? (tac_open_map){0} : s->patches.map};
    for (int32_t i = 0; i < s->patches.types.count; i++) {
        const tac_patch *patch = &s->patches.types.items[i];
        if (patch->removes && has_part(s->game, patch) && !has_part(game, patch)) continue;
        if (tac_model_find(model, TAC_NAMES_TYPE, patch->type) >= 0 &&
            tac_model_find(model, TAC_NAMES_COMPONENT, patch->component) >= 0)
            TAC_APPEND(kept.types, *patch);
        else
            tac_string_list_add(lost, "your change to %s of %s", patch->component, patch->type);
    }
    tac_clause_lists now = {0};
    if (s->patches.lists.count) tac_clause_lists_read(&now, game);
    for (int32_t i = 0; i < s->patches.lists.count; i++) {
        const tac_clauses *edited = &s->patches.lists.items[i];
        const tac_clauses *filed = tac_clauses_find(now.lists.items, now.lists.count, edited);
        if (filed && filed->hash == edited->hash)
            TAC_APPEND(kept.lists, *edited);
        else if (!edited->machine)
            tac_string_list_add(lost, "your changes to the triggers");
        else
            tac_string_list_add(lost, "your changes to the transitions of %s",
                                edited->state ? edited->state : edited->machine);
    }
    tac_clause_lists_free(&now);
    return kept;
}

static bool change_game(tac_sandbox *s, const tac_content *game, bool keeps_world)
{
    TAC_ASSERT(game);
    tac_reload_news news = {0};
    tac_files_changed(tac_content_bundle(s->game), tac_content_bundle(game), &news.files);
    tac_patches patches = surviving_patches(s, game, &news.lost);
    return load(s, game, patches, keeps_world, news, NULL);
}

bool tac_sandbox_reload(tac_sandbox *s, const tac_content *game)
{
    return change_game(s, game, true);
}

bool tac_sandbox_restart(tac_sandbox *s, const tac_content *game)
{
    return change_game(s, game, false);
}

bool tac_sandbox_add_map(tac_sandbox *s, int32_t width, int32_t height, tac_fixed cell_size)
{
    s->mistake.size = 0;
    if (model_of(s)->rules.map)
        tac_buffer_print(&s->mistake, "the scenario has a map already");
    else if (tac_min(width, height) < 1 || tac_max(width, height) > TAC_MAX_MAP_SIDE)
        tac_buffer_print(&s->mistake, "a map has from 1 to %d cells a side", TAC_MAX_MAP_SIDE);
    if (*tac_buffer_text(&s->mistake)) return false;
    tac_patches patches = tac_patches_copy(&s->patches);
    patches.map = (tac_open_map){width, height, cell_size};
    return tac_sandbox_apply(s, patches);
}

/* --- Editing entities and terrain. */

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

/* Returns a copy of the terrain's words as they will be once the waiting edits have run. */
static tac_ints coming_terrain(const tac_sandbox *s, int32_t field)
{
    const tac_item_span now =
        tac_values_span(tac_world_values(tac_match_world(s->match), TAC_WORLD_TYPE, field), 0);
    tac_ints words = {0};
    TAC_RESERVE(words, now.count);
    TAC_EXTEND(words, now.items, now.count);
    for (int32_t i = 0; i < s->match->next.count; i++) {
        const tac_command *waiting = &s->match->next.items[i];
        const int32_t *a = waiting->arguments;
        if (waiting->kind == model_of(s)->rules.first_edit + TAC_EDIT_SET && !a[0] &&
            a[1] == field && a[2] >= 0 && a[2] < words.count)
            words.items[a[2]] = a[3];
    }
    return words;
}

/* Each word of 32 cells that changes is one edit. */
int32_t tac_sandbox_paint(tac_sandbox *s, const int32_t *cells, int32_t count, bool blocked)
{
    const tac_world *world = tac_match_world(s->match);
    const tac_map_rule *map = model_of(s)->rules.map;
    if (!map) return 0;
    const int32_t field = map->first_field + TAC_TERRAIN_BLOCKED;
    const int32_t width = tac_min(
        tac_world_get(world, TAC_WORLD_ID, map->first_field + TAC_TERRAIN_WIDTH), TAC_MAX_MAP_SIDE);
    tac_ints words = coming_terrain(s, field);
    bool *is_changed = tac_allocate((size_t)words.count + 1, sizeof *is_changed);
    int32_t painted = 0;
    for (const int32_t *cell = cells; count--; cell += 2) {
        if (cell[0] < 0 || cell[0] >= width || cell[1] < 0) continue;
        const int64_t at = (int64_t)cell[1] * tac_terrain_words(width) + cell[0] / 32;
        const int32_t bit = tac_int_wrap(1U << cell[0] % 32);
        if (at >= words.count || ((words.items[at] & bit) != 0) == blocked) continue;
        words.items[at] ^= bit;
        is_changed[at] = true;
        painted++;
    }
    uint32_t sequence = 0;
    for (int32_t at = 0; at < words.count; at++)
        if (is_changed[at])
            sequence = give(s, sequence, TAC_EDIT_SET, (int32_t[]){0, field, at, words.items[at]});
    TAC_FREE(words.items, is_changed);
    return painted;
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
