/* The search for a smaller case. It tries to remove large pieces first, and then smaller ones. */
#include "tools/delta_debug.h"

typedef struct shrinker {
    tac_case *best;
    tac_case next; /* it borrows the units of `best` */
    tac_case_fails *fails;
    void *context;
    bool improved;
} shrinker;

/* Sets `next` to the best case so far, without the `count` commands that start at `first`. */
static void propose_without(shrinker *s, int32_t first, int32_t count)
{
    s->next.commands.count = 0;
    s->next.last_tick = s->best->last_tick;
    for (int32_t i = 0; i < s->best->commands.count; i++)
        if (i < first || i >= first + count)
            TAC_APPEND(s->next.commands, s->best->commands.items[i]);
}

static void drop_late_commands(tac_case *c)
{
    while (c->commands.count && c->commands.items[c->commands.count - 1].tick > c->last_tick)
        c->commands.count--;
}

/* Tests `next`, and makes it the best case if it still fails. Returns whether it did. */
static bool attempt(shrinker *s)
{
    drop_late_commands(&s->next);
    int32_t last_tick = s->next.last_tick;
    if (!s->fails(s->context, &s->next, &last_tick)) return false;
    s->best->commands.count = 0;
    for (int32_t i = 0; i < s->next.commands.count; i++)
        TAC_APPEND(s->best->commands, s->next.commands.items[i]);
    s->best->last_tick = last_tick;
    drop_late_commands(s->best);
    return s->improved = true;
}

static void remove_last_ticks(shrinker *s)
{
    for (int32_t step = s->best->last_tick - s->best->first_tick; step > 0;) {
        propose_without(s, 0, 0);
        s->next.last_tick -= step;
        if (s->next.last_tick < s->best->first_tick || !attempt(s)) step /= 2;
    }
}

static void remove_commands(shrinker *s)
{
    for (int32_t size = s->best->commands.count; size > 0; size /= 2) {
        for (int32_t first = 0; first < s->best->commands.count;) {
            propose_without(s, first, size);
            if (!attempt(s)) first += size;
        }
    }
}

static void remove_units(shrinker *s, int32_t place)
{
    for (int32_t size = s->best->commands.items[place].command.unit_count / 2; size > 0;
         size /= 2) {
        for (int32_t first = 0; place < s->best->commands.count;) {
            tac_command old = s->best->commands.items[place].command;
            if (first >= old.unit_count || size >= old.unit_count) break;
            propose_without(s, 0, 0);
            tac_ints kept = {0};
            for (int32_t u = 0; u < old.unit_count; u++)
                if (u < first || u >= first + size) TAC_APPEND(kept, old.units[u]);
            s->next.commands.items[place].command.units = kept.items;
            s->next.commands.items[place].command.unit_count = kept.count;
            if (attempt(s))
                s->best->commands.items[place].command.units =
                    TAC_ARENA_KEEP(&s->best->units, kept);
            else
                first += size;
            free(kept.items);
        }
    }
}

/* Returns how many ticks earlier a command could come. Within a tick, commands stay in the order of
 * their seats. */
static int32_t slack(const tac_case *c, int32_t place)
{
    const tac_timed_command *timed = &c->commands.items[place];
    if (!place) return timed->tick - c->first_tick - 1;
    return timed->tick - timed[-1].tick - (timed->command.seat < timed[-1].command.seat);
}

/* Removes idle ticks before a command, by moving it and all later commands earlier. */
static void remove_wait(shrinker *s, int32_t place)
{
    for (int32_t step = INT32_MAX; place < s->best->commands.count;) {
        step = tac_min(step, slack(s->best, place));
        if (step <= 0) return;
        propose_without(s, 0, 0);
        for (int32_t i = place; i < s->next.commands.count; i++)
            s->next.commands.items[i].tick -= step;
        s->next.last_tick -= step;
        if (!attempt(s)) step /= 2;
    }
}

void tac_case_shrink(tac_case *test_case, tac_case_fails *fails, void *context)
{
    shrinker s = {test_case, {.first_tick = test_case->first_tick}, fails, context, true};
    TAC_RESERVE(s.next.commands, test_case->commands.count);
    drop_late_commands(test_case);
    while (s.improved) {
        s.improved = false;
        remove_last_ticks(&s);
        remove_commands(&s);
        for (int32_t i = 0; i < test_case->commands.count; i++) remove_units(&s, i);
        for (int32_t i = 0; i < test_case->commands.count; i++) remove_wait(&s, i);
    }
    free(s.next.commands.items);
}
