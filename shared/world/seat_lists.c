/* Filtering the lists of the world's own row in which each seat is shown different items: the
 * tick's presentation events, and the map's starts. */
#include "world/projection.h"

static bool is_start_list(const tac_schema *schema, int32_t field)
{
    return schema->has_secrets &&
           (field == schema->start_fields[0] || field == schema->start_fields[1]);
}

/* A stored schema may be damaged, so the lists that are read together are checked to be alike. */
static bool are_lists_like(const tac_schema *schema, int32_t field, int32_t first, int32_t count)
{
    const tac_field *fields = schema->fields.items;
    if (first < 0 || first + count > schema->fields.count) return false;
    for (const tac_field *other = fields + first; other < fields + first + count; other++)
        if (other->shared || other->max != fields[field].max ||
            other->component != fields[field].component)
            return false;
    return true;
}

static const tac_component *component_of(const tac_schema *schema, int32_t field)
{
    return &schema->components.items[schema->fields.items[field].component];
}

bool tac_is_seat_list(const tac_schema *schema, int32_t column)
{
    const tac_layout *layout = &schema->types.items[TAC_WORLD_TYPE].columns[column];
    if (layout->field < 0 || layout->is_items || layout->send != TAC_SEND_ALL ||
        !schema->fields.items[layout->field].max)
        return false;
    return component_of(schema, layout->field)->event || is_start_list(schema, layout->field);
}

/* The other seats' starts read as zero. The list keeps its length, so that indexes still hold. */
static int32_t project_starts(const tac_projection *p, const tac_column *from, tac_column *items)
{
    for (int32_t i = 0; i < *from[0].values; i++)
        tac_column_update(items, (size_t)i, i == p->filter.seat - 1 ? from[1].values[i] : 0);
    return *from[0].values;
}

/* Returns the seat whose entity an event was sent to, or 0. */
static int32_t addressee_of(const tac_world *world, tac_entity target)
{
    if (target <= 0) return 0;
    const tac_column *seats = tac_world_column(world, TAC_WORLD_TYPE, TAC_MATCH_ENTITIES);
    for (int32_t i = 0; i < *seats[0].values; i++)
        if (seats[1].values[i] == target) return i + 1;
    return 0;
}

static const int32_t *items_of(const tac_world *world, int32_t field)
{
    return tac_world_column(world, TAC_WORLD_TYPE, field)[1].values;
}

/* An event that is sent to a seat reaches it from anywhere, so if its sender has gone, that may
 * have been hidden. Any other event reaches only those who saw its sender. */
static bool hides_position(const tac_projection *p, tac_entity sender, int32_t addressee)
{
    return !tac_projected_reference(p, sender) && (addressee || tac_world_locate(p->world, sender));
}

static int32_t project_events(const tac_projection *p, int32_t field, const tac_column *from,
                              tac_column *items)
{
    const tac_world *world = p->world;
    const tac_schema *schema = world->schema;
    int32_t first = component_of(schema, field)->first_field;
    if (!*from->values || !are_lists_like(schema, field, first + TAC_SHOWN_SENDER, 2)) return 0;
    const int32_t *senders = items_of(world, first + TAC_SHOWN_SENDER);
    const int32_t *targets = items_of(world, first + TAC_SHOWN_TARGET);
    int32_t fog =
        tac_schema_field(schema, schema->fields.items[field].component, TAC_HIDDEN_EVENTS);
    bool has_fog = p->fog_seats && are_lists_like(schema, field, fog, 2);
    const int32_t *low = has_fog ? items_of(world, fog) : NULL;
    const int32_t *high = has_fog ? items_of(world, fog + 1) : NULL;
    bool is_position = field == first + TAC_SHOWN_X || field == first + TAC_SHOWN_Y;

    int32_t kept = 0;
    for (int32_t i = 0; i < *from->values; i++) {
        if (has_fog && tac_join_bits(low[i], high[i]) & p->fog_seats) continue;
        int32_t addressee = addressee_of(world, targets[i]);
        if (addressee && p->viewers & ~tac_seat_bit(addressee)) continue;
        int32_t value = from[1].values[i];
        if (schema->fields.items[field].kind == TAC_ENTITY)
            value = tac_projected_reference(p, value);
        else if (has_fog && is_position && hides_position(p, senders[i], addressee))
            value = 0;
        tac_column_update(items, (size_t)kept++, value);
    }
    return kept;
}

void tac_project_seat_list(const tac_projection *p, int32_t column)
{
    const tac_schema *schema = p->world->schema;
    int32_t field = schema->types.items[TAC_WORLD_TYPE].columns[column].field;
    const tac_column *from = &p->world->tables[TAC_WORLD_TYPE].columns[column];
    tac_column *to = &p->into->tables[TAC_WORLD_TYPE].columns[column];
    int32_t length = is_start_list(schema, field) ? project_starts(p, from, to + 1)
                                                  : project_events(p, field, from, to + 1);
    for (int32_t i = length; i < *to->values; i++) tac_column_update(to + 1, (size_t)i, 0);
    tac_column_update(to, 0, length);
}
