/* Performs effects as the tree walker does, and records the tests, names, loops and actions. */
#include "logic/trace.h"

#include "logic/rules.h"

/* A loop shows this many of the turns that did something, and of those that did not. */
enum { SHOWN_ACTIVE_TURNS = 4, SHOWN_IDLE_TURNS = 2 };

typedef struct tac_traced_loop {
    const tac_effect *effect;
    int32_t turns, active_turns, idle_turns; /* the last two count only those that are shown */
} traced_loop;

void tac_trace_free(tac_trace *trace)
{
    TAC_FREE(trace->steps.items, trace->readings.items, trace->items.items);
}

tac_traced_entity tac_trace_entity(const tac_world *world, tac_entity id)
{
    return (tac_traced_entity){id, tac_world_type_of(world, id)};
}

bool tac_spot_has_tag(tac_source_span spot, const char *tags)
{
    for (size_t size = 0; spot.source && *tags; tags += size + (tags[size] == ' ')) {
        size = strcspn(tags, " ");
        if (size == (size_t)spot.length && !strncmp(tags, spot.source->text + spot.offset, size))
            return true;
    }
    return false;
}

tac_trace_step *tac_trace_add(tac_trace *trace, tac_trace_step step)
{
    if (trace->steps.count == TAC_MAX_TRACE_STEPS) {
        trace->dropped++;
        return NULL;
    }
    TAC_APPEND(trace->steps, step);
    return &trace->steps.items[trace->steps.count - 1];
}

static bool is_shown(const tac_scope *scope)
{
    const tac_trace *trace = scope->run->vm.trace;
    return scope->self == trace->subject && !trace->is_folding;
}

static tac_trace_step step_of(const tac_scope *scope, tac_trace_kind kind, tac_source_span spot)
{
    const tac_trace *trace = scope->run->vm.trace;
    return (tac_trace_step){kind, trace->depth, spot,
                            tac_trace_entity(scope->run->world, scope->self),
                            .is_folded = trace->is_folding};
}

/* Gives a step the values of the parts of some expressions, any of which may be NULL. */
static void read_parts(const tac_scope *scope, const tac_expr *const *exprs, int32_t count,
                       tac_trace_step *step)
{
    tac_trace *trace = scope->run->vm.trace;
    if (trace->is_folding || trace->steps.count == TAC_MAX_TRACE_STEPS) return;
    tac_readings read = {0};
    for (int32_t i = 0; i < count; i++) tac_readings_add(&read, scope, exprs[i]);
    step->first_reading = trace->readings.count;
    step->reading_count = read.count;
    TAC_EXTEND(trace->readings, read.items, read.count);
}

static void add_test(const tac_scope *scope, const tac_expr *test, const char *word,
                     const tac_effect *effect)
{
    tac_trace_step step =
        step_of(scope, TAC_TRACE_TEST, effect ? effect->spot : tac_written_spot(test));
    step.name = word;
    step.test = test;
    step.effect = effect;
    step.value = tac_reading_of(scope, test);
    read_parts(scope, &test, 1, &step);
    tac_trace_add(scope->run->vm.trace, step);
}

bool tac_trace_test(tac_scope *scope, const tac_expr *test, const char *word)
{
    if (is_shown(scope) && tac_written_spot(test).source) add_test(scope, test, word, NULL);
    return tac_evaluate(scope, test);
}

static void add_with_arguments(tac_trace *trace, tac_trace_step step, const tac_argument *arguments,
                               int32_t count, const int32_t *values)
{
    step.arguments = arguments;
    step.first_item = trace->items.count;
    step.item_count = count;
    if (!tac_trace_add(trace, step)) return;
    for (int32_t a = 0; a < count; a++)
        TAC_APPEND(trace->items, (tac_reading){.kind = arguments[a].kind,
                                               .labels = arguments[a].labels,
                                               .value = values[a]});
}

void tac_trace_command(const tac_scope *scope, int32_t kind)
{
    if (!is_shown(scope)) return;
    tac_trace_step step = step_of(scope, TAC_TRACE_COMMAND, (tac_source_span){0});
    const tac_signature *command = &scope->run->schema->commands.items[kind];
    step.name = command->name;
    step.value = (tac_reading){.kind = TAC_INT, .value = scope->owner};
    add_with_arguments(scope->run->vm.trace, step, command->arguments, command->argument_count,
                       scope->locals);
}

void tac_trace_event(const tac_scope *scope, int32_t kind, int32_t component)
{
    if (!is_shown(scope)) return;
    tac_trace_step step = step_of(scope, TAC_TRACE_EVENT, (tac_source_span){0});
    const tac_event_rule *event = &scope->run->rules->events[kind];
    step.name = event->name;
    step.component = scope->run->schema->components.items[component].name;
    step.value = (tac_reading){.kind = TAC_ENTITY, .value = scope->event[TAC_EVENT_SENDER]};
    step.target = tac_trace_entity(scope->run->world, step.value.value);
    add_with_arguments(scope->run->vm.trace, step, event->arguments, event->argument_count,
                       scope->event + TAC_EVENT_ARGUMENTS);
}

