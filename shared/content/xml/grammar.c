/* Checking a tree against the table of elements. */
#include "content/xml/grammar.h"

#include "base/text.h"
#include "content/xml/markup.h"

enum {
    ROOT = 1 << 0,
    SECTIONS = 1 << 1,
    COMPONENTS = 1 << 2,
    MEMBERS = 1 << 3,
    TYPES = 1 << 4,
    PARTS = 1 << 5,
    SPAWN_PARTS = 1 << 6,
    RULE = 1 << 7,
    VALUES = 1 << 8,
    COMMANDS = 1 << 9,
    SIGNATURE = 1 << 10,
    SCENARIO = 1 << 11,
    EFFECTS = 1 << 12,
    TEXT = 1 << 13,
    SCATTERS = 1 << 14,
    EVENTS = 1 << 15,
    ARGUMENTS = 1 << 16,
    STEPS = 1 << 17,
    WAKES = 1 << 18,
    ORDERS = 1 << 19,
    STATES = 1 << 20,
    ANSWERS = 1 << 21,
    BRANCHES = 1 << 22,
    DOMAIN = 1 << 23,
    TASK = 1 << 24,
    ENDING = 1 << 25,
    LAYERS = 1 << 26,
    LEVELS = 1 << 27,
    INPUTS = 1 << 28,
    LOOK = 1 << 29,
    DRAWING = 1 << 30,
};

/* An enumeration has no room for further places. */
#define ANIMATIONS (UINT64_C(1) << 40)
#define SHAPES (UINT64_C(1) << 41)
#define WIDGETS (UINT64_C(1) << 42)
#define REPLIES (UINT64_C(1) << 43)
#define ENVIRONMENT (UINT64_C(1) << 56)
#define FEATURES (UINT64_C(1) << 57)
#define CHOICES (UINT64_C(1) << 58)

typedef struct element {
    const char *tag;
    uint64_t stands, holds;
    const char *attributes;
} element;

#define ROW(name, tag, stands, holds, attributes) {tag, stands, holds, attributes},
static const element elements[] = {TAC_ELEMENTS(ROW)};

enum { MOST_ATTRIBUTES = 24, ATTRIBUTE_BYTES = 16 };

typedef struct allowed {
    char names[MOST_ATTRIBUTES][ATTRIBUTE_BYTES];
    bool required[MOST_ATTRIBUTES];
    int count;
} allowed;

static void list_allowed(const char *list, allowed *out)
{
    for (out->count = 0; *list; out->count++) {
        size_t length = strcspn(list, "! ");
        memcpy(out->names[out->count], list, length);
        out->names[out->count][length] = '\0';
        out->required[out->count] = list[length] == '!';
        list += length + strspn(list + length, "! ");
    }
}

static void report_attribute(tac_xml *node, tac_attribute *attribute, const allowed *known,
                             tac_arena *arena, tac_mistakes *report)
{
    tac_suggestion near = {.word = attribute->name};
    tac_buffer list = {0};
    for (int i = 0; i < known->count; i++) {
        if (!tac_xml_get(node, known->names[i]).text)
            tac_suggestion_consider(&near, known->names[i]);
        tac_buffer_print(&list, "%s%s", i ? ", " : "; it takes ", known->names[i]);
    }
    if (elements[node->element].holds & VALUES)
        tac_buffer_print(&list, ". An argument goes inside, as <%s value=\"...\"/>",
                         attribute->name);
    tac_mistakes_error(report, attribute->name_spot, "<%s> has no attribute '%s'%s", node->tag,
                       attribute->name, tac_suggestion_or(&near, tac_buffer_text(&list)));
    if (near.best) attribute->name = tac_arena_duplicate(arena, near.best);
    tac_buffer_free(&list);
}

/* Editors add these attributes in order to find an XML Schema. */
static bool is_for_editors(const tac_attribute *attribute)
{
    return tac_starts_with(attribute->name, "xmlns") || tac_starts_with(attribute->name, "xsi:");
}

static bool check_attributes(tac_xml *node, tac_arena *arena, tac_mistakes *report)
{
    allowed known;
    list_allowed(elements[node->element].attributes, &known);
    for (tac_attribute *attribute = node->attributes;
         attribute < node->attributes + node->attribute_count; attribute++) {
        bool found = is_for_editors(attribute);
        for (int i = 0; i < known.count && !found; i++)
            found = !strcmp(attribute->name, known.names[i]);
        if (!found) report_attribute(node, attribute, &known, arena, report);
    }
    bool complete = true;
    for (int i = 0; i < known.count; i++) {
        if (!known.required[i] || tac_xml_get(node, known.names[i]).text) continue;
        tac_mistakes_error(report, node->spot, "<%s> needs the attribute '%s'", node->tag,
                           known.names[i]);
        complete = false;
    }
    return complete;
}

static int32_t find_element(const char *tag, uint64_t place)
{
    for (int32_t e = 0; e < TAC_XML_COUNT; e++)
        if (elements[e].stands & place && (!elements[e].tag || !strcmp(elements[e].tag, tag)))
            return e;
    return -1;
}

