/* A sandbox's triggers and transitions: reading them from the game's XML, and editing them. */
#include <string.h>

#include "base/arrays.h"
#include "base/random.h"
#include "base/text.h"
#include "content/loader/deciders/reader.h"
#include "logic/deciders/machine.h"
#include "tools/sandbox.h"

/* --- Reading. */

/* Copies text without the blank lines at its ends, or the indentation that all its lines share. */
static const char *unindented(tac_arena *arena, const char *text, size_t size)
{
    while (size && tac_is_space(text[size - 1])) size--;
    const char *whole = tac_arena_text(arena, text, size);
    const char *start = whole + strspn(whole, " \t\n");
    const bool has_own_line = memchr(whole, '\n', (size_t)(start - whole));
    while (has_own_line && start[-1] != '\n') start--;
    /* A first line that follows the tag has no indentation to share. */
    size_t indent = has_own_line ? strspn(start, " \t") : SIZE_MAX;
    for (const char *end = strchr(start, '\n'); end; end = strchr(end + 1, '\n')) {
        const size_t space = strspn(end + 1, " \t");
        if (end[1 + space] != '\n' && space < indent) indent = space;
    }
    char *copy = tac_arena_allocate(arena, size + 1, 1);
    for (char *out = copy; *start;) {
        const size_t space = strspn(start, " \t");
        start += space < indent ? space : indent;
        const size_t length = strcspn(start, "\n") + (strchr(start, '\n') != NULL);
        memcpy(out, start, length);
        out += length;
        start += length;
    }
    return copy;
}

static tac_clause read_clause(tac_arena *arena, const tac_xml *node)
{
    tac_param *attributes = TAC_ARENA_NEW(arena, tac_param, node->attribute_count);
    for (int32_t a = 0; a < node->attribute_count; a++)
        attributes[a] = (tac_param){tac_arena_duplicate(arena, node->attributes[a].name),
                                    tac_arena_duplicate(arena, node->attributes[a].value.text)};
    const tac_source_span inner = node->inner;
    return (tac_clause){attributes, node->attribute_count,
                        unindented(arena, inner.source->text + inner.offset, (size_t)inner.length)};
}

/* Adds a list, whose clauses are these elements. */
static void add_list(tac_clause_lists *all, tac_clauses list, tac_nodes nodes)
{
    tac_clause *items = TAC_ARENA_NEW(&all->arena, tac_clause, nodes.count);
    for (int32_t i = 0; i < nodes.count; i++) {
        items[i] = read_clause(&all->arena, nodes.items[i]);
        list.hash = tac_mix64(list.hash) ^ tac_xml_hash(nodes.items[i], true);
    }
    list.items = items;
    list.count = nodes.count;
    TAC_APPEND(all->lists, list);
}

static void read_triggers(tac_clause_lists *all, const tac_loader *files, const char *scenario)
{
    const tac_nodes scenarios = files->declarations[TAC_XML_SCENARIO];
    tac_nodes found = {0};
    for (int32_t s = 0; s < scenarios.count; s++) {
        if (strcmp(tac_xml_get(scenarios.items[s], "name").text, scenario) != 0) continue;
        TAC_EACH_CHILD(node, scenarios.items[s])
            if (node->element == TAC_XML_TRIGGER) TAC_APPEND(found, node);
    }
    add_list(all, (tac_clauses){0}, found);
    free(found.items);
}

/* Gathers the transitions of a machine's or a state's element, and of the states inside it. `found`
 * has a list for each state. */
static void gather_transitions(const tac_machine *machine, const tac_xml *node, int32_t state,
                               tac_nodes *found)
{
    const char *mode = tac_xml_get(node, "transitions").text;
    if (mode && !strcmp(mode, "replace")) found[state].count = 0;
    TAC_EACH_CHILD(child, node) {
        if (child->element == TAC_XML_GO) TAC_APPEND(found[state], child);
        if (child->element != TAC_XML_STATE) continue;
        for (int32_t s = 1; s < machine->state_count; s++)
            if (!strcmp(machine->states[s].task.name, tac_xml_get(child, "name").text))
                gather_transitions(machine, child, s, found);
    }
}