static bool is_deed(const tac_trace_step *step)
{
    return step->kind == TAC_TRACE_WRITE || step->kind == TAC_TRACE_ACTION;
}

void tac_trace_roll_back(tac_trace *trace, int32_t first_step)
{
    for (int32_t i = first_step; i < trace->steps.count; i++)
        if (is_deed(&trace->steps.items[i])) trace->steps.items[i].outcome = TAC_OUTCOME_UNDONE;
}

/* --- Loops. */

static void perform_all(tac_scope *scope, const tac_effect *effects)
{
    for (const tac_effect *effect = effects; effect; effect = effect->next)
        tac_trace_effect(scope, effect);
}

static void add_turn(const tac_scope *scope, const tac_effect *loop)
{
    const int32_t *locals = scope->locals + loop->local_count;
    tac_trace_step step = step_of(scope, TAC_TRACE_TURN, loop->spot);
    step.name = loop->name;
    step.value = (tac_reading){.kind = loop->kind == TAC_EFFECT_EACH ? TAC_ENTITY : TAC_INT,
                               .value = locals[0]};
    if (loop->argument_count)
        step.value = (tac_reading){.kind = loop->arguments[0]->kind,
                                   .labels = loop->labels,
                                   .value = locals[1],
                                   .y = loop->argument_count > 1 ? locals[2] : 0,
                                   .is_vector = loop->argument_count > 1};
    tac_trace_add(scope->run->vm.trace, step);
}

/* Leaves out the steps from `first` on, apart from a bare record of each write and action. */
static void fold(tac_trace *trace, int32_t first)
{
    int32_t count = first;
    for (int32_t i = first; i < trace->steps.count; i++) {
        tac_trace_step step = trace->steps.items[i];
        step.is_folded = true;
        step.first_reading = step.reading_count = 0;
        if (is_deed(&step)) trace->steps.items[count++] = step;
    }
    trace->steps.count = count;
}

static void take_turn(tac_scope *scope, traced_loop *loop)
{
    tac_trace *trace = scope->run->vm.trace;
    const int32_t first = trace->steps.count;
    const int32_t first_reading = trace->readings.count;
    loop->turns++;
    trace->is_folding =
        loop->active_turns == SHOWN_ACTIVE_TURNS && loop->idle_turns == SHOWN_IDLE_TURNS;
    if (!trace->is_folding) add_turn(scope, loop->effect);
    trace->depth++;
    trace->loop = NULL;
    perform_all(scope, loop->effect->body);
    trace->loop = loop;
    trace->depth--;
    trace->is_folding = false;

    bool is_active = false;
    for (int32_t i = first; i < trace->steps.count; i++)
        is_active |= is_deed(&trace->steps.items[i]);
    int32_t *shown = is_active ? &loop->active_turns : &loop->idle_turns;
    if (*shown < (is_active ? SHOWN_ACTIVE_TURNS : SHOWN_IDLE_TURNS)) {
        ++*shown;
        return;
    }
    fold(trace, first);
    trace->readings.count = first_reading;
}

/* The walker's loops perform their bodies through this function, which is how a turn is known. */
void tac_trace_effects(tac_scope *scope, const tac_effect *effects)
{
    traced_loop *loop = scope->run->vm.trace->loop;
    if (loop && effects == loop->effect->body)
        take_turn(scope, loop);
    else
        perform_all(scope, effects);
}

static void perform_loop(tac_scope *scope, const tac_effect *effect)
{
    tac_trace *trace = scope->run->vm.trace;
    const int32_t heading = trace->steps.count;
    traced_loop loop = {effect};
    if (is_shown(scope) && effect->name &&
        tac_trace_add(trace, step_of(scope, TAC_TRACE_LOOP, effect->spot)))
        trace->loop = &loop;
    const bool is_traced = trace->loop;
    trace->depth += is_traced;
    tac_perform_one(scope, effect);
    trace->depth -= is_traced;
    trace->loop = NULL;
    if (!is_traced) return;
    trace->steps.items[heading].turns = loop.turns;
    trace->steps.items[heading].folded_turns = loop.turns - loop.active_turns - loop.idle_turns;
}

/* --- Other effects. */

static void add_let(const tac_scope *scope, const tac_effect *let)
{
    tac_trace_step step = step_of(scope, TAC_TRACE_LET, let->spot);
    step.name = let->name;
    step.value = tac_reading_of(scope, let->value);
    step.value.labels = let->labels;
    if (!tac_spot_has_tag(let->spot, "take")) read_parts(scope, &let->value, 1, &step);
    tac_trace_add(scope->run->vm.trace, step);
}

/* The loader makes effects of its own, such as those that note that a trigger has fired. Their
 * spots are not of these elements. */
static bool is_written(const tac_effect *effect)
{
    return tac_spot_has_tag(effect->spot, "set add lower raise erase clear push take shuffle sort "
                                          "spawn remove become emit change drop issue cancel "
                                          "activate wake send end");
}

