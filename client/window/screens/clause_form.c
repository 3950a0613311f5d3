/* A trigger's or a transition's attributes as labelled fields, and its effects as text. */
#include "screens/clause_form.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { ROW = 28, ROW_GAP = 5, LABEL_WIDTH = 118 };

/* The kinds of form. The first four are what fires a trigger, and the rest are how a transition
 * moves. */
enum { AT, WHEN, EVENT, ENTERS, GO_TO, GO_PUSH, GO_POP, KINDS };
enum { TRIGGERS = (1 << GO_TO) - 1, TRANSITIONS = (1 << KINDS) - 1 - TRIGGERS };

static const struct {
    const char *attribute, *label, *about;
} kinds[KINDS] = {
    {"at", "At a tick", "It fires on one tick."},
    {"when", "On a condition", "It fires each time that the condition turns true."},
    {"event", "On an event", "It fires for each such event, and can read the event's arguments."},
    {"enters", "On entering an area",
     "It fires for each thing that comes in, which it calls entrant."},
    {"to", "Go to", "It leaves this state for another, once all that is filled in below holds."},
    {"push", "Interrupt with",
     "It goes to another state, from which \"Go back\" returns to this one."},
    {"pop", "Go back", "It returns to the state that was interrupted."},
};

typedef struct field {
    const char *attribute, *label;
    const char *hint; /* NULL for a switch */
    int32_t kinds;    /* a bit for each kind that has it */
    bool is_filter;   /* it applies only if there is an event */
} field;

static const field fields[FORM_FIELDS] = {
    {"at", "Tick", "such as 200", 1 << AT},
    {"when", "Condition", "such as tick % 100 = 0", 1 << WHEN},
    {"event", "Event", "the name of an event", 1 << EVENT},
    {"enters", "Area", "a named thing that has an Area, such as @finish", 1 << ENTERS},
    {"who", "Watch for", "the name of a type or a component", 1 << ENTERS},
    {"max", "At most inside", "65536", 1 << ENTERS},
    {"after", "After", "no wait; or a number of ticks in this state", TRANSITIONS},
    {"on", "On the event", "none: it is tried on every tick", TRANSITIONS},
    {"from", "Sent by", "any type or component", 1 << EVENT | TRANSITIONS, true},
    {"owner", "Sender's seat", "anyone; or own, or rivals", 1 << EVENT | TRANSITIONS, true},
    {"within", "Sent within", "any distance", TRANSITIONS, true},
    {"when", "Only if", "always; or a condition", (TRIGGERS | TRANSITIONS) & ~(1 << WHEN)},
    {"overhears", "Even if it is sent to another", NULL, 1 << EVENT | TRANSITIONS, true},
    {"once", "Only the first time", NULL, TRIGGERS},
};

static const char *attribute_of(const tac_clause *clause, const char *name)
{
    for (int32_t a = 0; clause && a < clause->attribute_count; a++)
        if (!strcmp(clause->attributes[a].name, name)) return clause->attributes[a].value;
    return NULL;
}

static int32_t kind_of(const tac_clause *clause, bool is_transition)
{
    for (int32_t k = is_transition ? GO_TO : AT; k < (is_transition ? KINDS : GO_TO); k++)
        if (k != WHEN && attribute_of(clause, kinds[k].attribute)) return k;
    return is_transition ? GO_TO : clause ? WHEN : AT;
}

short_string on_one_line(const char *text)
{
    short_string line = {""};
    size_t length = 0;
    for (; *text && length < sizeof line.text - 1; text++)
        if (!tac_is_space(*text) || (length && !tac_is_space(text[1]) && text[1]))
            line.text[length++] = (char)(tac_is_space(*text) ? ' ' : *text);
    return line;
}

static void add_phrase(short_string *text, const char *before, const char *value, const char *after)
{
    if (value) *text = string_of("%s%s%s%s", text->text, before, on_one_line(value).text, after);
}

