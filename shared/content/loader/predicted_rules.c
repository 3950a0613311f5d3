/* Finding what the rules that are predicted from a view write, and warning where they read
 * something that a mirror is not sent. */
#include "content/loader/loader.h"
#include "logic/deciders/orders.h"

/* The state of a visit to every predicted rule. */
typedef struct survey {
    tac_loader *loader;
    const tac_rules *rules;
    const tac_field_decl **fields; /* by number */
    bool *written;                 /* by field */
    const char *reader;            /* the name of the component or command that is being visited */
    tac_source_span spot;          /* for a warning about something that has no place of its own */
    tac_ints warned;               /* the fields that this reader has been warned of */
    bool has_warned_of_draws;
} survey;

static void link_copies(tac_loader *loader, const survey *s)
{
    const tac_schema *schema = loader->schema;
    int32_t *copied = TAC_ARENA_NEW(loader->arena, int32_t, schema->fields.count);
    for (int32_t f = 0; f < schema->fields.count; f++) {
        const char *name = s->fields[f]->copies;
        const tac_field_decl *source = name ? tac_find_field(loader->resolver, name, NULL) : NULL;
        copied[f] = source && !source->field.shared && !source->field.max ? source->number : -1;
    }
    loader->model->rules.prediction.copied = copied;
}

/* --- Visiting the predicted rules. */

static void begin_reader(survey *s, const char *name, tac_source_span spot)
{
    s->reader = name;
    s->spot = spot.source ? spot : s->loader->root->spot;
    s->warned.count = 0;
    s->has_warned_of_draws = false;
}

static bool is_marked_anywhere(const tac_rules *rules, int32_t number)
{
    const tac_component *component = &rules->schema->components.items[number];
    for (int32_t i = 0; i < component->type_count; i++)
        if (tac_is_marked(rules, component->types[i], number)) return true;
    return false;
}

/* A client never tests whether an order that is not predicted has ended. */
static void visit_orders(const tac_orders *orders, const tac_visitor *visitor)
{
    for (const tac_order *order = orders->orders; order < orders->orders + orders->order_count;
         order++) {
        const tac_task *task = &order->task;
        tac_expr_visit(order->ready, visitor);
        tac_effects_visit(task->enter, visitor);
        tac_effects_visit(task->during, visitor);
        tac_effects_visit(task->exit, visitor);
        if (!order->is_predicted) continue;
        tac_expr_visit(task->until, visitor);
        tac_expr_visit(task->fails, visitor);
        tac_expr_visit(task->duration, visitor);
        tac_effects_visit(task->done, visitor);
    }
}

static void visit_stage(const tac_rules *rules, const tac_stage *stage, const tac_visitor *visitor)
{
    const tac_component *component = &rules->schema->components.items[stage->component];
    for (int32_t i = 0; i < component->type_count; i++)
        if (stage->activations[i].rule &&
            tac_is_marked(rules, component->types[i], stage->component))
            tac_expr_visit(stage->activations[i].rule->rule, visitor);
    if (stage->decider && stage->decider->class == &tac_orders_class)
        visit_orders(stage->decider->data, visitor);
    else
        tac_stage_visit(stage, visitor);
}

static void visit_component(survey *s, const tac_component_decl *component,
                            const tac_visitor *visitor)
{
    const tac_rules *rules = s->rules;
    if (rules->stage_of[component->number] >= 0)
        visit_stage(rules, &rules->stages[rules->stage_of[component->number]], visitor);
    for (const tac_event_rule *event = rules->events; event < rules->events + rules->event_count;
         event++) {
        for (int32_t h = 0; h < event->handler_count; h++) {
            if (event->handlers[h].component != component->number) continue;
            tac_effects_visit(event->handlers[h].effect, visitor);
            tac_expr_visit(event->handlers[h].within, visitor);
        }
    }
}

typedef void stage_check(survey *s, const tac_stage *stage);

/* Calls the visitor for each tree, and `check` for the stage of each component, that is
 * predicted. */
static void visit_predicted(survey *s, const tac_visitor *visitor, stage_check *check)
{
    const tac_model *model = s->loader->model;
    const tac_rules *rules = s->rules;
    for (int32_t c = 0; c < model->components.count; c++) {
        const tac_component_decl *component = &model->components.items[c];
        if (component->number < 0 || !is_marked_anywhere(rules, component->number)) continue;
        begin_reader(s, component->name,
                     component->node ? component->node->spot : (tac_source_span){0});
        if (rules->stage_of[component->number] >= 0)
            check(s, &rules->stages[rules->stage_of[component->number]]);
        visit_component(s, component, visitor);
    }
    for (int32_t kind = 0; kind < rules->schema->commands.count; kind++) {
        const tac_command_rule *command = &rules->commands[kind];
        if (!command->is_predicted) continue;
        begin_reader(s, rules->schema->commands.items[kind].name, (tac_source_span){0});
        tac_rules_visit_command(rules, kind, visitor);
        for (int32_t i = 0; i < command->step_count; i++)
            tac_rules_visit_command(rules, command->steps[i].kind, visitor);
    }
}

/* --- What they write. */

