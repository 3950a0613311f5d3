/* The grammar that random games are drawn from, and the state that its productions share.
 *
 * A template is copied out as it is, apart from what is in braces:
 *   {name}   one of the productions of that symbol, chosen by weight among those that are allowed
 *   {a|b|}   one of those templates
 *   {1..6}   a whole number in that range */
#ifndef TESTS_COMPILED_GRAMMAR_H
#define TESTS_COMPILED_GRAMMAR_H

#include "base/memory.h"
#include "base/random.h"
#include "generate.h"

/* What a production may need, besides the features of the game. */
enum context {
    NESTS = 1 << 16,       /* it is recursive, so the depth must be under the limit */
    POSITION = 1 << 17,    /* self has Position */
    CANDIDATE = 1 << 18,   /* inside a search or an <each> */
    EVENT = 1 << 19,       /* an event's arguments and sender can be read */
    ARGUMENTS = 1 << 20,   /* `amount`, `spot` and `victim` can be read */
    INDEX = 1 << 21,       /* `index` can be read */
    OBJECT = 1 << 22,      /* a planner's `object` can be read */
    OWN_FIELDS = 1 << 23,  /* in a component that has the fields `n`, `x` and `e` */
    MORTAL = 1 << 24,      /* self is not the world or a seat */
    HANDLER = 1 << 25,     /* directly in an <on> */
    INNER_TASKS = 1 << 26, /* a task may run the game's inner deciders */
    DIRECT = 1 << 27,      /* in a command, where writes to other entities apply at once */
    PROCEDURES = 1 << 28,  /* the procedures have been written, and so can be called */
};

/* `ghost` has no Position, `rock` has no Unit, and there is never a `dodo`. */
enum { ANT, BEE, COW, BOSS, GHOST, ROCK, DODO, PLAYER, WORLD, TYPES };
typedef enum layout { UNIFORM, LATTICE, CLUSTERS, ARMIES, ONE_SPOT, EXTREMES } layout;
/* Games without WITH_LOOPS have only the kinds before VECTOR. */
typedef enum value_kind { INT, FIXED, BOOL, ENTITY, VECTOR, VALUE_KINDS } value_kind;
enum { MAX_LETS = 4, MAX_DEPTH = 3 };

/* What can be named at one place. A production's changes to it last until its template ends. */
typedef struct scope {
    uint32_t flags;     /* of `enum feature` and `enum context` */
    int32_t depth;      /* of productions that nest */
    int32_t candidates; /* enclosing searches, whose candidates are z1, z2 and so on */
    int64_t runs;       /* about how many times this place is evaluated on a tick */
    uint64_t group;     /* if not 0, the seed that makes searches here alike */
    int32_t lets[VALUE_KINDS][MAX_LETS];
    int32_t let_counts[VALUE_KINDS];
} scope;

typedef struct generator {
    tac_rng rng;
    tac_buffer *out;
    scope scope;
    int32_t populations[TYPES];
    tac_buffer components[TYPES]; /* the XML inside each <type> */
    layout layout;
    int32_t side;        /* of the square that most entities start in */
    int64_t spare_pairs; /* for searches that cost more than the usual limit */
    int32_t names;       /* how many names have been made up */
    const char *machine; /* the prefix of the states of the machine being written */
    int32_t states;
} generator;

/* A production has either a template or a function. A function's changes to the scope outlast it,
 * so that it can declare a name for the rest of the template that called it. */
typedef struct production {
    const char *symbol; /* NULL ends a table */
    int32_t weight;
    uint32_t needs;
    const char *text;
    void (*write)(generator *g);
} production;

extern const production expression_grammar[], search_grammar[], effect_grammar[], decider_grammar[],
    scenario_grammar[], frame_grammar[], loop_grammar[], vector_grammar[];

/* Formats a template as printf does, and expands it. */
TAC_PRINTF(2) void expandf(generator *g, const char *format, ...);
void expand(generator *g, const char *text);

static inline int32_t roll(generator *g, int32_t low, int32_t high)
{
    return tac_rng_between(&g->rng, low, high);
}

static inline bool one_in(generator *g, int32_t odds) { return roll(g, 1, odds) == 1; }
static inline bool allows(const generator *g, uint32_t needs) { return !(needs & ~g->scope.flags); }

/* Puts the name that has this number in scope. */
static inline void add_name(generator *g, value_kind kind, int32_t name)
{
    g->scope.lets[kind][g->scope.let_counts[kind]++ % MAX_LETS] = name;
}
/* Writes a name of that kind that is in scope, or if there is none, expands `otherwise`. */
void write_name(generator *g, value_kind kind, const char *otherwise);
/* Writes a <let>, and puts its name in scope. */
void declare(generator *g, value_kind kind, const char *value);

/* Sets of types are masks, with a bit for each. */
int32_t population_of(const generator *g, uint32_t types);
/* Starts a scope in which self is of one of those types. */
void enter_types(generator *g, uint32_t types);
/* Chooses some types, and starts a scope for them. */
uint32_t choose_types(generator *g);
/* Lists a component in those types, at times with an activation rule. */
void give_component(generator *g, uint32_t types, const char *name);

void write_loop_declarations(generator *g);
void write_deciders(generator *g);
void choose_population(generator *g, uint64_t seed);
void write_scenario(generator *g);

#endif
