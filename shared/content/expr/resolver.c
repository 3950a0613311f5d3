/* Declaring names in a model, and resolving them. */
#include <string.h>

#include "content/expr/parser.h"

bool tac_check_name(tac_resolver *resolver, tac_text name, const char *what, tac_name_rule rule)
{
    if (strlen(name.text) > TAC_MAX_NAME_BYTES)
        TAC_MISTAKE(resolver, name.spot, "this name is longer than the limit of %d bytes",
                    TAC_MAX_NAME_BYTES);
    else if (!tac_name_valid(name.text, true))
        TAC_MISTAKE(resolver, name.spot,
                    "'%s' cannot name a %s: a name is letters, digits and '_', and does not start "
                    "with a digit",
                    name.text, what);
    else if (rule != TAC_NAME_FREE && strchr(name.text, '-'))
        TAC_MISTAKE(resolver, name.spot,
                    "the %s '%s' has a hyphen, which an expression would read as a minus; use '_'",
                    what, name.text);
    else if (rule == TAC_NAME_LEADING && tac_is_keyword(name.text))
        TAC_MISTAKE(resolver, name.spot, "'%s' is reserved in expressions, and cannot name a %s",
                    name.text, what);
    else
        return true;
    return false;
}

/* Returns the file's path as the user knows it. It is valid until the next call. */
static const char *path_of(const tac_resolver *resolver, const tac_source *source)
{
    const tac_files *files = resolver->files;
    return files && files->path_of ? files->path_of(files->context, source->name) : source->name;
}

