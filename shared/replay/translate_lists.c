/* Translating the lists of ints in which the engine packs ids, types and labels. The schema does
 * not say what their items mean, so each kind of list is taken apart here. A snapshot could hold
 * anything, and whatever makes no sense is dropped. */
#include <string.h>

#include "base/arrays.h"
#include "logic/deciders/orders.h"
#include "logic/rules.h"
#include "replay/translate_state.h"
#include "world/fog.h"

enum { NO_MATCH = -2 }; /* in a comparison, it stands for a value that `to` cannot hold */

/* One list that is being translated into the translation's `items`. */
typedef struct job {
    tac_translation *t;
    int32_t field; /* of `to` */
    tac_item_span old;
    const tac_item_span *model;
} job;

/* Returns the queue of orders whose waiting orders this field holds, or NULL. */
static const tac_orders *orders_in(tac_game_version version, int32_t field)
{
    if (!version.content) return NULL;
    const tac_rules *rules = tac_content_rules(version.content);
    const int32_t stage = rules->stage_of[version.schema->fields.items[field].component];
    const tac_decider *decider = stage < 0 ? NULL : rules->stages[stage].decider;
    return decider && decider->class == &tac_orders_class &&
                   field == tac_decider_field(rules->schema, decider, TAC_ORDERS_QUEUE)
               ? decider->data
               : NULL;
}

/* Returns the kind of event whose waiting events this field holds, or NULL. */
static const tac_event_rule *events_in(tac_game_version version, int32_t field)
{
    const tac_schema *schema = version.schema;
    if (!version.content || !schema->components.items[schema->fields.items[field].component].event)
        return NULL;
    const tac_rules *rules = tac_content_rules(version.content);
    for (int32_t e = 0; e < rules->event_count; e++)
        if (rules->events[e].first_field + TAC_SHOWN_PENDING == field) return &rules->events[e];
    return NULL;
}

static bool holds_records(tac_game_version version, int32_t number)
{
    const tac_field *field = &version.schema->fields.items[number];
    return field->kind == TAC_INT && field->max && field->max % TAC_SEEN_SIZE == 0 &&
           number == tac_world_field(version.schema->empty_world, TAC_SEEN_FIELD);
}

bool tac_list_is_packed(const tac_translation *t, int32_t field)
{
    const int32_t old = t->fields[field];
    return old >= 0 && t->to.schema->fields.items[field].max &&
           ((orders_in(t->to, field) && orders_in(t->from, old)) ||
            (events_in(t->to, field) && events_in(t->from, old)) ||
            (holds_records(t->to, field) && holds_records(t->from, old)));
}

/* Appends an entry, and returns it. It starts as the model's at that place, or else as zeros. */
static int32_t *add_entry(const job *j, int32_t size)
{
    tac_ints *out = &j->t->items;
    TAC_RESERVE(*out, out->count + size);
    int32_t *entry = out->items + out->count;
    if (j->model && out->count + size <= j->model->count)
        memcpy(entry, j->model->items + out->count, (size_t)size * sizeof *entry);
    else
        memset(entry, 0, (size_t)size * sizeof *entry);
    out->count += size;
    return entry;
}

static int32_t translated(const job *j, int32_t value, const tac_argument *from,
                          const tac_argument *to)
{
    if (tac_state_value_translate(j->t, &value,
                                  (tac_value_type){j->t->from.schema, from->kind, from->labels},
                                  (tac_value_type){j->t->to.schema, to->kind, to->labels}))
        return value;
    j->t->is_lossy[j->field] = true;
    return j->model ? NO_MATCH : 0;
}

static int32_t translated_as(const job *j, int32_t value, tac_kind kind)
{
    const tac_argument shape = {.kind = kind};
    return translated(j, value, &shape, &shape);
}

typedef struct argument_list {
    const tac_argument *items;
    int32_t count;
} argument_list;

static void translate_arguments(const job *j, const int32_t *old, argument_list from, int32_t *out,
                                argument_list to)
{
    for (int32_t a = 0; a < to.count; a++)
        for (int32_t b = 0; b < from.count; b++)
            if (!strcmp(to.items[a].name, from.items[b].name))
                out[a] = translated(j, old[b], &from.items[b], &to.items[a]);
}

