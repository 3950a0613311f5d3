/* Loops and searches over lists and ranges, and shuffling, sorting and taking. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"

/* The entities 1 to 6 stand at x = 0, 10, 20 and so on, and each runs the effects. */
#define GAME(effects) START effects END
#define START                                                                                      \
    "<game><enum name='suit' values='clubs hearts spades'/><components><component name='A' "       \
    "requires='Position'><field name='l' type='int' max='8' default='5, 2, 7, 2'/><field "         \
    "name='out' type='int' max='16'/><field name='n' type='int'/><field name='f' "                 \
    "type='fixed'/><field name='who' type='entity' max='4' default='none'/><field name='e' "       \
    "type='entity'/><field name='tiers' type='int' max='3' shared='true' default='9, 8'/>"
#define END                                                                                        \
    "</component></components><types><type name='t'><component class='A'/></type><type "           \
    "name='u'><component class='A'><tiers value='1, 2, 3'/></component></type></types><scenario "  \
    "name='s'><spawn type='t' count='6'><component class='Position'><x value='10 * "               \
    "index'/></component><component class='A'><who value='entity(6), entity(99), entity(2), "      \
    "entity(4)'/></component></spawn></scenario></game>"

/* The list `out` as decimal digits. */
#define OUT_IS(digits)                                                                             \
    "sum(i in range(length(entity(1).A.out)), entity(1).A.out[i] * if(i = 0, 100000, if(i = 1, "   \
    "10000, if(i = 2, 1000, if(i = 3, 100, if(i = 4, 10, 1)))))) = " digits

Test(lists, searches_give_what_the_manual_says)
{
    static const char *const truths[] = {
        "count(c in A.l) = 4 and count(c in A.l where c = 2) = 2 and count(c in A.out) = 0",
        "sum(c in A.l, c) = 16 and sum(c in A.l where c > 2, c * 0.5) = 6",
        "best(c in A.l, c) = 7 and best(c in A.l, -c) = 2 and best(c in A.l where c > 9, c) = 0",
        "best(c in A.l, c % 2) = 5 and best(i in range(length(A.l)), -A.l[i]) = 1",
        "best(i in range(3, 9), i % 4) = 3 and best(i in range(0), 1) = -1 and best(i in range(5, "
        "2), 1) = -1",
        "sum(i in range(-2, 3), i * i) = 10 and count(i in range(A.l[0])) = 5",
        "sum(i in range(4), sum(j in range(i), j + 1)) = 10",
        "count(i in range(2147483640, 2147483647)) = 7",
        "sum(c in entity(3).A.l, c) = 16 and count(c in entity(99).A.l) = 0",
        "sum(c in A.tiers, c) = 17 and sum(c in u.A.tiers, c) = 6 and u.A.tiers[2] = 3 and "
        "u.A.tiers[3] = 0",
        "length(self.type.A.tiers) = 2 and find(u.A.tiers, 3) = 2 and not contains(u.A.tiers, 9)",
        "sum(c in A.l, c * 10000.0) / 16 = 10000 and best(c in A.l, c * 10000.0 * 10000) = 7",
        "nearest(w in A.who at (0, 0)) = entity(2) and nearest(w in A.who at (20, 0)) = entity(2)",
        "nearest(w in A.who within 9 at (0, 0)) = none and count(w in A.who within 20 of "
        "entity(4)) = 3",
        "count(w in A.who within 99 of entity(99)) = 0 and count(w in A.who) = 4",
        "count(z in t where count(w in z.A.who where w = z) > 0) = 3",
        "sum(c in nearest(z in t where z != self).A.l, c + count(z in t)) = 40",
        "0 < count(i in range(200) where chance(0.5)) < 200",
        "int(suit(2)) = 2 and suit(1) = hearts and suit(3) = clubs and suit(-1) = clubs and "
        "int(A.n = 0) = 1",
    };
    for (int32_t i = 0; i < TAC_COUNT(truths); i++) {
        tac_buffer xml = {0};
        tac_buffer_print(&xml, GAME("<set field='n' to='1' when='%s'/>"), truths[i]);

        tac_buffer labelled = {0};
        tac_buffer_print(&labelled, "count(z in t where z.A.n = 1) = 6 <!-- %s -->", truths[i]);
        EXPECT_AFTER(tac_buffer_text(&xml), 1, tac_buffer_text(&labelled));
        tac_buffer_free(&labelled);
        tac_buffer_free(&xml);
    }
}

Test(lists, each_goes_through_the_items_as_they_were)
{
    EXPECT_AFTER(GAME("<each name='c' in='A.l' index='i'><push field='out' value='c + i'/><erase "
                      "field='l' index='0'/><push field='l' value='1'/></each>"),
                 1, OUT_IS("539500"), "sum(c in entity(6).A.l, c) = 4");
    EXPECT_AFTER(
        GAME("<each name='k' in='range(A.n + 3, A.n + 7)' index='i' where='k != 4'><add field='n' "
             "value='1'/><push field='out' value='k'/><push field='out' value='i'/></each>"),
        1, OUT_IS("305263"));
    EXPECT_AFTER(
        GAME("<each name='w' in='A.who' within='15'><add field='w.A.n' value='1'/></each>"), 1,
        "entity(2).A.n = 3 and entity(4).A.n = 3 and entity(6).A.n = 2 and entity(1).A.n = 0");
    EXPECT_AFTER(
        GAME("<each name='i' in='range(8)'><push field='out' value='random(1000000)'/></each>"), 1,
        "count(c in entity(1).A.out where count(d in entity(1).A.out where d = c) = 1) = 8");
}

