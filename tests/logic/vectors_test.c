/* Vectors: their arithmetic, how they are written, and that they cost no more than their halves. */
#include <criterion/criterion.h>
#include <math.h>

#include "logic/rules.h"
#include "support/game.h"

/* The entities 1 to 6 stand at x = 0, 10, 20 and so on, and each runs the effects. */
#define GAME(effects) START effects END
#define START                                                                                      \
    "<game><function name='twice' of='v'>v + v</function><events><event name='push'><arg "         \
    "name='by' type='vector' default='7, 8'/></event></events><components><component name='A' "    \
    "requires='Motion'><field name='v' type='vector' default='3, 4'/><field name='w' "             \
    "type='vector'/><field name='n' type='int'/><field name='size' type='vector' shared='true' "   \
    "default='1, 1'/><field name='path' type='vector' max='4' default='9, 1, vector(2, 3)'/>"
#define END                                                                                        \
    "</component></components><types><type name='t'><component class='A'><size value='2, "         \
    "0.5'/></component></type></types><scenario name='s'><spawn type='t' count='6'><component "    \
    "class='Position'><xy value='10 * index, 1'/></component></spawn></scenario></game>"

Test(vectors, expressions_give_what_the_manual_says)
{
    static const char *const truths[] = {
        "A.v.x = 3 and A.v_y = 4 and A.v = A.v_xy and A.v != vector(3, 5) and not A.v != vector(3, "
        "4)",
        "A.v + vector(1, 1) = vector(4, 5) and A.v - A.size = vector(1, 3.5) and -A.v = vector(-3, "
        "-4)",
        "A.v * 2 = twice(A.v) and 0.5 * A.v = vector(1.5, 2) and A.v / 2 = vector(1.5, 2)",
        "length(A.v) = 5 and dot(A.v, vector(2, 1)) = 10 and cross(A.v, vector(2, 1)) = -5",
        "distance(A.v, vector(6, 8)) = 5 and distance(A.v) = 5 and distance(self, Position.xy + "
        "A.v) = 5 and distance(Position.xy, self) = 0",
        "normalize(A.w) = A.w and normalize(vector(0, -0.0001)) = vector(0, -1) and "
        "normalize(vector(30000, 0) * 9) = vector(1, 0)",
        "limit(A.v, 5) = A.v and limit(vector(0, 9), 2) = vector(0, 2) and limit(A.v, -1) = A.w",
        "angle(A.v) = atan2(4, 3) and direction(0.5) = vector(cos(0.5), sin(0.5)) and "
        "distance(rotate(A.v, pi() / 2), vector(-4, 3)) < 0.001",
        "if(A.n = 0, A.v, A.w) = A.v and t.A.size = vector(2, 0.5) and Motion.v = A.w",
        "sum(z in t, z.Position.xy) = vector(150, 6) and sum(p in A.path, p) = vector(11, 4)",
        "count(z in t within 5 at A.v * 2) = 0 and count(z in t within 10 at (A.v + A.v) - "
        "vector(-4, 7)) = 3",
        "A.path[1] = vector(2, 3) and length(A.path) = 2 and find(A.path, vector(2, 3)) = 1 and "
        "not contains(A.path, vector(2, 1))",
        "nearest(p in A.path at A.v) = vector(2, 3) and best(p in A.path, p.x) = vector(9, 1) and "
        "sum(x in A.path.x, x) = 11",
        "not blocked(A.v) and not blocked(A.v, A.size) and ray_hit(self, A.v) = none and "
        "ray_distance(A.w, A.v) = 5 and reachable(A.v, A.w)",
    };
    for (int32_t i = 0; i < TAC_COUNT(truths); i++) {
        tac_buffer xml = {0};
        tac_buffer labelled = {0};
        tac_buffer_print(&xml, GAME("<set field='n' to='1' when='%s'/>"), truths[i]);
        tac_buffer_print(&labelled, "count(z in t where z.A.n = 1) = 6 <!-- %s -->", truths[i]);
        EXPECT_AFTER(tac_buffer_text(&xml), 1, tac_buffer_text(&labelled));
        tac_buffer_free(&xml);
        tac_buffer_free(&labelled);
    }
}

