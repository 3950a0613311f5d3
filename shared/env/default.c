/* Writing the environment of a game that declares none. It is XML, so that it is read like any
 * other, and so that a user can start from it. docs/environments.md says what it holds. */
#include "base/fixed.h"
#include "env/env.h"

enum {
    OWN_ROWS = 32,
    OTHER_ROWS = 32,
    MOST_CHANNELS = 128, /* that fields may add to one part */
    MOST_ONE_HOT = 64,   /* values of a type or an enumeration that get channels */
    LIST_ITEMS = 16,     /* that are shown of each list */
    MOST_INTS = 64,      /* a wider range is cut to FEW_INTS */
    FEW_INTS = 16,
    DIRECTIONS = 8,
    MAP_STEPS = 8, /* along each side of the map */
    FIXED_STEPS = 5,
    MOST_COMMAND_CHOICES = 4096,
};

typedef struct writer {
    const tac_model *model;
    const tac_schema *schema;
    tac_buffer *out;
    int32_t channels; /* that fields have added to this part */
    int32_t choices;  /* in this group */
} writer;

/* --- Observations. */

static void write_field(writer *w, const char *holder, const char *component,
                        const tac_field *field)
{
    const int32_t width = field->kind == TAC_ENUM   ? field->labels.count
                          : field->kind == TAC_TYPE ? w->schema->types.count
                                                    : 1;
    const int32_t items = tac_min(field->max, LIST_ITEMS);
    const int32_t channels = items ? 1 + items * width : width;
    if (field->send == TAC_SEND_NONE || field->shared || field->kind == TAC_ENTITY ||
        width > MOST_ONE_HOT || w->channels + channels > MOST_CHANNELS)
        return;
    w->channels += channels;
    tac_buffer_print(w->out, "    <feature name=\"%s.%s\" value=\"%s%s.%s.%s%s\"/>\n", component,
                     field->name, items ? "length(" : "", holder, component, field->name,
                     items ? ")" : "");
    for (int32_t i = 0; i < items; i++)
        tac_buffer_print(w->out, "    <feature name=\"%s.%s[%d]\" value=\"%s.%s.%s[%d]\"/>\n",
                         component, field->name, i, holder, component, field->name, i);
}

static bool is_unit_type(const writer *w, int32_t type)
{
    return tac_is_real_type(w->model, type) && type != w->model->rules.seat_type;
}

/* Writes the fields that the game's XML declares, and those of the plainest built-in components.
 * They are those of one type, or with -1, of every type of unit. */
static void write_fields(writer *w, const char *holder, int32_t type)
{
    for (int32_t c = 0; c < w->model->components.count; c++) {
        const tac_component_decl *component = &w->model->components.items[c];
        const bool is_plain = !strcmp(component->name, TAC_POSITION_NAME) ||
                              !strcmp(component->name, "Motion") ||
                              !strcmp(component->name, TAC_INPUT_NAME);
        bool is_held = false;
        for (int32_t i = 0; i < component->types.count; i++)
            is_held |= type < 0 ? is_unit_type(w, component->types.items[i])
                                : component->types.items[i] == type;
        for (int32_t f = 0; is_held && f < component->field_count; f++)
            if (is_plain || component->fields[f].is_from_xml)
                write_field(w, holder, component->name, &component->fields[f].field);
    }
}

static void write_table(writer *w, const char *name, const char *where, int32_t rows)
{
    tac_buffer_print(w->out, "  <entities name=\"%s\" where=\"%s\" max=\"%d\">\n", name, where,
                     rows);
    tac_buffer_print(w->out, "    <feature name=\"friend\" value=\"friends(owner, me)\"/>\n"
                             "    <feature name=\"neutral\" value=\"owner = 0\"/>\n");
    if (w->schema->types.count <= MOST_ONE_HOT)
        tac_buffer_print(w->out, "    <feature name=\"type\" value=\"self.type\"/>\n");
    w->channels = 0;
    write_fields(w, "self", -1);
    tac_buffer_print(w->out, "  </entities>\n");
}

static void write_observation(writer *w)
{
    tac_buffer_print(w->out, "  <globals name=\"globals\">\n"
                             "    <feature name=\"tick\" value=\"tick\"/>\n"
                             "    <feature name=\"seat\" value=\"me\"/>\n");
    if (w->model->rules.seat_type) write_fields(w, "self", w->model->rules.seat_type);
    write_fields(w, "world", TAC_WORLD_TYPE);
    tac_buffer_print(w->out, "  </globals>\n");
    write_table(w, "own", "owner = me", OWN_ROWS);
    write_table(w, "others", "owner != me", OTHER_ROWS);
}

