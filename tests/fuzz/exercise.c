/* Using what a parser has accepted, as the programs would. */
#include <string.h>

#include "base/text.h"
#include "cli/dump.h"
#include "content/environment/declaration.h"
#include "content/looks/look.h"
#include "fuzz.h"
#include "logic/rules.h"
#include "logic/terrain.h"
#include "match/match.h"
#include "world/delta.h"
#include "world/diff.h"
#include "world/fog.h"
#include "world/hash.h"
#include <tactus/env.h>
#include <tactus/tools.h>

enum { TICKS = 4, MOST_SPAWNED = 300, MOST_SHOWN = 2 /* rows of each table */ };

tac_bytes fuzz_isolate(tac_bytes bytes)
{
    uint8_t *copy = tac_allocate(bytes.size, 1);
    return (tac_bytes){bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy, bytes.size};
}

void fuzz_release(tac_bytes bytes) { free((void *)bytes.data); }

void fuzz_check_diagnostic(void *context, const tac_diagnostic *diagnostic)
{
    (void)context;
    TAC_ASSERT(diagnostic->line >= 1 && diagnostic->column >= 1 && *diagnostic->message);
    const char *const texts[] = {diagnostic->message, diagnostic->excerpt};
    for (int32_t i = 0; i < TAC_COUNT(texts); i++)
        TAC_ASSERT(tac_utf8_valid(texts[i], strlen(texts[i])) && !strchr(texts[i], '\x1b'));
}

bool fuzz_is_light(const tac_content *content)
{
    const tac_rules *rules = tac_content_rules(content);
    for (int32_t t = 0; t < rules->schema->types.count; t++)
        if (rules->schema->types.items[t].row_values > FUZZ_MAX_VALUES / 8) return false;
    for (int32_t p = 0; p < rules->placement_count; p++) {
        const tac_expr *count = rules->placements[p].count;
        if (count && count->node == TAC_NODE_CONSTANT && count->value > MOST_SPAWNED &&
            count->value <= TAC_MAX_ENTITIES)
            return false;
    }
    return true;
}

tac_sim *fuzz_start(const tac_content *content, bool portable)
{
    int32_t seats = tac_max(tac_content_min_seats(content),
                            tac_min(tac_content_max_seats(content), FUZZ_SEATS));
    return tac_sim_create(&(tac_sim_desc){content, 1, seats, portable}, NULL);
}

void fuzz_choose_commands(const tac_sim *sim, tac_commands *out)
{
    const tac_world *world = tac_sim_world(sim);
    for (int32_t seat = 1; seat <= tac_min(tac_world_seat_count(tac_sim_world(sim)), FUZZ_SEATS);
         seat++) {
        tac_player *player = tac_player_create(NULL, seat, (uint64_t)world->tick, 0);
        tac_player_think(player, world, out);
        tac_player_destroy(player);
    }
}

void fuzz_step(tac_sim *sim)
{
    tac_commands commands = {0};
    fuzz_choose_commands(sim, &commands);
    tac_sim_step(sim, commands.items, commands.count);
    tac_commands_free(&commands);
}

/* The first few of each type, and the world's own row. */
static tac_ints sample_entities(const tac_world *world)
{
    tac_ints sample = {0};
    for (int32_t type = 0; type < tac_world_type_count(world); type++) {
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        for (int32_t row = 0; row < tac_min(rows, MOST_SHOWN); row++)
            if (ids[row]) TAC_APPEND(sample, ids[row]);
    }
    return sample;
}

void fuzz_read_world(const tac_world *world)
{
    if (world->value_count > FUZZ_MAX_VALUES) return;
    tac_json json = {0};
    tac_ints sample = sample_entities(world);
    for (int32_t i = 0; i < sample.count; i++)
        if (sample.items[i] == TAC_WORLD_ID)
            tac_dump_components(&json, NULL, world, TAC_WORLD_ID);
        else
            tac_dump_entity(&json, NULL, world, sample.items[i]);
    TAC_ASSERT(tac_utf8_valid((const char *)json.text.data, json.text.size));

    tac_hasher hasher = {0};
    tac_world *copy = tac_world_create(world->schema);
    const tac_view_filter sights[] = {TAC_FILTER_ALL, tac_view_filter_of_seat(world->schema, 1)};
    for (int32_t i = 0; i < TAC_COUNT(sights); i++) {
        json.text.size = 0;
        tac_snapshot_write(world, sights[i], &json.text);
        tac_world_hash(world, sights[i], &hasher);
        if (!tac_snapshot_restore(copy, tac_buffer_bytes(&json.text), NULL)) continue;
        tac_world_diff(world, copy, &(tac_difference){0});
        if (world->schema->has_fog && i) tac_world_add_remembered(copy, 1, NULL);
    }
    tac_world_destroy(copy);
    tac_hasher_free(&hasher);
    tac_buffer_free(&json.text);
    free(sample.items);
}