short_string clause_summary(const tac_clause *clause, bool is_transition)
{
    static const char *const openings[KINDS] = {"At tick ", "When ", "On ",
                                                "",         "To ",   "Interrupt with "};
    const int32_t kind = kind_of(clause, is_transition);
    const char *once = attribute_of(clause, "once");
    short_string text = string_of("%s", kind == GO_POP ? "Back" : "");
    add_phrase(&text, "When ", attribute_of(clause, "who"), " enters ");
    if (kind != GO_POP)
        add_phrase(&text, openings[kind], attribute_of(clause, kinds[kind].attribute), "");
    add_phrase(&text, ", on ", attribute_of(clause, "on"), "");
    add_phrase(&text, ", after ", attribute_of(clause, "after"), " ticks");
    if (kind != WHEN) add_phrase(&text, ", if ", attribute_of(clause, "when"), "");
    if (once && !strcmp(once, "true")) add_phrase(&text, ", once", "", "");
    return text;
}

void clause_form_fill(clause_form *f, bool is_transition, const tac_clause *clause)
{
    memset(f, 0, sizeof *f);
    f->is_transition = is_transition;
    f->kind = kind_of(clause, is_transition);
    if (!clause) return;
    for (int32_t i = 0; i < FORM_FIELDS; i++) {
        const char *value = attribute_of(clause, fields[i].attribute);
        if (!value || (!fields[i].hint && strcmp(value, "true") != 0)) continue;
        TAC_LABEL_SET(f->values[i], on_one_line(value).text);
        f->is_too_long |= strlen(on_one_line(value).text) == sizeof f->values[i] - 1;
    }
    if (f->kind == GO_TO || f->kind == GO_PUSH)
        TAC_LABEL_SET(f->target, attribute_of(clause, kinds[f->kind].attribute));
    f->is_too_long |= strlen(clause->effects) >= sizeof f->effects;
    snprintf(f->effects, sizeof f->effects, "%s", clause->effects);
}

static bool is_blank(const char *text) { return !text[strspn(text, " \t\n")]; }

static bool applies(const clause_form *f, int32_t number)
{
    bool has_event = f->kind == EVENT;
    for (int32_t i = 0; i < FORM_FIELDS; i++)
        has_event |= !strcmp(fields[i].attribute, "on") && !is_blank(f->values[i]);
    return fields[number].kinds >> f->kind & 1 && (has_event || !fields[number].is_filter);
}

static bool has_field_for(const char *attribute)
{
    bool found = false;
    for (int32_t k = 0; k < KINDS; k++) found |= !strcmp(kinds[k].attribute, attribute);
    for (int32_t i = 0; i < FORM_FIELDS; i++) found |= !strcmp(fields[i].attribute, attribute);
    return found;
}

tac_clause clause_form_read(const clause_form *f, const tac_clause *original,
                            tac_param attributes[FORM_ATTRIBUTES])
{
    int32_t count = 0;
    if (f->is_transition)
        attributes[count++] =
            (tac_param){kinds[f->kind].attribute, f->kind == GO_POP ? "true" : f->target};
    /* The field that makes a trigger what it is, is given even if it is empty, so that the message
     * is about that field. */
    for (int32_t i = 0; i < FORM_FIELDS; i++)
        if (applies(f, i) &&
            (!is_blank(f->values[i]) || !strcmp(fields[i].attribute, kinds[f->kind].attribute)))
            attributes[count++] = (tac_param){fields[i].attribute, f->values[i]};
    for (int32_t a = 0; original && a < original->attribute_count && count < FORM_ATTRIBUTES; a++)
        if (!has_field_for(original->attributes[a].name))
            attributes[count++] = original->attributes[a];
    return (tac_clause){attributes, count, is_blank(f->effects) ? "" : f->effects};
}

/* --- Drawing. */

static box labelled_row(ui *u, box *room, const char *label)
{
    box row = cut_top(room, ROW, ROW_GAP);
    text_put(u->canvas, cut_left(&row, LABEL_WIDTH, 0), QUIET, label);
    return row;
}