/* --- Actions. */

/* An <action> that is being put together. Its variables are named c0, c1 and so on. */
typedef struct action_text {
    tac_buffer loops, values;
    int32_t depth;
    int64_t choices;
} action_text;

static void multiply(action_text *text, int64_t count)
{
    text->choices = tac_int_saturate(text->choices * count);
}

/* Opens a <choose>, and returns the number of its variable. */
static int32_t choose(action_text *text, int32_t count, int32_t from)
{
    tac_buffer_print(&text->loops, "<choose name=\"c%d\" count=\"%d\"", text->depth, count);
    if (from) tac_buffer_print(&text->loops, " from=\"%d\"", from);
    tac_buffer_print(&text->loops, ">");
    multiply(text, count);
    return text->depth++;
}

/* Whether the argument at `a` and the next are the x and the y of a point. */
static bool starts_point(const tac_signature *signature, int32_t a)
{
    if (a + 1 >= signature->argument_count) return false;
    const tac_argument *x = &signature->arguments[a];
    const size_t stem = strlen(x->name) - 1;
    return x[0].kind == TAC_FIXED && x[1].kind == TAC_FIXED && x[0].name[stem] == 'x' &&
           !strncmp(x[0].name, x[1].name, stem) && !strcmp(x[1].name + stem, "y");
}

/* A unit's point is near the unit, and a pointer near the seat's first entity. Any other point is
 * on a grid over the map. Returns false if the game has no such place. */
static bool write_point(const writer *w, const tac_signature *signature, const tac_argument *point,
                        action_text *text)
{
    const bool is_near = w->schema->position[0] >= 0 && (signature->max_units || signature->input);
    if (!is_near && !w->model->rules.map) return false;
    const int32_t direction = is_near ? choose(text, DIRECTIONS, 0) : 0;
    for (int axis = 0; axis < 2; axis++) {
        tac_buffer_print(&text->values, "<%s value=\"", point[axis].name);
        if (is_near)
            tac_buffer_print(&text->values, "%s.Position.%c + 4 * %s(c%d * pi() / 4)\"/>",
                             signature->input ? "best(e in Position where e.owner = me, 0)"
                                              : "self",
                             "xy"[axis], axis ? "sin" : "cos", direction);
        else
            tac_buffer_print(&text->values,
                             "(c%d + 0.5) / %d * world.Terrain.%s * world.Terrain.cell_size\"/>",
                             choose(text, MAP_STEPS, 0), MAP_STEPS, axis ? "height" : "width");
    }
    return true;
}

static void write_number(const tac_signature *signature, const tac_argument *argument,
                         action_text *text)
{
    const int64_t range = (int64_t)argument->high - argument->low + 1;
    tac_buffer_print(&text->values, "<%s value=\"", argument->name);
    if (argument->kind == TAC_INT) {
        const int32_t nearest_zero = tac_min(tac_max(argument->low, 0), argument->high);
        const int32_t last =
            tac_min(tac_int_saturate((int64_t)nearest_zero + FEW_INTS - 1), argument->high);
        const int32_t from = range <= MOST_INTS ? argument->low : last - (FEW_INTS - 1);
        tac_buffer_print(&text->values, "c%d\"/>",
                         choose(text, range <= MOST_INTS ? (int32_t)range : FEW_INTS,
                                tac_max(from, -INT32_MAX)));
        return;
    }
    /* An end that is not given is taken to be 2 from the other, or with neither, 1 from zero. */
    const bool has_low = argument->low > INT32_MIN;
    const bool has_high = argument->high < INT32_MAX;
    const int64_t low = has_low    ? argument->low
                        : has_high ? argument->high - 2 * (int64_t)TAC_ONE
                                   : -TAC_ONE;
    const int64_t high = has_high ? argument->high : low + 2 * (int64_t)TAC_ONE;
    const int32_t steps = signature->input ? 3 : FIXED_STEPS;
    const tac_fixed first = tac_max(tac_int_saturate(low), -INT32_MAX);
    tac_buffer_print(&text->values, "%s + c%d * %s\"/>", tac_fixed_format(first).text,
                     choose(text, steps, 0),
                     tac_fixed_format((tac_fixed)((high - low) / (steps - 1) % INT32_MAX)).text);
}