static void read_drawing(const tac_look *look, const tac_formula_scope *outlook, tac_buffer *text)
{
    const tac_drawing *drawing = &look->drawings[tac_world_type_of(outlook->world, outlook->self)];
    tac_formula_value(drawing->faces, outlook);
    tac_formula_value(drawing->faint, outlook);
    tac_formula_value(drawing->range, outlook);
    for (int32_t i = 0; i < drawing->condition_count; i++)
        tac_formula_value(drawing->conditions[i], outlook);
    for (int32_t i = 0; i < drawing->bar_count; i++)
        tac_formula_value(drawing->bars[i].value, outlook);
    for (int32_t i = 0; i < drawing->link_count; i++)
        tac_formula_bits(drawing->links[i].to, outlook, TAC_ENTITY);
    for (int32_t i = 0; i < drawing->detail_count; i++)
        tac_phrase_print(look, drawing->details[i].text, outlook, text);
    for (int32_t i = 0; i < drawing->shape_count; i++)
        tac_formula_value(drawing->shapes[i].sprite.frame, outlook);
    for (int32_t i = 0; i < drawing->animation_count; i++)
        tac_formula_value(drawing->animations[i].when, outlook);
    for (int32_t i = 0; i < drawing->caption_count; i++)
        tac_phrase_print(look, drawing->captions[i].text, outlook, text);
}

static void read_screen(const tac_look *look, const tac_world *world, tac_screen *screen)
{
    char text[64];
    int32_t arguments[TAC_MAX_ARGUMENTS];
    for (int32_t row = 0, count = tac_screen_update(screen, world, 1); row < count; row++) {
        int32_t index = tac_screen_get(screen, row, TAC_SCREEN_WIDGET);
        const tac_widget *widget = &look->widgets.items[index];
        tac_screen_format(screen, row, tac_look_part(look, TAC_LOOK_ROOT, "widget", index), "text",
                          text, sizeof text);
        tac_screen_evaluate(screen, row, widget->subject);
        if (widget->action) tac_screen_arguments(screen, row, arguments);
    }
    tac_screen_destroy(screen);
}

static void read_screens(const tac_look *look, const tac_world *world)
{
    read_screen(look, world, tac_screen_create(look));
    tac_notifier *story = tac_notifier_create_for_story(look, 1);
    for (int32_t row = 0, count = tac_notifier_update(story, world); row < count; row++)
        if (tac_notifier_column(story, TAC_NOTICES_KIND)[row] == TAC_NOTICE_DIALOGUE)
            read_screen(look, world, tac_screen_create_for_line(story, row));
    tac_notifier_destroy(story);
}

static void read_action(const tac_look *look, const tac_look_action *action,
                        const tac_formula_scope *outlook, tac_buffer *text)
{
    tac_look_open_arguments(look->schema, action);
    tac_formula_value(action->when, outlook);
    tac_formula_value(action->enabled, outlook);
    tac_phrase_print(look, action->about, outlook, text);
    const tac_signature *signature = &look->schema->commands.items[action->command];
    for (int32_t a = 0; a < signature->argument_count; a++)
        tac_formula_bits(action->arguments[a], outlook, signature->arguments[a].kind);
}

void fuzz_read_look(const tac_bundle *bundle, const tac_world *world)
{
    tac_content_desc game = tac_bundle_desc(bundle);
    game.checks_media = true;
    tac_look *look = tac_look_read(&game, world->schema);
    tac_buffer text = {0};
    tac_ints sample = sample_entities(world);
    tac_formula_scope outlook = {world, .viewer = 1};
    for (int32_t i = 0; i < sample.count; i++) {
        outlook = (tac_formula_scope){world, sample.items[i], outlook.self, 1};
        read_drawing(look, &outlook, &text);
    }
    for (int32_t i = 0; i < look->buttons.count; i++)
        read_action(look, &look->buttons.items[i], &outlook, &text);
    for (int32_t i = 0; i < look->clicks.count; i++)
        read_action(look, &look->clicks.items[i], &outlook, &text);
    for (int32_t i = 0; i < look->figures.count; i++)
        tac_formula_value(look->figures.items[i].value, &outlook);
    tac_look_is_defeated(look, world, 1);
    for (int32_t i = 0; i < look->reactions.count; i++) {
        tac_formula_value(look->reactions.items[i].when, &outlook);
        tac_phrase_print(look, look->reactions.items[i].text, &outlook, &text);
    }
    tac_notifier *effects = tac_notifier_create_for_effects(look, 1);
    if (world->value_count <= FUZZ_MAX_VALUES) tac_notifier_update(effects, world);
    tac_notifier_destroy(effects);
    if (world->value_count <= FUZZ_MAX_VALUES) read_screens(look, world);
    free(sample.items);
    tac_buffer_free(&text);
    tac_look_destroy(look);
}