static void note_write(void *context, const tac_effect *effect)
{
    if (effect->kind == TAC_EFFECT_WRITE && effect->field >= 0)
        ((survey *)context)->written[effect->field] = true;
}

static bool is_write(tac_access access)
{
    return access == TAC_WRITE || access == TAC_WRITE_OTHERS || access == TAC_WRITE_WORLD;
}

static void note_stage_writes(survey *s, const tac_stage *stage)
{
    const tac_component *component = &s->rules->schema->components.items[stage->component];
    for (int32_t f = 0; stage->decider && f < component->field_count; f++)
        s->written[component->first_field + f] = true;
    for (int32_t u = 0; stage->native && u < stage->native->use_count; u++)
        if (stage->uses[u] >= 0 && is_write(stage->native->uses[u].access))
            s->written[stage->uses[u]] = true;
}

/* --- What they read. */

/* Whether the entity is self or self's seat, which a predicting client owns. */
static bool is_own(const tac_expr *entity)
{
    if (!entity || entity->node == TAC_NODE_SELF) return true;
    if (entity->node != TAC_NODE_ITEM || entity->value != TAC_MATCH_ENTITIES) return false;
    const tac_expr *index = entity->operands[1];
    return tac_expr_is_op(index, TAC_OP_SUBTRACT) && index->operands[0]->node == TAC_NODE_OWNER &&
           is_own(index->operands[0]->operands[0]);
}

static void check_field(survey *s, int32_t number, bool own, tac_source_span spot)
{
    const tac_schema *schema = s->rules->schema;
    const tac_field *field = &schema->fields.items[number];
    const tac_field_decl *decl = s->fields[number];
    const bool is_owners = field->send == TAC_SEND_OWNER || field->send == TAC_SEND_TEAM;
    if (field->send == TAC_SEND_ALL || (is_owners && own) || decl->is_estimated ||
        tac_ints_contain(s->warned, number))
        return;
    /* Whatever a view holds is in sight, which is what zeros say. */
    if (schema->has_fog && (number == schema->fog_field || number == schema->fog_field + 1)) return;
    const char *component = schema->components.items[field->component].name;
    if (!spot.source) spot = s->spot;
    TAC_APPEND(s->warned, number);
    if (is_owners) {
        tac_mistakes_warning(s->loader->report, spot,
                             "%s is predicted, but reads %s.%s of an entity that may not be the "
                             "player's own, where a mirror has zero",
                             s->reader, component, field->name);
    } else if (decl->is_from_xml) {
        tac_mistakes_warning(s->loader->report, spot,
                             "%s is predicted, but reads %s.%s, which a mirror is not sent; give "
                             "the field send=\"owner\", or predict=\"true\" to use the client's "
                             "own estimate",
                             s->reader, component, field->name);
    } else if (!s->written[number]) {
        tac_mistakes_warning(s->loader->report, spot,
                             "%s is predicted, but depends on %s.%s, which a mirror is not sent "
                             "and no predicted rule sets",
                             s->reader, component, field->name);
    }
}

static void check_read(void *context, const tac_expr *expr)
{
    survey *s = context;
    if (tac_expr_reads_field(expr) && expr->value >= 0)
        check_field(s, expr->value, is_own(expr->operands[0]), expr->spot);
    if (expr->node != TAC_NODE_KEY || s->has_warned_of_draws) return;
    s->has_warned_of_draws = true;
    tac_mistakes_warning(s->loader->report, expr->spot.source ? expr->spot : s->spot,
                         "%s is predicted, but draws random numbers, and a mirror is not sent the "
                         "seed",
                         s->reader);
}

static void check_stage(survey *s, const tac_stage *stage)
{
    if (stage->decider && stage->decider->class != &tac_orders_class)
        tac_mistakes_warning(s->loader->report, s->spot,
                             "%s is predicted, but a mirror is not sent its memory, so a client "
                             "that guesses wrongly may stay wrong",
                             s->reader);
    for (int32_t u = 0; stage->native && u < stage->native->use_count; u++) {
        tac_access access = stage->native->uses[u].access;
        if (stage->uses[u] >= 0 && access != TAC_WRITE_OTHERS)
            check_field(s, stage->uses[u], access == TAC_READ || access == TAC_WRITE, s->spot);
    }
}

void tac_survey_predicted_rules(tac_loader *loader)
{
    tac_model *model = loader->model;
    int32_t field_count = loader->schema->fields.count;
    survey s = {loader, &model->rules, tac_allocate((size_t)field_count, sizeof *s.fields),
                TAC_ARENA_NEW(loader->arena, bool, field_count)};
    for (int32_t c = 0; c < model->components.count; c++) {
        const tac_component_decl *component = &model->components.items[c];
        for (int32_t f = 0; component->number >= 0 && f < component->field_count; f++)
            s.fields[component->fields[f].number] = &component->fields[f];
    }
    link_copies(loader, &s);
    visit_predicted(&s, &(tac_visitor){NULL, note_write, &s}, note_stage_writes);
    visit_predicted(&s, &(tac_visitor){check_read, NULL, &s, .skips_logs = true}, check_stage);
    model->rules.prediction.written = s.written;
    TAC_FREE(s.fields, s.warned.items);
}
