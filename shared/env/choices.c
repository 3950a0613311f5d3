/* Finding the choices that are allowed, and writing the mask. A rule's program runs over a batch in
 * which each lane is one unit with one choice. */
#include "env/coder.h"

enum { FEW_UNITS = 4 }; /* a rule's guard is worth evaluating for this many */

/* A unit, or the seat, that may be able to act. */
typedef struct candidate {
    tac_entity id; /* 0 for the seat */
    int32_t row;
    int32_t actor; /* counted within the group */
} candidate;

/* The search for the choices of one group and one type. */
typedef struct finder {
    tac_env_coder *coder;
    int32_t group;
    const tac_actor_type *type;
    int32_t count;
    candidate units[TAC_BLOCK]; /* those that are waiting to be tested */
} finder;

/* Consecutive choices of a rule, for each of some units. They fill at most one batch. */
typedef struct tile {
    const candidate *units;
    int32_t unit_count;
    int32_t first, choice_count;
} tile;

/* Allows one unit those of a tile's choices for which `passed` is not zero, or if it is NULL, all.
 */
static void allow(const finder *f, const tac_mask_rule *rule, candidate unit, tile t,
                  const int32_t *passed)
{
    tac_env_coder *coder = f->coder;
    const tac_env_group *group = &coder->env->layout.groups[f->group];
    const int32_t actor = group->action_offset + unit.actor;
    const int32_t first_byte = group->mask_offset + unit.actor * group->choice_count;
    TAC_RESERVE(coder->legal, coder->legal.count + t.choice_count);
    tac_legal_choice *legal = coder->legal.items + coder->legal.count;
    int32_t count = 0;
    for (int32_t i = 0; i < t.choice_count; i++) {
        const int32_t choice = rule->choices[t.first + i];
        legal[count] =
            (tac_legal_choice){rule->action, actor, choice, unit.id, first_byte + choice};
        count += !passed || passed[i];
    }
    if (count && !coder->legal_counts[actor])
        TAC_APPEND(coder->ready, (tac_ready_actor){actor, f->group});
    coder->legal_counts[actor] += count;
    coder->legal.count += count;
}

static void fill_input(const tac_env_coder *coder, const tac_choice_input *input, tile t,
                       int32_t *restrict lanes)
{
    const int32_t count = t.unit_count * t.choice_count;
    if (input->of_seat) {
        tac_scope scope;
        tac_env_scope_enter(&scope, coder->run, coder->seat, 0);
        const int32_t value = tac_evaluate(&scope, input->of_seat);
        for (int32_t lane = 0; lane < count; lane += TAC_LANES)
            for (int i = 0; i < TAC_LANES; i++) lanes[lane + i] = value;
        return;
    }
    for (int32_t lane = 0; lane < count; lane += t.choice_count)
        memcpy(lanes + lane, input->values + t.first, (size_t)t.choice_count * sizeof *lanes);
    if (input->table < 0) return;
    const tac_part_memory *table = &coder->parts[input->table];
    for (int32_t lane = 0; lane < count; lane++)
        lanes[lane] = lanes[lane] < table->rows.count ? table->rows.items[lanes[lane]].id : 0;
}

static void test_tile(const finder *f, const tac_mask_rule *rule, tac_batch *batch, tile t)
{
    int32_t rows[TAC_BLOCK + TAC_LANES];
    for (int32_t u = 0; u < t.unit_count; u++)
        for (int32_t lane = 0; lane < t.choice_count; lane += TAC_LANES)
            for (int i = 0; i < TAC_LANES; i++)
                rows[u * t.choice_count + lane + i] = t.units[u].row;
    batch->rows = batch->type < 0 ? NULL : rows;
    batch->count = t.unit_count * t.choice_count;
    for (int32_t n = 0; n < rule->program->input_count; n++)
        fill_input(f->coder, &rule->inputs[n], t, tac_batch_input(batch, n));
    tac_batch_run(batch, NULL);
    batch->rows = NULL;
    /* A test's result is a mask, which is never uniform. */
    const int32_t *passed = tac_batch_result(batch, 0).values;
    for (int32_t u = 0; u < t.unit_count; u++)
        allow(f, rule, t.units[u], t, passed + tac_offset(u, t.choice_count));
}

static void test_rule(const finder *f, const tac_mask_rule *rule, const candidate *units,
                      int32_t count)
{
    tac_run *run = f->coder->run;
    const tac_stack_mark mark = run->vm.stack.top;
    const int32_t choices = rule->choice_count;
    const int32_t units_in_tile = count == 1 ? 1 : tac_max(TAC_BLOCK / choices, 1);
    tac_batch batch;
    tac_batch_bind(&batch, run, rule->program, f->type->type);
    for (int32_t u = 0; u < count; u += units_in_tile)
        for (int32_t first = 0; first < choices; first += TAC_BLOCK)
            test_tile(f, rule, &batch,
                      (tile){units + u, tac_min(count - u, units_in_tile), first,
                             tac_min(choices - first, TAC_BLOCK)});
    run->vm.stack.top = mark;
}

