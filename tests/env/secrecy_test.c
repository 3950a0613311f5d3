/* Nothing that a seat may not know reaches its observation or its mask. */
#include "trial.h"

#include "base/arrays.h"
#include "base/random.h"
#include "world/fog.h"

/* The engine's own hidden fields say which entities exist and who sees them, so they are left. */
static bool is_secret(const tac_schema *schema, const tac_layout *column, bool is_own, bool is_seen)
{
    if (column->field < TAC_MATCH_FIELD_COUNT ||
        (schema->has_fog && (uint32_t)(column->field - schema->fog_field) < 2))
        return false;
    return !is_seen || column->send == TAC_SEND_NONE || (column->send != TAC_SEND_ALL && !is_own);
}

/* Gives random values to all that the seat may not know, and removes some hidden entities. Returns
 * how many values it wrote. */
static int32_t scramble(tac_world *world, int32_t seat, tac_rng *rng)
{
    int32_t written = 0;
    for (int32_t t = 0; t < world->schema->types.count; t++) {
        const tac_type *type = &world->schema->types.items[t];
        for (int32_t row = 0; row < world->tables[t].rows; row++) {
            const tac_column *columns = world->tables[t].columns;
            const tac_entity id = columns[TAC_COLUMN_ID].values[row];
            const bool is_own = columns[TAC_COLUMN_OWNER].values[row] == seat;
            const bool is_seen = id == TAC_WORLD_ID || tac_world_shows(world, id, seat);
            for (int32_t c = 0; id && c < type->column_count; c++) {
                const tac_layout *column = &type->columns[c];
                if (!is_secret(world->schema, column, is_own, is_seen) ||
                    (c + 1 < type->column_count && column[1].is_items))
                    continue;
                const int32_t count = column->is_items ? columns[c - 1].values[row] : 1;
                for (int32_t i = 0; i < count; i++, written++)
                    columns[c].values[row * column->stride + i] =
                        tac_rng_between(rng, 0, tac_rng_next(rng) & 1 ? 9 : 64 * TAC_ONE);
            }
            if (id && !is_seen && tac_rng_next(rng) % 3 == 0) tac_world_remove(world, id);
        }
    }
    return written;
}

static void expect_no_leak(tac_content *content, const char *xml, const char *seats, int32_t rounds,
                           int32_t steps)
{
    trial t = trial_start(content, xml, seats, (tac_env_batch_desc){.seed = 2});
    tac_sim *copy = tac_sim_create_empty(content, false);
    tac_rng rng = {7};
    for (int32_t round = 0; round < rounds; round++) {
        trial_play(&t, steps);
        if (*t.out.terminated) continue;
        tac_sim_copy(copy, tac_env_batch_sim(t.batch, 0));
        cr_assert_gt(scramble(tac_sim_tamper(copy), 1, &rng), 0);
        cr_assert(glance_equals(t.env, glance_at(t.env, tac_sim_world(copy), 1), t.out.observations,
                                t.out.masks),
                  "round %d", round);
    }
    tac_sim_destroy(copy);
    trial_end(&t);
}

Test(secrecy, skirmish_shows_nothing_hidden)
{
    expect_no_leak(load_shipped("skirmish", "fords", NULL), NULL, "ac", 5, 6);
}

Test(secrecy, the_default_shows_no_hidden_card)
{
    expect_no_leak(load_shipped("cards", NULL, NULL), NULL, "acc", 20, 3);
}

/* Wanderers pass in and out of sight, and each has a secret of every kind. */
static const char wanderers[] =
    "<game seat-type='player'><components>"
    "<component name='Mind' requires='Position'><field name='plan' type='int' send='owner'/>"
    "<field name='luck' type='int' send='none'/><field name='friend' type='entity'/>"
    "<set field='plan' to='random(9)'/><set field='luck' to='random(9)'/>"
    "<set field='friend' to='best(m in Mind, random())'/>"
    "<set field='Position.x' to='clamp(Position.x + random(-2.0, 2.0), 0, "
    "15)'/></component></components>"
    "<types><type name='player'><component class='LastSeen'/></type><type name='walker'><component "
    "class='Mind'/>"
    "%s</type></types><commands><command name='guess'><units/><arg name='whom' type='entity'/>"
    "<require test='whom.Mind.plan + Mind.luck &lt; 4 or Mind.friend.Mind.plan > 5'/>"
    "<require test='whom.Mind.plan &lt; 4 or Mind.friend.Mind.plan > 5'/></command>"
    "<command name='peek'><require test='sum(m in Mind, m.Mind.luck + m.Mind.plan) %% 2 = "
    "0'/><require test='sum(m in Mind, m.Mind.plan) %% 2 = 0'/></command>"
    "<command name='glimpse'><do command='peek'/></command></commands>"
    "<scenario name='s' min-seats='2'><spawn type='walker' count='4' per-seat='true'>"
    "<component class='Position'><x value='random(15.0)'/></component></spawn></scenario></game>";

