/* A reload's steps. Under the old rules, whatever cannot be carried over is stopped, so that its
 * exits run. The state is then translated, and given what has changed in the scenario. */
#include "match/reload.h"

#include <string.h>

#include "content/expr/model.h"
#include "replay/translate_state.h"

enum { MAX_LISTED = 5 }; /* in each part of the line of news */

typedef struct reload {
    const tac_rules *old, *now;
    tac_translation translation;
    tac_reload_news *news;
} reload;

static int32_t new_type_of(const reload *r, int32_t old_type)
{
    return old_type == TAC_WORLD_TYPE
               ? old_type
               : tac_schema_type(r->now->schema, r->old->schema->types.items[old_type].name);
}

static int32_t new_component_of(const reload *r, int32_t old_component)
{
    return tac_schema_component(r->now->schema,
                                r->old->schema->components.items[old_component].name);
}

/* Whether the entities of an old type keep an old component. */
static bool keeps(const reload *r, int32_t old_type, int32_t old_component)
{
    return tac_type_has(r->now->schema->empty_world, new_type_of(r, old_type),
                        new_component_of(r, old_component));
}

static bool has_rows(const tac_world *world, int32_t type)
{
    return type == TAC_WORLD_TYPE || world->tables[type].alive;
}

/* --- Stopping what cannot go on. */

static void halt_all(tac_run *run, const tac_decider *decider, int32_t type)
{
    for (int32_t row = 0; row < run->world->tables[type].rows; row++) {
        tac_scope scope;
        tac_agent agent;
        if (!run->world->tables[type].columns[TAC_COLUMN_ID].values[row]) continue;
        tac_scope_enter_row(&scope, run, type, row);
        scope.direct = true;
        if (tac_agent_find(&agent, &scope, decider)) tac_agent_halt(&agent);
    }
    tac_run_flush(run, NULL);
}

/* A decider whose shape has changed takes none of its old fields, and so starts again. */
static void stop_decider(reload *r, tac_run *run, const tac_decider *decider)
{
    const int32_t number = new_component_of(r, decider->component);
    const int32_t stage = number < 0 ? -1 : r->now->stage_of[number];
    const tac_decider *successor = stage < 0 ? NULL : r->now->stages[stage].decider;
    const bool restarts = successor && !tac_deciders_alike(r->old, decider, r->now, successor);
    for (int32_t f = 0; restarts && f < r->now->schema->components.items[number].field_count; f++)
        r->translation.fields[tac_decider_field(r->now->schema, successor, f)] = -1;

    const tac_component *component = &r->old->schema->components.items[decider->component];
    bool is_noticed = false;
    for (int32_t i = 0; i < component->type_count; i++) {
        const int32_t type = component->types[i];
        const bool stays = successor && keeps(r, type, decider->component);
        if (!has_rows(run->world, type) || (stays && !restarts)) continue;
        if (decider->class->halt.alone) halt_all(run, decider, type);
        is_noticed |= stays;
    }
    if (is_noticed) tac_string_list_add(&r->news->restarted, "%s", decider->name);
}

/* The stages are in order, so an outer decider stops those that it runs before its own exit. */
static void stop_deciders(reload *r, tac_sim *sim)
{
    tac_run *run = tac_sim_run(sim);
    tac_run_begin_tick(run);
    for (int32_t s = 0; s < r->old->stage_count; s++)
        if (r->old->stages[s].decider) stop_decider(r, run, r->old->stages[s].decider);
    tac_run_commit(run);
}

/* --- Saying what is lost. */

/* The engine's own components come and go with the game's names, triggers and events. */
static bool is_bookkeeping(tac_game_version version, int32_t component)
{
    const tac_model *model = tac_content_model(version.content);
    const int32_t number = tac_model_find(model, TAC_NAMES_COMPONENT,
                                          version.schema->components.items[component].name);
    return number <= TAC_DECL_NAMED || model->components.items[number].on_world;
}

static void list_lost_fields(const reload *r, const tac_world *world, int32_t number)
{
    const tac_component *component = &world->schema->components.items[number];
    bool is_kept = false;
    bool is_taken = false;
    for (int32_t i = 0; i < component->type_count; i++) {
        const int32_t type = component->types[i];
        if (!has_rows(world, type) || new_type_of(r, type) < 0) continue;
        *(keeps(r, type, number) ? &is_kept : &is_taken) = true;
    }
    const int32_t stage = r->old->stage_of[number];
    const bool is_decider = stage >= 0 && r->old->stages[stage].decider;
    bool has_state = false;
    for (int32_t f = component->first_field; f < component->first_field + component->field_count;
         f++) {
        const tac_field *field = &world->schema->fields.items[f];
        has_state |= !field->shared;
        if (is_kept && !is_decider && !field->shared &&
            tac_field_by_name(r->now->schema, world->schema, f) < 0)
            tac_string_list_add(&r->news->lost, "%s.%s", component->name, field->name);
    }
    if (is_taken && has_state)
        tac_string_list_add(&r->news->lost, "%s%s", component->name,
                            is_kept ? " of some types" : "");
}

