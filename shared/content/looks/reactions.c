/* Reading what the window does when something happens: <notice>, <flash>, <sound>, and <particles>
 * outside a drawing. */
#include <string.h>

#include "base/text.h"
#include "content/looks/reader.h"
#include "logic/events.h"

enum { USUAL_BURST = 8 };

/* Returns the event's name, or NULL if the component is not that of a presentation event. */
static const char *shown_event(const tac_schema *schema, int32_t component)
{
    const tac_component *c = &schema->components.items[component];
    return c->field_count >= TAC_SHOWN_ARGUMENTS ? c->event : NULL;
}

static int32_t find_event(tac_look_reader *reader, tac_text name)
{
    tac_suggestion near = {.word = name.text};
    for (int32_t c = 0; c < reader->schema->components.count; c++) {
        const char *event = shown_event(reader->schema, c);
        if (event && !strcmp(event, name.text)) return c;
        if (event) tac_suggestion_consider(&near, event);
    }
    TAC_MISTAKE(reader, name.spot, "there is no event '%s' with presentation=\"true\"%s", name.text,
                tac_suggestion_phrase(&near));
    return -1;
}

bool tac_look_read_cause(tac_look_reader *reader, const tac_xml *node, tac_reaction *reaction)
{
    tac_text event = tac_xml_get(node, "event");
    *reaction = (tac_reaction){event.text ? find_event(reader, event) : -1, .sound = -1,
                               .particles = -1, .widget = -1};
    reaction->types = tac_look_types(reader, node, "for");
    reader->in_drawing = reaction->types && !event.text;
    reaction->rises = tac_look_formula(reader, node, "rises");
    reader->in_drawing = false;
    if (!event.text == !tac_xml_get(node, "rises").text)
        TAC_MISTAKE(reader, node->spot, "<%s> needs %s", node->tag,
                    node->element == TAC_XML_SOUND ? "one of 'event', 'command' and 'rises'"
                                                   : "either 'event' or 'rises'");
    if (reaction->event < 0 && !reaction->rises) return false;
    reader->names.event = reaction->event;
    reaction->when = tac_look_condition(reader, node, "when");
    return true;
}

/* The reactions before `first` are the objectives' notices, which have a limit of their own. */
static void read_notice(tac_look_reader *reader, const tac_xml *node, int32_t first)
{
    tac_reaction reaction;
    if (!tac_look_read_cause(reader, node, &reaction)) return;
    reaction.seat = tac_look_formula(reader, node, "seat");
    reaction.size = tac_look_formula(reader, node, "size");
    if (node->element == TAC_XML_FLASH && !reaction.size)
        reaction.size = tac_look_constant(reader, TAC_INT, 1);
    reaction.text = tac_look_phrase(reader, node, "text");
    reaction.kind = (tac_notice_kind)tac_read_choice(reader->report, node, "kind",
                                                     "news alert hint achievement", 0);
    if (reaction.size) reaction.kind = TAC_NOTICE_FLASH;
    reaction.every_seconds = tac_look_number(reader, node, "every", 0, 3600, 0);
    reaction.colour = tac_look_colour(reader, node, "fill", (tac_colour){255, 255, 255, 255});
    reaction.sound = tac_look_read_sound(reader, node, "sound");
    if (tac_look_has_room(reader, node, reader->look->reactions.count - first, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(reader->look->reactions, reaction);
}

static void read_effect(tac_look_reader *reader, const tac_xml *node)
{
    tac_reaction reaction;
    if (!tac_look_read_cause(reader, node, &reaction)) return;
    reaction.kind = TAC_NOTICE_EFFECT;
    if (node->element == TAC_XML_SOUND) {
        reaction.sound = tac_look_read_sound(reader, node, "file");
    } else {
        if (reaction.event < 0 && !reaction.types)
            TAC_MISTAKE(reader, node->spot,
                        "particles need a place, so 'rises' needs 'for', the types to watch");
        reaction.size = tac_look_formula(reader, node, "count");
        if (!reaction.size) reaction.size = tac_look_constant(reader, TAC_INT, USUAL_BURST);
        reaction.particles = tac_look_read_particles(reader, node);
    }
    if (reaction.sound >= 0 || reaction.particles >= 0) TAC_APPEND(reader->look->effects, reaction);
}

static void read_order_sound(tac_look_reader *reader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "command");
    tac_refuse_attributes(reader->report, node, "event rises placed", "cannot go with 'command'");
    int32_t command = tac_look_command(reader, name);
    if (command >= 0 && reader->schema->commands.items[command].input)
        TAC_MISTAKE(reader, name.spot, "'%s' is an input; give the sound an event that it causes",
                    name.text);
    int32_t index = command < 0 ? -1 : tac_look_read_sound(reader, node, "file");
    if (index < 0) return;
    tac_sound *sound = &reader->look->sounds.items[index];
    sound->command = command;
    sound->is_placed = false;
    sound->units = tac_look_types(reader, node, "for");
    sound->when = tac_look_condition(reader, node, "when");
}

void tac_look_read_reactions(tac_look_reader *reader)
{
    const int32_t first = reader->look->reactions.count;
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element == TAC_XML_NOTICE || node->element == TAC_XML_FLASH)
                read_notice(reader, node, first);
            else if (node->element == TAC_XML_SOUND && tac_xml_get(node, "command").text)
                read_order_sound(reader, node);
            else if (node->element == TAC_XML_SOUND || node->element == TAC_XML_BURST)
                read_effect(reader, node);
            reader->names.event = -1;
        }
    }
}
