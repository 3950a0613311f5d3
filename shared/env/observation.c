/* Writing an observation. Each type's program runs over its table, and the results are compared
 * with the last ones. Only the cells of the entities that differ are then drawn again. */
#include "base/sort.h"
#include "env/coder.h"
#include "logic/terrain.h"

/* One part, while it is being brought up to date. */
typedef struct painter {
    tac_env_coder *coder;
    const tac_observed_decl *decl;
    tac_part_scans scans;
    tac_part_memory *memory;
    float *out; /* or NULL, if only the order of a table's rows is wanted */
    int32_t result_count;
    bool is_planes;
    int32_t part;
} painter;

void tac_part_memory_free(tac_part_memory *memory, int32_t scan_count)
{
    for (int32_t s = 0; s < scan_count; s++) tac_free_aligned(memory->scans[s].values);
    TAC_FREE(memory->scans, memory->terrain.items, memory->stale.items, memory->is_stale,
             memory->rows.items);
}

/* Notes that some consecutive cells or rows are being rewritten. */
static void note_rewrite(const painter *p, int32_t first, int32_t count)
{
    const int32_t channels = p->decl->channel_count;
    p->coder->rewrites[p->coder->rewrite_count++ % TAC_KEPT_REWRITES] =
        (tac_part_span){p->part, first * channels, count * channels};
}

/* Adds one value of a feature to a cell or a row. Several entities may share a cell. */
static inline void add_feature(const tac_observed_decl *part, const tac_feature_decl *feature,
                               int32_t value, float *channels)
{
    if (feature->channel_of) {
        if (value >= 0 && value < feature->value_count && feature->channel_of[value] >= 0)
            channels[feature->channel_of[value]] = 1;
        return;
    }
    const tac_channel_decl *channel = &part->channels[feature->channel];
    const float sum =
        channels[feature->channel] +
        (float)tac_min(tac_max(value, feature->low), feature->high) / feature->divisor;
    channels[feature->channel] = sum < channel->low    ? channel->low
                                 : sum > channel->high ? channel->high
                                                       : sum;
}

static int32_t *results_of(const tac_scan_memory *scan, int32_t result)
{
    return scan->values + tac_offset(result, scan->capacity);
}

static void add_entity(const painter *p, const tac_scan_memory *scan, int32_t row, float *channels)
{
    for (int32_t f = 0; f < p->decl->feature_count; f++)
        add_feature(p->decl, &p->decl->features[f], results_of(scan, TAC_SCAN_FEATURES + f)[row],
                    channels);
}

/* --- Scanning a type's table. */

static void reserve_rows(const painter *p, tac_scan_memory *scan, int32_t rows)
{
    if (rows <= scan->capacity) return;
    const tac_scan_memory old = *scan;
    scan->capacity = tac_whole_strides(rows + rows / 2);
    scan->values =
        tac_allocate_aligned(tac_offset(p->result_count + 1, scan->capacity), sizeof(int32_t));
    for (int32_t r = 0; old.values && r <= p->result_count; r++)
        memcpy(results_of(scan, r), results_of(&old, r), (size_t)old.capacity * sizeof(int32_t));
    tac_free_aligned(old.values);
}

/* `place` is 1 + a cell, or 0 for none. */
static void mark_stale(tac_part_memory *memory, int32_t place)
{
    if (!place || memory->is_stale[place]) return;
    memory->is_stale[place] = true;
    TAC_APPEND(memory->stale, place);
}

/* Marks the cells that a row has left and entered. */
static void place_row(const painter *p, const tac_scan_memory *scan, int32_t row)
{
    int32_t *place = &results_of(scan, p->result_count)[row];
    mark_stale(p->memory, *place);
    *place = results_of(scan, TAC_SCAN_SHOWN)[row]
                 ? 1 + tac_cell_at(p->decl, p->memory->frame, results_of(scan, TAC_SCAN_KEYS)[row],
                                   results_of(scan, TAC_SCAN_KEYS + 1)[row])
                 : 0;
    mark_stale(p->memory, *place);
}

/* Stores a batch's results, and returns whether any has changed. The loops are kept whole and work
 * on local arrays, since compilers then use vector instructions for them. */
static bool keep_results(const painter *p, const tac_scan_memory *scan, const tac_batch *batch)
{
    const int32_t *passes = tac_batch_result(batch, TAC_SCAN_SHOWN).values;
    const size_t capacity = (size_t)scan->capacity;
    bool has_changed = false;
    for (int32_t lane = 0; lane < batch->count; lane += TAC_LANES) {
        int32_t *kept = scan->values + batch->first + lane;
        int32_t shown[TAC_LANES];
        int32_t differs[TAC_LANES] = {0};
#pragma GCC unroll 1
        for (int i = 0; i < TAC_LANES; i++) shown[i] = -(int32_t)(passes[lane + i] != 0);
        for (int32_t r = 0, count = p->result_count; r < count; r++, kept += capacity) {
            const tac_operand result = tac_batch_result(batch, r);
            int32_t values[TAC_LANES];
            memcpy(values, result.values + (result.step ? lane : 0), sizeof values);
#pragma GCC unroll 1
            for (int i = 0; i < TAC_LANES; i++) {
                differs[i] |= kept[i] ^ (values[i] & shown[i]);
                kept[i] = values[i] & shown[i];
            }
        }
        for (int i = 0; i < TAC_LANES; i++) {
            if (!differs[i]) continue;
            has_changed = true;
            if (p->is_planes) place_row(p, scan, batch->first + lane + i);
        }
    }
    return has_changed;
}

