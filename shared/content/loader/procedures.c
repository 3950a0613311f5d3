/* A game's procedures. Each <call> reads the body afresh, after <let>s that hold its arguments. So
 * a call costs what the written-out effects would, and `self` is the caller's. */
#include <string.h>

#include "content/expr/syntax.h"
#include "content/loader/effects.h"

enum { ELEMENT_BYTES = 128 };

typedef struct parameters {
    tac_text names[TAC_MAX_CALL_ARGUMENTS];
    int32_t count; /* it may be past the limit, and only those within it have names */
} parameters;

static parameters parameters_of(tac_resolver *resolver, const tac_xml *procedure)
{
    parameters all = {0};
    tac_text_map map = {tac_xml_get(procedure, "of")};
    for (tac_text name = {0}; tac_text_next_word(&resolver->report->arena, &map, &name);
         all.count++)
        if (all.count < TAC_MAX_CALL_ARGUMENTS) all.names[all.count] = name;
    return all;
}

void tac_declare_procedures(tac_loader *loader)
{
    const tac_nodes nodes = loader->declarations[TAC_XML_PROCEDURE];
    for (int32_t i = 0; i < nodes.count; i++) {
        const tac_text name = tac_xml_get(nodes.items[i], "name");
        tac_check_name(loader->resolver, name, "procedure", TAC_NAME_FREE);
        tac_declare(loader->resolver, TAC_NAMES_PROCEDURE, name, "procedure", i);
        if (parameters_of(loader->resolver, nodes.items[i]).count > TAC_MAX_CALL_ARGUMENTS)
            TAC_MISTAKE(loader, tac_xml_get(nodes.items[i], "of").spot,
                        "this is more than the limit of %d arguments", TAC_MAX_CALL_ARGUMENTS);
    }
    loader->model->procedures = TAC_ARENA_KEEP(loader->arena, nodes);
    loader->model->procedure_count = nodes.count;
}

/* What reading an element counts for, against the limit on expanded calls. */
static size_t size_of(const tac_xml *node)
{
    size_t size = ELEMENT_BYTES + (node->content.text ? strlen(node->content.text) : 0);
    for (int32_t i = 0; i < node->attribute_count; i++)
        size += strlen(node->attributes[i].value.text);
    TAC_EACH_CHILD(child, node) size += size_of(child);
    return size;
}

static const tac_xml *find_procedure(tac_environment *env, tac_text name)
{
    const tac_model *model = env->resolver->model;
    if (tac_model_find(model, TAC_NAMES_PROCEDURE, name.text) < 0 &&
        tac_model_find(model, TAC_NAMES_FUNCTION, name.text) >= 0) {
        TAC_MISTAKE(env->resolver, name.spot,
                    "'%s' is a function; write %s(...) in an expression, or declare a <procedure> "
                    "to hold effects",
                    name.text, name.text);
        return NULL;
    }
    const int32_t number = tac_resolve(env->resolver, TAC_NAMES_PROCEDURE, name, "procedure");
    if (number < 0) return NULL;
    for (const tac_environment *outer = env; outer; outer = outer->caller) {
        if (outer->procedure != model->procedures[number]) continue;
        TAC_MISTAKE(env->resolver, name.spot,
                    "'%s' would call itself, which a procedure cannot; repeat effects with <each "
                    "name=\"i\" in=\"range(n)\">",
                    name.text);
        return NULL;
    }
    return model->procedures[number];
}

static tac_term read_argument(tac_environment *env, const tac_xml *node)
{
    const tac_text text =
        tac_xml_get(node, "value").text ? tac_xml_get(node, "value") : node->content;
    if (!text.text) {
        TAC_MISTAKE(env->resolver, node->spot, "<%s> needs one value, as in <%s value=\"...\"/>",
                    node->tag, node->tag);
        return TAC_BAD_TERM;
    }
    if (strchr(text.text, '-') &&
        tac_model_find(env->resolver->model, TAC_NAMES_TYPE, text.text) > 0)
        return (tac_term){.word = text.text, .spot = text.spot};
    return tac_parse_unshaped(env, text);
}

/* Evaluates the arguments in the order in which the call gives them. One that is missing is a bad
 * term. */
static void read_arguments(tac_environment *env, const tac_xml *call, const parameters *wanted,
                           tac_chain *chain, tac_term *arguments)
{
    const char *name = tac_xml_get(call, "procedure").text;
    bool given[TAC_MAX_CALL_ARGUMENTS] = {false};
    bool has_stray = false;
    TAC_EACH_CHILD(child, call) {
        tac_suggestion near = {.word = child->tag};
        int32_t a = 0;
        for (; a < wanted->count && strcmp(wanted->names[a].text, child->tag) != 0; a++)
            tac_suggestion_consider(&near, wanted->names[a].text);
        has_stray |= a == wanted->count;
        const tac_effect *last = chain->last;
        if (a == wanted->count)
            TAC_MISTAKE(env->resolver, child->spot, "'%s' has no argument '%s'%s", name, child->tag,
                        tac_suggestion_phrase(&near));
        else if (given[a])
            TAC_MISTAKE(env->resolver, child->spot, "%s is given twice", child->tag);
        else
            arguments[a] = tac_hold_term(env, chain, read_argument(env, child), child->spot);
        if (a == wanted->count) continue;
        tac_name_lets(env->resolver, *chain, last, child->tag, arguments[a]);
        given[a] = true;
    }
    for (int32_t a = 0; !has_stray && a < wanted->count; a++)
        if (!given[a] && !tac_xml_get(call, wanted->names[a].text).text)
            TAC_MISTAKE(env->resolver, call->spot, "'%s' needs the argument <%s value=\"...\"/>",
                        name, wanted->names[a].text);
}