static const tac_order *order_named(const tac_orders *orders, const char *name)
{
    for (int32_t i = 0; i < orders->order_count; i++)
        if (!strcmp(orders->orders[i].task.name, name)) return &orders->orders[i];
    return NULL;
}

static void translate_orders(const job *j, const tac_orders *from, const tac_orders *to)
{
    for (int32_t at = 0; at + from->entry_size <= j->old.count; at += from->entry_size) {
        const int32_t *old = j->old.items + at;
        const int32_t number = old[TAC_QUEUED_ORDER];
        const tac_order *was =
            number > 0 && number <= from->order_count ? &from->orders[number - 1] : NULL;
        const tac_order *order = was ? order_named(to, was->task.name) : NULL;
        j->t->is_lossy[j->field] |= !order;
        if (!order) continue;
        int32_t *entry = add_entry(j, to->entry_size);
        memcpy(entry, old, TAC_QUEUED_ARGUMENTS * sizeof *entry);
        entry[TAC_QUEUED_ORDER] = (int32_t)(order - to->orders) + 1;
        translate_arguments(
            j, old + TAC_QUEUED_ARGUMENTS, (argument_list){was->arguments, was->argument_count},
            entry + TAC_QUEUED_ARGUMENTS, (argument_list){order->arguments, order->argument_count});
    }
}

static void translate_events(const job *j, const tac_event_rule *from, const tac_event_rule *to)
{
    const int32_t room = j->t->to.schema->fields.items[j->field].max;
    for (int32_t at = 0; at + tac_event_size(from) <= j->old.count; at += tac_event_size(from)) {
        if (j->t->items.count + tac_event_size(to) > room) {
            j->t->is_lossy[j->field] = true;
            return;
        }
        const int32_t *old = j->old.items + at;
        int32_t *event = add_entry(j, tac_event_size(to));
        /* A game in which nothing reads an event's place does not store it. */
        for (int32_t slot = 0; slot < TAC_EVENT_ARGUMENTS; slot++)
            if ((slot != TAC_EVENT_X && slot != TAC_EVENT_Y) || (from->located && to->located))
                event[slot] = old[slot];
        event[TAC_EVENT_SENDER] = translated_as(j, old[TAC_EVENT_SENDER], TAC_ENTITY);
        event[TAC_EVENT_TARGET] = translated_as(j, old[TAC_EVENT_TARGET], TAC_ENTITY);
        event[TAC_EVENT_TYPE] = translated_as(j, old[TAC_EVENT_TYPE], TAC_TYPE);
        translate_arguments(
            j, old + TAC_EVENT_ARGUMENTS, (argument_list){from->arguments, from->argument_count},
            event + TAC_EVENT_ARGUMENTS, (argument_list){to->arguments, to->argument_count});
    }
}

/* --- What a seat remembers. */

static int32_t remembered_count(const tac_type *type)
{
    return tac_min(type->remembered_count, TAC_SEEN_SIZE - TAC_SEEN_VALUES);
}

/* Returns a record's value for one of its type's columns, or NULL if it has none. A `column` of -1
 * asks for the column of `field`. */
static const int32_t *recall(const tac_type *type, const int32_t *record, int32_t column,
                             int32_t field)
{
    for (int32_t i = 0; i < remembered_count(type); i++)
        if (type->remembered[i] == column ||
            (field >= 0 && type->columns[type->remembered[i]].field == field))
            return &record[TAC_SEEN_VALUES + i];
    return NULL;
}

/* Returns `word`, which is a column of switches, with the bits that the old record knows. */
static int32_t translate_switches(const job *j, const tac_type *was, const int32_t *old,
                                  const tac_type *type, int32_t column, int32_t word)
{
    for (const tac_part *part = type->parts; part < type->parts + type->part_count; part++) {
        if (tac_part_switch_column(type, part) != column) continue;
        const char *name = j->t->to.schema->components.items[part->component].name;
        const tac_part *old_part =
            tac_type_part(was, tac_schema_component(j->t->from.schema, name));
        const int32_t *bits =
            old_part ? recall(was, old, tac_part_switch_column(was, old_part), -1) : NULL;
        if (!bits) continue;
        const int32_t bit = tac_part_switch_bit(type, part);
        word = *bits & tac_part_switch_bit(was, old_part) ? word | bit : word & ~bit;
    }
    return word;
}