static void perform_deed(tac_scope *scope, const tac_effect *effect)
{
    tac_trace *trace = scope->run->vm.trace;
    const tac_entity target = effect->entity ? tac_reading_of(scope, effect->entity).value
                              : effect->kind == TAC_EFFECT_EMIT ? 0
                              : effect->kind == TAC_EFFECT_END  ? TAC_WORLD_ID
                                                                : scope->self;
    /* The spot of a value that the scenario gives is an element that is named after its field. */
    const bool is_starting_value =
        !scope->run->world->tick && effect->kind == TAC_EFFECT_WRITE && effect->spot.source;
    if ((scope->self != trace->subject && target != trace->subject) ||
        !(is_written(effect) || is_starting_value)) {
        tac_perform_one(scope, effect);
        return;
    }
    /* A planner's facts are bits, whose words would mean nothing to a reader. */
    const bool is_write = effect->kind == TAC_EFFECT_WRITE && effect->op <= TAC_WRITE_PUSH;
    tac_trace_step step =
        step_of(scope, is_write ? TAC_TRACE_WRITE : TAC_TRACE_ACTION, effect->spot);
    step.effect = effect;
    step.target = tac_trace_entity(scope->run->world, target);
    step.outcome = effect->kind == TAC_EFFECT_END && tac_world_ended(scope->run->world)
                       ? TAC_OUTCOME_IGNORED
                       : TAC_OUTCOME_APPLIED;

    /* A spawn's type and owner may read its index, and a sort's arguments are for each item. */
    const tac_expr *parts[4 + TAC_MAX_ARGUMENTS] = {effect->entity, effect->index};
    const bool reorders = tac_effect_reorders(effect);
    if (effect->kind != TAC_EFFECT_SPAWN) parts[2] = effect->value;
    if (!reorders) parts[3] = effect->count;
    for (int32_t a = 0; !reorders && a < tac_min(effect->argument_count, TAC_MAX_ARGUMENTS); a++)
        parts[4 + a] = effect->arguments[a];
    if (!tac_spot_has_tag(effect->spot, "take")) read_parts(scope, parts, TAC_COUNT(parts), &step);
    if (is_write) {
        tac_trace_write(scope, effect, step);
    } else if (reorders) {
        tac_trace_reorder(scope, effect, step);
    } else {
        tac_trace_add(trace, step);
        tac_perform_one(scope, effect);
    }
}

/* An <each> may become a test of its `when`, round a loop, round a test of its `where`. */
static bool holds_own_loop(const tac_effect *each)
{
    for (const tac_effect *inner = each->body; inner; inner = inner->next)
        if (inner->kind == TAC_EFFECT_LOOP && inner->spot.offset == each->spot.offset) return true;
    return each->kind == TAC_EFFECT_EACH;
}

/* Records an effect's condition, if a reader would know it. Returns whether it did. */
static bool add_condition(const tac_scope *scope, const tac_effect *effect)
{
    const tac_expr *when = effect->when;
    if (effect->kind == TAC_EFFECT_LOG && effect->value) {
        add_test(scope, effect->value, "assert", effect);
    } else if (tac_spot_has_tag(effect->spot, "trigger step on wake")) {
        /* Most of these tests are the loader's, so those are shown only when they pass. */
        const bool is_plain = !tac_readings_of(scope, when).count;
        if (is_plain && !tac_reading_of(scope, when).value) return false;
        add_test(scope, when, NULL, effect);
    } else if (when->spot.source && tac_spot_has_tag(effect->spot, "if")) {
        add_test(scope, when, "if", effect);
    } else if (when->spot.source && tac_spot_has_tag(effect->spot, "each")) {
        add_test(scope, when, holds_own_loop(effect) ? "when" : "where", effect);
    } else if (when->spot.source &&
               (is_written(effect) || tac_spot_has_tag(effect->spot, "call log"))) {
        add_test(scope, when, "when", effect);
    } else {
        return false;
    }
    return true;
}

bool tac_trace_effect(tac_scope *scope, const tac_effect *effect)
{
    tac_trace *trace = scope->run->vm.trace;
    tac_vm_at_line(&scope->run->vm, &effect->spot, true);
    const bool is_nested = effect->when && is_shown(scope) && add_condition(scope, effect);
    const bool holds = tac_evaluate_or(scope, effect->when, true);
    if (!holds && is_nested && effect->otherwise)
        tac_trace_add(trace, step_of(scope, TAC_TRACE_ELSE, effect->spot));
    trace->depth += is_nested;
    if (!holds) {
        perform_all(scope, effect->otherwise);
    } else if (effect->kind == TAC_EFFECT_EACH || effect->kind == TAC_EFFECT_LOOP) {
        perform_loop(scope, effect);
    } else if (effect->kind == TAC_EFFECT_IF || effect->kind == TAC_EFFECT_LOG) {
        tac_perform_one(scope, effect);
    } else if (effect->kind == TAC_EFFECT_LET) {
        if (is_shown(scope) && tac_spot_has_tag(effect->spot, "trigger"))
            add_test(scope, effect->value, NULL, effect);
        else if (is_shown(scope) && effect->name)
            add_let(scope, effect);
        tac_perform_one(scope, effect);
    } else {
        perform_deed(scope, effect);
    }
    trace->depth -= is_nested;
    return holds;
}
