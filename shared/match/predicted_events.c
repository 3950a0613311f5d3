/* Showing, and confirming, the presentation events of predicted and verified ticks. */
#include "match/predicted_events.h"

#include "logic/event_list.h"
#include "world/fog.h"

/* One kind's events of one tick. */
typedef struct event_batch {
    const tac_world *world;
    const tac_event_rule *rule;
    int32_t kind, count;
} event_batch;

static event_batch batch_of(const tac_predicted_events *events, const tac_world *world,
                            int32_t kind)
{
    const tac_event_rule *rule = &events->rules->events[kind];
    return (event_batch){world, rule, kind,
                         rule->presentation ? tac_event_field_length(world, rule, TAC_SHOWN_SENDER)
                                            : 0};
}

static int32_t value_of(const event_batch *batch, int32_t field, int32_t index)
{
    return tac_world_get_item(batch->world, TAC_WORLD_ID, batch->rule->first_field + field, index);
}

/* Whether the seat's mirror would be sent the event. */
static bool reaches_seat(const event_batch *batch, int32_t index, int32_t seat)
{
    tac_entity target = value_of(batch, TAC_SHOWN_TARGET, index);
    int32_t addressee = tac_world_owner(batch->world, target);
    if (addressee > 0 && tac_world_seat(batch->world, addressee) == target)
        return addressee == seat;
    if (!batch->world->schema->has_fog) return true;
    int32_t hidden = TAC_SHOWN_ARGUMENTS + batch->rule->argument_count + (seat - 1) / 32;
    return !((uint32_t)value_of(batch, hidden, index) >> (seat - 1) % 32 & 1);
}

static tac_occurrence occurrence_of(const tac_predicted_events *events, const event_batch *batch,
                                    int32_t index)
{
    return (tac_occurrence){
        batch->kind, tac_keys_find(events->keys, value_of(batch, TAC_SHOWN_SENDER, index)),
        batch->world->tick, tac_keys_find(events->keys, value_of(batch, TAC_SHOWN_TARGET, index))};
}

static void show(tac_predicted_events *events, const event_batch *batch, int32_t index,
                 tac_occurrence event)
{
    tac_event_list_add_shown(events->shown, batch->world, batch->rule, index);
    TAC_APPEND(events->columns[TAC_PREDICTOR_EVENT_SERIAL], event.name);
    TAC_APPEND(events->columns[TAC_PREDICTOR_EVENT_TICK], event.tick);
    TAC_APPEND(events->columns[TAC_PREDICTOR_EVENT_SENDER_KEY], event.origin);
}

static void add_predicted(tac_predicted_events *events, const event_batch *batch, int32_t index)
{
    tac_occurrence event = occurrence_of(events, batch, index);
    event.name = tac_occurrences_take(&events->unsettled, event);
    if (!event.name) {
        event.name = events->last_serial = events->last_serial % INT32_MAX + 1;
        show(events, batch, index, event);
    }
    /* Under fog, a view does not name a sender that has gone by the end of the tick. */
    event.is_anonymous = !tac_world_alive(batch->world, value_of(batch, TAC_SHOWN_SENDER, index));
    TAC_APPEND(events->unsettled.current, event);
}

void tac_predicted_events_add(tac_predicted_events *events, const tac_world *predicted)
{
    for (int32_t kind = 0; kind < events->rules->event_count; kind++) {
        const event_batch batch = batch_of(events, predicted, kind);
        for (int32_t i = 0; batch.rule->is_predicted && i < batch.count; i++)
            if (reaches_seat(&batch, i, events->seat)) add_predicted(events, &batch, i);
    }
}

static void add_verified(tac_predicted_events *events, const event_batch *batch, int32_t index)
{
    tac_occurrence event = occurrence_of(events, batch, index);
    event.is_anonymous = events->from_view && batch->world->schema->has_fog && !event.origin;
    int32_t serial = tac_occurrences_take(&events->unsettled, event);
    if (serial)
        TAC_APPEND(events->columns[TAC_PREDICTOR_CONFIRMED], serial);
    else
        show(events, batch, index, event);
}

void tac_predicted_events_verify(tac_predicted_events *events, const tac_world *verified,
                                 bool is_as_predicted)
{
    if (is_as_predicted)
        tac_occurrences_confirm(&events->unsettled, verified->tick,
                                &events->columns[TAC_PREDICTOR_CONFIRMED]);
    for (int32_t kind = 0; kind < events->rules->event_count; kind++) {
        const event_batch batch = batch_of(events, verified, kind);
        for (int32_t i = 0; !(is_as_predicted && batch.rule->is_predicted) && i < batch.count; i++)
            if (reaches_seat(&batch, i, events->seat)) add_verified(events, &batch, i);
    }
}
