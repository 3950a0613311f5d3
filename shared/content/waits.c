/* Reading and evaluating <game waits>. */
#include "content/waits.h"

#include "content/content.h"
#include "content/loader/loader.h"
#include "logic/walk.h"

const tac_expr *tac_read_waits(tac_loader *loader)
{
    /* A finished model takes no new text from the expression, so the schema does not change. */
    TAC_ASSERT(loader->model->is_finished);
    tac_text text = tac_xml_get(loader->root, "waits");
    if (!text.text) return NULL;
    tac_environment env = {loader->resolver, true,
                           "start from world, from an @name, from seat(1) or from a search",
                           .site = "waits"};
    const tac_expr *test = tac_parse(&env, text, (tac_shape){TAC_BOOL});
    if (env.draws)
        TAC_MISTAKE(loader, text.spot,
                    "'waits' cannot draw a random number; have a rule draw it into a field");
    if (test && test->reads_self)
        TAC_MISTAKE(loader, text.spot,
                    "'waits' is for the whole match, so it has no owner or seat; write seat(1)");
    if (loader->inputs.count)
        TAC_MISTAKE(loader, text.spot,
                    "a game that waits cannot have inputs, since those act on every tick while "
                    "they are held; use commands, or remove 'waits'");
    else if (loader->model->rules.prediction.settings.predicts != TAC_PREDICTS_NONE)
        TAC_MISTAKE(loader, text.spot,
                    "a game that waits cannot be predicted, since its next tick may never come; "
                    "give it predicts=\"none\", or remove 'waits'");
    return test;
}

/* A new entity is hidden from all 64 seats, even those that the match lacks, until fog has been
 * worked out for it. In a match of 64 seats, one with no owner may be so for good. */
static bool has_unseen_spawn(const tac_world *world)
{
    const tac_schema *schema = world->schema;
    const bool is_full = tac_world_seat_count(world) == TAC_MAX_SEATS;
    for (int32_t type = 1; schema->has_fog && type < schema->types.count; type++) {
        const tac_table *table = &world->tables[type];
        const tac_column *fog = tac_world_column(world, type, schema->fog_field);
        for (int32_t row = 0; fog && row < table->rows; row++)
            if ((fog[0].values[row] & fog[1].values[row]) == -1 &&
                (!is_full || table->columns[TAC_COLUMN_OWNER].values[row]))
                return true;
    }
    return false;
}

/* The expression has a run of its own, so that it cannot disturb the simulation's caches or
 * reports. Evaluating writes nothing, so the cast does not let the world change. */
bool tac_content_waits(const tac_content *content, const tac_world *world)
{
    const tac_expr *test = tac_content_waits_rule(content);
    if (!test || !world->tick || tac_world_ended(world)) return false;
    tac_run run;
    tac_run_init(&run, tac_content_rules(content), (tac_world *)world, 0, false);
    bool waits = tac_evaluate(&(tac_scope){&run}, test);
    tac_run_free(&run);
    return waits && !has_unseen_spawn(world);
}