/* Whether the node has every attribute that the element needs, and none that it does not take. */
static bool attributes_fit(const tac_xml *node, int32_t kind)
{
    allowed known;
    list_allowed(elements[kind].attributes, &known);
    int32_t found = 0;
    for (int i = 0; i < known.count; i++) {
        const bool is_given = tac_xml_get(node, known.names[i]).text;
        if (known.required[i] && !is_given) return false;
        found += is_given;
    }
    for (int32_t i = 0; i < node->attribute_count; i++)
        found += is_for_editors(&node->attributes[i]);
    return found == node->attribute_count;
}

/* Returns advice for a tag that is often tried among effects, or NULL. */
static const char *advice_for(const char *tag)
{
    static const char *const loops[] = {"for", "foreach", "loop", "repeat", "while"};
    for (int32_t i = 0; i < TAC_COUNT(loops); i++)
        if (!strcmp(tag, loops[i]))
            return "; a loop is <each name=\"i\" in=\"range(n)\">, which also takes a list";
    return strcmp(tag, "step") ? NULL : "; steps go at the end of a <trigger>, directly inside it";
}

/* Returns the element that was meant, or -1 if that is in doubt. */
static int32_t report_element(const tac_xml *node, const tac_xml *parent, uint64_t place,
                              tac_mistakes *report)
{
    tac_suggestion near = {.word = node->tag};
    tac_suggestion fitting = near;
    tac_buffer list = {0};
    bool exists = false;
    for (int32_t e = 0; e < TAC_XML_COUNT; e++) {
        if (!elements[e].tag) continue;
        exists |= !strcmp(elements[e].tag, node->tag);
        if (!(elements[e].stands & place) || find_element(elements[e].tag, place) != e) continue;
        tac_suggestion_consider(&near, elements[e].tag);
        if (attributes_fit(node, e)) tac_suggestion_consider(&fitting, elements[e].tag);
        tac_buffer_print(&list, "%s<%s>", list.size ? ", " : "; expected ", elements[e].tag);
    }
    if (fitting.best) near = fitting;
    if (exists) near.best = fitting.best = NULL;
    const char *advice = place & EFFECTS && !fitting.best ? advice_for(node->tag) : NULL;
    const char *hint = advice ? advice : tac_suggestion_or(&near, tac_buffer_text(&list));
    if (parent)
        tac_mistakes_error(report, node->spot, "<%s> cannot hold <%s>%s", parent->tag, node->tag,
                           hint);
    else
        tac_mistakes_error(report, node->spot, "a game's file cannot start with <%s>%s", node->tag,
                           hint);
    tac_buffer_free(&list);
    return fitting.best ? find_element(fitting.best, place) : -1;
}

static void lose_names(const tac_xml *node, tac_mistakes *report)
{
    static const char *const attributes[] = {"name", "as"};
    for (int32_t i = 0; i < TAC_COUNT(attributes); i++)
        tac_mistakes_lose_name(report, tac_xml_get(node, attributes[i]).text);
    TAC_EACH_CHILD(child, node) lose_names(child, report);
}

/* Cuts a bad element out of the tree. An <else> goes with the <if> that it may have been. */
static void cut_out(tac_xml **link, tac_mistakes *report)
{
    const tac_xml *node = *link;
    lose_names(node, report);
    *link = node->next;
    if ((node->element < 0 || node->element == TAC_XML_IF) && *link &&
        !strcmp((*link)->tag, "else"))
        *link = (*link)->next;
}

static bool check(tac_xml *node, const tac_xml *parent, tac_arena *arena, tac_mistakes *report)
{
    uint64_t place = parent ? elements[parent->element].holds : ROOT;
    node->element = find_element(node->tag, place);
    if (node->element < 0 && !tac_mistakes_is_full(report))
        node->element = report_element(node, parent, place, report);
    if (node->element < 0) return false;

    bool complete = check_attributes(node, arena, report);
    if (node->content.text && !(elements[node->element].holds & TEXT))
        tac_mistakes_error(report, node->first_child ? node->spot : node->content.spot,
                           "<%s> cannot hold text, but has '%.20s'", node->tag, node->content.text);
    for (tac_xml **link = &node->first_child; *link;) {
        if (check(*link, node, arena, report))
            link = &(*link)->next;
        else
            cut_out(link, report);
    }
    return complete;
}

bool tac_grammar_check(tac_xml *root, tac_arena *arena, tac_mistakes *report)
{
    TAC_ASSERT(root && root->spot.source);
    return check(root, NULL, arena, report);
}

bool tac_only_logs(const tac_xml *node)
{
    if (node->element == TAC_XML_LOG || node->element == TAC_XML_ASSERT) return true;
    if (node->element != TAC_XML_IF && node->element != TAC_XML_ELSE &&
        node->element != TAC_XML_EACH)
        return false;
    TAC_EACH_CHILD(child, node)
        if (!tac_only_logs(child)) return false;
    return node->first_child;
}

const char *tac_grammar_tag(tac_element kind) { return elements[kind].tag; }
const char *tac_grammar_attributes(tac_element kind) { return elements[kind].attributes; }
bool tac_grammar_holds_text(tac_element kind) { return elements[kind].holds & TEXT; }

bool tac_grammar_holds(tac_element parent, tac_element child)
{
    TAC_ASSERT(parent <= TAC_XML_COUNT && child < TAC_XML_COUNT);
    uint64_t place = parent == TAC_XML_COUNT ? ROOT : elements[parent].holds;
    const char *tag = elements[child].tag;
    return elements[child].stands & place && (!tag || find_element(tag, place) == (int32_t)child);
}
