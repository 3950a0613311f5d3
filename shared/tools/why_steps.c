/* Printing a trace's steps: rounded for people, and exact as JSON. */
#include "logic/rules.h"
#include "tools/why.h"
#include "world/format.h"

enum { INDENT = 6, MAX_TAG_BYTES = 120 };
enum { SHOWN_DEEDS_OF_OTHERS = 8 }; /* in one stage */

void tac_why_print_entity(const tac_explainer *e, tac_traced_entity entity, tac_buffer *out)
{
    if (entity.id == TAC_WORLD_ID || !entity.id)
        tac_buffer_print(out, "%s", entity.id ? "the world" : "none");
    else
        tac_buffer_print(out, "%s %d",
                         entity.type ? e->run->schema->types.items[entity.type].name : "entity",
                         entity.id);
}

static const tac_field *field_of(const tac_explainer *e, const tac_write *write)
{
    return &e->run->schema->fields.items[write->field];
}

void tac_why_print_field(const tac_explainer *e, const tac_write *write, tac_buffer *out)
{
    const tac_field *field = field_of(e, write);
    tac_buffer_print(out, "%s.%s", e->run->schema->components.items[field->component].name,
                     field->name);
    if (field->max && write->op != TAC_WRITE_PUSH && write->op != TAC_WRITE_CLEAR)
        tac_buffer_print(out, "[%d]", write->index);
}

void tac_why_print_value(const tac_explainer *e, const tac_write *write, int32_t value,
                         tac_format format, tac_buffer *out)
{
    const tac_field *field = field_of(e, write);
    tac_value_print(out, e->run->schema, field->kind, field->labels, value, format);
}

void tac_why_print_list(const tac_explainer *e, const tac_trace_step *step, bool is_after,
                        tac_format format, tac_buffer *out)
{
    const int32_t count = step->item_count / 2;
    tac_buffer_byte(out, '[');
    for (int32_t i = 0; i < count; i++) {
        if (i) tac_buffer_print(out, ", ");
        tac_reading_print(e->run->rules,
                          &e->trace.items.items[step->first_item + is_after * count + i], format,
                          out);
    }
    if (count < step->before && format != TAC_FORMAT_JSON)
        tac_buffer_print(out, ", and %d more", step->before - count);
    tac_buffer_byte(out, ']');
}

void tac_why_print_place(tac_source_span spot, tac_buffer *out)
{
    tac_buffer_print(out, "%s:%d", spot.source->name, tac_source_span_line(spot));
}

void tac_why_print_waste(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    if (step->outcome == TAC_OUTCOME_LOST && step->winner.id == step->actor.id) {
        tac_buffer_print(out, "lost to its own later set, to ");
        tac_why_print_value(e, &step->write, step->after, TAC_FORMAT_ROUNDED, out);
    } else if (step->outcome == TAC_OUTCOME_LOST) {
        tac_buffer_print(out, "lost to the set to ");
        tac_why_print_value(e, &step->write, step->after, TAC_FORMAT_ROUNDED, out);
        tac_buffer_print(out, " by ");
        tac_why_print_entity(e, step->winner, out);
        tac_buffer_print(out, ", whose id is lower");
    } else if (step->outcome == TAC_OUTCOME_FULL) {
        tac_buffer_print(out, "was dropped, because the list was full");
    } else if (step->outcome == TAC_OUTCOME_UNDONE) {
        tac_buffer_print(out, "was undone, because a later step of its macro was refused");
    } else {
        const tac_type *type = &e->run->schema->types.items[step->target.type];
        tac_buffer_print(out, "was ignored, because %s",
                         !step->target.type && step->target.id != TAC_WORLD_ID
                             ? "there is no such entity"
                         : !tac_type_part(type, field_of(e, &step->write)->component)
                             ? "the entity has no such field"
                             : "the list has no such item");
    }
}

