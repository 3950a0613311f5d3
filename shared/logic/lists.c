/* Shuffles and sorts lists, and reads those of types. */
#include "logic/lists.h"

#include <string.h>

#include "base/sort.h"

/* Returns the items of one of an effect's lists, marked as written. Returns NULL if the row lacks
 * the list, or if it has another length. */
static int32_t *open_items(tac_world *world, const tac_effect *write, tac_place place,
                           int32_t count)
{
    tac_column *lengths = tac_world_column(world, place.type, write->field);
    if (!lengths || lengths->values[place.row] != count) return NULL;
    const size_t first = tac_offset(place.row, world->schema->fields.items[write->field].max);
    tac_column_mark(lengths + 1, first, (size_t)count);
    return lengths[1].values + first;
}

/* This is the Fisher-Yates shuffle. The nth swap depends only on the draws and on n. */
void tac_lists_shuffle(tac_run *run, const tac_effect *effect, tac_place place, int32_t count,
                       const int32_t draws[2])
{
    for (const tac_effect *write = effect->body; write && count > 1; write = write->next) {
        int32_t *items = open_items(run->world, write, place, count);
        tac_rng rng = {(uint64_t)(uint32_t)draws[0] << 32 | (uint32_t)draws[1]};
        for (int32_t last = count - 1; items && last > 0; last--) {
            const int32_t other = tac_rng_between(&rng, 0, last);
            const int32_t item = items[other];
            items[other] = items[last];
            items[last] = item;
        }
    }
}

/* Returns the items' indexes in the order of their keys, on the run's stack. The parts of a key are
 * sorted from the least significant, which a stable sort allows. */
static const int32_t *order_of(tac_run *run, const int32_t *keys, int32_t parts, int32_t count)
{
    struct ranked {
        int32_t key, index;
    } *ranks = TAC_STACK_NEW(&run->vm.stack, struct ranked, count);
    int32_t *order = TAC_STACK_NEW(&run->vm.stack, int32_t, count);
    for (int32_t i = 0; i < count; i++) order[i] = i;
    for (int32_t part = parts - 1; part >= 0; part--) {
        for (int32_t i = 0; i < count; i++)
            ranks[i] = (struct ranked){keys[tac_offset(order[i], parts) + (size_t)part], order[i]};
        tac_sort_by_key(ranks, count, sizeof *ranks, (tac_sort_key){0}, &run->vm.scratch);
        for (int32_t i = 0; i < count; i++) order[i] = ranks[i].index;
    }
    return order;
}

void tac_lists_sort(tac_run *run, const tac_effect *effect, tac_place place, int32_t count,
                    const int32_t *keys)
{
    if (count < 2) return;
    if (!effect->argument_count) {
        int32_t *items = open_items(run->world, effect->body, place, count);
        if (items) tac_sort_ints(items, count, &run->vm.scratch);
        return;
    }
    const tac_stack_mark mark = run->vm.stack.top;
    const int32_t *order = order_of(run, keys, effect->argument_count, count);
    int32_t *before = TAC_STACK_NEW(&run->vm.stack, int32_t, count);
    for (const tac_effect *write = effect->body; write; write = write->next) {
        int32_t *items = open_items(run->world, write, place, count);
        if (!items) continue;
        memcpy(before, items, (size_t)count * sizeof *items);
        for (int32_t i = 0; i < count; i++) items[i] = before[order[i]];
    }
    run->vm.stack.top = mark;
}

int32_t tac_type_item(const tac_schema *schema, const tac_expr *expr, int32_t type, int32_t index)
{
    if (type <= TAC_WORLD_TYPE || type >= schema->types.count) return 0;
    const tac_part *part =
        tac_type_part(&schema->types.items[type], schema->fields.items[expr->value].component);
    if (!part) return 0;
    const tac_constant *list = tac_part_constant(schema, part, expr->value);
    if (!expr->operands[1]) return list->value;
    return index >= 0 && index < list->value ? list->items[index] : 0;
}