Test(lists, a_computed_range_is_cut_and_reported)
{
    for (int walks = 0; walks < 2; walks++) {
        tac_sim *sim = start_sim(
            load_xml(GAME(
                "\n<set field='n' to='count(i in range(id(self) + 65533))' when='id(self) > 2'/>")),
            1, 2);
        if (walks) tac_sim_walk_trees(sim);
        run_ticks(sim, 1);
        EXPECT(sim, "entity(3).A.n = 65536 and entity(6).A.n = 65536");
        const tac_overflows *cuts = tac_sim_overflows(sim);
        cr_assert(cuts->count == 1 && cuts->items->is_range && cuts->items->line == 2 &&
                  cuts->items->entity == 4);
        end_sim(sim);
    }
}

Test(lists, sorting_is_stable_and_ascending)
{
#define COPIED "<each name='c' in='A.l'><push field='out' value='c'/></each>"
    EXPECT_AFTER(GAME("<sort field='l'/>" COPIED), 1, OUT_IS("225700"));
    EXPECT_AFTER(GAME("<sort field='l' name='c' by='-(c % 2)'/>" COPIED), 1, OUT_IS("572200"));
    EXPECT_AFTER(GAME("<sort field='l' name='c' by='(4 - c) * 30000.0 * 3'/>" COPIED), 1,
                 OUT_IS("752200"));
}

Test(lists, taking_removes_the_item)
{
    EXPECT_AFTER(
        GAME("<take name='a' field='l'/><take name='b' field='l' index='0'/><take name='k' "
             "field='l' index='7'/><take name='d' field='out'/><push field='out' value='a'/><push "
             "field='out' value='b'/><push field='out' value='k + d'/>" COPIED),
        1, OUT_IS("250270"));
}

/* With 6,000 shuffles of three items, each order's count has a standard deviation of 29. */
Test(lists, every_order_is_as_likely_as_any_other)
{
    EXPECT_AFTER("<game><components><component name='A'><field name='l' type='int' max='3' "
                 "default='0, 1, 2'/><shuffle field='l'/></component></components><types><type "
                 "name='t'><component class='A'/></type></types><scenario name='s'><spawn type='t' "
                 "count='6000'/></scenario></game>",
                 1,
                 "count(k in range(9) where 880 < count(z in t where z.A.l[0] * 3 + z.A.l[1] = k) "
                 "< 1120) = 6",
                 "count(z in t where sum(c in z.A.l, c * c) != 5) = 0");
}

static const char cards[] =
    "<game seat-type='player'><components><component name='Deck'><field name='cards' type='int' "
    "max='52'/></component></components>"
    "<world><component class='Deck'/></world><types><type name='player'><component "
    "class='Deck'/></type></types>"
    "<procedure name='draw' of='to'><take name='c' field='world.Deck.cards'/><push field='to' "
    "value='c'/></procedure>"
    "<commands><command name='draw'><shuffle field='world.Deck.cards'/><call procedure='draw'><to "
    "value='Deck.cards'/></call></command>"
    "<command name='never'><require test='false'/></command>"
    "<command name='cheat'><do command='draw'/><do command='never'/></command></commands>"
    "<scenario name='s'><trigger at='1'><each name='c' in='range(1, 53)'><push "
    "field='world.Deck.cards' value='c'/></each><shuffle field='world.Deck.cards'/>"
    "<each name='p' in='player'><each name='i' in='range(7)'><call procedure='draw'><to "
    "value='p.Deck.cards'/></call></each></each></trigger></scenario></game>";

#define EACH_CARD_ONCE                                                                             \
    "count(c in range(1, 53) where count(z in Deck where contains(z.Deck.cards, c)) + "            \
    "int(contains(world.Deck.cards, c)) = 1) = 52"

Test(lists, no_card_is_dealt_twice)
{
    EXPECT_AFTER(cards, 1, EACH_CARD_ONCE,
                 "length(seat(1).Deck.cards) = 7 and length(world.Deck.cards) = 38");
    tac_sim *sim = start_sim(load_xml(cards), 1, 2);
    run_ticks(sim, 1);
    step_script(sim, 2, "draw\ndraw");
    EXPECT(sim, EACH_CARD_ONCE " and length(seat(2).Deck.cards) = 9");

    tac_sim *idle = start_sim(tac_sim_content(sim), 1, 2);
    tac_sim_copy(idle, sim);
    run_ticks(idle, 1);
    cr_assert(step_script(sim, 1, "cheat"));
    cr_assert_eq(tac_sim_hash(sim), tac_sim_hash(idle), "a refused macro has left a trace");
    tac_sim_destroy(idle);
    end_sim(sim);
}

Test(lists, new_words_give_way_to_a_games_own)
{
    EXPECT_AFTER(
        "<game><enum name='vector' values='a b'/><enum name='direction' values='up down'/><enum "
        "name='sign' values='p q'/>"
        "<function name='dot' of='a'>a + 1</function><function name='range' of='a'>2 * a</function>"
        "<components><component name='range'><field name='v' type='vector' default='b'/><field "
        "name='m' type='enum' values='idle d'/><field name='n' type='int'/><field name='xy' "
        "type='int' default='4'/><field name='x' type='fixed'/><field name='y' type='fixed'/>"
        "<let name='dx' value='1.0'/><let name='dy' value='2.0'/><set field='m' to='if(range.m != "
        "d, d, idle)'/>"
        "<set field='n' to='dot(range(count(z in range))) + sign(-5) + range.xy + "
        "int(direction(1))'/><each name='z' in='not-yet'><add field='n' "
        "value='100'/></each></component></components>"
        "<types><type name='not-yet'><component class='range'/></type></types><scenario "
        "name='s'><spawn type='not-yet'/></scenario></game>",
        1, "entity(1).range.n = 107 and entity(1).range.v = b and entity(1).range.m = d");
}
