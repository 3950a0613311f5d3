/* How components depend on one another, which of them the game uses, and the order of a tick. */
#include <string.h>

#include "content/loader/deciders/reader.h"

static void require(tac_component_decl *component, int32_t other)
{
    for (int32_t i = 0; i < component->required.count; i++)
        if (component->required.items[i] == other) return;
    TAC_APPEND(component->required, other);
}

static tac_text requirements_of(const tac_component_decl *component)
{
    return component->node
               ? tac_xml_get(component->node, "requires")
               : (tac_text){component->native ? component->native->requires_components : NULL};
}

static void link_component(tac_resolver *resolver, int32_t number)
{
    tac_component_decl *component = &resolver->model->components.items[number];
    tac_text_map map = {requirements_of(component)};
    for (tac_text word = {0}; tac_text_next_word(resolver->arena, &map, &word);) {
        int32_t other = tac_resolve(resolver, TAC_NAMES_COMPONENT, word, "component");
        if (other > TAC_DECL_NAMED)
            require(component, other);
        else if (other >= 0)
            TAC_MISTAKE(resolver, word.spot.source ? word.spot : resolver->default_spot,
                        "only the world has %s; read it as world.%s", word.text, word.text);
    }
    for (int32_t u = 0; component->native && u < component->native->use_count; u++) {
        tac_use use = component->native->uses[u];
        int32_t other = -1;
        tac_find_field(resolver, use.field, &other);
        if (other > TAC_DECL_NAMED && other != number && !use.optional &&
            (use.access == TAC_READ || use.access == TAC_WRITE))
            require(component, other);
    }
}

typedef enum mark { UNSEEN, OPEN, DONE } mark;

typedef struct walk {
    tac_resolver *resolver;
    mark *marks;
    tac_ints path;
} walk;

static void report_cycle(const walk *w, int32_t repeated)
{
    const tac_component_decl *components = w->resolver->model->components.items;
    tac_buffer chain = {0};
    tac_source_span spot = w->resolver->default_spot;
    bool inside = false;
    for (int32_t i = 0; i < w->path.count; i++) {
        const tac_component_decl *component = &components[w->path.items[i]];
        inside |= w->path.items[i] == repeated;
        if (inside) tac_buffer_print(&chain, "%s -> ", component->name);
        if (inside && component->node) spot = requirements_of(component).spot;
    }
    TAC_MISTAKE(w->resolver, spot, "'requires' forms a cycle: %s%s", tac_buffer_text(&chain),
                components[repeated].name);
    tac_buffer_free(&chain);
}

/* Reports each cycle of `requires` and cuts it, so that later passes can assume that there is
 * none. */
static void cut_cycles(walk *w, int32_t number)
{
    tac_ints *required = &w->resolver->model->components.items[number].required;
    w->marks[number] = OPEN;
    TAC_APPEND(w->path, number);
    int32_t kept = 0;
    for (int32_t i = 0; i < required->count; i++) {
        int32_t other = required->items[i];
        if (w->marks[other] == UNSEEN) cut_cycles(w, other);
        if (w->marks[other] == OPEN)
            report_cycle(w, other);
        else
            required->items[kept++] = other;
    }
    required->count = kept;
    w->path.count--;
    w->marks[number] = DONE;
}

void tac_link_components(tac_loader *loader)
{
    int32_t count = loader->model->components.count;
    for (int32_t c = 0; c < count; c++) link_component(loader->resolver, c);
    tac_link_deciders(loader);
    walk w = {loader->resolver, tac_allocate((size_t)count, sizeof(mark))};
    for (int32_t c = 0; c < count; c++)
        if (w.marks[c] == UNSEEN) cut_cycles(&w, c);
    free(w.marks);
    free(w.path.items);
}

/* Marks a component as used. A native also needs every component whose fields it uses, unless the
 * use is optional. */
static void mark_used(tac_resolver *resolver, int32_t number, bool *seen)
{
    if (number < 0 || seen[number]) return;
    tac_component_decl *component = &resolver->model->components.items[number];
    seen[number] = component->used = true;
    if (!component->native) return;
    for (int32_t u = 0; u < component->native->use_count; u++) {
        int32_t other = -1;
        tac_find_field(resolver, component->native->uses[u].field, &other);
        if (!component->native->uses[u].optional) mark_used(resolver, other, seen);
    }
}