static bool run_scan(const painter *p, const tac_scan *scan, tac_scan_memory *memory)
{
    tac_run *run = p->coder->run;
    const tac_table *table = &run->world->tables[scan->type];
    bool has_changed = false;
    for (int32_t row = table->rows; row < memory->rows; row++) {
        results_of(memory, TAC_SCAN_SHOWN)[row] = 0;
        if (p->is_planes) place_row(p, memory, row);
        has_changed = true;
    }
    memory->rows = table->rows;
    if (!table->rows) return has_changed;
    reserve_rows(p, memory, table->rows);
    const tac_stack_mark mark = run->vm.stack.top;
    tac_batch batch;
    tac_batch_bind(&batch, run, scan->program, scan->type);
    for (; batch.first < table->rows; batch.first += TAC_BLOCK) {
        batch.count = tac_min(table->rows - batch.first, TAC_BLOCK);
        /* The only local that a scan can read is `me`. */
        int32_t *me = scan->program->input_count ? tac_batch_input(&batch, 0) : NULL;
        for (int32_t lane = 0, seat = p->coder->seat; me && lane < batch.count; lane += TAC_LANES)
            for (int i = 0; i < TAC_LANES; i++) me[lane + i] = seat;
        tac_batch_run(&batch, table->columns[TAC_COLUMN_ID].values + batch.first);
        has_changed |= keep_results(p, memory, &batch);
    }
    run->vm.stack.top = mark;
    return has_changed;
}

/* Whether the dirty flags show that a scan would give the same results again. */
static bool is_clean(const tac_scan *scan, const tac_scan_memory *memory, const tac_table *table)
{
    if (table->rows != memory->rows || table->rows > TAC_BLOCK || !scan->columns) return false;
    uint8_t dirty = 0;
    for (int32_t i = 0; table->rows && i < scan->column_count; i++)
        dirty |= *table->columns[scan->columns[i]].dirty;
    return !dirty;
}

static bool run_scans(const painter *p, bool follows)
{
    const tac_table *tables = p->coder->run->world->tables;
    bool has_changed = false;
    for (int32_t s = 0; s < p->scans.count; s++) {
        const tac_scan *scan = &p->scans.items[s];
        if (!follows || !is_clean(scan, &p->memory->scans[s], &tables[scan->type]))
            has_changed |= run_scan(p, scan, &p->memory->scans[s]);
    }
    return has_changed;
}

/* --- Planes. */

/* Returns whether the planes have moved or changed their scale. */
static bool update_frame(const painter *p)
{
    tac_scope scope;
    bool has_moved = false;
    tac_env_scope_enter(&scope, p->coder->run, p->coder->seat, 0);
    for (int i = 0; i < TAC_COUNT(p->decl->frame); i++) {
        const tac_fixed value = tac_evaluate_or(&scope, p->decl->frame[i], 0);
        has_moved |= value != p->memory->frame[i];
        p->memory->frame[i] = value;
    }
    return has_moved;
}

/* Returns whether the map has changed. */
static bool update_terrain(const painter *p)
{
    const tac_world *world = p->coder->run->world;
    const int32_t first = p->coder->env->terrain_field;
    tac_ints *kept = &p->memory->terrain;
    if (first < 0 || !world->tables[TAC_WORLD_TYPE].rows) return false;
    /* The sizes and the list's length are in consecutive columns, and its items in the next. */
    const tac_column *columns = tac_world_column(world, TAC_WORLD_TYPE, first);
    const int32_t *words = columns[TAC_TERRAIN_BLOCKED + 1].values;
    int32_t head[TAC_TERRAIN_BLOCKED + 1];
    for (int i = 0; i < TAC_COUNT(head); i++) head[i] = *columns[i].values;
    const int32_t length = head[TAC_TERRAIN_BLOCKED];
    if (kept->count && !memcmp(kept->items, head, sizeof head) &&
        !memcmp(kept->items + TAC_COUNT(head), words, (size_t)length * sizeof *words))
        return false;
    kept->count = 0;
    TAC_EXTEND(*kept, head, TAC_COUNT(head));
    TAC_EXTEND(*kept, words, length);
    return true;
}

/* A cell is blocked if its middle is. */
static void draw_ground(const painter *p)
{
    const tac_fixed *frame = p->memory->frame;
    float *cell = p->out;
    note_rewrite(p, 0, p->decl->height * p->decl->width);
    for (int32_t y = 0; y < p->decl->height; y++) {
        for (int32_t x = 0; x < p->decl->width; x++, cell += p->decl->channel_count) {
            const tac_fixed point[4] = {
                tac_int_saturate(frame[0] + (2 * x + 1) * (int64_t)frame[2] / 2),
                tac_int_saturate(frame[1] + (2 * y + 1) * (int64_t)frame[2] / 2)};
            *cell = tac_is_blocked(p->coder->run, point);
        }
    }
}

