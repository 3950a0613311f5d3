/* The grammar of vectors. */
#include "grammar.h"

static void write_vector_name(generator *g) { write_name(g, VECTOR, "Pack.aim"); }
static void write_vector_let(generator *g) { declare(g, VECTOR, "{vector}"); }

const production vector_grammar[] = {
    {"vector_let", 1, .write = write_vector_let},

    {"vector", 4, .write = write_vector_name},
    {"vector", 4, 0,
     "{Pack.aim|Pack.path[{0..2}]|vector(Unit.f, Unit.v)|vector({0..5}, random())}"},
    {"vector", 3, 0, "{other}.{Position.xy|Pack.aim}"},
    {"vector", 3, POSITION, "Position.xy"},
    {"vector", 8, CANDIDATE, "{z}.{Position.xy|Pack.aim}"},
    {"vector", 2, EVENT, "sender_xy"},
    {"vector", 5, NESTS, "({vector} {+|-} {vector})"},
    {"vector", 4, NESTS, "({{vector} {*|/} ({{fixed}|{int}})|({fixed}) * {vector}|-{vector}})"},
    {"vector", 4, NESTS, "if({bool}, {vector}, {vector})"},
    {"vector", 3, NESTS, "{normalize({plain_vector})|limit({plain_vector}, {Unit.reach|2})}"},
    {"vector", 2, NESTS, "{direction({fixed})|rotate({vector}, {fixed})}"},
    {"vector", 4, NESTS, "{vector_sum}"},
    {"vector", 1, NESTS, "{best({vectors}, {v}.x)|nearest({vectors} at Pack.aim)}"},
    {"vector_sum", 2, 0, "sum({search}, {vector})"},
    {"vector_sum", 2, 0, "sum({{vectors}, {v} * {1|9000}|{ints}{item_test}, {vector}})"},
    /* normalize() repeats its argument, which the tree walker evaluates each time. */
    {"plain_vector", 1, 0,
     "{Pack.aim|{other}.Position.xy - Pack.aim|Pack.aim / 5000|Pack.aim * 20000}"},

    {"fixed", 5, WITH_LOOPS | NESTS, "{{vector}.{x|y}|length({vector})|angle({vector})}"},
    {"fixed", 2, WITH_LOOPS | NESTS, "{dot|cross|distance}({vector}, {vector})"},
    {"bool", 2, WITH_LOOPS | NESTS, "{vector} {=|!=} {vector}"},
    {"point", 3, WITH_LOOPS | NESTS, "{vector}"},

    {"effect", 5, WITH_LOOPS, "{vector_effect}"},
    {"vector_effect", 3, 0,
     "{|{vector_let}}<set field='Pack.aim' to='{vector}'{when}/>\n{vector_record}"},
    {"vector_effect", 2, 0,
     "<add field='{holder}Pack.aim' value='{{vector}|Pack.aim.y, "
     "Pack.aim.x}'{when}/>\n{vector_record}"},
    {"vector_effect", 1, 0,
     "<{push field='{holder}Pack.path' value|set field='Pack.path[{{0..2}|int(Pack.path[0].x) % "
     "3}]' to}='{vector}'/>\n"},
    {"vector_effect", 1, POSITION, "<add field='Position.xy' value='limit({plain_vector}, 2)'/>\n"},
    {"vector_record", 1, 0,
     "<set field='Log.sum' to='Log.sum * 31 + int(Pack.aim.x * 64) - int(Pack.aim.y * 8)'/>\n"
     "{|<set field='Pack.aim' to='Pack.aim.x % 9, Pack.aim.y % 9'/>\n}"},
    {0},
};
