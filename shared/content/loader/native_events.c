/* The events that native components declare for themselves. Such an event joins a game only if the
 * game names it, so it costs other games nothing and changes no hash of theirs. */
#include <string.h>

#include "content/loader/loader.h"

static bool has_word(tac_loader *loader, const char *words, const char *name)
{
    tac_text_map map = {{words}};
    for (tac_text word = {0}; tac_text_next_word(loader->arena, &map, &word);)
        if (!strcmp(word.text, name)) return true;
    return false;
}

static bool has_value(const tac_xml *node, const char *attribute, const char *value)
{
    const char *text = tac_xml_get(node, attribute).text;
    return text && !strcmp(text, value);
}

/* Returns the first element in a tree that names the event, or NULL. */
static const tac_xml *find_mention(const tac_xml *node, const char *name)
{
    if (has_value(node, node->element == TAC_XML_GO ? "on" : "event", name)) return node;
    TAC_EACH_CHILD(child, node) {
        const tac_xml *found = find_mention(child, name);
        if (found) return found;
    }
    return NULL;
}

/* Returns an element that shows that the game needs the event, or NULL. */
static const tac_xml *find_need(tac_loader *loader, const char *name)
{
    for (int32_t e = 0; e < TAC_XML_COUNT; e++) {
        for (int32_t i = 0; i < loader->declarations[e].count; i++) {
            const tac_xml *found = find_mention(loader->declarations[e].items[i], name);
            if (found) return found;
        }
    }
    for (int32_t c = 0; c < loader->model->components.count; c++) {
        const tac_component_desc *native = loader->model->components.items[c].native;
        if (native && has_word(loader, native->hears, name)) return loader->root;
    }
    return NULL;
}

/* Makes an element with a name and one more attribute. */
static tac_xml *make_element(tac_loader *loader, tac_element kind, tac_source_span spot,
                             const char *name, const char *attribute, const char *value)
{
    const tac_attribute attributes[] = {{"name", spot, {name, spot}},
                                        {attribute, spot, {value, spot}}};
    const tac_xml node = {tac_grammar_tag(kind), spot, (int32_t)kind,
                          tac_arena_copy(loader->arena, attributes, 2, sizeof *attributes), 2};
    return tac_arena_copy(loader->arena, &node, 1, sizeof node);
}

/* Adds the <event> that the game would otherwise have had to write. */
static void add_event(tac_loader *loader, const tac_event_desc *event)
{
    tac_nodes *declared = &loader->declarations[TAC_XML_EVENT];
    for (int32_t i = 0; i < declared->count; i++)
        if (has_value(declared->items[i], "name", event->name)) return;
    const tac_xml *need = find_need(loader, event->name);
    if (!need) return;

    tac_text_map phases = {{TAC_PHASE_NAMES}};
    tac_text phase = {0};
    for (int32_t p = TAC_PHASE_SENSING; p <= event->phase; p++)
        tac_text_next_word(loader->arena, &phases, &phase);
    tac_xml *node =
        make_element(loader, TAC_XML_EVENT, need->spot, event->name, "phase", phase.text);
    tac_xml **link = &node->first_child;
    for (int32_t a = 0; a < event->argument_count; a++, link = &(*link)->next)
        *link = make_element(loader, TAC_XML_PLAIN_ARG, need->spot, event->arguments[a].name,
                             "type", tac_kind_name(event->arguments[a].kind));
    TAC_APPEND(*declared, node);
}

void tac_add_native_events(tac_loader *loader)
{
    for (int32_t c = 0; c < loader->model->components.count; c++) {
        const tac_component_desc *native = loader->model->components.items[c].native;
        for (int32_t e = 0; native && e < native->event_count; e++)
            add_event(loader, &native->events[e]);
    }
}

static void check_arguments(tac_loader *loader, const tac_component_desc *native,
                            const tac_event_desc *event, int32_t kind)
{
    const tac_event_rule *rule = &loader->model->rules.events[kind];
    bool agrees = rule->argument_count <= event->argument_count;
    for (int32_t a = 0; agrees && a < rule->argument_count; a++)
        agrees = rule->arguments[a].kind == event->arguments[a].kind &&
                 !strcmp(rule->arguments[a].name, event->arguments[a].name);
    if (agrees) return;
    tac_buffer list = {0};
    for (int32_t a = 0; a < event->argument_count; a++)
        tac_buffer_print(&list, "%s%s %s", a ? ", " : "", tac_kind_name(event->arguments[a].kind),
                         event->arguments[a].name);
    const tac_xml *const *node = loader->declarations[TAC_XML_EVENT].items;
    while (!has_value(*node, "name", event->name)) node++;
    TAC_MISTAKE(
        loader, (*node)->spot,
        "%s sends the event '%s', so its arguments must be these, or the first few of them: "
        "%s. Rename your event, or leave this declaration out",
        native->name, event->name, tac_buffer_text(&list));
    tac_buffer_free(&list);
}

bool tac_lacks_native_event(tac_loader *loader, const tac_component_desc *native, const char *name)
{
    for (int32_t e = 0; e < native->event_count; e++) {
        if (strcmp(native->events[e].name, name) != 0) continue;
        int32_t kind = tac_model_find(loader->model, TAC_NAMES_EVENT, name);
        if (kind >= 0) check_arguments(loader, native, &native->events[e], kind);
        return kind < 0;
    }
    return false;
}
