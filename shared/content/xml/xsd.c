/* Writing the XML Schema. It checks elements and attributes. It only suggests values, since most
 * may be expressions. It does not check the children of a <component>, whose tags are the game's
 * own fields. */
#include "content/xml/xsd.h"

#include <string.h>

#include "content/xml/grammar.h"

static const struct {
    const char *type, *attributes, *words;
} suggestions[] = {
    {"truth",
     "allies common extend layered once optional own per-seat predict presentation public-starts "
     "remove resigns secrets shared timed",
     "true false"},
    {"phase", "phase", TAC_PHASE_NAMES},
    {"predicts", "predicts", TAC_PREDICTS_NAMES},
    {"audience", "send", "all owner none team"},
    {"merging", "transitions triggers", "add replace"},
    {"kind", "", "int fixed vector bool entity type enum text"},
    {"native", "class", NULL},
};

static bool lists(const char *words, const char *word, size_t length)
{
    for (size_t size = 0; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == length && !memcmp(words, word, length)) return true;
    }
    return false;
}

static const char *type_of(tac_element kind, const char *name, size_t length)
{
    bool declares = kind == TAC_XML_FIELD || kind == TAC_XML_PARAM || kind == TAC_XML_ARG ||
                    kind == TAC_XML_PLAIN_ARG;
    if (declares && lists("type", name, length)) return "kind";
    for (int32_t i = 0; i < TAC_COUNT(suggestions); i++)
        if (lists(suggestions[i].attributes, name, length)) return suggestions[i].type;
    return "xs:string";
}

static void write_suggestions(const char *type, const char *words, tac_natives natives,
                              tac_buffer *out)
{
    tac_buffer_print(out,
                     "  <xs:simpleType name=\"%s\">\n    <xs:union memberTypes=\"xs:string\">\n"
                     "      <xs:simpleType><xs:restriction base=\"xs:string\">\n",
                     type);
    for (int32_t i = 0; !words && i < natives.count; i++)
        tac_buffer_print(out, "        <xs:enumeration value=\"%s\"/>\n", natives.items[i]->name);
    for (int size = 0; words && *words; words += size + (words[size] == ' ')) {
        size = (int)strcspn(words, " ");
        tac_buffer_print(out, "        <xs:enumeration value=\"%.*s\"/>\n", size, words);
    }
    tac_buffer_print(
        out, "      </xs:restriction></xs:simpleType>\n    </xs:union>\n  </xs:simpleType>\n");
}

static void write_elements(tac_element parent, int indent, tac_buffer *out)
{
    for (tac_element child = 0; child < TAC_XML_COUNT; child++)
        if (tac_grammar_holds(parent, child))
            tac_buffer_print(out, "%*s<xs:element name=\"%s\" type=\"%s-%d\"/>\n", indent, "",
                             tac_grammar_tag(child), tac_grammar_tag(child), child);
}

static void write_type(tac_element kind, tac_buffer *out)
{
    tac_buffer_print(out, "  <xs:complexType name=\"%s-%d\"%s>\n", tac_grammar_tag(kind), kind,
                     tac_grammar_holds_text(kind) ? " mixed=\"true\"" : "");
    bool holds = false;
    for (tac_element child = 0; child < TAC_XML_COUNT; child++)
        holds |= tac_grammar_holds(kind, child);
    if (holds) {
        tac_buffer_print(out, "    <xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n");
        if (tac_grammar_holds(kind, TAC_XML_VALUE))
            tac_buffer_print(out, "      <xs:any processContents=\"skip\"/>\n");
        else
            write_elements(kind, 6, out);
        tac_buffer_print(out, "    </xs:choice>\n");
    }
    for (const char *name = tac_grammar_attributes(kind); *name;) {
        size_t length = strcspn(name, "! ");
        tac_buffer_print(out, "    <xs:attribute name=\"%.*s\" type=\"%s\"%s/>\n", (int)length,
                         name, type_of(kind, name, length),
                         name[length] == '!' ? " use=\"required\"" : "");
        name += length + strspn(name + length, "! ");
    }
    tac_buffer_print(out, "  </xs:complexType>\n");
}

void tac_xsd_write(tac_natives natives, tac_buffer *out)
{
    tac_buffer_print(out,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<!-- Game files of Tactus %s. `tactus schema` writes this. -->\n"
                     "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n",
                     tac_version());
    write_elements(TAC_XML_COUNT, 2, out);
    for (tac_element kind = 0; kind < TAC_XML_COUNT; kind++)
        if (tac_grammar_tag(kind)) write_type(kind, out);
    for (int32_t i = 0; i < TAC_COUNT(suggestions); i++)
        write_suggestions(suggestions[i].type, suggestions[i].words, natives, out);
    tac_buffer_print(out, "</xs:schema>\n");
}
