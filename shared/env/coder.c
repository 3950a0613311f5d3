/* A coder's lifetime, the view that it reads, and turning its actions into commands. */
#include "env/coder.h"

#include "base/simd.h"
#include "replay/translate.h"
#include "world/fog.h"

static void clear_buffers(const tac_env_coder *coder)
{
    const tac_env_layout *layout = &coder->env->layout;
    memset(coder->observation, 0, (size_t)layout->observation_size * sizeof(float));
    memset(coder->mask, 0, (size_t)layout->mask_size);
    for (const tac_env_group *g = layout->groups; g < layout->groups + layout->group_count; g++)
        for (int32_t actor = 0; actor < g->actor_count; actor++)
            coder->mask[g->mask_offset + actor * g->choice_count] = 1;
}

tac_env_coder *tac_coder_create(const tac_env *env, int32_t seat, tac_run *whole,
                                float *observation, uint8_t *mask)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS && !observation == !mask);
    tac_env_coder *coder = TAC_NEW(tac_env_coder);
    *coder = (tac_env_coder){env, seat, whole};
    coder->observation = observation;
    coder->mask = mask;
    if (!whole || env->needs_view) {
        coder->run = coder->own_run = TAC_NEW(tac_run);
        tac_run_init(coder->run, &env->model.rules, tac_world_create(env->model.schema), 0,
                     tac_simd_available());
    }
    coder->legal_counts = tac_allocate((size_t)env->layout.action_size, sizeof(int32_t));
    coder->parts = tac_allocate((size_t)env->layout.part_count, sizeof *coder->parts);
    for (int32_t p = 0; p < env->layout.part_count; p++) {
        const tac_env_part *part = &env->layout.parts[p];
        coder->parts[p].scans = tac_allocate((size_t)env->scans[p].count, sizeof(tac_scan_memory));
        if (observation && part->kind == TAC_ENV_PLANES)
            coder->parts[p].is_stale =
                tac_allocate(tac_offset(part->height, part->width) + 1, sizeof(bool));
    }
    if (observation) clear_buffers(coder);
    return coder;
}

tac_env_coder *tac_env_coder_create(const tac_env *env, int32_t seat, float *observation,
                                    uint8_t *mask, tac_error *error)
{
    TAC_ASSERT(observation && mask);
    if (seat >= 1 && seat <= TAC_MAX_SEATS)
        return tac_coder_create(env, seat, NULL, observation, mask);
    tac_error_set(error, TAC_ERROR_USAGE, "seats are from 1 to %d, and there is no seat %d",
                  TAC_MAX_SEATS, seat);
    return NULL;
}

void tac_env_coder_destroy(tac_env_coder *coder)
{
    if (!coder) return;
    if (coder->own_run) {
        tac_run_free(coder->own_run);
        tac_world_destroy(coder->own_run->world);
    }
    for (int32_t p = 0; p < coder->env->layout.part_count; p++)
        tac_part_memory_free(&coder->parts[p], coder->env->scans[p].count);
    tac_free_aligned(coder->passed.values);
    TAC_FREE(coder->own_run, coder->parts, coder->legal.items, coder->ready.items,
             coder->legal_counts, coder->passed.dirty, coder->remembered.items, coder);
}

/* Sets the fog fields of the remembered entities, which is how sees() tells them from the rest. */
static void set_remembered_fog(const tac_env_coder *coder, int32_t hidden)
{
    tac_world *view = coder->run->world;
    for (int32_t i = 0; i < 2 * coder->remembered.count; i++)
        tac_world_set(view, coder->remembered.items[i / 2], view->schema->fog_field + i % 2,
                      hidden);
}

/* The remembered entities are listed from the seat's records, since a view that the caller has made
 * holds them already. */
static void add_remembered(tac_env_coder *coder)
{
    tac_world *view = coder->run->world;
    const tac_entity holder = tac_world_seat(view, coder->seat);
    const int32_t field = tac_world_field(view, TAC_SEEN_FIELD);
    tac_world_add_remembered(view, coder->seat, NULL);
    coder->remembered.count = 0;
    if (field < 0 || !view->schema->fields.items[field].max) return;
    const int32_t length = tac_world_get(view, holder, field);
    for (int32_t at = 0; at + TAC_SEEN_SIZE <= length; at += TAC_SEEN_SIZE) {
        const tac_entity id = tac_world_get_item(view, holder, field, at + TAC_SEEN_ID);
        if (id > 0 && !tac_world_get_item(view, holder, field, at + TAC_SEEN_IN_SIGHT) &&
            tac_world_owner(view, id) != coder->seat)
            TAC_APPEND(coder->remembered, id);
    }
    set_remembered_fog(coder, -1);
}

