/* Keeps each kind's events in an order that does not depend on how rows were batched. */
#include "logic/event_queues.h"

#include "base/sort.h"
#include "logic/events.h"

void tac_event_queues_init(tac_event_queues *events, const tac_event_rule *rules, int32_t count)
{
    *events =
        (tac_event_queues){rules, tac_allocate((size_t)count, sizeof(tac_event_queue)), count};
    for (int32_t kind = 0; kind < count; kind++) {
        TAC_RESERVE(events->queues[kind].values, TAC_BLOCK);
        TAC_RESERVE(events->queues[kind].round, TAC_BLOCK);
    }
}

void tac_event_queues_free(tac_event_queues *events)
{
    for (int32_t kind = 0; kind < events->count; kind++) {
        TAC_FREE(events->queues[kind].values.items, events->queues[kind].round.items);
    }
    TAC_FREE(events->queues, events->deliveries.items, events->sorted.items, events->starts.items);
}

static void sort_from(tac_event_queues *events, int32_t kind, int32_t first, tac_buffer *scratch)
{
    tac_ints *values = &events->queues[kind].values;
    int32_t size = tac_event_size(&events->rules[kind]);
    tac_sort_by_key(values->items + first, (values->count - first) / size,
                    (size_t)size * sizeof(int32_t),
                    (tac_sort_key){TAC_EVENT_SERIAL * sizeof(int32_t)}, scratch);
}

const tac_event_queue *tac_events_mark(const tac_event_queues *events, tac_stack *stack)
{
    size_t size = (size_t)events->count * sizeof(tac_event_queue);
    return memcpy(tac_stack_take(stack, size), events->queues, size);
}

void tac_events_order_since(tac_event_queues *events, const tac_event_queue *marks,
                            tac_buffer *scratch)
{
    for (int32_t kind = 0; marks && kind < events->count; kind++) {
        tac_event_queue *queue = &events->queues[kind];
        const int32_t first = marks[kind].values.count;
        if (queue->values.count == first) continue;
        sort_from(events, kind, first, scratch);
        for (int32_t at = first; at < queue->values.count;
             at += tac_event_size(&events->rules[kind]))
            queue->values.items[at + TAC_EVENT_SERIAL] = 0;
        queue->out_of_order = marks[kind].out_of_order || marks[kind].last_sequence > 0;
        queue->last_sequence = 0;
    }
}

/* Bytecode does one effect for a whole batch before it does the next. So a component that emits one
 * kind from two places does not emit in the order of its rows. */
void tac_events_settle(tac_event_queues *events, tac_buffer *scratch)
{
    for (int32_t kind = 0; events->has_fresh && kind < events->count; kind++) {
        tac_event_queue *queue = &events->queues[kind];
        if (queue->out_of_order) sort_from(events, kind, queue->settled, scratch);
        queue->settled = queue->values.count;
        queue->out_of_order = false;
        queue->last_sequence = 0;
    }
    events->has_fresh = false;
}