static void translate_remembered(const job *j, const int32_t *old, int32_t *record)
{
    const tac_schema *schema = j->t->to.schema;
    const tac_type *was = &j->t->from.schema->types.items[old[TAC_SEEN_TYPE]];
    const tac_type *type = &schema->types.items[record[TAC_SEEN_TYPE]];
    for (int32_t i = 0; i < remembered_count(type); i++) {
        const int32_t column = type->remembered[i];
        const int32_t number = type->columns[column].field;
        int32_t *value = &record[TAC_SEEN_VALUES + i];
        if (number < 0) {
            *value = column == TAC_COLUMN_OWNER
                         ? old[TAC_SEEN_VALUES]
                         : translate_switches(j, was, old, type, column, *value);
            continue;
        }
        const int32_t *known = recall(was, old, -1, j->t->fields[number]);
        if (known) {
            const tac_field *from = &j->t->from.schema->fields.items[j->t->fields[number]];
            const tac_field *to = &schema->fields.items[number];
            *value = translated(j, *known, &(tac_argument){NULL, from->kind, from->labels},
                                &(tac_argument){NULL, to->kind, to->labels});
        } else if (!j->model) {
            *value = tac_field_default(schema->empty_world, record[TAC_SEEN_TYPE], number);
        }
    }
}

/* Returns the number of the model's record of an entity, or -1. The search starts at `first`. */
static int32_t find_record(tac_item_span model, tac_entity id, int32_t first)
{
    const int32_t count = model.count / TAC_SEEN_SIZE;
    for (int32_t i = 0; i < count; i++)
        if (model.items[tac_offset((first + i) % count, TAC_SEEN_SIZE) + TAC_SEEN_ID] == id)
            return (first + i) % count;
    return -1;
}

/* A record of an entity that `to` cannot have is freed. With a model, each record takes the place
 * that it has there, since the record of a new entity would otherwise move all the later ones. */
static void translate_records(const job *j)
{
    tac_ints *out = &j->t->items;
    const tac_item_span model = j->model ? *j->model : (tac_item_span){0};
    const job blank = {j->t};
    while (out->count + TAC_SEEN_SIZE <= model.count) add_entry(&blank, TAC_SEEN_SIZE);
    for (int32_t at = 0, number = -1; at + TAC_SEEN_SIZE <= j->old.count; at += TAC_SEEN_SIZE) {
        const int32_t *old = j->old.items + at;
        const tac_entity id = translated_as(j, old[TAC_SEEN_ID], TAC_ENTITY);
        const int32_t type = old[TAC_SEEN_TYPE] < j->t->from.schema->types.count
                                 ? translated_as(j, old[TAC_SEEN_TYPE], TAC_TYPE)
                                 : 0;
        if (id <= 0 || type <= 0) {
            if (!j->model) add_entry(&blank, TAC_SEEN_SIZE);
            continue;
        }
        number = find_record(model, id, number + 1);
        int32_t *record = number < 0 ? add_entry(&blank, TAC_SEEN_SIZE)
                                     : memcpy(out->items + tac_offset(number, TAC_SEEN_SIZE),
                                              model.items + tac_offset(number, TAC_SEEN_SIZE),
                                              TAC_SEEN_SIZE * sizeof *record);
        memcpy(record, old, TAC_SEEN_VALUES * sizeof *record);
        record[TAC_SEEN_ID] = id;
        record[TAC_SEEN_TYPE] = type;
        translate_remembered(j, old, record);
    }
}

tac_item_span tac_packed_list_translate(tac_translation *t, int32_t field, tac_item_span items,
                                        const tac_item_span *model)
{
    TAC_ASSERT(t->is_packed[field]);
    t->items.count = 0;
    const job j = {t, field, items, model};
    if (!items.count) return items;
    const int32_t old = t->fields[field];
    const tac_orders *orders = orders_in(t->to, field);
    const tac_event_rule *events = events_in(t->to, field);
    if (orders)
        translate_orders(&j, orders_in(t->from, old), orders);
    else if (events)
        translate_events(&j, events_in(t->from, old), events);
    else
        translate_records(&j);
    return (tac_item_span){t->items.items, t->items.count};
}
