/* Executes the instructions that read other entities and lists, and the few operations that have no
 * kernel.
 *
 * An entity is located once, for all that is read from it: one register gets its type and another
 * its row. The type is 0 for no entity, and -1 for the world. */
#include "logic/bytecode/instructions.h"
#include "logic/lists.h"
#include "logic/walk.h"

enum { WORLD = -1, KEPT_TYPES = 16 };

/* The copies of a spawn share a few random keys, so a small cache holds the latest. */
static void calculate_keys(const tac_batch *batch, const tac_instruction *instruction,
                           tac_lanes lanes)
{
    enum { KEPT = 16 };
    const tac_operand repeats = batch->operands[instruction->arguments[0]];
    int32_t *out = batch->operands[instruction->slots.out].values;
    int32_t kept_repeats[KEPT];
    int32_t keys[KEPT] = {0};
    for (int32_t i = 0; i < KEPT; i++) kept_repeats[i] = i + 1; /* never matches at index i */
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t repeat = tac_operand_at(repeats, lanes.items[i]);
        uint32_t place = (uint32_t)repeat % KEPT;
        if (kept_repeats[place] != repeat)
            keys[place] =
                tac_calculate(batch->run, instruction->expr, (int32_t[TAC_OPERANDS]){repeat});
        kept_repeats[place] = repeat;
        out[lanes.items[i]] = keys[place];
    }
}

static void calculate_range_ends(const tac_batch *batch, const tac_instruction *instruction,
                                 tac_lanes lanes)
{
    const tac_operand lows = batch->operands[instruction->arguments[TAC_LOOP_LOW]];
    const tac_operand highs = batch->operands[instruction->arguments[TAC_LOOP_HIGH]];
    const tac_entity *ids = batch->type < 0 ? NULL : tac_batch_column(batch, TAC_COLUMN_ID);
    int32_t *out = batch->operands[instruction->slots.out].values;
    for (int32_t i = 0; i < lanes.count; i++) {
        const int32_t lane = lanes.items[i];
        out[lane] = tac_range_end_noted(batch->run, instruction->expr,
                                        ids ? ids[tac_batch_row(batch, lane)] : 0,
                                        tac_operand_at(lows, lane), tac_operand_at(highs, lane));
    }
}

void tac_exec_calculate(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    if (instruction->expr->node == TAC_NODE_RANGE_END) {
        calculate_range_ends(batch, instruction, lanes);
        return;
    }
    if (instruction->expr->node == TAC_NODE_KEY) {
        calculate_keys(batch, instruction, lanes);
        return;
    }
    int32_t *out = batch->operands[instruction->slots.out].values;
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t operands[TAC_OPERANDS];
        for (int k = 0; k < TAC_OPERANDS; k++)
            operands[k] =
                tac_operand_at(batch->operands[instruction->arguments[k]], lanes.items[i]);
        out[lanes.items[i]] = tac_calculate(batch->run, instruction->expr, operands);
    }
}

/* Whether an entity is alive is often unpredictable, so the loop has no branch on that. */
void tac_exec_locate(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_operand entities = tac_batch_in(batch, instruction, 0);
    const int32_t lane_mask = entities.step ? -1 : 0;
    const tac_place *directory = batch->run->world->directory;
    const int32_t directory_mask = batch->run->world->directory_mask;
    int32_t *restrict types = tac_batch_clear(batch, instruction->results[0]);
    int32_t *restrict rows = tac_batch_clear(batch, instruction->results[1]);
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        tac_entity id = entities.values[lane & lane_mask];
        tac_place place = directory[id & directory_mask];
        int32_t found = -(int32_t)(place.id == id);
        types[lane] = (place.type & found) | -(int32_t)(id == TAC_WORLD_ID);
        rows[lane] = place.row & found;
    }
}

/* Where one type's values are read: `values[row & row_mask]`. */
typedef struct source {
    const int32_t *values;
    int32_t row_mask, constant, type;
} source;

static void find_source(source *to, const tac_run *run, const tac_expr *expr, int32_t type)
{
    tac_accessor accessor =
        type ? tac_accessor_for(run, expr, tac_max(type, 0)) : (tac_accessor){0};
    tac_values found = accessor.values;
    *to = (source){&to->constant, 0, accessor.constant, type};
    if (!found.values) return;
    to->values = found.lengths ? found.lengths : found.values;
    to->row_mask = found.stride ? -1 : 0;
}

/* Returns the one type of a batch's located entities, or 0 if there are none. Returns -1 if there
 * are several, or if the world is among them. */
static int32_t only_type(const int32_t *types, int32_t count)
{
    int32_t any = 0;
    int32_t all = -1;
    for (const int32_t *next = types; next < types + count; next += TAC_STRIDE) {
        for (int i = 0; i < TAC_STRIDE; i++) {
            any |= next[i];
            all &= next[i] | -(int32_t)(next[i] == 0);
        }
    }
    return !any || any == all ? any : -1;
}