/* Appends an element's start tag, as it was written. */
static void print_tag(tac_source_span spot, tac_buffer *out)
{
    if (!spot.source) return;
    const char *text = spot.source->text + spot.offset;
    int32_t length = 0;
    for (char quote = 0; text[length] && length < MAX_TAG_BYTES && (quote || text[length] != '>');
         length++)
        if (quote ? text[length] == quote : text[length] == '"' || text[length] == '\'')
            quote = (char)(quote ? 0 : text[length]);
    const bool is_cut = text[length] != '>';
    while (is_cut && (text[length] & 0xc0) == 0x80) length--; /* to a whole character */
    tac_buffer_byte(out, '<');
    tac_print_source(out, (tac_source_span){spot.source, spot.offset, length});
    tac_buffer_print(out, "%s>", is_cut ? "..." : "");
}

static const char *const op_names[] = {"set", "add", "lower", "raise", "erase", "clear", "push"};

static void print_write(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    const tac_write *write = &step->write;
    const bool is_found = !step->effect && !step->is_queued; /* only its result is known */
    if (!is_found) tac_buffer_print(out, "%s ", op_names[write->op]);
    if (write->op == TAC_WRITE_ADD || write->op == TAC_WRITE_PUSH) {
        tac_why_print_value(e, write, write->value, TAC_FORMAT_ROUNDED, out);
        tac_buffer_print(out, " to ");
    }
    tac_why_print_field(e, write, out);
    if (step->target.id != e->subject.id) {
        tac_buffer_print(out, " of ");
        tac_why_print_entity(e, step->target, out);
    }
    const bool is_applied = step->outcome == TAC_OUTCOME_APPLIED;
    if (write->op == TAC_WRITE_MIN || write->op == TAC_WRITE_MAX ||
        (write->op == TAC_WRITE_SET && !is_applied) ||
        (write->op == TAC_WRITE_ERASE && is_applied)) {
        tac_buffer_print(out, write->op == TAC_WRITE_ERASE ? ", which is " : " to ");
        tac_why_print_value(e, write, write->value, TAC_FORMAT_ROUNDED, out);
    }
    tac_buffer_print(out, ": %s", step->is_queued ? "queued, then " : "");
    if (!is_applied) {
        tac_why_print_waste(e, step, out);
    } else if (tac_write_resizes(write->op)) {
        tac_buffer_print(out, "%d -> %d items", step->before, step->after);
    } else {
        const tac_format format =
            tac_format_apart(field_of(e, write)->kind, step->before, step->after);
        if (step->before == step->after) tac_buffer_print(out, "stays ");
        tac_why_print_value(e, write, step->before, format, out);
        if (step->before == step->after) return;
        tac_buffer_print(out, " -> ");
        tac_why_print_value(e, write, step->after, format, out);
    }
}

static void print_test(const tac_trace_step *step, tac_buffer *out)
{
    if (step->name) {
        tac_buffer_print(out, "%s ", step->name);
        tac_print_source(out, tac_written_spot(step->test));
    } else {
        print_tag(step->spot, out);
    }
    if (step->effect && step->effect->kind == TAC_EFFECT_IF && step->value.value &&
        tac_spot_has_tag(step->spot, "trigger"))
        tac_buffer_print(out, " fires");
}

static void print_arguments(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    for (int32_t a = 0; a < step->item_count; a++) {
        tac_buffer_print(out, " %s=", step->arguments[a].name);
        tac_reading_print(e->run->rules, &e->trace.items.items[step->first_item + a],
                          TAC_FORMAT_ROUNDED, out);
    }
}

static void print_action(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    const bool reorders = tac_effect_reorders(step->effect);
    print_tag(step->spot, out);
    if (step->outcome == TAC_OUTCOME_UNDONE || (reorders && step->outcome != TAC_OUTCOME_APPLIED)) {
        tac_buffer_print(out, ": ");
        tac_why_print_waste(e, step, out);
    } else if (step->outcome == TAC_OUTCOME_IGNORED) {
        tac_buffer_print(out, ": was ignored, because the match had ended");
    } else if (reorders) {
        tac_buffer_print(out, ": %s", step->has_reordered ? "" : "stays ");
        tac_why_print_list(e, step, false, TAC_FORMAT_ROUNDED, out);
        if (!step->has_reordered) return;
        tac_buffer_print(out, " -> ");
        tac_why_print_list(e, step, true, TAC_FORMAT_ROUNDED, out);
    }
}