/* Makes the mistakes from `first` on name the call, unless they name an inner one or are in the
 * call. */
static void name_the_call(tac_resolver *resolver, int32_t first, const tac_xml *call)
{
    tac_mistakes *report = resolver->report;
    if (first == report->entries.count) return;
    int32_t end = call->spot.offset;
    TAC_EACH_CHILD(child, call) {
        const tac_source_span value =
            (tac_xml_get(child, "value").text ? tac_xml_get(child, "value") : child->content).spot;
        end = tac_max(end, value.offset + value.length);
    }
    const char *note =
        tac_format_name(resolver, " (in the call at %s)", tac_format_place(resolver, call->spot));
    for (tac_mistakes_entry *entry = report->entries.items + first;
         entry < report->entries.items + report->entries.count; entry++) {
        const bool is_in_call = entry->spot.source == call->spot.source &&
                                entry->spot.offset >= call->spot.offset && entry->spot.offset < end;
        if (!entry->note && !is_in_call) entry->note = note;
    }
}

/* The caller's locals keep their numbers, but the body cannot name them. A name that stands for an
 * argument takes the place of one of those, if there is one left, so as to save locals. */
static const tac_effect *expand(tac_environment *env, const tac_xml *procedure,
                                const parameters *wanted, const tac_term *arguments)
{
    tac_environment inner = *env;
    inner.call_depth++;
    inner.procedure = procedure;
    inner.caller = env;
    inner.absent_names = NULL;
    for (int32_t i = 0; i < inner.local_count; i++) inner.locals[i].name = "";
    const int32_t first_spare =
        env->event ? TAC_EVENT_LOCALS + env->event->argument_count : 0; /* <change> needs these */
    for (int32_t a = 0; a < wanted->count; a++)
        if (!tac_name_term(&inner, wanted->names[a], arguments[a], first_spare + a)) return NULL;
    const tac_effect *body = tac_read_effects(&inner, procedure);
    env->draws = inner.draws;
    env->alters_event = inner.alters_event;
    return body;
}

bool tac_read_call(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    const tac_xml *procedure = find_procedure(env, tac_xml_get(node, "procedure"));
    if (!procedure || resolver->expanded_bytes > TAC_MAX_EXPANDED_BYTES ||
        !tac_may_expand(env, size_of(procedure), node->spot))
        return false;
    const parameters wanted = parameters_of(resolver, procedure);
    if (wanted.count > TAC_MAX_CALL_ARGUMENTS) return false;
    tac_chain block = {0};
    tac_term arguments[TAC_MAX_CALL_ARGUMENTS] = {0};
    read_arguments(env, node, &wanted, &block, arguments);
    const int32_t first_mistake = resolver->report->entries.count;
    const tac_effect *body = expand(env, procedure, &wanted, arguments);
    name_the_call(resolver, first_mistake, node);
    if (block.last)
        block.last->next = body;
    else
        block.first = body;
    env->local_count = effect->local_count;
    tac_make_block(effect, block);
    return true;
}

/* Procedures are looked at once each, and without recursion from one to the next. */
static bool holds_reordering(const tac_model *model, const tac_xml *node, bool *is_called,
                             tac_ints *called)
{
    if (node->element == TAC_XML_TAKE || node->element == TAC_XML_SHUFFLE ||
        node->element == TAC_XML_SORT)
        return true;
    const int32_t number =
        node->element == TAC_XML_CALL
            ? tac_model_find(model, TAC_NAMES_PROCEDURE, tac_xml_get(node, "procedure").text)
            : -1;
    if (number >= 0 && !is_called[number]) TAC_APPEND(*called, number);
    if (number >= 0) is_called[number] = true;
    TAC_EACH_CHILD(child, node)
        if (holds_reordering(model, child, is_called, called)) return true;
    return false;
}

bool tac_reorders_lists(const tac_model *model, const tac_xml *node)
{
    bool *is_called = tac_allocate((size_t)model->procedure_count + 1, sizeof *is_called);
    tac_ints called = {0};
    bool found = holds_reordering(model, node, is_called, &called);
    for (int32_t i = 0; !found && i < called.count; i++)
        found = holds_reordering(model, model->procedures[called.items[i]], is_called, &called);
    TAC_FREE(is_called, called.items);
    return found;
}