/* An argument that is not written here is one whose values the reader lists itself. */
static void write_arguments(const writer *w, const tac_signature *signature, const char *table,
                            action_text *text)
{
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        if (starts_point(signature, a) && write_point(w, signature, argument, text)) {
            a++;
        } else if (argument->kind <= TAC_FIXED) {
            write_number(signature, argument, text);
        } else if (argument->kind == TAC_ENTITY) {
            const bool is_own = argument->own || !strcmp(table, "own");
            tac_buffer_print(&text->loops, "<choose name=\"c%d\" among=\"%s\">", text->depth,
                             is_own ? "own" : "others");
            tac_buffer_print(&text->values, "<%s value=\"c%d\"/>", argument->name, text->depth++);
            multiply(text, is_own ? OWN_ROWS : OTHER_ROWS);
        } else if (!argument->has_default) {
            multiply(text, (int64_t)argument->high - argument->low + 1);
        }
    }
}

static void write_action(writer *w, const tac_signature *signature, const char *table)
{
    action_text text = {.choices = 1};
    write_arguments(w, signature, table, &text);
    if (text.choices > tac_min(MOST_COMMAND_CHOICES, TAC_MAX_ENV_CHOICES - w->choices)) {
        tac_buffer_print(w->out,
                         "    <!-- A command is left out for having too many choices. -->\n");
    } else {
        w->choices += (int32_t)text.choices;
        tac_buffer_print(w->out, "    %s<action command=\"%s\">%s</action>",
                         tac_buffer_text(&text.loops), signature->name,
                         tac_buffer_text(&text.values));
        for (int32_t i = 0; i < text.depth; i++) tac_buffer_print(w->out, "</choose>");
        tac_buffer_print(w->out, "\n");
    }
    tac_buffer_free(&text.loops);
    tac_buffer_free(&text.values);
}

/* As for the random player, a weight of 0 leaves a command out. */
static bool is_offered(const writer *w, int32_t kind)
{
    const int32_t first_edit = w->model->rules.first_edit;
    return w->schema->commands.items[kind].bot_weight > 0 && (!first_edit || kind < first_edit);
}

/* Writes a group of the commands that are given to units, or of those that are not. It returns
 * whether there were any. */
static bool write_commands(writer *w, bool for_units)
{
    w->choices = 0;
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < w->schema->commands.count; kind++) {
        const tac_signature *signature = &w->schema->commands.items[kind];
        if (!is_offered(w, kind) || signature->input || (signature->max_units > 0) != for_units)
            continue;
        if (!w->choices)
            tac_buffer_print(w->out, "  <actions name=\"%s>\n",
                             for_units ? "units\" per=\"own\"" : "seat\"");
        w->choices += !w->choices;
        bool takes_any_entity = false;
        for (int32_t a = 0; a < signature->argument_count; a++)
            takes_any_entity |=
                signature->arguments[a].kind == TAC_ENTITY && !signature->arguments[a].own;
        write_action(w, signature, "others");
        if (takes_any_entity) write_action(w, signature, "own");
    }
    if (w->choices) tac_buffer_print(w->out, "  </actions>\n");
    return w->choices;
}

static bool write_inputs(writer *w)
{
    bool has_any = false;
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < w->schema->commands.count; kind++) {
        const tac_signature *signature = &w->schema->commands.items[kind];
        if (!signature->input) continue;
        const bool is_taken = !strcmp(signature->name, "units") || !strcmp(signature->name, "seat");
        tac_buffer_print(w->out, "  <actions name=\"%s%s\">\n", signature->name,
                         is_taken ? "-input" : "");
        w->choices = 1;
        write_action(w, signature, "others");
        tac_buffer_print(w->out, "  </actions>\n");
        has_any = true;
    }
    return has_any;
}

void tac_write_default_environment(const tac_model *model, tac_buffer *out)
{
    enum { STEPS_A_SECOND = 5 };
    writer w = {model, model->schema, out};
    tac_buffer_print(out, "<environment frame-skip=\"%d\">\n",
                     tac_max(model->schema->tick_rate / STEPS_A_SECOND, 1));
    write_observation(&w);
    bool has_actions = write_commands(&w, true);
    has_actions |= write_commands(&w, false);
    has_actions |= write_inputs(&w);
    if (!has_actions) tac_buffer_print(out, "  <actions name=\"seat\"/>\n");
    tac_buffer_print(out, "</environment>\n");
}