static void print_step(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    switch (step->kind) {
    case TAC_TRACE_COMMAND:
        tac_buffer_print(out, "command %s", step->name);
        print_arguments(e, step, out);
        tac_buffer_print(out, " from seat %d", step->value.value);
        break;
    case TAC_TRACE_EVENT:
        tac_buffer_print(out, "event %s", step->name);
        print_arguments(e, step, out);
        tac_buffer_print(out, " from ");
        tac_why_print_entity(e, step->target, out);
        tac_buffer_print(out, ", in %s", step->component);
        break;
    case TAC_TRACE_TEST:
        tac_buffer_print(out, "%s  ", step->value.value ? "yes" : "no ");
        print_test(step, out);
        break;
    case TAC_TRACE_ELSE: tac_buffer_print(out, "else"); break;
    case TAC_TRACE_LET:
    case TAC_TRACE_TURN:
        tac_buffer_print(out, "%s %s = ", step->kind == TAC_TRACE_LET ? "let" : "with", step->name);
        tac_reading_print(e->run->rules, &step->value, TAC_FORMAT_ROUNDED, out);
        break;
    case TAC_TRACE_LOOP:
        print_tag(step->spot, out);
        tac_buffer_print(out, ": %d turn%s", step->turns, step->turns == 1 ? "" : "s");
        if (step->folded_turns)
            tac_buffer_print(out, ", of which %d not shown", step->folded_turns);
        break;
    case TAC_TRACE_WRITE: print_write(e, step, out); break;
    case TAC_TRACE_ACTION: print_action(e, step, out); break;
    }
}

static void print_lines(const tac_explainer *e, const tac_trace_step *step, tac_buffer *out)
{
    const int indent = INDENT + 2 * step->depth;
    tac_buffer_print(out, "%*s", indent, "");
    if (step->actor.id != e->subject.id) {
        tac_why_print_entity(e, step->actor, out);
        tac_buffer_print(out, ": ");
    }
    print_step(e, step, out);
    if (step->spot.source && step->kind != TAC_TRACE_TURN && step->kind != TAC_TRACE_ELSE) {
        tac_buffer_print(out, "  (");
        tac_why_print_place(step->spot, out);
        tac_buffer_byte(out, ')');
    }
    tac_buffer_byte(out, '\n');
    if (!step->reading_count) return;
    tac_buffer_print(out, "%*s", indent + (int)strlen("yes  "), "");
    tac_readings_print(e->run->rules, e->trace.readings.items + step->first_reading,
                       step->reading_count, TAC_FORMAT_ROUNDED, out);
    tac_buffer_byte(out, '\n');
}

/* --- JSON. */

static void reading_json(const tac_explainer *e, const char *key, const tac_reading *reading,
                         tac_json *json)
{
    tac_json_raw(json, key, "");
    tac_reading_print(e->run->rules, reading, TAC_FORMAT_JSON, &json->text);
}

static void write_json(const tac_explainer *e, const tac_trace_step *step, tac_json *json)
{
    const tac_write *write = &step->write;
    const tac_schema *schema = e->run->schema;
    const tac_field *field = field_of(e, write);
    const tac_kind kind = tac_write_resizes(write->op) ? TAC_INT : field->kind;
    tac_json_text(json, "op", op_names[write->op]);
    tac_json_text(json, "component", schema->components.items[field->component].name);
    tac_json_text(json, "field", field->name);
    if (field->max && write->op != TAC_WRITE_PUSH && write->op != TAC_WRITE_CLEAR)
        tac_json_int(json, "index", write->index);
    if (write->op != TAC_WRITE_CLEAR)
        tac_value_json(json, "value", schema, field->kind, field->labels, write->value);
    tac_json_bool(json, "queued", step->is_queued);
    if (step->outcome == TAC_OUTCOME_LOST) tac_json_id(json, "winner", tac_max(step->winner.id, 0));
    if (step->outcome != TAC_OUTCOME_APPLIED && step->outcome != TAC_OUTCOME_LOST) return;
    tac_value_json(json, "old", schema, kind, field->labels, step->before);
    tac_value_json(json, "new", schema, kind, field->labels, step->after);
}