static void update_view(tac_env_coder *coder, const tac_world *world)
{
    tac_world *view = coder->run->world;
    set_remembered_fog(coder, 0);
    tac_world_project(view, world, tac_view_filter_of_seat(view->schema, coder->seat));
    if (view->schema->has_fog) add_remembered(coder);
    tac_env_run_refresh(coder->run);
}

void tac_coder_update(tac_env_coder *coder, const tac_world *world, bool follows, bool may_act)
{
    if (coder->own_run) update_view(coder, world);
    tac_update_observation(coder, follows && !coder->own_run);
    tac_update_choices(coder, may_act);
}

bool tac_env_coder_observe(tac_env_coder *coder, const tac_world *world, tac_error *error)
{
    const tac_schema *schema = coder->env->model.schema;
    if (world->schema != schema && !tac_schemas_alike(world->schema, schema))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "the world is not of the game, scenario and parameters that the "
                        "environment was loaded for");
    tac_coder_update(coder, world, false,
                     !tac_world_ended(world) && coder->seat <= tac_world_seat_count(world));
    return true;
}

static void copy_span(const tac_env_coder *coder, tac_part_span span, float *const *parts,
                      size_t index)
{
    const tac_env_part *part = &coder->env->layout.parts[span.part];
    memcpy(parts[span.part] + index * (size_t)tac_part_size(part) + span.first,
           coder->observation + part->offset + span.first, (size_t)span.count * sizeof(float));
}

/* A version is 1 + the count of rewrites, so that 0 can mean none. */
void tac_coder_update_copy(const tac_env_coder *coder, float *const *parts, uint64_t *versions,
                           size_t index)
{
    const tac_env_layout *layout = &coder->env->layout;
    const uint64_t copied = versions[index] - 1;
    if (versions[index] && coder->rewrite_count - copied <= TAC_KEPT_REWRITES) {
        for (uint64_t n = copied; n < coder->rewrite_count; n++)
            copy_span(coder, coder->rewrites[n % TAC_KEPT_REWRITES], parts, index);
    } else {
        for (int32_t p = 0; p < layout->part_count; p++)
            copy_span(coder, (tac_part_span){p, 0, tac_part_size(&layout->parts[p])}, parts, index);
    }
    versions[index] = coder->rewrite_count + 1;
}

/* Each ready actor first holds minus the rank of its pick, and that counts up to 0. */
void tac_coder_sample(const tac_env_coder *coder, tac_rng *rng, int32_t *action)
{
    for (int32_t i = 0; i < coder->ready.count; i++) {
        const int32_t actor = coder->ready.items[i].actor;
        action[actor] =
            -tac_random_between((uint32_t)tac_rng_next(rng), 0, coder->legal_counts[actor] + 1);
    }
    for (int32_t i = 0; i < coder->legal.count; i++) {
        const tac_legal_choice *legal = &coder->legal.items[i];
        if (action[legal->actor] < 0 && !++action[legal->actor])
            action[legal->actor] = legal->choice;
    }
}

static void give(tac_env_coder *coder, const tac_legal_choice *legal, tac_commands *commands)
{
    const tac_action_decl *action = legal->action;
    tac_scope scope;
    int32_t *variables = scope.locals + TAC_ENV_FIRST_VARIABLE;
    tac_env_scope_enter(&scope, coder->run, coder->seat, legal->unit);
    tac_action_values(action, legal->choice - action->first_choice, variables);
    /* The choice is allowed, so its rows have entities. */
    for (int32_t v = 0; v < action->variable_count; v++)
        if (action->variables[v].table >= 0)
            variables[v] = coder->parts[action->variables[v].table].rows.items[variables[v]].id;
    tac_command command = {action->kind, coder->seat,
                           .argument_count =
                               coder->run->schema->commands.items[action->kind].argument_count,
                           .unit_count = legal->unit != 0, .units = &legal->unit};
    for (int32_t a = 0; a < command.argument_count; a++)
        command.arguments[a] = tac_evaluate(&scope, action->arguments[a]);
    tac_commands_add(commands, &command);
}

int32_t tac_env_coder_act(tac_env_coder *coder, const int32_t *action, tac_commands *commands)
{
    for (int32_t i = 0; i < coder->legal.count; i++)
        if (action[coder->legal.items[i].actor] == coder->legal.items[i].choice)
            give(coder, &coder->legal.items[i], commands);
    int32_t refused = 0;
    for (int32_t i = 0; coder->mask && i < coder->ready.count; i++) {
        const tac_ready_actor ready = coder->ready.items[i];
        const tac_env_group *group = &coder->env->layout.groups[ready.group];
        const int32_t choice = action[ready.actor];
        refused +=
            choice < 0 || choice >= group->choice_count ||
            !coder->mask[group->mask_offset +
                         (ready.actor - group->action_offset) * group->choice_count + choice];
    }
    return refused;
}
