/* Listing a game's keys, and the rules on which chords a row may have. */
#include "play/keymap.h"

#include <string.h>

#include <tactus/reflect.h>

#define STICK_REACH 5.0F /* as in a <bind> that gives none */

void keymap_close(keymap *map)
{
    free(map->rows.items);
    free(map->bindings.items);
    tac_arena_free(&map->arena);
    memset(map, 0, sizeof *map);
}

/* A number is added to an id that is taken. */
static void add_row(keymap *map, key_row row, short_string id, short_string label)
{
    short_string unique = id;
    for (int32_t i = 0, number = 1; i < map->rows.count; i++)
        if (!strcmp(map->rows.items[i].id, unique.text))
            unique = string_of("%s %d", id.text, ++number);
    row.id = tac_arena_duplicate(&map->arena, unique.text);
    row.label = tac_arena_duplicate(&map->arena, label.text);
    row.screens = ON_MATCH;
    row.chords = row.defaults;
    TAC_APPEND(map->rows, row);
}

static key_row row_with_key(const char *heading, int32_t part, char key)
{
    key_row row = {.heading = heading, .part = part};
    if (key) chords_add(&row.defaults, (chord){control_of_key(key)});
    return row;
}

static const bool *types_shown_for(keymap *map, const tac_world *world, const look_action *action)
{
    if (!tac_command_max_units(world, action->command)) return NULL;
    const int32_t needed = tac_command_unit_component(world, action->command);
    bool *types = TAC_ARENA_NEW(&map->arena, bool, map->type_count);
    for (int32_t type = 1; type < map->type_count; type++)
        types[type] =
            type_is_in(action->units, type) && (needed < 0 || tac_type_has(world, type, needed));
    return types;
}

/* The id is made of names in the game's rules, which change less often than labels do. */
static void add_button(keymap *map, const tac_world *world, const look_action *action,
                       bool is_on_card)
{
    const char *command = tac_command_name(world, action->command);
    key_row row = row_with_key("Buttons", action->part, action->key);
    row.types = is_on_card ? types_shown_for(map, world, action) : NULL;
    short_string id = string_of("button %s", command);
    short_string label =
        strchr(action->label, '{') ? string_of_name(command) : string_of("%s", action->label);
    if (action->type) {
        id = string_of("%s %s", id.text, tac_world_type_name(world, action->type));
        label = string_of("%s: %s", string_of_name(command).text, label.text);
    }
    add_row(map, row, id, label);
}

static void add_input(keymap *map, const game_look *look, const tac_world *world, int32_t command,
                      float sign)
{
    const char *name = tac_command_name(world, command);
    key_row row = {.heading = "Controls",
                   .input_kind = tac_command_input(world, command),
                   .input = command,
                   .sign = sign,
                   .reach = STICK_REACH};
    for (int32_t i = 0; i < look->binding_count; i++) {
        const look_binding *b = &look->bindings[i];
        if (b->input != command || b->sign != sign) continue;
        chords_add(&row.defaults, (chord){b->control});
        row.reach = b->reach;
    }
    const char *way = row.input_kind != TAC_INPUT_AXIS ? "" : sign < 0 ? " -" : " +";
    add_row(map, row, string_of("input %s%s", name, way),
            string_of("%s%s", string_of_name(name).text, way));
}

void keymap_open_game(keymap *map, const game_look *look, const tac_world *world)
{
    TAC_ASSERT(!map->rows.count);
    map->game = tac_arena_duplicate(&map->arena, tac_world_game(world));
    map->title = tac_arena_duplicate(&map->arena, look->title);
    map->has_panels = look->has_panels;
    map->type_count = look->drawing_count;
    for (int32_t command = 0; look->binding_count && command < tac_command_count(world);
         command++) {
        const tac_input_kind kind = tac_command_input(world, command);
        if (kind == TAC_INPUT_AXIS) add_input(map, look, world, command, -1);
        if (kind) add_input(map, look, world, command, 1);
    }
    for (int32_t i = 0; look->has_panels && i < look->button_count; i++)
        if (!look->buttons[i].in_menu) add_button(map, world, &look->buttons[i], true);
    for (int32_t i = 0; i < look->widget_count; i++)
        if (look->widgets[i].kind == TAC_WIDGET_BUTTON)
            add_button(map, world, &look->widgets[i].action, false);
    for (int32_t i = 0; look->has_panels && i < look->shortcut_count; i++) {
        const look_shortcut *s = &look->shortcuts[i];
        add_row(map, row_with_key("Selecting", s->part, s->key), string_of("shortcut %s", s->label),
                string_of("%s", s->label));
    }
}

