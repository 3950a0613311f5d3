/* Finding which widgets are shown on a tick, and evaluating their formulas. */
#include <stdio.h>

#include "base/arrays.h"
#include "content/looks/look.h"

typedef struct screen_row {
    int32_t widget, end, owner;
    tac_entity self;
    int32_t locals[TAC_LIST_LOCALS];
} screen_row;

/* One of the things that a list repeats its content for. */
typedef struct list_item {
    double key;
    int32_t value; /* a count or an entity */
} list_item;

typedef TAC_ARRAY(list_item) list_items;

struct tac_screen {
    const tac_look *look;
    int32_t line; /* the widget of the one line of dialogue that it shows, or -1 */
    tac_event_values event;
    const tac_world *world;
    int32_t seat, visits_left;
    TAC_ARRAY(screen_row) rows;
    list_items items[TAC_MAX_NESTED_LISTS]; /* scratch, by depth */
};

tac_screen *tac_screen_create(const tac_look *look)
{
    tac_screen *screen = TAC_NEW(tac_screen);
    screen->look = look;
    screen->line = -1;
    return screen;
}

tac_screen *tac_screen_of_event(const tac_look *look, int32_t widget, const tac_event_values *event)
{
    TAC_ASSERT(widget >= 0 && widget < look->widgets.count);
    tac_screen *screen = tac_screen_create(look);
    screen->line = widget;
    screen->event = *event;
    return screen;
}

void tac_screen_destroy(tac_screen *screen)
{
    if (!screen) return;
    for (int32_t i = 0; i < TAC_MAX_NESTED_LISTS; i++) free(screen->items[i].items);
    TAC_FREE(screen->rows.items, screen);
}

static tac_formula_scope scope_of(const tac_screen *screen, const screen_row *row)
{
    return (tac_formula_scope){screen->world,
                               row->self,
                               screen->event.values[TAC_SHOWN_TARGET],
                               screen->seat,
                               .event_values = screen->line < 0 ? NULL : screen->event.values,
                               .locals = row->locals};
}

/* Counts one step against the limits. Returns false if no more may be taken. */
static bool visit(tac_screen *screen)
{
    if (!screen->visits_left || screen->rows.count == TAC_MAX_SCREEN_ROWS) return false;
    screen->visits_left--;
    return true;
}

static void consider(const tac_screen *screen, const tac_repetition *r, screen_row row,
                     int32_t value, list_items *items)
{
    const tac_formula_scope scope = scope_of(screen, &row);
    row.locals[r->local] = row.locals[r->local + 1] = value;
    if (tac_formula_holds(r->where, &scope))
        TAC_APPEND(*items, (list_item){tac_formula_value(r->by, &scope), value});
}

static int compare_items(const void *a, const void *b)
{
    const list_item *first = a;
    const list_item *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return (first->value > second->value) - (first->value < second->value);
}

static void find_items(tac_screen *screen, const tac_repetition *r, const screen_row *row,
                       list_items *items)
{
    const tac_schema *schema = screen->world->schema;
    const tac_formula_scope scope = scope_of(screen, row);
    const int32_t high = tac_formula_bits(r->high, &scope, TAC_INT);
    items->count = 0;
    for (int32_t count = tac_formula_bits(r->low, &scope, TAC_INT); count < high && visit(screen);
         count++)
        consider(screen, r, *row, count, items);
    for (int32_t type = 1; !r->high && type < schema->types.count; type++) {
        if (r->source.component ? !tac_type_part(&schema->types.items[type], r->source.component)
                                : type != r->source.type)
            continue;
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(screen->world, type, &rows);
        for (int32_t i = 0; i < rows && visit(screen); i++)
            if (ids[i]) consider(screen, r, *row, ids[i], items);
    }
    if (items->count)
        qsort(items->items, (size_t)items->count, sizeof *items->items, compare_items);
}

static void add_widget(tac_screen *screen, int32_t index, screen_row row);

static void add_content(tac_screen *screen, screen_row parent)
{
    const tac_widget *widgets = screen->look->widgets.items;
    parent.self = tac_world_seat(screen->world, screen->seat);
    for (int32_t i = parent.widget + 1; i < widgets[parent.widget].end; i = widgets[i].end)
        add_widget(screen, i, parent);
}