/* Whatever loads must reach a client and a replay. */
static void check_travels(const tac_content *content)
{
    tac_buffer bytes = {0};
    tac_schema_write(tac_content_schema(content), &bytes);
    tac_schema *schema = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
    TAC_ASSERT(schema);
    tac_schema_destroy(schema);

    bytes.size = 0;
    tac_pack_array(&bytes, 1);
    tac_bundle_pack(tac_content_bundle(content), &bytes);
    tac_unpacker unpacker = {0};
    tac_bundle bundle = {0};
    tac_items items = tac_unpack(&unpacker, tac_buffer_bytes(&bytes), TAC_MAX_PACKED_OBJECTS);
    tac_bundle_unpack(&bundle, &items);
    TAC_ASSERT(!unpacker.failed);
    tac_bundle_free(&bundle);
    tac_unpacker_free(&unpacker);
    tac_buffer_free(&bytes);
}

/* The twin uses the tree walker, is asked why, and starts each tick from a snapshot. */
static void play_with_twin(tac_sim *sim, tac_match *match)
{
    tac_sim *twin = tac_match_sim(match);
    const tac_world *world = tac_sim_world(sim);
    tac_player *computer = tac_player_create(tac_sim_content(sim), 1, 1, 0);
    tac_commands commands = {0};
    tac_sim_walk_trees(twin);
    for (int32_t tick = 0; tick < TICKS && world->value_count <= FUZZ_MAX_VALUES; tick++) {
        tac_commands_clear(&commands);
        fuzz_choose_commands(sim, &commands);
        if (tac_world_seat_count(tac_sim_world(sim))) tac_player_think(computer, world, &commands);
        TAC_ASSERT(tac_sim_restore(twin, tac_sim_snapshot(sim), NULL));
        tac_ints sample = sample_entities(world);
        TAC_ASSERT(sample.items);
        for (int32_t i = 0; i < commands.count; i++) tac_match_give(match, &commands.items[i]);
        tac_report *why = tac_match_explain_step(
            match, sample.items[(tick + 1) * (sample.count - 1) / TICKS], NULL);
        if (!why) TAC_ASSERT(tac_match_step(match, NULL));
        tac_report_destroy(why);
        free(sample.items);
        const tac_commands *given = tac_match_commands(match);
        tac_sim_step(sim, given->items, given->count);
        TAC_ASSERT(tac_sim_hash(sim) == tac_sim_hash(twin));
    }
    tac_commands_free(&commands);
    tac_player_destroy(computer);
}

/* A game's own environment has been checked, so only its size can stop it from loading. The default
 * may also fail, in a game that gives the names of built-in functions other meanings. */
static void play_environment(const tac_content *content, int32_t seats)
{
    tac_error error;
    tac_env *env = tac_env_load(content, NULL, &error);
    TAC_ASSERT(env || error.status == TAC_ERROR_LIMIT || !tac_content_environment(content));
    if (!env) return;
    const tac_env_layout *layout = tac_env_describe(env);
    tac_env_seat controls[TAC_MAX_SEATS] = {{TAC_ENV_AGENT}};
    for (int32_t s = 1; s < seats; s++)
        controls[s].control = s == 1 ? TAC_ENV_RANDOM : TAC_ENV_IDLE;
    bool ends[2];
    const tac_env_buffers out = {tac_allocate((size_t)layout->observation_size, sizeof(float)),
                                 tac_allocate((size_t)layout->mask_size, 1), &(float){0}, ends,
                                 ends + 1};
    int32_t *action = tac_allocate((size_t)layout->action_size, sizeof *action);
    tac_env_batch *batch = tac_env_batch_create(
        &(tac_env_batch_desc){env, 1, controls, seats, .max_ticks = 2, .buffers = out}, NULL);
    for (int32_t step = 0; batch && step < 2 && !ends[1]; step++) {
        tac_env_batch_sample(batch, action);
        tac_env_batch_step(batch, action, NULL);
    }
    tac_env_batch_destroy(batch);
    tac_env_destroy(env);
    TAC_FREE(out.observations, out.masks, action);
}

void fuzz_play(const tac_content *content)
{
    check_travels(content);
    tac_sim *sim = fuzz_is_light(content) ? fuzz_start(content, false) : NULL;
    if (sim && tac_sim_world(sim)->value_count <= FUZZ_MAX_VALUES) {
        tac_match *twin = tac_match_create(
            &(tac_sim_desc){content, 1, .portable = true, .snapshot = tac_sim_snapshot(sim)}, NULL);
        TAC_ASSERT(twin);
        play_with_twin(sim, twin);
        fuzz_read_world(tac_sim_world(sim));
        fuzz_read_look(tac_content_bundle(content), tac_sim_world(sim));
        tac_match_destroy(twin);
        play_environment(content, tac_world_seat_count(tac_sim_world(sim)));
    }
    tac_sim_destroy(sim);
}