static void fetch_values(const tac_batch *batch, const tac_instruction *instruction,
                         tac_lanes lanes)
{
    const int32_t *types = tac_batch_in(batch, instruction, 0).values;
    const int32_t *rows = tac_batch_in(batch, instruction, 1).values;
    int32_t *restrict out = batch->operands[instruction->slots.out].values;
    int32_t only = lanes.count == 1 ? types[*lanes.items] : only_type(types, batch->count);
    source kept[KEPT_TYPES];
    if (only >= 0) {
        find_source(kept, batch->run, instruction->expr, only);
        const int32_t *values = kept->values;
        for (int32_t i = 0, row_mask = kept->row_mask; i < lanes.count; i++) {
            int32_t lane = lanes.items[i];
            out[lane] = values[rows[lane] & row_mask] & -(int32_t)(types[lane] != 0);
        }
        return;
    }
    for (int32_t i = 0; i < KEPT_TYPES; i++) kept[i].type = INT32_MIN;
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        source *from = &kept[(uint32_t)types[lane] % KEPT_TYPES];
        if (from->type != types[lane])
            find_source(from, batch->run, instruction->expr, types[lane]);
        out[lane] = from->values[rows[lane] & from->row_mask];
    }
}

void tac_exec_fetch(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_expr *expr = instruction->expr;
    if (!lanes.count) return;
    if (expr->node == TAC_NODE_FIELD || expr->node >= TAC_NODE_HAS) {
        fetch_values(batch, instruction, lanes);
        return;
    }
    const int32_t *types = tac_batch_in(batch, instruction, 0).values;
    const int32_t *rows = tac_batch_in(batch, instruction, 1).values;
    const tac_operand indexes = tac_batch_in(batch, instruction, 2);
    int32_t *out = batch->operands[instruction->slots.out].values;
    int32_t type = 0;
    tac_accessor accessor = {0};
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        if (types[lane] && types[lane] != type) {
            type = types[lane];
            accessor = tac_accessor_for(batch->run, expr, type == WORLD ? TAC_WORLD_TYPE : type);
        }
        out[lane] = types[lane] ? tac_accessor_read(&accessor, expr->node, rows[lane],
                                                    tac_operand_at(indexes, lane))
                                : 0;
    }
}

/* Items past a list's length are zero, so an index need only be checked against the capacity. */
static void read_own_items(const tac_batch *batch, tac_values list, tac_operand indexes,
                           tac_lanes lanes, int32_t *restrict out)
{
    if (!indexes.step && (uint32_t)*indexes.values < (uint32_t)list.stride && !batch->rows) {
        const int32_t *items =
            list.values + tac_offset(batch->first, list.stride) + *indexes.values;
        for (int32_t i = 0; i < lanes.count; i++)
            out[lanes.items[i]] = items[tac_offset(lanes.items[i], list.stride)];
        return;
    }
    const int32_t *rows = batch->rows;
    const int32_t *items = list.values + tac_offset(rows ? 0 : batch->first, list.stride);
    const int32_t step = indexes.step != 0;
    for (int32_t i = 0; i < lanes.count; i++) {
        const int32_t lane = lanes.items[i];
        const int32_t index = indexes.values[tac_offset(lane, step)];
        const int32_t fits = -(int32_t)((uint32_t)index < (uint32_t)list.stride);
        out[lane] =
            items[tac_offset(rows ? rows[lane] : lane, list.stride) + (size_t)(index & fits)] &
            fits;
    }
}

/* Reads items of the list in one row. */
static void read_items(tac_values list, int32_t row, tac_operand indexes, tac_lanes lanes,
                       int32_t *restrict out)
{
    const int32_t *items = list.values + tac_offset(row, list.stride);
    const uint32_t length = (uint32_t)list.lengths[list.stride ? row : 0];
    const int32_t lane_mask = indexes.step ? -1 : 0;
    for (int32_t i = 0; i < lanes.count; i++) {
        const int32_t lane = lanes.items[i];
        const uint32_t index = (uint32_t)indexes.values[lane & lane_mask];
        out[lane] = index < length ? items[index] : 0;
    }
}

void tac_exec_read_list(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_expr *expr = instruction->expr;
    const tac_operand indexes = tac_batch_in(batch, instruction, 1);
    int32_t *out = batch->operands[instruction->slots.out].values;
    if (!lanes.count) return;
    const tac_place own = {.type = batch->type};
    const tac_place *place =
        expr->operands[0]
            ? tac_world_locate(batch->run->world, *tac_batch_in(batch, instruction, 0).values)
            : &own;
    const tac_accessor accessor =
        place ? tac_accessor_for(batch->run, expr, place->type) : (tac_accessor){0};
    if (place == &own && expr->node == TAC_NODE_ITEM && accessor.values.stride) {
        read_own_items(batch, accessor.values, indexes, lanes, out);
        return;
    }
    if (place && place != &own && expr->node == TAC_NODE_ITEM && accessor.values.lengths) {
        read_items(accessor.values, place->row, indexes, lanes, out);
        return;
    }
    for (int32_t i = 0, row = place ? place->row : 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        out[lane] = tac_accessor_read(&accessor, expr->node,
                                      place == &own ? tac_batch_row(batch, lane) : row,
                                      tac_operand_at(indexes, lane));
    }
}