static void list_losses(const reload *r, const tac_world *old)
{
    for (int32_t t = TAC_WORLD_TYPE + 1; t < old->schema->types.count; t++) {
        const int32_t count = old->tables[t].alive;
        if (count && new_type_of(r, t) < 0)
            tac_string_list_add(&r->news->lost, "%d entit%s of type %s", count,
                                count == 1 ? "y" : "ies", old->schema->types.items[t].name);
    }
    for (int32_t c = 0; c < old->schema->components.count; c++)
        if (!is_bookkeeping(r->translation.from, c)) list_lost_fields(r, old, c);
    const tac_schema *schema = r->now->schema;
    for (int32_t f = 0; f < schema->fields.count; f++) {
        const tac_field *field = &schema->fields.items[f];
        const tac_component *component = &schema->components.items[field->component];
        const bool is_terrain = r->now->map && !strcmp(component->name, TAC_TERRAIN_NAME);
        if (!r->translation.is_lossy[f] || is_terrain) continue;
        if (component->event && f == component->first_field)
            tac_string_list_add(&r->news->lost, "some values of waiting %s events",
                                component->event);
        else if (!is_bookkeeping(r->translation.to, field->component))
            tac_string_list_add(&r->news->lost, "some values of %s.%s", component->name,
                                field->name);
    }
}

tac_match *tac_match_reload(tac_match *from, const tac_sim_desc *desc, tac_reload_news *news,
                            tac_error *error)
{
    const tac_content *old_content = tac_sim_content(from->sim);
    reload r = {tac_content_rules(old_content),
                tac_content_rules(desc->content),
                {tac_version_of(old_content), tac_version_of(desc->content), .is_reload = true},
                news};
    tac_translation_prepare(&r.translation);
    tac_sim *stopped = tac_sim_create_empty(old_content, desc->portable);
    tac_sim_copy(stopped, from->sim);
    stop_deciders(&r, stopped);

    tac_buffer snapshot = {0};
    tac_match *match = NULL;
    if (tac_snapshot_translate(&r.translation, tac_sim_snapshot(stopped), &snapshot, error))
        match = tac_match_create(&(tac_sim_desc){desc->content, tac_sim_seed(stopped), 0,
                                                 desc->portable, tac_buffer_bytes(&snapshot),
                                                 desc->host},
                                 error);
    if (match && !tac_reload_scenario(match->sim, old_content, news, error)) {
        tac_match_destroy(match);
        match = NULL;
    }
    if (match) list_losses(&r, tac_sim_world(stopped));
    tac_buffer_free(&snapshot);
    tac_sim_destroy(stopped);
    tac_translation_free(&r.translation);
    return match;
}

/* --- The news. */

static void print_sentence(const char *opening, const tac_string_list *list, size_t start,
                           tac_buffer *out)
{
    const int32_t count = list->lines.count;
    if (!count) return;
    tac_buffer_print(out, "%s%s ", out->size > start ? " " : "", opening);
    for (int32_t i = 0; i < tac_min(count, MAX_LISTED); i++)
        tac_buffer_print(out, "%s%s",
                         !i               ? ""
                         : i == count - 1 ? " and "
                                          : ", ",
                         list->lines.items[i]);
    if (count > MAX_LISTED) tac_buffer_print(out, " and %d more", count - MAX_LISTED);
    tac_buffer_byte(out, '.');
}

void tac_reload_news_print(const tac_reload_news *news, tac_buffer *out)
{
    const size_t start = out->size;
    print_sentence("Reloaded", &news->files, start, out);
    if (news->files.lines.count && !news->lost.lines.count && !news->restarted.lines.count)
        tac_buffer_print(out, " Nothing was lost.");
    print_sentence("Lost", &news->lost, start, out);
    print_sentence("Restarted", &news->restarted, start, out);
    if (news->starts_differently)
        tac_buffer_print(out, "%sThe scenario now places other things, which a restart will show.",
                         out->size > start ? " " : "");
}

void tac_reload_news_post(const tac_reload_news *news, tac_match *match)
{
    tac_report *report = tac_notice_begin("reloaded");
    tac_reload_news_print(news, &report->text);
    tac_json_int(&report->json, "tick", tac_match_world(match)->tick);
    tac_string_list_json(&news->files, &report->json, "files");
    tac_string_list_json(&news->lost, &report->json, "lost");
    tac_string_list_json(&news->restarted, &report->json, "restarted");
    tac_json_text(&report->json, "text", tac_buffer_text(&report->text));
    if (report->text.size) tac_buffer_byte(&report->text, '\n');
    tac_notices_post(&match->notices, report, true);
}

void tac_reload_news_free(tac_reload_news *news)
{
    tac_string_list_free(&news->files);
    tac_string_list_free(&news->lost);
    tac_string_list_free(&news->restarted);
}
