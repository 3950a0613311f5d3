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
        tac_suggestion_consider(&near, known->names[i]);
        tac_buffer_print(&list, "%s%s", i ? ", " : "; it takes ", known->names[i]);
    }
    tac_mistakes_error(report, attribute->name_spot, "<%s> has no attribute '%s'%s", node->tag,
                       attribute->name, tac_suggestion_or(&near, tac_buffer_text(&list)));
    if (near.best) attribute->name = tac_arena_duplicate(arena, near.best);
    tac_buffer_free(&list);
}

static bool check_attributes(tac_xml *node, tac_arena *arena, tac_mistakes *report)
{
    allowed known;
    list_allowed(elements[node->element].attributes, &known);
    for (tac_attribute *attribute = node->attributes;
         attribute < node->attributes + node->attribute_count; attribute++) {
        /* Editors add these attributes in order to find an XML Schema. */
        bool found =
            tac_starts_with(attribute->name, "xmlns") || tac_starts_with(attribute->name, "xsi:");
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

static int32_t report_element(const tac_xml *node, const tac_xml *parent, uint64_t place,
                              tac_mistakes *report)
{
    tac_suggestion near = {.word = node->tag};
    tac_buffer list = {0};
    bool exists = false;
    for (int32_t e = 0; e < TAC_XML_COUNT; e++) {
        if (!elements[e].tag) continue;
        exists |= !strcmp(elements[e].tag, node->tag);
        if (!(elements[e].stands & place) || find_element(elements[e].tag, place) != e) continue;
        tac_suggestion_consider(&near, elements[e].tag);
        tac_buffer_print(&list, "%s<%s>", list.size ? ", " : "; expected ", elements[e].tag);
    }
    if (exists) near.best = NULL;
    const char *hint = tac_suggestion_or(&near, tac_buffer_text(&list));
    if (parent)
        tac_mistakes_error(report, node->spot, "<%s> cannot hold <%s>%s", parent->tag, node->tag,
                           hint);
    else
        tac_mistakes_error(report, node->spot, "a game's file cannot start with <%s>%s", node->tag,
                           hint);
    tac_buffer_free(&list);
    return near.best ? find_element(near.best, place) : -1;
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
            *link = (*link)->next;
    }
    return complete;
}

bool tac_grammar_check(tac_xml *root, tac_arena *arena, tac_mistakes *report)
{
    TAC_ASSERT(root && root->spot.source);
    return check(root, NULL, arena, report);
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