static void read_machine(tac_clause_lists *all, const tac_loader *files,
                         const tac_component_decl *decl)
{
    const tac_machine *machine = decl->decider->data;
    tac_nodes *found = tac_allocate((size_t)machine->state_count, sizeof *found);
    tac_nodes nodes = tac_decider_nodes(files, decl->node);
    for (int32_t i = 0; i < nodes.count; i++) gather_transitions(machine, nodes.items[i], 0, found);
    const int32_t first = all->lists.count;
    TAC_APPEND(all->machines, first);
    for (int32_t s = 0; s < machine->state_count; s++) {
        const tac_state *state = &machine->states[s];
        const int32_t depth = s ? all->lists.items[first + state->parent].depth + 1 : 0;
        add_list(all, (tac_clauses){decl->name, s ? state->task.name : NULL, depth}, found[s]);
        free(found[s].items);
    }
    TAC_FREE(nodes.items, found);
}

void tac_clause_lists_read(tac_clause_lists *all, const tac_content *content)
{
    const tac_content_desc desc = tac_bundle_desc(tac_content_bundle(content));
    tac_loader *files = tac_loader_create(&desc, NULL);
    read_triggers(all, files, tac_content_bundle(content)->scenario);
    const tac_model *model = tac_content_model(content);
    for (int32_t c = 0; c < model->components.count; c++) {
        const tac_component_decl *decl = &model->components.items[c];
        if (decl->decider && decl->decider->class == &tac_machine_class)
            read_machine(all, files, decl);
    }
    tac_loader_destroy(files);
}

void tac_clause_lists_free(tac_clause_lists *all)
{
    TAC_FREE(all->lists.items, all->machines.items);
    tac_arena_free(&all->arena);
    *all = (tac_clause_lists){0};
}

