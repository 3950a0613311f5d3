/* Finding the choices that are allowed, and writing the mask. A rule's program runs over a batch in
 * which each lane is one unit with one choice. */
#include "env/coder.h"

/* Some units of one type, or the seat, that may be able to act. */
typedef struct unit_list {
    int32_t group, type; /* the type is -1 for the seat */
    int32_t count;
    int32_t rows[TAC_BLOCK];
    int32_t actors[TAC_BLOCK]; /* counted within the group */
} unit_list;

static void allow(tac_env_coder *coder, const unit_list *units, int32_t unit,
                  const tac_mask_rule *rule, int32_t choice)
{
    const tac_env_group *group = &coder->env->layout.groups[units->group];
    const tac_table *tables = coder->run->world->tables;
    const tac_legal_choice legal = {
        rule->action, group->action_offset + units->actors[unit], choice,
        units->type < 0 ? 0 : tables[units->type].columns[TAC_COLUMN_ID].values[units->rows[unit]],
        group->mask_offset + units->actors[unit] * group->choice_count + choice};
    TAC_APPEND(coder->legal, legal);
    if (!coder->legal_counts[legal.actor]++)
        TAC_APPEND(coder->ready, (tac_ready_actor){legal.actor, units->group});
    if (coder->mask) coder->mask[legal.mask_index] = 1;
}

/* `choices` has each lane's index among the rule's choices. */
static void fill_inputs(const tac_env_coder *coder, const tac_mask_rule *rule,
                        const tac_batch *batch, const int32_t *choices)
{
    for (int32_t n = 0, count = batch->count; n < rule->program->input_count; n++) {
        const tac_choice_input input = rule->inputs[n];
        int32_t *restrict lanes = tac_batch_input(batch, n);
        if (!input.values) {
            const int32_t value = tac_program_input(rule->program, n) == TAC_ENV_LOCAL_ME
                                      ? coder->seat
                                      : tac_world_seat(coder->run->world, coder->seat);
            for (int32_t lane = 0; lane < count; lane++) lanes[lane] = value;
            continue;
        }
        for (int32_t lane = 0; lane < count; lane++) lanes[lane] = input.values[choices[lane]];
        if (input.table < 0) continue;
        const tac_part_memory *table = &coder->parts[input.table];
        for (int32_t lane = 0; lane < count; lane++)
            lanes[lane] = lanes[lane] < table->rows.count ? table->rows.items[lanes[lane]].id : 0;
    }
}

static void test_rule(tac_env_coder *coder, const unit_list *units, const tac_mask_rule *rule)
{
    tac_run *run = coder->run;
    const tac_stack_mark mark = run->vm.stack.top;
    int32_t rows[TAC_BLOCK];
    int32_t lane_units[TAC_BLOCK];
    int32_t choices[TAC_BLOCK];
    tac_batch batch;
    tac_batch_bind(&batch, run, rule->program, units->type);
    batch.rows = units->type < 0 ? NULL : rows;
    for (int32_t unit = 0, choice = 0; unit < units->count;) {
        int32_t count = 0;
        for (; count < TAC_BLOCK && unit < units->count; count++) {
            rows[count] = units->rows[unit];
            lane_units[count] = unit;
            choices[count] = choice++;
            if (choice < rule->choice_count) continue;
            choice = 0;
            unit++;
        }
        batch.count = count;
        fill_inputs(coder, rule, &batch, choices);
        tac_batch_run(&batch, NULL);
        const tac_operand passed = tac_batch_result(&batch, 0);
        for (int32_t lane = 0; lane < count; lane++)
            if (tac_operand_at(passed, lane))
                allow(coder, units, lane_units[lane], rule, rule->choices[choices[lane]]);
    }
    run->vm.stack.top = mark;
}

/* Tests the listed units, and empties the list. */
static void test_units(tac_env_coder *coder, unit_list *units, const tac_actor_type *actor)
{
    for (const tac_mask_rule *rule = actor->rules; rule < actor->rules + actor->rule_count;
         rule++) {
        if (rule->program) test_rule(coder, units, rule);
        for (int32_t unit = 0; !rule->program && unit < units->count; unit++)
            for (int32_t i = 0; i < rule->choice_count; i++)
                allow(coder, units, unit, rule, rule->choices[i]);
    }
    units->count = 0;
}