const char *tac_format_place(tac_resolver *resolver, tac_source_span spot)
{
    tac_buffer text = {0};
    tac_buffer_print(&text, "%s:%d", path_of(resolver, spot.source), tac_source_span_line(spot));
    const char *kept = tac_arena_duplicate(&resolver->report->arena, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return kept;
}

bool tac_declare(tac_resolver *resolver, int32_t space, tac_text name, const char *what,
                 int32_t value)
{
    TAC_ASSERT(name.text && !resolver->model->is_finished);
    tac_model *model = resolver->model;
    if (tac_names_add(&model->names, space, name.text, model->declared.count)) {
        TAC_APPEND(model->declared, (tac_declared){space, value, name});
        return true;
    }
    tac_source_span first =
        model->declared.items[tac_names_find(&model->names, space, name.text)].name.spot;
    if (!name.spot.source) name.spot = resolver->default_spot;
    if (first.source)
        TAC_MISTAKE(resolver, name.spot, "the %s '%s' is declared already, at %s", what, name.text,
                    tac_format_place(resolver, first));
    else
        TAC_MISTAKE(resolver, name.spot, "the name '%s' is reserved, and cannot be given to a %s",
                    name.text, what);
    return false;
}

void tac_suggest_from(const tac_resolver *resolver, int32_t space, tac_suggestion *near)
{
    /* Suggestions stop at this limit, since thousands of mistakes among thousands of names would
     * take minutes. */
    enum { MOST_COMPARISONS = 1 << 21 };
    if (tac_mistakes_is_full(resolver->report) ||
        (int64_t)resolver->report->error_count * resolver->model->declared.count > MOST_COMPARISONS)
        return;
    for (int32_t i = 0; i < resolver->model->declared.count; i++)
        if (resolver->model->declared.items[i].space == space)
            tac_suggestion_consider(near, resolver->model->declared.items[i].name.text);
}

int32_t tac_resolve(tac_resolver *resolver, int32_t space, tac_text name, const char *what)
{
    TAC_ASSERT(name.text);
    int32_t value = tac_model_find(resolver->model, space, name.text);
    if (value >= 0) return value;
    tac_suggestion near = {.word = name.text};
    tac_suggest_from(resolver, space, &near);
    const char *otherwise = space == TAC_NAMES_COMPONENT ? "; one in C needs its --module" : "";
    TAC_MISTAKE(resolver, name.spot.source ? name.spot : resolver->default_spot,
                "there is no %s '%s'%s", what, name.text, tac_suggestion_or(&near, otherwise));
    return -1;
}

static int32_t intern_log_text(tac_resolver *resolver, const char *text)
{
    tac_rules *rules = &resolver->model->rules;
    int32_t index = tac_model_find(resolver->model, TAC_NAMES_LOG_TEXT, text);
    if (index >= 0) return TAC_FIRST_LOG_TEXT - index;
    index = rules->log_texts.count;
    TAC_APPEND(rules->log_texts, tac_arena_duplicate(resolver->arena, text));
    tac_declare(resolver, TAC_NAMES_LOG_TEXT, (tac_text){rules->log_texts.items[index]}, "text",
                index);
    return TAC_FIRST_LOG_TEXT - index;
}

int32_t tac_intern_text(tac_resolver *resolver, const char *text)
{
    int32_t number = *text ? tac_model_find(resolver->model, TAC_NAMES_TEXT, text) : 0;
    if (number >= 0 || resolver->model->is_finished) return number;
    if (resolver->is_in_log) return intern_log_text(resolver, text);
    tac_schema *schema = (tac_schema *)resolver->model->schema; /* it is still being built */
    number = schema->texts.count;
    TAC_APPEND(schema->texts, tac_arena_duplicate(resolver->arena, text));
    tac_declare(resolver, TAC_NAMES_TEXT, (tac_text){schema->texts.items[number]}, "text", number);
    return number;
}

const char *tac_format_name(tac_resolver *resolver, const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    const char *kept = tac_arena_duplicate(resolver->arena, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return kept;
}

const char *tac_random_site_name(tac_resolver *resolver, const char *kind, const char *name)
{
    return tac_format_name(resolver, "%s %s", kind, name);
}

int32_t tac_resolve_type(tac_resolver *resolver, tac_text name)
{
    int32_t type = tac_resolve(resolver, TAC_NAMES_TYPE, name, "type");
    if (type == TAC_WORLD_TYPE)
        TAC_MISTAKE(resolver, name.spot, "the world is not a type of entity");
    return tac_max(type, 0);
}

const tac_field_decl *tac_resolve_field(tac_resolver *resolver, int32_t component, tac_text name)
{
    TAC_ASSERT(component >= 0 && component < resolver->model->components.count);
    const tac_component_decl *decl = &resolver->model->components.items[component];
    int32_t place =
        tac_model_find(resolver->model, tac_decider_names(component, TAC_INNER_FACTS), name.text);
    if (place >= 0) return &decl->facts[place];
    place = tac_model_find(resolver->model, component, name.text);
    if (place >= 0) return decl->fields[place].broken ? NULL : &decl->fields[place];
    tac_suggestion near = {.word = name.text};
    tac_suggest_from(resolver, component, &near);
    tac_suggest_from(resolver, tac_decider_names(component, TAC_INNER_FACTS), &near);
    tac_suggestion_consider(&near, "enabled");
    tac_suggestion_consider(&near, "activation");
    if (near.best && !strcmp(near.best, name.text))
        TAC_MISTAKE(resolver, name.spot,
                    "'%s' cannot be given here: a type's <activation> rule switches %s on and off",
                    name.text, decl->name);
    else
        TAC_MISTAKE(resolver, name.spot, "%s has no field '%s'%s", decl->name, name.text,
                    tac_suggestion_phrase(&near));
    return NULL;
}

bool tac_resolve_set(tac_resolver *resolver, tac_text name, tac_source_set *set)
{
    int32_t component = tac_model_find(resolver->model, TAC_NAMES_COMPONENT, name.text);
    int32_t type = tac_model_find(resolver->model, TAC_NAMES_TYPE, name.text);
    *set = (tac_source_set){0};
    if (component >= 0)
        set->component = (int16_t)tac_max(resolver->model->components.items[component].number, 0);
    else
        set->type = (int16_t)tac_max(type, 0);
    if (component >= 0 || type > 0) return true;
    tac_suggestion near = {.word = name.text};
    tac_suggest_from(resolver, TAC_NAMES_COMPONENT, &near);
    tac_suggest_from(resolver, TAC_NAMES_TYPE, &near);
    TAC_MISTAKE(resolver, name.spot, "there is no component or type '%s'%s", name.text,
                tac_suggestion_phrase(&near));
    return false;
}

const tac_field_decl *tac_find_field(tac_resolver *resolver, const char *name, int32_t *component)
{
    const char *dot = strchr(name, '.');
    int32_t found =
        dot ? tac_model_find(resolver->model, TAC_NAMES_COMPONENT,
                             tac_arena_text(resolver->arena, name, (size_t)(dot - name)))
            : -1;
    if (component) *component = found;
    return dot ? tac_model_field(resolver->model, found, dot + 1) : NULL;
}

int32_t tac_resolve_position(tac_resolver *resolver, tac_source_span spot)
{
    int32_t known = resolver->model->position_component;
    return known >= 0 ? known
                      : tac_resolve(resolver, TAC_NAMES_COMPONENT,
                                    (tac_text){TAC_POSITION_NAME, spot}, "component");
}

tac_component_decl *tac_add_component(tac_resolver *resolver, tac_text name)
{
    tac_model *model = resolver->model;
    tac_declare(resolver, TAC_NAMES_COMPONENT, name, "component", model->components.count);
    TAC_APPEND(model->components, (tac_component_decl){.name = name.text, .number = -1});
    return &model->components.items[model->components.count - 1];
}

void tac_add_field(tac_resolver *resolver, tac_component_decl *component, tac_text name,
                   tac_field_decl field)
{
    TAC_ASSERT(component >= resolver->model->components.items &&
               component < resolver->model->components.items + resolver->model->components.count);
    int32_t count = component->field_count;
    if (!tac_declare(resolver, (int32_t)(component - resolver->model->components.items), name,
                     "field", count))
        return;
    if (!(count & (count - 1)))
        component->fields =
            tac_reallocate(component->fields, count ? 2 * (size_t)count : 1, sizeof field);
    field.field.name = name.text;
    field.field.advances = field.number = -1;
    component->fields[component->field_count++] = field;
}

int32_t tac_add_hidden_field(tac_resolver *resolver, tac_component_decl *component,
                             const char *name, tac_kind kind, int32_t max)
{
    tac_field field = {.kind = kind, .send = TAC_SEND_NONE, .max = max};
    tac_add_field(resolver, component,
                  (tac_text){name, component->node ? component->node->spot : (tac_source_span){0}},
                  (tac_field_decl){field, .read_only = true});
    return component->field_count - 1;
}

void tac_add_game_alias(tac_resolver *resolver, tac_text name, int32_t component)
{
    tac_model *model = resolver->model;
    int32_t known = tac_model_find(model, TAC_NAMES_ALIAS, name.text);
    if (known < 0) {
        tac_declare(resolver, TAC_NAMES_ALIAS, name, "alias", model->aliases.count);
        TAC_APPEND(model->aliases, (tac_alias){name.text, component});
    } else if (model->aliases.items[known].component != component) {
        model->aliases.items[known].component = -1;
    }
}

bool tac_has_room(tac_resolver *resolver, tac_source_span spot, int32_t count, int32_t limit,
                  const char *what)
{
    if (count >= limit)
        TAC_MISTAKE(resolver, spot, "this is more than the limit of %d %s", limit, what);
    return count < limit;
}

tac_nodes tac_limit_nodes(tac_resolver *resolver, tac_nodes nodes, int32_t limit, const char *what)
{
    if (nodes.count > limit) tac_has_room(resolver, nodes.items[limit]->spot, limit, limit, what);
    nodes.count = tac_min(nodes.count, limit);
    return nodes;
}
