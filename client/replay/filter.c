/* Filters. */
#include "filter.h"

#include <string.h>

#include "base/fixed.h"
#include "base/sort.h"
#include "base/text.h"

void filter_init(filter *f)
{
    *f = (filter){
        .table = {
            {"--entity", "ID|NAME", "Only this entity, or 'world'. Each filter may be repeated.",
             .repeated = &f->entity_words},
            {"--type", "NAME", "Only entities of this type.", .repeated = &f->type_words},
            {"--owner", "SEAT", "Only this seat's entities; 0 is nobody's.", .number = &f->owner,
             .high = TAC_MAX_SEATS, .given = &f->owner_given},
            {"--component", "NAME", "Only this component.", .repeated = &f->component_words},
            {"--field", "COMPONENT.FIELD", "Only this field.", .repeated = &f->field_words},
        }};
}

static bool unknown(const char *what, tac_suggestion *near, tac_error *error)
{
    return TAC_FAIL(error, TAC_ERROR_USAGE, "the replay has no %s '%s'%s", what, near->word,
                    tac_suggestion_phrase(near));
}

static bool find_field(const tac_schema *schema, int32_t component, const char *what,
                       const char *name, int32_t *field, tac_error *error)
{
    *field = component < 0 ? -1 : tac_schema_field(schema, component, name);
    tac_suggestion near = {.word = name};
    for (int32_t i = 0; *field < 0 && i < schema->fields.count; i++)
        if (schema->fields.items[i].component == component)
            tac_suggestion_consider(&near, schema->fields.items[i].name);
    return *field >= 0 || unknown(what, &near, error);
}

static bool add_entity(filter *f, const tac_schema *schema, const char *word, tac_error *error)
{
    int32_t number = TAC_WORLD_ID;
    if (!strcmp(word, "world") || (tac_int_parse(word, strlen(word), &number) && number > 0)) {
        TAC_APPEND(f->ids, number);
        return true;
    }
    if (!find_field(schema, tac_schema_component(schema, "Named"), "entity named",
                    word + (*word == '@'), &number, error))
        return false;
    TAC_APPEND(f->names, number);
    return true;
}

static bool add_type(filter *f, const tac_schema *schema, const char *word, tac_error *error)
{
    int32_t type = tac_schema_type(schema, word);
    tac_suggestion near = {.word = word};
    for (int32_t t = 1; type < 0 && t < schema->types.count; t++)
        tac_suggestion_consider(&near, schema->types.items[t].name);
    return type < 0 ? unknown("type", &near, error) : (f->types[type] = true);
}

/* "Component", or "Component.field". */
static bool add_part(filter *f, const tac_schema *schema, const char *word, tac_error *error)
{
    char name[2 * TAC_MAX_NAME_BYTES];
    const char *dot = word + strcspn(word, ".");
    tac_text_copy_printable(name, sizeof name, word, (size_t)(dot - word));
    int32_t component = tac_schema_component(schema, name);
    tac_suggestion near = {.word = name};
    for (int32_t c = 0; component < 0 && c < schema->components.count; c++)
        tac_suggestion_consider(&near, schema->components.items[c].name);
    if (component < 0) return unknown("component", &near, error);

    f->components[component] = true;
    for (int32_t i = 0; !*dot && i < schema->components.items[component].field_count; i++)
        f->fields[schema->components.items[component].first_field + i] = true;
    if (!*dot || !strcmp(dot, ".enabled")) return f->switches[component] = true;
    int32_t field = 0;
    return find_field(schema, component, "such field as", dot + 1, &field, error) &&
           (f->fields[field] = true);
}

bool filter_resolve(filter *f, const tac_schema *schema, tac_error *error)
{
    if (f->type_words.count) f->types = tac_allocate((size_t)schema->types.count, sizeof(bool));
    if (f->component_words.count || f->field_words.count) {
        f->fields = tac_allocate((size_t)schema->fields.count, sizeof(bool));
        f->components = tac_allocate((size_t)schema->components.count, sizeof(bool));
        f->switches = tac_allocate((size_t)schema->components.count, sizeof(bool));
    }
    const struct {
        const tac_words *words;
        bool (*add)(filter *, const tac_schema *, const char *, tac_error *);
    } kinds[] = {{&f->entity_words, add_entity},
                 {&f->type_words, add_type},
                 {&f->component_words, add_part},
                 {&f->field_words, add_part}};
    for (int32_t k = 0; k < TAC_COUNT(kinds); k++)
        for (int32_t i = 0; i < kinds[k].words->count; i++)
            if (!kinds[k].add(f, schema, kinds[k].words->items[i], error)) return false;
    return true;
}

void filter_free(filter *f)
{
    void *all[] = {f->entity_words.items,
                   f->type_words.items,
                   f->component_words.items,
                   f->field_words.items,
                   f->ids.items,
                   f->names.items,
                   f->types,
                   f->fields,
                   f->components,
                   f->switches};
    for (int32_t i = 0; i < TAC_COUNT(all); i++) free(all[i]);
}

static bool matches(const filter *f, const tac_world *world, tac_entity entity)
{
    const tac_place *place = tac_world_locate(world, entity);
    if (!place || !filter_shows(f->types, place->type) ||
        (f->owner_given && (entity < 0 || tac_world_owner(world, entity) != f->owner)))
        return false;
    const tac_type *type = &world->schema->types.items[place->type];
    for (int32_t p = 0; f->components && p < type->part_count; p++)
        if (f->components[type->parts[p].component]) return true;
    return !f->components;
}

void filter_entities(const filter *f, const tac_world *world, tac_ints *ids)
{
    ids->count = 0;
    TAC_RESERVE(*ids, 1);
    for (int32_t i = 0; i < f->ids.count; i++) TAC_APPEND(*ids, f->ids.items[i]);
    for (int32_t i = 0; i < f->names.count; i++)
        TAC_APPEND(*ids, tac_world_get(world, TAC_WORLD_ID, f->names.items[i]));
    if (f->entity_words.count) {
        tac_sort(ids->items, ids->count, sizeof *ids->items, tac_int_precedes, NULL);
    } else {
        TAC_APPEND(*ids, TAC_WORLD_ID);
        tac_world_list_entities(world, ids);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < ids->count; i++)
        if ((!kept || ids->items[kept - 1] != ids->items[i]) && matches(f, world, ids->items[i]))
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

void print_entity(tac_buffer *out, const tac_world *world, tac_entity entity)
{
    if (entity == TAC_WORLD_ID) {
        tac_buffer_print(out, "the world");
        return;
    }
    const char *name = tac_world_name_of(world, entity);
    tac_buffer_print(out, "entity %d (%s%s%s", entity,
                     tac_world_type_name(world, tac_world_type_of(world, entity)), name ? " @" : "",
                     name ? name : "");
    if (tac_world_owner(world, entity))
        tac_buffer_print(out, ", seat %d", tac_world_owner(world, entity));
    tac_buffer_byte(out, ')');
}