/* The look's own list is used where it can be, since it may be longer than a row's. */
void keymap_bind(keymap *map, const game_look *look)
{
    map->bindings.count = 0;
    EACH_KEY_ROW(row, map)
    {
        if (!row->input_kind) continue;
        const bool is_default = chords_equal(&row->chords, &row->defaults);
        for (int32_t i = 0; is_default && i < look->binding_count; i++)
            if (look->bindings[i].input == row->input && look->bindings[i].sign == row->sign)
                TAC_APPEND(map->bindings, look->bindings[i]);
        for (int32_t i = 0; !is_default && i < row->chords.count; i++)
            TAC_APPEND(map->bindings, (look_binding){row->input, row->chords.items[i].control,
                                                     row->sign, row->reach});
    }
}

const key_row *keymap_find_part(const keymap *map, int32_t part)
{
    for (int32_t i = 0; map && i < map->rows.count; i++)
        if (map->rows.items[i].part == part) return &map->rows.items[i];
    return NULL;
}

const char *key_row_objection(const key_row *row, chord c)
{
    const bool is_point = c.control >= TAC_PAD_LEFT_STICK;
    if (!tac_control_name((int32_t)c.control)) return "That key cannot be used.";
    if (c.control == TAC_KEY_ESCAPE) return "Esc always cancels.";
    if ((c.ctrl || c.shift) && (row->input_kind || row->use & (USE_MODIFIERS | USE_HELD)))
        return "This takes a key or a button alone.";
    if (row->input_kind == TAC_INPUT_POINTER)
        return is_point ? NULL : "This takes the mouse or a stick.";
    if (is_point || (c.control >= TAC_PAD_LEFT_X && !row->input_kind) ||
        (c.control >= TAC_PAD_LEFT_X && c.control < TAC_PAD_LEFT_TRIGGER &&
         row->input_kind == TAC_INPUT_BUTTON))
        return "This takes a key or a button.";
    if (row->input_kind) return NULL;
    if (is_modifier_control(c.control)) return "That key only goes with another.";
    if (c.control == TAC_MOUSE_LEFT && !(row->use & USE_POINTER))
        return "The left mouse button is for pointing at things.";
    return is_wheel_control(c.control) && row->use & USE_HELD ? "The wheel cannot be held down."
                                                              : NULL;
}

static bool is_games(const key_row *row) { return row->part || row->input_kind; }

static bool are_used_together(const keymap *game, const key_row *a, const key_row *b)
{
    if (is_games(a) != is_games(b) && (a->use | b->use) & USE_PANELS && !game->has_panels)
        return false;
    bool share_a_type = !a->types || !b->types;
    for (int32_t type = 0; !share_a_type && type < game->type_count; type++)
        share_a_type = a->types[type] && b->types[type];
    return share_a_type && a->screens & b->screens;
}

/* Whether a row takes its control with these modifiers, whatever its own chord has. */
static bool ignores(const key_row *row, chord modifiers)
{
    return row->use & USE_MODIFIERS ||
           ((row->input_kind || row->use & USE_HELD) && !modifiers.ctrl);
}

const chord *key_rows_clash(const keymap *game, const key_row *row, chord c, const key_row *other)
{
    for (int32_t i = 0; other != row && i < other->chords.count; i++) {
        const chord *theirs = &other->chords.items[i];
        const bool is_same = c.ctrl == theirs->ctrl && c.shift == theirs->shift;
        if (theirs->control == c.control &&
            (is_same || ignores(row, *theirs) || ignores(other, c)) &&
            !(chords_contain(&row->defaults, c) && chords_contain(&other->defaults, *theirs)) &&
            are_used_together(game, row, other))
            return theirs;
    }
    return NULL;
}

short_string key_row_chord_name(const ui *u, const key_row *row, chord c)
{
    const char *printed =
        row->input_kind && u->key_name && is_key_control(c.control) ? u->key_name(c.control) : "";
    return *printed ? string_of("%s", printed) : chord_name(c);
}

short_string key_row_names(const ui *u, const key_row *row)
{
    short_string names = {0};
    for (int32_t i = 0; i < row->chords.count; i++)
        names = string_of("%s%s%s", names.text, i ? ", " : "",
                          key_row_chord_name(u, row, row->chords.items[i]).text);
    return names;
}
