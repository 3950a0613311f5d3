/* The sentences that lead an explanation, for a reader who wants no more. */
#include "logic/rules.h"
#include "tools/why.h"

enum { SHOWN_CAUSES = 2, SHOWN_SENTENCES = 3 }; /* of one change, and of one topic */

static void add_sentence(tac_explainer *e, tac_why_topic topic, tac_buffer *text)
{
    tac_string_list_add(&e->sentences[topic], "%s.", tac_buffer_text(text));
    text->size = 0;
}

static void print_where(const tac_explainer *e, int32_t index, tac_buffer *out)
{
    const tac_source_span spot = e->trace.steps.items[index].spot;
    tac_buffer_print(out, spot.source ? " at " : " in ");
    if (spot.source)
        tac_why_print_place(spot, out);
    else
        tac_buffer_print(out, "%s", e->stages.items[index]);
}

/* Appends "archer 7 added -15 at combat.xml:31". */
static void print_cause(const tac_explainer *e, int32_t index, tac_buffer *out)
{
    static const char *const verbs[] = {"set it to", "added",      "lowered it to", "raised it to",
                                        "erased",    "cleared it", "pushed"};
    const tac_trace_step *step = &e->trace.steps.items[index];
    if (!step->effect && !step->is_queued) {
        tac_buffer_print(out, "%s changed it", e->stages.items[index]);
        return;
    }
    tac_why_print_entity(e, step->actor, out);
    tac_buffer_print(out, " %s%s", verbs[step->write.op],
                     step->write.op == TAC_WRITE_CLEAR ? "" : " ");
    if (step->write.op != TAC_WRITE_CLEAR)
        tac_why_print_value(e, &step->write, step->write.value, TAC_FORMAT_ROUNDED, out);
    print_where(e, index, out);
}

static bool is_change(const tac_trace_step *step)
{
    return step->kind == TAC_TRACE_WRITE && step->outcome == TAC_OUTCOME_APPLIED &&
           step->before != step->after;
}

static bool changes_the_same(const tac_trace_step *a, const tac_trace_step *b)
{
    const bool resizes = tac_write_resizes(a->write.op);
    return a->target.id == b->target.id && a->write.field == b->write.field &&
           resizes == tac_write_resizes(b->write.op) &&
           (resizes || a->write.index == b->write.index);
}

/* Appends "Health.hp fell from 40 to 25". */
static void print_change(const tac_explainer *e, const tac_trace_step *step, int32_t before,
                         int32_t after, tac_buffer *out)
{
    tac_write write = step->write;
    const tac_kind kind = e->run->schema->fields.items[write.field].kind;
    if (tac_write_resizes(write.op)) write.op = TAC_WRITE_CLEAR; /* so that it has no index */
    tac_why_print_field(e, &write, out);
    if (step->target.id != e->subject.id) {
        tac_buffer_print(out, " of ");
        tac_why_print_entity(e, step->target, out);
    }
    if (write.op == TAC_WRITE_CLEAR) {
        tac_buffer_print(out, " went from %d to %d items", before, after);
        return;
    }
    const tac_format format = tac_format_apart(kind, before, after);
    tac_buffer_print(out, " %s ",
                     before == after    ? "ended where it began, at"
                     : kind > TAC_FIXED ? "changed from"
                     : after < before   ? "fell from"
                                        : "rose from");
    tac_why_print_value(e, &write, before, format, out);
    if (before == after) return;
    tac_buffer_print(out, " to ");
    tac_why_print_value(e, &write, after, format, out);
}

/* Tells of every change to the value that the step at `first` changes, and marks them as told. */
static void tell_change(tac_explainer *e, int32_t first, bool *is_told, tac_buffer *text)
{
    const tac_trace_step *steps = e->trace.steps.items;
    const tac_trace_step *earliest = &steps[first];
    const tac_trace_step *latest = earliest;
    tac_buffer causes = {0};
    int32_t count = 0;
    bool is_written = false;
    for (int32_t i = first; i < e->trace.steps.count; i++) {
        if (!is_change(&steps[i]) || !changes_the_same(&steps[first], &steps[i])) continue;
        is_told[i] = true;
        is_written |= steps[i].effect || steps[i].is_queued;
        if (steps[i].order < earliest->order) earliest = &steps[i];
        if (steps[i].order > latest->order) latest = &steps[i];
        if (++count > SHOWN_CAUSES) continue;
        tac_buffer_print(&causes, count > 1 ? "; " : ": ");
        print_cause(e, i, &causes);
    }
    print_change(e, earliest, earliest->before, latest->after, text);
    tac_buffer_print(text, "%s", tac_buffer_text(&causes));
    if (count > SHOWN_CAUSES) tac_buffer_print(text, "; and %d more", count - SHOWN_CAUSES);
    add_sentence(e,
                 earliest->target.id != e->subject.id ? TAC_WHY_DEEDS
                 : is_written                         ? TAC_WHY_CHANGES
                                                      : TAC_WHY_NATIVE,
                 text);
    tac_buffer_free(&causes);
}