static void step_json(const tac_explainer *e, int32_t index, tac_json *json)
{
    static const char *const kinds[] = {"command", "event", "test",  "else",  "let",
                                        "loop",    "turn",  "write", "action"};
    static const char *const outcomes[] = {"ignored", "applied", "lost",
                                           "ignored", "full",    "undone"};
    const tac_trace_step *step = &e->trace.steps.items[index];
    tac_buffer text = {0};
    tac_json_begin_object(json, NULL);
    tac_json_text(json, "stage", e->stages.items[index]);
    tac_json_text(json, "kind", kinds[step->kind]);
    tac_json_int(json, "depth", step->depth);
    tac_json_text(json, "file", step->spot.source ? step->spot.source->name : NULL);
    tac_json_id(json, "line", step->spot.source ? tac_source_span_line(step->spot) : 0);
    tac_json_id(json, "by", tac_max(step->actor.id, 0));
    if (step->kind == TAC_TRACE_TEST)
        print_test(step, &text);
    else if (step->kind == TAC_TRACE_ACTION || step->kind == TAC_TRACE_LOOP)
        print_tag(step->spot, &text);
    if (text.size || step->name)
        tac_json_text(json, "what", text.size ? tac_buffer_text(&text) : step->name);
    if (step->kind == TAC_TRACE_WRITE || step->kind == TAC_TRACE_ACTION) {
        tac_json_id(json, "entity", tac_max(step->target.id, 0));
        tac_json_text(json, "outcome", outcomes[step->outcome]);
    } else if (step->kind == TAC_TRACE_LOOP) {
        tac_json_int(json, "turns", step->turns);
        tac_json_int(json, "turns_left_out", step->folded_turns);
    } else if (step->kind != TAC_TRACE_ELSE) {
        reading_json(e, "value", &step->value, json);
    }
    if (step->kind == TAC_TRACE_WRITE) write_json(e, step, json);
    for (int side = 0; side < 2 && step->kind == TAC_TRACE_ACTION &&
                       tac_effect_reorders(step->effect) && step->outcome == TAC_OUTCOME_APPLIED;
         side++) {
        tac_json_raw(json, side ? "new" : "old", "");
        tac_why_print_list(e, step, side, TAC_FORMAT_JSON, &json->text);
    }
    tac_json_begin_object(json, "values");
    for (int32_t a = 0; step->arguments && a < step->item_count; a++)
        reading_json(e, step->arguments[a].name, &e->trace.items.items[step->first_item + a], json);
    for (int32_t i = 0; i < step->reading_count; i++) {
        const tac_reading *reading = &e->trace.readings.items[step->first_reading + i];
        text.size = 0;
        tac_print_source(&text, reading->spot);
        reading_json(e, tac_buffer_text(&text), reading, json);
    }
    tac_json_end_object(json);
    tac_json_end_object(json);
    tac_buffer_free(&text);
}

/* JSON has every write and action that was recorded. The text leaves out those of folded turns, and
 * all but the first few of other entities. */
void tac_why_print_steps(const tac_explainer *e, int32_t first, tac_buffer *out, tac_json *json)
{
    int32_t of_others = 0;
    for (int32_t i = first; i < e->trace.steps.count; i++) {
        const tac_trace_step *step = &e->trace.steps.items[i];
        step_json(e, i, json);
        if (!step->is_folded &&
            (step->actor.id == e->subject.id || ++of_others <= SHOWN_DEEDS_OF_OTHERS))
            print_lines(e, step, out);
    }
    if (of_others > SHOWN_DEEDS_OF_OTHERS)
        tac_buffer_print(out, "%*sand %d more by other entities\n", INDENT, "",
                         of_others - SHOWN_DEEDS_OF_OTHERS);
}