static bool is_same_name(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

const tac_clauses *tac_clauses_find(const tac_clauses *lists, int32_t count,
                                    const tac_clauses *wanted)
{
    for (int32_t i = 0; i < count; i++)
        if (is_same_name(lists[i].machine, wanted->machine) &&
            is_same_name(lists[i].state, wanted->state))
            return &lists[i];
    return NULL;
}

/* Returns NULL if there is no such list. */
static const tac_clauses *list_at(const tac_sandbox *s, tac_clause_list list)
{
    const tac_clause_lists *all = &s->clauses;
    if (list.machine == TAC_TRIGGERS) return list.state ? NULL : all->lists.items;
    if (list.machine < 0 || list.machine >= all->machines.count || list.state < 0) return NULL;
    const int32_t first = all->machines.items[list.machine];
    const int32_t end = list.machine + 1 < all->machines.count
                            ? all->machines.items[list.machine + 1]
                            : all->lists.count;
    return list.state < end - first ? &all->lists.items[first + list.state] : NULL;
}

const char *tac_sandbox_machine(const tac_sandbox *s, int32_t machine)
{
    return tac_sandbox_state(s, machine, 0, NULL);
}

const char *tac_sandbox_state(const tac_sandbox *s, int32_t machine, int32_t state, int32_t *depth)
{
    const tac_clauses *list = list_at(s, (tac_clause_list){machine, state});
    if (!list) return NULL;
    if (depth) *depth = list->depth;
    return state ? list->state : list->machine;
}

const tac_clause *tac_sandbox_clause(const tac_sandbox *s, tac_clause_list which, int32_t index)
{
    const tac_clauses *list = list_at(s, which);
    return list && index >= 0 && index < list->count ? &list->items[index] : NULL;
}

static const tac_clauses *edit_of(const tac_sandbox *s, const tac_clauses *list)
{
    return tac_clauses_find(s->patches.lists.items, s->patches.lists.count, list);
}

bool tac_sandbox_is_edited(const tac_sandbox *s, tac_clause_list which)
{
    const tac_clauses *list = list_at(s, which);
    return list && edit_of(s, list);
}

/* --- Editing. */

static const char *kept(tac_sandbox *s, const char *text)
{
    return text ? tac_arena_duplicate(&s->arena, text) : NULL;
}

static tac_clause keep_clause(tac_sandbox *s, const tac_clause *clause)
{
    tac_param *attributes = TAC_ARENA_NEW(&s->arena, tac_param, clause->attribute_count);
    for (int32_t a = 0; a < clause->attribute_count; a++)
        attributes[a] =
            (tac_param){kept(s, clause->attributes[a].name), kept(s, clause->attributes[a].value)};
    return (tac_clause){attributes, clause->attribute_count,
                        kept(s, clause->effects ? clause->effects : "")};
}

/* Returns the sandbox's patches, without any edit of this list. */
static tac_patches patches_without(const tac_sandbox *s, const tac_clauses *list)
{
    tac_patches patches = tac_patches_copy(&s->patches);
    const tac_clauses *edit = edit_of(s, list);
    patches.lists.count = 0;
    for (int32_t i = 0; i < s->patches.lists.count; i++)
        if (&s->patches.lists.items[i] != edit)
            TAC_APPEND(patches.lists, s->patches.lists.items[i]);
    return patches;
}

/* Reloads with the clause at `from` taken out of the list, and then `clause` put in at `to`. `from`
 * may be past the last, and `clause` may be NULL. */
static bool splice(tac_sandbox *s, const tac_clauses *list, int32_t from, const tac_clause *clause,
                   int32_t to)
{
    tac_clause *items = TAC_ARENA_NEW(&s->arena, tac_clause, list->count + 1);
    int32_t count = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (i != from) items[count++] = keep_clause(s, &list->items[i]);
    if (clause) {
        memmove(items + to + 1, items + to, (size_t)(count++ - to) * sizeof *items);
        items[to] = keep_clause(s, clause);
    }
    const tac_clauses *earlier = edit_of(s, list);
    const tac_clauses edit = {kept(s, list->machine),
                              kept(s, list->state),
                              list->depth,
                              items,
                              count,
                              earlier ? earlier->hash : list->hash};
    tac_patches patches = patches_without(s, list);
    TAC_APPEND(patches.lists, edit);
    return tac_sandbox_apply(s, patches);
}

static void note_mistake(void *buffer, const tac_diagnostic *d)
{
    tac_buffer *text = buffer;
    if (!text->size)
        tac_buffer_print(text, "line %d of the effects: %s\n%s", d->line, d->message, d->excerpt);
}

/* Parses a clause's effects by themselves. So a message counts their own lines, and they cannot
 * close the element that they are put in. */
static bool check_form(tac_sandbox *s, const tac_clause *clause)
{
    s->mistake.size = 0;
    for (int32_t a = 0; a < clause->attribute_count && !s->mistake.size; a++)
        if (!tac_name_valid(clause->attributes[a].name, true))
            tac_buffer_print(&s->mistake, "attribute %d does not have a valid name", a + 1);
    tac_arena arena = {0};
    tac_mistakes report = {0};
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<effects>%s</effects>", clause->effects ? clause->effects : "");
    if (xml.size > TAC_MAX_CONTENT_BYTES)
        tac_buffer_print(&s->mistake, "the effects are longer than the limit of a game's files");
    else
        tac_xml_parse(&arena, tac_source_decode(&arena, "", tac_buffer_bytes(&xml), NULL), &report);
    tac_mistakes_deliver(
        &report, &(tac_content_desc){.report = note_mistake, .report_context = &s->mistake}, NULL);
    tac_mistakes_free(&report);
    tac_buffer_free(&xml);
    tac_arena_free(&arena);
    return !*tac_buffer_text(&s->mistake);
}

bool tac_sandbox_set_clause(tac_sandbox *s, tac_clause_list which, int32_t index,
                            const tac_clause *clause)
{
    const tac_clauses *list = list_at(s, which);
    TAC_ASSERT(list && index >= 0 && index < list->count + (clause != NULL));
    return (!clause || check_form(s, clause)) && splice(s, list, index, clause, index);
}

bool tac_sandbox_move_clause(tac_sandbox *s, tac_clause_list which, int32_t from, int32_t to)
{
    const tac_clause *clause = tac_sandbox_clause(s, which, from);
    TAC_ASSERT(clause && tac_sandbox_clause(s, which, to));
    return splice(s, list_at(s, which), from, clause, to);
}

bool tac_sandbox_revert(tac_sandbox *s, tac_clause_list which)
{
    const tac_clauses *list = list_at(s, which);
    TAC_ASSERT(list);
    return tac_sandbox_apply(s, patches_without(s, list));
}