/* Lists those of a few units that pass a guard, and returns their number. */
static int32_t apply_guard(const finder *f, const tac_expr *guard, candidate *passed)
{
    int32_t count = 0;
    for (int32_t u = 0; u < f->count; u++) {
        tac_scope scope;
        tac_env_scope_enter(&scope, f->coder->run, f->coder->seat, f->units[u].id);
        passed[count] = f->units[u];
        count += tac_evaluate(&scope, guard) != 0;
    }
    return count;
}

/* Tests the waiting units, and empties the list. */
static void test_units(finder *f)
{
    for (const tac_mask_rule *rule = f->type->rules; rule < f->type->rules + f->type->rule_count;
         rule++) {
        candidate few[FEW_UNITS];
        const bool is_guarded = rule->guard && f->count <= FEW_UNITS;
        const int32_t count = is_guarded ? apply_guard(f, rule->guard, few) : f->count;
        if (count && rule->program) test_rule(f, rule, is_guarded ? few : f->units, count);
        for (int32_t u = 0; !rule->program && u < count; u++)
            allow(f, rule, f->units[u], (tile){.choice_count = rule->choice_count}, NULL);
    }
    f->count = 0;
}

static void add_unit(finder *f, candidate unit)
{
    f->units[f->count++] = unit;
    if (f->count == TAC_BLOCK) test_units(f);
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

static void list_in_cells(finder *f, int32_t part, const int32_t *passed)
{
    const tac_env_coder *coder = f->coder;
    const tac_table *table = &coder->run->world->tables[f->type->type];
    const tac_column *columns = table->columns;
    const int32_t *owners = columns[TAC_COLUMN_OWNER].values;
    for (int32_t row = 0, seat = coder->seat, rows = table->rows; row < rows; row++) {
        if (!passed[row] || owners[row] != seat) continue;
        const int32_t cell = tac_cell_at(&coder->env->decl->parts[part], coder->parts[part].frame,
                                         columns[f->type->position[0]].values[row],
                                         columns[f->type->position[1]].values[row]);
        if (cell >= 0) add_unit(f, (candidate){columns[TAC_COLUMN_ID].values[row], row, cell});
    }
}

static void list_in_table(finder *f, int32_t part, const int32_t *passed)
{
    const tac_env_coder *coder = f->coder;
    const tac_part_memory *memory = &coder->parts[part];
    const tac_scan *scans = coder->env->scans[part].items;
    const int32_t *owners =
        coder->run->world->tables[f->type->type].columns[TAC_COLUMN_OWNER].values;
    for (int32_t i = 0; i < memory->rows.count; i++) {
        const tac_table_row *entity = &memory->rows.items[i];
        if (scans[entity->scan].type == f->type->type && passed[entity->row] &&
            owners[entity->row] == coder->seat)
            add_unit(f, (candidate){entity->id, entity->row, i});
    }
}

static void find_choices(tac_env_coder *coder, int32_t group)
{
    const tac_actor_types types = coder->env->actors[group];
    const int32_t part = coder->env->layout.groups[group].part;
    finder f;
    f.coder = coder;
    f.group = group;
    f.count = 0;
    for (f.type = types.items; f.type < types.items + types.count; f.type++) {
        const int32_t *passed = part < 0 ? NULL : prefilter(coder, f.type);
        if (part < 0)
            add_unit(&f, (candidate){0});
        else if (passed && coder->env->layout.parts[part].kind == TAC_ENV_PLANES)
            list_in_cells(&f, part, passed);
        else if (passed)
            list_in_table(&f, part, passed);
        if (f.count) test_units(&f);
    }
}

static void write_mask(const tac_env_coder *coder, uint8_t value)
{
    uint8_t *mask = coder->mask;
    const tac_legal_choice *legal = coder->legal.items;
    for (int32_t i = 0, count = mask ? coder->legal.count : 0; i < count; i++)
        mask[legal[i].mask_index] = value;
}

void tac_update_choices(tac_env_coder *coder, bool may_act)
{
    write_mask(coder, 0);
    for (int32_t i = 0; i < coder->ready.count; i++)
        coder->legal_counts[coder->ready.items[i].actor] = 0;
    coder->legal.count = coder->ready.count = 0;
    for (int32_t g = 0; may_act && g < coder->env->layout.group_count; g++) find_choices(coder, g);
    write_mask(coder, 1);
}