Test(vectors, a_write_evaluates_both_halves_first)
{
    EXPECT_AFTER(GAME("<set field='v' to='A.v.y, A.v.x'/><add field='v' value='A.v.y, A.v.x'/>"), 1,
                 "entity(1).A.v = vector(7, 7)");
    EXPECT_AFTER(GAME("<set field='w' to='vector(1, 1) * random()'/>"), 1,
                 "entity(1).A.w.x = entity(1).A.w.y and entity(1).A.w != entity(2).A.w");
    EXPECT_AFTER(GAME("<set field='path[int(A.path[0].x) - 9]' to='5, 6'/><erase field='path' "
                      "index='length(A.path) - 1'/><push field='path' value='A.v'/>"),
                 1,
                 "entity(1).A.path[0] = vector(5, 6) and entity(1).A.path[1] = vector(3, 4) and "
                 "length(entity(1).A.path_y) = 2");
    EXPECT_AFTER(GAME("<sort field='path' name='p' by='p.x'/><take name='p' field='path'/><set "
                      "field='w' to='p'/><set field='v.y' to='A.path[0].y'/>"),
                 1, "entity(1).A.w = vector(9, 1) and entity(1).A.v = vector(3, 3)");
    EXPECT_AFTER(GAME("<shuffle field='path'/>"), 3,
                 "count(z in t where contains(z.A.path, vector(9, 1))) = 6");
    EXPECT_AFTER(GAME("<let name='dx' value='1.0'/><let name='dy' value='2.0'/><let name='e' "
                      "value='3, 1'/><set field='w' to='d + e + dxy * d.y'/>"),
                 1, "entity(1).A.w = vector(6, 7)");
}

Test(vectors, events_carry_them)
{
    EXPECT_AFTER(
        GAME("<emit event='push' to='self'><by value='A.v'/></emit><emit event='push' to='self'/>"
             "<on event='push' priority='1'><change arg='by' to='by.y, by.x'/></on><on "
             "event='push'><add field='w' value='by + sender_xy'/></on>"),
        1, "entity(2).A.w = vector(32, 12)");
}

Test(vectors, normalize_is_precise_at_every_length)
{
    tac_sim *sim = start_sim(load_xml(GAME("<set field='w' to='normalize(A.v)'/>")), 1, 2);
    const tac_world *world = tac_sim_world(sim);
    for (int32_t size = 1; size < INT32_MAX / 3; size += size / 2 + 1) {
        const int32_t halves[] = {size, -(size + size / 3)};
        tac_world_set(tac_sim_tamper(sim), 1, tac_world_field(world, "A.v_x"), halves[0]);
        tac_world_set(tac_sim_tamper(sim), 1, tac_world_field(world, "A.v_y"), halves[1]);
        run_ticks(sim, 1);
        for (int axis = 0; axis < 2; axis++)
            cr_assert_lt(fabs(value_of(sim, 1, axis ? "A.w_y" : "A.w_x") -
                              TAC_ONE * (halves[axis] / hypot(halves[0], halves[1]))),
                         3, "at %d steps", size);
    }
    end_sim(sim);
}

/* How many instructions of one kind the component A has. An `op` is counted only among kernels. */
static int32_t count_in(const char *xml, tac_code code, tac_op op)
{
    tac_content *content = load_xml(xml);
    const tac_rules *rules = tac_content_rules(content);
    const tac_program *program =
        rules->stages[rules->stage_of[tac_schema_component(rules->schema, "A")]].effects;
    int32_t count = 0;
    for (int32_t i = 0; i < program->length; i++)
        count += code == TAC_CODE_PLAIN
                     ? program->code[i].code <= TAC_CODE_CHECKED && program->code[i].op == op
                     : program->code[i].code == code;
    tac_content_destroy(content);
    return count;
}

Test(vectors, what_the_halves_share_is_computed_once)
{
    static const char branch[] = GAME("<set field='w' to='if(A.n > 0 and entity(A.n).A.n > 0, "
                                      "normalize(entity(A.n + 1).A.v - A.v), A.v)'/>");
    cr_expect_eq(count_in(branch, TAC_CODE_PLAIN, TAC_OP_LENGTH), 1);
    cr_expect_eq(count_in(branch, TAC_CODE_LOCATE, 0), 2);
    cr_expect_eq(count_in(GAME("<set field='w' to='A.v / length(A.v - A.w)'/>"), TAC_CODE_PLAIN,
                          TAC_OP_LENGTH),
                 1);
    cr_expect_eq(count_in(GAME("<set field='v' to='rotate(A.v, A.w.x * A.w.y)'/>"), TAC_CODE_PLAIN,
                          TAC_OP_SIN),
                 1);
    cr_expect_eq(
        count_in(GAME("<set field='w' to='if(A.n = 0, sum(z in t within 5, z.A.v), A.v)'/>"),
                 TAC_CODE_SEARCH, 0),
        1);
    cr_expect_eq(
        count_in(GAME("<emit event='push'><by value='sum(z in t within 5, z.A.v)'/></emit>"),
                 TAC_CODE_SEARCH, 0),
        1);
    cr_expect_eq(count_in(GAME("<let name='a' value='sum(z in t within 5, z.A.v)'/><set field='w' "
                               "to='a + sum(z in t within 3, z.Position.xy)'/>"),
                          TAC_CODE_SEARCH, 0),
                 1);
    cr_expect_eq(
        count_in(GAME("<let name='a' value='sum(p in A.path, p)'/><set field='w' to='a'/>"),
                 TAC_CODE_REPEAT, 0),
        1);
}
