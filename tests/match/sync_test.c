/* The sync test, against planted components whose caches survive a rollback wrongly. */
#include "games.h"
#include "support/game.h"

typedef struct memo {
    int32_t tick, value;
} memo;

static void *create_memo(void) { return calloc(1, sizeof(memo)); }

/* It keeps a square until the tick moves on, which is right as long as time only goes forward. */
static void trust_time(tac_step *step, const tac_rows *rows)
{
    memo *m = tac_step_cache(step);
    int32_t tick = tac_step_tick(step);
    if (tick > m->tick) *m = (memo){tick, tick * tick};
    for (int32_t row = 0; row < rows->count; row++) rows->fields[0].values[row] = m->value;
}

/* It remembers that something has happened, which a rollback may take back. */
static void latch(tac_step *step, const tac_rows *rows)
{
    memo *m = tac_step_cache(step);
    m->value |= tac_step_tick(step) >= 20;
    for (int32_t row = 0; row < rows->count; row++) rows->fields[0].values[row] = m->value;
}

static void check_time(tac_step *step, const tac_rows *rows)
{
    memo *m = tac_step_cache(step);
    int32_t tick = tac_step_tick(step);
    if (tick != m->tick) *m = (memo){tick, tick * tick};
    for (int32_t row = 0; row < rows->count; row++) rows->fields[0].values[row] = m->value;
}

static const tac_field_desc fields[] = {{"value", TAC_INT}};
static const tac_use uses[] = {{"Planted.value", TAC_WRITE}};

#define PLANT(name, function)                                                                      \
    static const tac_component_desc name = {"Planted",                                             \
                                            1,                                                     \
                                            .fields = fields,                                      \
                                            .field_count = 1,                                      \
                                            .uses = uses,                                          \
                                            .use_count = 1,                                        \
                                            .update = (function),                                  \
                                            .create_cache = create_memo,                           \
                                            .destroy_cache = free}
PLANT(trusting, trust_time);
PLANT(latching, latch);
PLANT(checking, check_time);

/* Echo copies the planted value to an entity with a lower id, so its field is the first to differ
 * at the end of a tick. */
static tac_match *start(const tac_component_desc *planted, int32_t ticks)
{
    tac_error error;
    tac_content *content =
        try_xml("<game><components><component name='Echo'><field name='n' type='int'/>"
                "<set field='n' to='@thing.Planted.value'/></component></components>"
                "<commands><command name='add'><spawn type='echo'/></command></commands>"
                "<types><type name='echo'><component class='Echo'/></type>"
                "<type name='thing'><component class='Planted'/></type></types>"
                "<scenario name='s'><spawn type='echo'/><spawn type='thing' name='thing'/>"
                "</scenario></game>",
                (tac_content_desc){.natives = {&planted, 1}}, &error);
    cr_assert(content, "%s", error.message);
    tac_match *match = start_match(content, 1, 1);
    tac_match_add_sync_test(match, ticks);
    return match;
}

static const tac_content *content_of(tac_match *match)
{
    return tac_sim_content(tac_match_sim(match));
}

static void stop(tac_match *match)
{
    const tac_content *content = content_of(match);
    tac_match_destroy(match);
    tac_content_destroy((tac_content *)content);
}

static void expect_fault(tac_match *match, int32_t found_at, int32_t tick, const char *expected,
                         const char *actual)
{
    step_to(match, found_at - 1);
    cr_assert_null(tac_match_poll(match));
    step_to(match, found_at + 5);
    const tac_report *report = tac_match_poll(match);
    cr_assert(report && !tac_report_ok(report));
    cr_assert(strstr(tac_report_json(report), "\"component\": \"Planted\", \"kind\": \"rollback\""),
              "%s", tac_report_json(report));
    const tac_difference *d = tac_report_difference(report);
    cr_assert(d->tick == tick && d->entity == 2, "%s", tac_report_text(report));
    cr_assert_str_eq(d->component, "Planted");
    cr_assert_str_eq(d->field, "value");
    cr_assert_str_eq(d->expected, expected);
    cr_assert_str_eq(d->actual, actual);
    cr_assert_null(tac_match_poll(match));
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_DESYNCS), 1);
}

Test(sync, a_cache_that_trusts_time_is_named_though_the_twin_misses_it)
{
    tac_match *match = start(&trusting, 4);
    cr_assert(tac_match_add_twin(match, NULL));
    expect_fault(match, 3, 1, "1", "9");
    stop(match);
}

Test(sync, a_latch_is_named_with_the_first_tick_that_differs)
{
    tac_match *match = start(&latching, 8);
    expect_fault(match, 21, 14, "0", "1");
    stop(match);
}

Test(sync, a_cache_that_checks_itself_passes_through_commands_and_a_restore)
{
    tac_match *match = start(&checking, 8);
    tac_match *other = start_match(content_of(match), 1, 1);
    step_to(other, 12);
    for (int32_t i = 0; i < 12; i++) step_with(match, 1, "add");
    tac_sim_copy(tac_match_sim(match), tac_match_sim(other));
    step_to(match, 40);
    cr_assert_null(tac_match_poll(match));
    tac_match_destroy(other);
    stop(match);
}