static void add_repetitions(tac_screen *screen, const tac_repetition *r, screen_row row)
{
    list_items *items = &screen->items[r->local / 2];
    find_items(screen, r, &row, items);
    for (int32_t i = 0; i < items->count && screen->rows.count < TAC_MAX_SCREEN_ROWS; i++) {
        row.locals[r->local] = items->items[i].value;
        row.locals[r->local + 1] = r->is_listed ? items->items[i].value : i;
        add_content(screen, row);
    }
}

/* `row` is at first the parent's. */
static void add_widget(tac_screen *screen, int32_t index, screen_row row)
{
    const tac_widget *w = &screen->look->widgets.items[index];
    const tac_formula_scope scope = scope_of(screen, &row);
    if (!visit(screen) || !tac_formula_holds(w->when, &scope)) return;
    const int32_t at = screen->rows.count;
    row.widget = index;
    if (w->owner) row.owner = tac_formula_seat(w->owner, &scope);
    TAC_APPEND(screen->rows, row);
    if (w->kind == TAC_WIDGET_LIST)
        add_repetitions(screen, &w->repetition, row);
    else
        add_content(screen, row);
    screen->rows.items[at].end = screen->rows.count;
}

int32_t tac_screen_update(tac_screen *screen, const tac_world *world, int32_t seat)
{
    const tac_look *look = screen->look;
    TAC_ASSERT(seat >= 0 && seat <= TAC_MAX_SEATS &&
               world->schema->fields.count == look->schema->fields.count);
    screen->world = world;
    screen->seat = seat;
    screen->rows.count = 0;
    screen->visits_left = TAC_MAX_SCREEN_VISITS;
    if (screen->line >= 0) {
        add_widget(screen, screen->line,
                   (screen_row){.owner = seat, .self = screen->event.values[TAC_SHOWN_SENDER]});
        return screen->rows.count;
    }
    for (int32_t i = 0; i < look->widgets.count; i = look->widgets.items[i].end)
        if (!look->widgets.items[i].needs_event)
            add_widget(screen, i, (screen_row){.owner = seat, .self = tac_world_seat(world, seat)});
    return screen->rows.count;
}

static const screen_row *row_at(const tac_screen *screen, int32_t row)
{
    TAC_ASSERT(row >= 0 && row < screen->rows.count);
    return &screen->rows.items[row];
}

int32_t tac_screen_get(const tac_screen *screen, int32_t row, tac_screen_field field)
{
    const screen_row *r = row_at(screen, row);
    return field == TAC_SCREEN_WIDGET ? r->widget : field == TAC_SCREEN_END ? r->end : r->owner;
}

double tac_screen_evaluate(const tac_screen *screen, int32_t row, const tac_formula *formula)
{
    const tac_formula_scope scope = scope_of(screen, row_at(screen, row));
    return tac_formula_value(formula, &scope);
}

size_t tac_screen_format(const tac_screen *screen, int32_t row, int32_t part, const char *name,
                         char *out, size_t size)
{
    const tac_formula_scope scope = scope_of(screen, row_at(screen, row));
    tac_buffer text = {0};
    tac_phrase_print(screen->look, tac_look_get_phrase(screen->look, part, name), &scope, &text);
    size_t length = (size_t)snprintf(out, size, "%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return length;
}

uint32_t tac_screen_arguments(const tac_screen *screen, int32_t row, int32_t *arguments)
{
    const screen_row *r = row_at(screen, row);
    const tac_look_action *action = screen->look->widgets.items[r->widget].action;
    TAC_ASSERT(action);
    const tac_formula_scope scope = scope_of(screen, r);
    const tac_signature *signature = &screen->look->schema->commands.items[action->command];
    uint32_t given = 0;
    for (int32_t a = 0; a < signature->argument_count; a++) {
        if (!action->arguments[a]) continue;
        arguments[a] = tac_formula_bits(action->arguments[a], &scope, signature->arguments[a].kind);
        given |= 1U << a;
    }
    return given;
}
