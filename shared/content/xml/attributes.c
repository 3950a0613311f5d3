/* Reading the attributes that need no expression: truth values and choices. */
#include "base/random.h"
#include "base/text.h"
#include "content/xml/grammar.h"

bool tac_read_bool(tac_mistakes *report, const tac_xml *node, const char *name, bool fallback)
{
    return tac_read_choice(report, node, name, "false true", fallback);
}

int32_t tac_read_choice(tac_mistakes *report, const tac_xml *node, const char *name,
                        const char *choices, int32_t fallback)
{
    tac_text value = tac_xml_get(node, name);
    if (!value.text) return fallback;
    tac_suggestion near = {.word = value.text};
    tac_text_map map = {{choices}};
    tac_text choice = {0};
    for (int32_t place = 0; tac_text_next_word(&report->arena, &map, &choice); place++) {
        if (tac_text_equal_ignoring_case(choice.text, value.text)) return place;
        tac_suggestion_consider(&near, choice.text);
    }
    tac_mistakes_error(report, value.spot, "%s cannot be '%s': it is one of %s%s", name, value.text,
                       choices, tac_suggestion_phrase(&near));
    return fallback;
}

bool tac_is_extension(const tac_xml *node)
{
    const char *extend = tac_xml_get(node, "extend").text;
    return extend && tac_text_equal_ignoring_case(extend, "true");
}

void tac_refuse_attributes(tac_mistakes *report, const tac_xml *node, const char *names,
                           const char *why)
{
    tac_text_map map = {{names}};
    for (tac_text name = {0}; tac_text_next_word(&report->arena, &map, &name);)
        if (tac_xml_get(node, name.text).text)
            tac_mistakes_error(report, tac_xml_get(node, name.text).spot, "'%s' %s", name.text,
                               why);
}

static uint64_t hash_element(const tac_xml *node, bool is_deep, const char *ignored)
{
    uint64_t hash = tac_hash_text(node->tag, 0);
    for (int32_t i = 0; i < node->attribute_count; i++) {
        const tac_attribute *attribute = &node->attributes[i];
        if (strcmp(attribute->name, ignored) != 0)
            hash += tac_hash_text(attribute->value.text, tac_hash_text(attribute->name, 0));
    }
    if (!is_deep) return hash;
    if (node->content.text) hash = tac_hash_text(node->content.text, hash);
    TAC_EACH_CHILD(child, node)
        if (!tac_only_logs(child)) hash = tac_mix64(hash) ^ hash_element(child, true, "");
    return hash;
}

uint64_t tac_xml_hash(const tac_xml *node, bool is_deep)
{
    return hash_element(node, is_deep, "name");
}
