/* Reading <objective>, <dialogue> and <shot>. docs/story.md describes them. */
#include "content/looks/reader.h"

#define LONGEST_SECONDS 600.0F

/* Returns a condition that holds if both do. A NULL condition holds. */
static const tac_formula *both(tac_look_reader *reader, const tac_formula *a, const tac_formula *b)
{
    if (!a || !b) return a ? a : b;
    tac_expr node = {TAC_NODE_REAL, .kind = TAC_BOOL, .value = TAC_REAL_AND,
                     .operands = {a->expr, b->expr}};
    return tac_look_wrap(reader, tac_expr_make(reader->arena, NULL, node));
}

/* Returns a condition that holds if this one does not. Here a NULL condition is false. */
static const tac_formula *negation(tac_look_reader *reader, const tac_formula *a)
{
    if (!a) return NULL;
    tac_expr node = {TAC_NODE_REAL, .kind = TAC_BOOL, .value = TAC_REAL_EQUAL,
                     .operands = {a->expr}};
    return tac_look_wrap(reader, tac_expr_make(reader->arena, NULL, node));
}

/* Adds the notice that says `heading` and then `text` when a condition becomes true. */
static void announce(tac_look_reader *reader, const tac_formula *condition, const char *heading,
                     tac_phrase text, tac_notice_kind kind)
{
    struct tac_phrase_part *parts =
        TAC_ARENA_NEW(reader->arena, struct tac_phrase_part, text.count + 1);
    parts[0].text = heading;
    for (int32_t i = 0; i < text.count; i++) parts[i + 1] = text.parts[i];
    /* A condition may be a number, and only its becoming true is news. */
    const tac_formula *is_true = both(reader, condition, tac_look_constant(reader, TAC_BOOL, 1));
    TAC_APPEND(reader->look->reactions,
               (tac_reaction){-1, is_true, .sound = -1, .particles = -1,
                              .text = {parts, text.count + 1}, .kind = kind, .widget = -1});
}

void tac_look_read_objective(tac_look_reader *reader, const tac_xml *node)
{
    tac_widget w = {TAC_WIDGET_OBJECTIVE, .text = tac_look_phrase(reader, node, "text")};
    w.when = tac_look_condition(reader, node, "when");
    w.done = tac_look_condition(reader, node, "done");
    w.failed = tac_look_condition(reader, node, "failed");
    if (w.done) w.done = both(reader, w.done, negation(reader, w.failed));
    if (!tac_look_add_widget(reader, node, w)) return;
    const tac_formula *is_open = both(reader, negation(reader, w.done), negation(reader, w.failed));
    if (w.when)
        announce(reader, both(reader, w.when, is_open), "New objective: ", w.text, TAC_NOTICE_NEWS);
    if (w.done)
        announce(reader, both(reader, w.when, w.done), "Done: ", w.text, TAC_NOTICE_ACHIEVEMENT);
    if (w.failed)
        announce(reader, both(reader, w.when, w.failed), "Failed: ", w.text, TAC_NOTICE_ALERT);
}

void tac_look_read_dialogue(tac_look_reader *reader, const tac_xml *node)
{
    tac_widget w = {TAC_WIDGET_DIALOGUE, .direction = TAC_DIRECTION_ROW, .align = TAC_ALIGN_MIDDLE,
                    .gap = 8, .needs_event = tac_xml_get(node, "event").text};
    tac_reaction line = {0};
    if (w.needs_event) {
        if (!tac_look_read_cause(reader, node, &line)) return;
        line.seat = tac_look_formula(reader, node, "seat");
        line.sound = tac_look_read_sound(reader, node, "sound");
        w.seconds = tac_look_number(reader, node, "seconds", 0.1F, LONGEST_SECONDS, 0);
    } else if (tac_xml_get(node, "when").text) {
        tac_refuse_attributes(reader->report, node, "seat seconds sound", "goes with 'event'");
        w.when = tac_look_condition(reader, node, "when");
    } else {
        TAC_MISTAKE(reader, node->spot, "<dialogue> needs 'event', 'when' or both");
        return;
    }
    w.text = tac_look_phrase(reader, node, "text");
    w.speaker = tac_look_phrase(reader, node, "speaker");
    w.subject = tac_look_subject(reader, node, "portrait", true);
    line.kind = TAC_NOTICE_DIALOGUE;
    line.text = w.text;
    line.widget = reader->look->widgets.count;
    if (tac_look_add_widget(reader, node, w) && w.needs_event)
        TAC_APPEND(reader->look->story, line);
}

void tac_look_read_shot(tac_look_reader *reader, const tac_xml *node)
{
    tac_reaction shot;
    if (!tac_look_read_cause(reader, node, &shot)) return;
    shot.kind = TAC_NOTICE_SHOT;
    shot.seat = tac_look_formula(reader, node, "seat");
    shot.x = tac_look_formula(reader, node, "x");
    shot.y = tac_look_formula(reader, node, "y");
    shot.follows = tac_look_subject(reader, node, "follows", false);
    shot.size = tac_look_formula(reader, node, "span");
    shot.seconds = tac_look_number(reader, node, "seconds", 0.1F, LONGEST_SECONDS, 3);
    if (tac_xml_get(node, "follows").text)
        tac_refuse_attributes(reader->report, node, "x y", "cannot go with 'follows'");
    else if (!tac_xml_get(node, "x").text != !tac_xml_get(node, "y").text)
        TAC_MISTAKE(reader, node->spot, "<shot> needs both 'x' and 'y', or neither");
    int32_t count = 0;
    for (int32_t i = 0; i < reader->look->story.count; i++)
        count += reader->look->story.items[i].kind == TAC_NOTICE_SHOT;
    if (tac_look_has_room(reader, node, count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(reader->look->story, shot);
}