static void tell_reorder(tac_explainer *e, int32_t index, tac_buffer *text)
{
    const tac_trace_step *step = &e->trace.steps.items[index];
    const bool is_own = step->target.id == e->subject.id;
    tac_why_print_field(e, &step->write, text);
    if (!is_own) {
        tac_buffer_print(text, " of ");
        tac_why_print_entity(e, step->target, text);
    }
    for (int side = 0; side < 2; side++) {
        tac_buffer_print(text, side ? " to " : " went from ");
        tac_why_print_list(e, step, side, TAC_FORMAT_ROUNDED, text);
    }
    tac_buffer_print(text, ": ");
    tac_why_print_entity(e, step->actor, text);
    tac_buffer_print(text, " %s it", step->effect->kind == TAC_EFFECT_SORT ? "sorted" : "shuffled");
    print_where(e, index, text);
    add_sentence(e, is_own ? TAC_WHY_CHANGES : TAC_WHY_DEEDS, text);
}

/* Only the <end>s of one stage can apply, and of those the one from the lowest id decides. */
static void tell_ending(tac_explainer *e, tac_buffer *text)
{
    const tac_world *world = e->run->world;
    if (e->had_ended || !tac_world_ended(world)) return;
    const tac_trace_step *steps = e->trace.steps.items;
    int32_t cause = -1;
    for (int32_t i = 0; i < e->trace.steps.count; i++)
        if (steps[i].kind == TAC_TRACE_ACTION && steps[i].effect->kind == TAC_EFFECT_END &&
            steps[i].outcome == TAC_OUTCOME_APPLIED &&
            (cause < 0 || steps[i].actor.id < steps[cause].actor.id))
            cause = i;
    if (cause < 0 && e->subject.id != TAC_WORLD_ID) return;
    if (tac_world_winner(world))
        tac_buffer_print(text, "The match ended, and seat %d won", tac_world_winner(world));
    else
        tac_buffer_print(text, "The match ended with no winner");
    if (cause >= 0) {
        tac_buffer_print(text, ": ");
        tac_why_print_entity(e, steps[cause].actor, text);
        tac_buffer_print(text, " ran <end>");
        print_where(e, cause, text);
    }
    add_sentence(e, TAC_WHY_FATE, text);
}

static void tell_waste(tac_explainer *e, int32_t index, tac_buffer *text)
{
    const tac_trace_step *step = &e->trace.steps.items[index];
    tac_buffer_print(text, "The write to ");
    tac_why_print_field(e, &step->write, text);
    if (step->target.id != e->subject.id) {
        tac_buffer_print(text, " of ");
        tac_why_print_entity(e, step->target, text);
    } else if (step->actor.id != e->subject.id) {
        tac_buffer_print(text, " by ");
        tac_why_print_entity(e, step->actor, text);
    }
    print_where(e, index, text);
    tac_buffer_byte(text, ' ');
    tac_why_print_waste(e, step, text);
    add_sentence(e, TAC_WHY_WASTED, text);
}

static void tell_fate(tac_explainer *e, tac_buffer *text)
{
    const bool is_gone = !tac_world_alive(e->run->world, e->subject.id);
    const int32_t type = tac_world_type_of(e->run->world, e->subject.id);
    if (!is_gone && type == e->subject.type) return;
    tac_why_print_entity(e, e->subject, text);
    if (is_gone)
        tac_buffer_print(text, " was removed");
    else
        tac_buffer_print(text, " became a %s", e->run->schema->types.items[type].name);
    for (int32_t i = 0; i < e->trace.steps.count; i++) {
        const tac_trace_step *step = &e->trace.steps.items[i];
        if (step->kind != TAC_TRACE_ACTION || step->target.id != e->subject.id ||
            step->outcome == TAC_OUTCOME_UNDONE ||
            step->effect->kind != (is_gone ? TAC_EFFECT_REMOVE : TAC_EFFECT_BECOME))
            continue;
        if (step->actor.id != e->subject.id) {
            tac_buffer_print(text, " by ");
            tac_why_print_entity(e, step->actor, text);
        }
        print_where(e, i, text);
        break;
    }
    add_sentence(e, TAC_WHY_FATE, text);
}

