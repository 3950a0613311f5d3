/* Resolving the filter options, and finding the entities that match them. */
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

static bool add_entity(filter *f, const tac_world *game, const char *word, tac_error *error)
{
    int32_t number = TAC_WORLD_ID;
    if (!strcmp(word, "world") || (tac_int_parse(word, strlen(word), &number) && number > 0)) {
        TAC_APPEND(f->ids, number);
        return true;
    }
    tac_suggestion near = {.word = word + (*word == '@')};
    const char *name = NULL;
    for (int32_t i = 0; (name = tac_world_entity_name(game, i)) && strcmp(name, near.word) != 0;
         i++)
        tac_suggestion_consider(&near, name);
    if (name) TAC_APPEND(f->names, name);
    return name || unknown("entity named", &near, error);
}

static bool add_type(filter *f, const tac_world *game, const char *word, tac_error *error)
{
    int32_t type = tac_world_type(game, word);
    tac_suggestion near = {.word = word};
    for (int32_t t = 1; type < 0 && t < tac_world_type_count(game); t++)
        tac_suggestion_consider(&near, tac_world_type_name(game, t));
    return type < 0 ? unknown("type", &near, error) : (f->types[type] = true);
}

/* Adds a filter for a word that is "Component" or "Component.field". */
static bool add_part(filter *f, const tac_world *game, const char *word, tac_error *error)
{
    char name[2 * TAC_MAX_NAME_BYTES];
    const char *dot = word + strcspn(word, ".");
    tac_text_copy_printable(name, sizeof name, word, (size_t)(dot - word));
    int32_t component = tac_world_component(game, name);
    tac_suggestion near = {.word = name};
    for (int32_t c = 0; component < 0 && c < tac_component_count(game); c++)
        tac_suggestion_consider(&near, tac_component_name(game, c));
    if (component < 0) return unknown("component", &near, error);

    f->components[component] = true;
    int32_t count = 0;
    int32_t first = tac_component_fields(game, component, &count);
    for (int32_t i = 0; !*dot && i < count; i++) f->fields[first + i] = true;
    if (!*dot || !strcmp(dot, ".enabled")) return f->switches[component] = true;
    int32_t field = tac_world_field(game, word);
    near = (tac_suggestion){.word = dot + 1};
    for (int32_t i = 0; field < 0 && i < count; i++)
        tac_suggestion_consider(&near, tac_field_name(game, first + i));
    return field < 0 ? unknown("such field as", &near, error) : (f->fields[field] = true);
}

bool filter_resolve(filter *f, const tac_world *game, tac_error *error)
{
    if (f->type_words.count)
        f->types = tac_allocate((size_t)tac_world_type_count(game), sizeof(bool));
    if (f->component_words.count || f->field_words.count) {
        f->fields = tac_allocate((size_t)tac_field_count(game), sizeof(bool));
        f->components = tac_allocate((size_t)tac_component_count(game), sizeof(bool));
        f->switches = tac_allocate((size_t)tac_component_count(game), sizeof(bool));
    }
    const struct {
        const tac_words *words;
        bool (*add)(filter *, const tac_world *, const char *, tac_error *);
    } kinds[] = {{&f->entity_words, add_entity},
                 {&f->type_words, add_type},
                 {&f->component_words, add_part},
                 {&f->field_words, add_part}};
    for (int32_t k = 0; k < TAC_COUNT(kinds); k++)
        for (int32_t i = 0; i < kinds[k].words->count; i++)
            if (!kinds[k].add(f, game, kinds[k].words->items[i], error)) return false;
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
    int32_t type = tac_world_type_of(world, entity);
    if (!tac_world_alive(world, entity) || !filter_shows(f->types, type) ||
        (f->owner_given && (entity < 0 || tac_world_owner(world, entity) != f->owner)))
        return false;
    for (int32_t i = 0, c; f->components && (c = tac_type_component(world, type, i)) >= 0; i++)
        if (f->components[c]) return true;
    return !f->components;
}

void filter_entities(const filter *f, const tac_world *world, tac_ints *ids)
{
    ids->count = 0;
    TAC_RESERVE(*ids, 1);
    for (int32_t i = 0; i < f->ids.count; i++) TAC_APPEND(*ids, f->ids.items[i]);
    for (int32_t i = 0; i < f->names.count; i++)
        TAC_APPEND(*ids, tac_world_named(world, f->names.items[i]));
    if (f->entity_words.count) {
        tac_sort(ids->items, ids->count, sizeof *ids->items, tac_int_precedes, NULL);
    } else {
        TAC_APPEND(*ids, TAC_WORLD_ID);
        tac_list_entities(world, ids);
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