static void add_to_schema(tac_loader *loader, int32_t number)
{
    tac_model *model = loader->model;
    tac_schema *schema = loader->schema;
    tac_component_decl *component = &model->components.items[number];
    if (component->number != -1 || !component->used) return;
    /* This marks it as in progress, and so ends the recursion. */
    component->number = -2;
    for (int32_t i = 0; i < component->required.count; i++) {
        const tac_component_decl *other = &model->components.items[component->required.items[i]];
        /* A required component goes first, except that natives keep the order of their list. Travel
         * requires Motion, but steers it and so must run before it. */
        if (other->phase == component->phase && !(other->native && component->native))
            add_to_schema(loader, component->required.items[i]);
    }

    /* An outer decider goes before those that it runs. */
    for (int32_t c = 0; component->decider && c < model->components.count; c++)
        for (int32_t i = 0; i < model->components.items[c].switched.count; i++)
            if (model->components.items[c].switched.items[i] == number) add_to_schema(loader, c);

    component->number = schema->components.count;
    TAC_APPEND(loader->component_order, number);
    bool is_event = component->node && component->node->element == TAC_XML_EVENT;
    TAC_APPEND(schema->components,
               (tac_component){component->name, component->field_count,
                               is_event ? tac_xml_get(component->node, "name").text : NULL});
    for (int32_t f = 0; f < component->field_count; f++) {
        component->fields[f].number = schema->fields.count;
        TAC_APPEND(schema->fields, component->fields[f].field);
    }
    if (component->native)
        TAC_APPEND(
            loader->bundle->revisions,
            (tac_revision){component->name, component->native->revision, component->native->build});
}

static void link_rate(tac_loader *loader, const tac_field_decl *rate)
{
    int32_t component = -1;
    const tac_field_decl *moved = tac_find_field(loader->resolver, rate->advances.text, &component);
    const tac_field_decl *halves[2];
    if (rate->half)
        moved = component >= 0 && tac_model_vector(loader->model, component,
                                                   strchr(rate->advances.text, '.') + 1, halves)
                    ? halves[rate->half - 1]
                    : NULL;
    if (moved && rate->number >= 0)
        loader->schema->fields.items[rate->number].advances = moved->number;
    if (!moved && rate->advances.spot.source)
        TAC_MISTAKE(loader, rate->advances.spot, "'%s' is not a %s", rate->advances.text,
                    rate->half ? "vector; write one such as Position.xy"
                               : "field; write Component.field");
}

void tac_order_components(tac_loader *loader)
{
    tac_component_decl *components = loader->model->components.items;
    int32_t count = loader->model->components.count;
    bool *seen = tac_allocate((size_t)count, sizeof(bool));
    for (int32_t c = 0; c < count; c++)
        if (components[c].types.count) mark_used(loader->resolver, c, seen);
    free(seen);

    components[TAC_DECL_MATCH].number = 0;
    for (int32_t f = 0; f < TAC_MATCH_FIELD_COUNT; f++)
        components[TAC_DECL_MATCH].fields[f].number = f;
    add_to_schema(loader, TAC_DECL_NAMED);
    for (int32_t c = 0; c < count; c++)
        if (components[c].node && components[c].node->element == TAC_XML_LAYERS)
            add_to_schema(loader, c);
    for (int phase = TAC_PHASE_SENSING; phase <= TAC_PHASE_EVENTS; phase++)
        for (int32_t c = 0; c < count; c++)
            if (components[c].phase == (tac_phase)phase) add_to_schema(loader, c);

    for (int32_t c = 0; c < count; c++)
        for (int32_t f = 0; f < components[c].field_count; f++)
            if (components[c].fields[f].advances.text) link_rate(loader, &components[c].fields[f]);
    tac_number_facts(loader);
    if (loader->model->schema->components.count > TAC_MAX_COMPONENTS)
        TAC_MISTAKE(loader, loader->root->spot,
                    "the game's components, events and deciders come to more than the limit of %d",
                    TAC_MAX_COMPONENTS);
    if (loader->model->schema->fields.count > TAC_MAX_FIELDS)
        TAC_MISTAKE(loader, loader->root->spot, "the game has more than the limit of %d fields",
                    TAC_MAX_FIELDS);
}