static void add_unit(tac_env_coder *coder, unit_list *units, const tac_actor_type *actor,
                     int32_t row, int32_t number)
{
    units->rows[units->count] = row;
    units->actors[units->count] = number;
    if (++units->count == TAC_BLOCK) test_units(coder, units, actor);
}

/* Returns an array that is not zero in each row that may pass the group's `where`, or NULL if no
 * row can. */
static const int32_t *prefilter(tac_env_coder *coder, const tac_actor_type *actor)
{
    const tac_table *table = &coder->run->world->tables[actor->type];
    if (!table->rows) return NULL;
    const tac_entity *ids = table->columns[TAC_COLUMN_ID].values;
    if (!actor->prefilter.count) return ids;
    if (table->rows > coder->passed_capacity) {
        const size_t rows = (size_t)(coder->passed_capacity = table->capacity);
        tac_free_aligned(coder->passed.values);
        free(coder->passed.dirty);
        coder->passed = (tac_column){tac_allocate_aligned(rows, sizeof(int32_t)),
                                     tac_allocate(rows / TAC_BLOCK + 1, 1)};
    }
    return tac_prefilter_run(coder->run, &actor->prefilter, actor->type, (tac_mask){ids, -1},
                             &coder->passed, 1)
               ? coder->passed.values
               : NULL;
}

static void list_in_cells(tac_env_coder *coder, unit_list *units, const tac_actor_type *actor,
                          int32_t part, const int32_t *passed)
{
    const tac_world *world = coder->run->world;
    const tac_table *table = &world->tables[actor->type];
    const int32_t *owners = table->columns[TAC_COLUMN_OWNER].values;
    const int32_t *position = coder->run->rules->position;
    for (int32_t row = 0, seat = coder->seat; row < table->rows; row++) {
        if (!passed[row] || owners[row] != seat || position[0] < 0) continue;
        const int32_t cell =
            tac_cell_at(&coder->env->decl->parts[part], coder->parts[part].frame,
                        tac_world_column(world, actor->type, position[0])->values[row],
                        tac_world_column(world, actor->type, position[1])->values[row]);
        if (cell >= 0) add_unit(coder, units, actor, row, cell);
    }
}

static void list_in_table(tac_env_coder *coder, unit_list *units, const tac_actor_type *actor,
                          int32_t part, const int32_t *passed)
{
    const tac_part_memory *memory = &coder->parts[part];
    const tac_scan *scans = coder->env->scans[part].items;
    const int32_t *owners = coder->run->world->tables[actor->type].columns[TAC_COLUMN_OWNER].values;
    for (int32_t i = 0; i < memory->rows.count; i++) {
        const tac_table_row *entity = &memory->rows.items[i];
        if (scans[entity->scan].type == actor->type && passed[entity->row] &&
            owners[entity->row] == coder->seat)
            add_unit(coder, units, actor, entity->row, i);
    }
}

static void find_choices(tac_env_coder *coder, int32_t group)
{
    const tac_actor_types actors = coder->env->actors[group];
    const int32_t part = coder->env->layout.groups[group].part;
    unit_list units;
    units.group = group;
    units.count = 0;
    for (const tac_actor_type *actor = actors.items; actor < actors.items + actors.count; actor++) {
        const int32_t *passed = part < 0 ? NULL : prefilter(coder, actor);
        units.type = actor->type;
        if (part < 0)
            add_unit(coder, &units, actor, 0, 0);
        else if (passed && coder->env->layout.parts[part].kind == TAC_ENV_PLANES)
            list_in_cells(coder, &units, actor, part, passed);
        else if (passed)
            list_in_table(coder, &units, actor, part, passed);
        if (units.count) test_units(coder, &units, actor);
    }
}

void tac_update_choices(tac_env_coder *coder, bool may_act)
{
    for (int32_t i = 0; coder->mask && i < coder->legal.count; i++)
        coder->mask[coder->legal.items[i].mask_index] = 0;
    for (int32_t i = 0; i < coder->ready.count; i++)
        coder->legal_counts[coder->ready.items[i].actor] = 0;
    coder->legal.count = coder->ready.count = 0;
    for (int32_t g = 0; may_act && g < coder->env->layout.group_count; g++) find_choices(coder, g);
}