static void tell_failures(tac_explainer *e, const tac_match *match, tac_buffer *text)
{
    const tac_log log = tac_sim_log(match->sim);
    for (const tac_log_message *m = log.messages; m && m < log.messages + log.count; m++) {
        if (!m->test || m->entity != e->subject.id) continue;
        tac_buffer_print(text, "The assert %s failed at %s:%d%s%s", m->test, m->file, m->line,
                         *m->values ? ": " : "", m->values);
        add_sentence(e, TAC_WHY_FAILURES, text);
    }
    for (int32_t i = 0; i < match->current.count; i++) {
        const tac_command *command = &match->current.items[i];
        const char *reason = tac_sim_refusal(match->sim, i);
        bool is_for_it =
            !command->unit_count && tac_world_seat(e->run->world, command->seat) == e->subject.id;
        for (int32_t u = 0; u < command->unit_count; u++)
            is_for_it |= command->units[u] == e->subject.id;
        if (!reason || !is_for_it || command->kind < 0 ||
            command->kind >= e->run->schema->commands.count)
            continue;
        tac_buffer_print(text, "The command %s was refused: %s",
                         e->run->schema->commands.items[command->kind].name, reason);
        add_sentence(e, TAC_WHY_FAILURES, text);
    }
}

static void tell_writes(tac_explainer *e, tac_buffer *text)
{
    enum { MOST_TOLD = 200 }; /* telling one goes through every step */
    bool *is_told = tac_allocate((size_t)e->trace.steps.count + 1, sizeof *is_told);
    int32_t told[2] = {0}; /* of other entities, and of the subject */
    for (int32_t i = 0; i < e->trace.steps.count; i++) {
        const tac_trace_step *step = &e->trace.steps.items[i];
        if (step->has_reordered && step->outcome == TAC_OUTCOME_APPLIED) tell_reorder(e, i, text);
        if (step->kind != TAC_TRACE_WRITE || is_told[i]) continue;
        /* An <end> queues these two writes, and has a sentence of its own. */
        if (step->write.field == TAC_MATCH_ENDED || step->write.field == TAC_MATCH_WINNER) continue;
        if (is_change(step) && told[step->target.id == e->subject.id]++ < MOST_TOLD)
            tell_change(e, i, is_told, text);
        /* A write to none is a usual way of writing to nobody, and a set may lose to its like. */
        const bool is_harmless = !step->target.id || (step->outcome == TAC_OUTCOME_LOST &&
                                                      step->write.value == step->after);
        if (step->outcome != TAC_OUTCOME_APPLIED && step->outcome != TAC_OUTCOME_UNDONE &&
            !is_harmless)
            tell_waste(e, i, text);
    }
    free(is_told);
}

void tac_why_summarise(tac_explainer *e, const tac_match *match, tac_buffer *out, tac_json *json)
{
    tac_buffer text = {0};
    tell_failures(e, match, &text);
    tell_ending(e, &text);
    tell_fate(e, &text);
    tell_writes(e, &text);
    int32_t count = 0;
    for (int topic = 0; topic < TAC_WHY_TOPICS; topic++) count += e->sentences[topic].lines.count;
    if (!count) {
        tac_buffer_print(&text, "No effect changed ");
        tac_why_print_entity(e, e->subject, &text);
        tac_buffer_print(&text, " on this tick");
        add_sentence(e, TAC_WHY_CHANGES, &text);
    }
    tac_json_begin_array(json, "summary");
    int32_t left_out = 0;
    for (int topic = 0; topic < TAC_WHY_TOPICS; topic++) {
        const tac_string_list *list = &e->sentences[topic];
        for (int32_t i = 0; i < tac_min(list->lines.count, SHOWN_SENTENCES); i++) {
            tac_buffer_print(out, "%s\n", list->lines.items[i]);
            tac_json_text(json, NULL, list->lines.items[i]);
        }
        left_out += tac_max(list->lines.count - SHOWN_SENTENCES, 0);
    }
    if (left_out) tac_buffer_print(out, "There is more below.\n");
    tac_json_end_array(json);
    tac_buffer_free(&text);
}