/* Entities are added in one fixed order, so that a sum has the same bits however it came about. */
static void draw_stale_cells(const painter *p)
{
    tac_part_memory *memory = p->memory;
    const int32_t channels = p->decl->channel_count;
    const int32_t first = p->decl->shows_ground;
    for (int32_t i = 0; i < memory->stale.count; i++)
        memset(p->out + tac_offset(memory->stale.items[i] - 1, channels) + first, 0,
               (size_t)(channels - first) * sizeof(float));
    for (const tac_scan_memory *scan = memory->scans; scan < memory->scans + p->scans.count;
         scan++) {
        const int32_t *places = scan->rows ? results_of(scan, p->result_count) : NULL;
        for (int32_t row = 0; row < scan->rows; row++)
            if (memory->is_stale[places[row]])
                add_entity(p, scan, row, p->out + tac_offset(places[row] - 1, channels));
    }
    for (int32_t i = 0; i < memory->stale.count; i++) {
        memory->is_stale[memory->stale.items[i]] = false;
        note_rewrite(p, memory->stale.items[i] - 1, 1);
    }
    memory->stale.count = 0;
}

static void update_planes(const painter *p, bool follows)
{
    const bool has_moved = update_frame(p);
    if (!p->out) return;
    if (p->decl->shows_ground && (update_terrain(p) || has_moved)) draw_ground(p);
    run_scans(p, follows);
    for (int32_t s = 0; has_moved && s < p->scans.count; s++)
        for (int32_t row = 0; row < p->memory->scans[s].rows; row++)
            place_row(p, &p->memory->scans[s], row);
    if (p->memory->stale.count) draw_stale_cells(p);
}

/* --- Tables and globals. */

static void sort_rows(const painter *p)
{
    tac_part_memory *memory = p->memory;
    memory->rows.count = 0;
    for (int32_t s = 0; s < p->scans.count; s++) {
        const tac_scan_memory *scan = &memory->scans[s];
        for (int32_t row = 0; row < scan->rows; row++)
            if (results_of(scan, TAC_SCAN_SHOWN)[row])
                TAC_APPEND(memory->rows,
                           (tac_table_row){results_of(scan, TAC_SCAN_KEYS)[row],
                                           results_of(scan, TAC_SCAN_KEYS + 1)[row], s, row});
    }
    const size_t keys[] = {offsetof(tac_table_row, id), offsetof(tac_table_row, key)};
    for (int i = 0; memory->rows.count && i < (p->decl->by ? 2 : 1); i++)
        tac_sort_by_key(memory->rows.items, memory->rows.count, sizeof(tac_table_row),
                        (tac_sort_key){keys[i]}, &p->coder->run->vm.scratch);
    memory->rows.count = tac_min(memory->rows.count, p->decl->height);
}

static void update_table(const painter *p, bool follows)
{
    const tac_part_memory *memory = p->memory;
    const int32_t channels = p->decl->channel_count;
    const int32_t before = memory->rows.count;
    if (!run_scans(p, follows)) return;
    sort_rows(p);
    if (!p->out) return;
    note_rewrite(p, 0, tac_max(before, memory->rows.count));
    memset(p->out, 0, tac_offset(before, channels) * sizeof(float));
    for (int32_t i = 0; i < memory->rows.count; i++) {
        float *row = p->out + tac_offset(i, channels);
        *row = 1;
        add_entity(p, &memory->scans[memory->rows.items[i].scan], memory->rows.items[i].row, row);
    }
}

static void update_globals(const painter *p)
{
    tac_scope scope;
    tac_env_scope_enter(&scope, p->coder->run, p->coder->seat, 0);
    note_rewrite(p, 0, 1);
    memset(p->out, 0, (size_t)p->decl->channel_count * sizeof(float));
    for (const tac_feature_decl *f = p->decl->features;
         f < p->decl->features + p->decl->feature_count; f++)
        add_feature(p->decl, f, tac_evaluate(&scope, f->value), p->out);
}

void tac_update_observation(tac_env_coder *coder, bool follows)
{
    const tac_env *env = coder->env;
    for (int32_t i = 0; i < env->layout.part_count; i++) {
        const tac_env_part *part = &env->layout.parts[i];
        const painter p = {coder,
                           &env->decl->parts[i],
                           env->scans[i],
                           &coder->parts[i],
                           coder->observation ? coder->observation + part->offset : NULL,
                           TAC_SCAN_FEATURES + env->decl->parts[i].feature_count,
                           part->kind == TAC_ENV_PLANES,
                           i};
        if (p.is_planes)
            update_planes(&p, follows);
        else if (part->kind == TAC_ENV_ENTITIES)
            update_table(&p, follows);
        else if (p.out)
            update_globals(&p);
    }
}