static void draw_kinds(clause_form *f, ui *u, box *room)
{
    box row = cut_top(room, ROW, 2);
    for (int32_t k = f->is_transition ? GO_TO : AT; k < (f->is_transition ? KINDS : GO_TO); k++)
        if (ui_button(u, ui_cut_button(u, &row, kinds[k].label, ALIGN_LEFT), kinds[k].label,
                      k == f->kind ? IS_ON : IS_PLAIN))
            f->kind = k;
    text_put(u->canvas, cut_top(room, 22, ROW_GAP), SMALL, kinds[f->kind].about);
}

/* A new transition starts with the state after its own. */
static void draw_target(clause_form *f, ui *u, box row, const tac_sandbox *engine,
                        tac_clause_list list)
{
    int32_t count = 0;
    int32_t chosen = list.state;
    for (const char *name; (name = tac_sandbox_state(engine, list.machine, count + 1, NULL));
         count++)
        if (!strcmp(name, f->target)) chosen = count;
    const int32_t step = ui_stepper(u, row, "Target", f->target, true);
    if (count && (step || !*f->target))
        TAC_LABEL_SET(f->target, tac_sandbox_state(engine, list.machine,
                                                   1 + (chosen + step + count) % count, NULL));
}

static void draw_switch(ui *u, box *row, const char *label, char *value)
{
    box b = cut_left(row, text_width(u->canvas, BODY, label) + 38, 8);
    if (ui_blank_button(u, b, label, IS_FLAT))
        snprintf(value, sizeof "true", "%s", *value ? "" : "true");
    const box tick = box_centred(box_centre(cut_left(&b, 26, 2)), 15, 15);
    canvas_rounded(u->canvas, tick, 3, *value ? ACCENT : RAISED);
    if (*value) icon_put(u->canvas, ICON_TICK, box_centre(tick), 6, NIGHT);
    text_put(u->canvas, b, BODY, label);
}

static bool draw_fields(clause_form *f, ui *u, box *room)
{
    bool entered = false;
    box switches = {0};
    for (int32_t i = 0; i < FORM_FIELDS; i++) {
        if (!applies(f, i)) continue;
        if (!fields[i].hint) {
            if (switches.h == 0) switches = labelled_row(u, room, "");
            draw_switch(u, &switches, fields[i].label, f->values[i]);
            continue;
        }
        const box row = labelled_row(u, room, fields[i].label);
        entered |= ui_field(u, row, fields[i].label, f->values[i], sizeof f->values[i],
                            FIELD_CODE | FIELD_LABELLED);
        if (!*f->values[i])
            text_put(u->canvas, box_inset(row, 8, 0), pen_in(SMALL, colour_faded(DIM, 0.7F)),
                     fields[i].hint);
    }
    return entered;
}

bool clause_form_draw(clause_form *f, ui *u, box room, const tac_sandbox *engine,
                      tac_clause_list list)
{
    draw_kinds(f, u, &room);
    if (f->kind == GO_TO || f->kind == GO_PUSH)
        draw_target(f, u, labelled_row(u, &room, "State"), engine, list);
    bool entered = draw_fields(f, u, &room);
    text_put(u->canvas, cut_top(&room, 22, 2), QUIET,
             f->is_transition ? "Effects on the way, if any, as in the game's XML"
                              : "Effects, as in the game's XML");
    entered |= ui_text_area(u, room, "Effects", f->effects, sizeof f->effects, &f->effects_scroll);
    const box clip = u->canvas->clip;
    u->canvas->clip = room;
    if (!*f->effects)
        text_wrap(u->canvas, box_inset(room, 8, 6), pen_in(CODE, colour_faded(DIM, 0.7F)),
                  f->is_transition
                      ? "For example:\n<add field=\"Health.hp\" value=\"10\"/>\n"
                        "<emit event=\"alarm\"/>"
                      : "For example:\n<spawn type=\"guard\" count=\"3\" owner=\"1\"/>\n"
                        "<end winner=\"1\"/>");
    u->canvas->clip = clip;
    return entered;
}