/* Each of these tries to read a secret in one way. None may hide another's leak. */
static const char *const prying[] = {
    "<globals name='g'><feature name='f' value='sum(m in Mind, m.Mind.plan)'/></globals>"
    "<actions name='a'/>",
    "<planes name='p' width='16' height='1'><feature name='f' value='Mind.luck'/></planes>"
    "<actions name='a'/>",
    "<planes name='p' width='16' height='1' x='sum(m in Mind, m.Mind.luck) % 3'>"
    "<feature name='f' value='1'/></planes><actions name='a'/>",
    "<entities name='e' max='8' by='Mind.plan'><feature name='f' value='Mind.friend.Position.x'/>"
    "</entities><actions name='a'/>",
    "<entities name='e' max='8' where='Mind.luck &lt; 5'/><actions name='a'/>",
    "<entities name='e' max='8'/><actions name='a' per='e'><choose name='w' among='e'>"
    "<action command='guess'><whom value='w'/></action></choose></actions>",
    "<entities name='e' max='8'/><actions name='a' per='e' where='Mind.luck &lt; 5'>"
    "<action command='guess'><whom value='self'/></action></actions>",
    "<entities name='e' max='8'/><actions name='a'><action command='peek'/></actions>",
    "<entities name='e' max='8'/><actions name='a'><action command='glimpse'/></actions>",
};

Test(secrecy, no_expression_can_pry)
{
    const char *const fogs[] = {"", "<component class='Seen'><remembered value='true'/></component>"
                                    "<component class='Vision'><range value='2'/></component>"};
    for (int32_t i = 0; i < 2 * TAC_COUNT(prying); i++) {
        tac_buffer game = {0};
        tac_buffer xml = {0};
        tac_buffer_print(&game, wanderers, fogs[i % 2]);
        tac_buffer_print(&xml, "<environment>%s</environment>", prying[i / 2]);
        expect_no_leak(load_xml(tac_buffer_text(&game)), tac_buffer_text(&xml), "ai", 12, 2);
        tac_buffer_free(&game);
        tac_buffer_free(&xml);
    }
}

Test(secrecy, what_is_only_remembered_is_shown_but_cannot_be_a_target)
{
    trial t = trial_start(
        load_xml(
            "<game seat-type='player'><types><type name='player'><component "
            "class='LastSeen'/></type>"
            "<type name='scout'><component class='Seen'/><component class='Vision'><range "
            "value='5'/>"
            "</component><component class='Motion'><vx value='1'/></component></type><type "
            "name='fort'>"
            "<component class='Seen'><remembered "
            "value='true'/></component></type></types><commands>"
            "<command name='shell'><arg name='at' type='entity'/></command></commands>"
            "<scenario name='s' min-seats='2'><spawn type='scout' owner='1'/><spawn type='fort' "
            "owner='2'>"
            "<component class='Position'><x value='20'/></component></spawn></scenario></game>"),
        "<environment frame-skip='10'><entities name='e' in='fort' max='1'>"
        "<feature name='seen' value='sees(me, self)'/></entities><actions name='a'><choose "
        "name='f' among='e'>"
        "<action command='shell'><at value='f'/></action></choose></actions></environment>",
        "ai", (tac_env_batch_desc){0});
    const char *const expected[] = {"000", "111", "100"}; /* present, seen and allowed */
    for (int32_t step = 0; step < TAC_COUNT(expected); step++) {
        trial_step(&t);
        const char found[] = {(char)('0' + (int)t.out.observations[0]),
                              (char)('0' + (int)t.out.observations[1]),
                              (char)('0' + t.out.masks[1]), 0};
        cr_assert_str_eq(found, expected[step]);
    }
    trial_end(&t);
}
