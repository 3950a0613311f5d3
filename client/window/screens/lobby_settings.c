/* The lobby's choice of what is played: the game, its scenario and its parameters. */
#include <string.h>

#include "base/text.h"
#include "screens/app.h"

enum { WIDE_SETTINGS = 560 }; /* at this width, descriptions fit beside the settings */

static tac_words list_values(choices *c, const tac_outline *outline, int32_t index)
{
    static const char *const truths[] = {"false", "true"};
    bool is_bool = tac_outline_param_kind(outline, index) == TAC_BOOL;
    tac_words values = {.count = is_bool ? TAC_COUNT(truths) : 0};
    while (!is_bool && tac_outline_param_label(outline, index, values.count)) values.count++;
    values.items = TAC_ARENA_NEW(&c->arena, const char *, values.count);
    for (int32_t i = 0; i < values.count; i++)
        values.items[i] =
            is_bool ? truths[i]
                    : tac_arena_duplicate(&c->arena, tac_outline_param_label(outline, index, i));
    return values;
}

static const char *given_value(const tac_setup *setup, const char *name)
{
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, name)) return setup->params[i].value;
    return NULL;
}

static void list_param(choices *c, const tac_setup *setup, const tac_outline *outline,
                       int32_t index, int32_t tick_rate)
{
    tac_param_origin origin = tac_outline_param_origin(outline, index);
    const char *name = tac_outline_param_name(outline, index);
    const char *about = tac_outline_param_about(outline, index);
    tac_param_hints hints = tac_outline_param_hints(outline, index);
    /* A computed parameter that has no words for players is internal to the game. */
    if (origin == TAC_PARAM_BUILT_IN || (origin == TAC_PARAM_COMPUTED && !*about && !*hints.label))
        return;
    hints.label =
        tac_arena_duplicate(&c->arena, *hints.label ? hints.label : string_of_name(name).text);
    hints.unit = tac_arena_duplicate(&c->arena, hints.unit);
    listed_param param = {tac_arena_duplicate(&c->arena, name),
                          tac_arena_duplicate(&c->arena, about),
                          {tac_outline_param_kind(outline, index), hints, tick_rate}};
    if (origin != TAC_PARAM_COMPUTED) param.values = list_values(c, outline, index);
    if (origin != TAC_PARAM_COMPUTED || given_value(setup, name))
        TAC_LABEL_SET(param.shown,
                      param_show(&param.format, tac_outline_param_value(outline, index)).text);
    TAC_APPEND(c->params, param);
}

/* An outline needs no module, so the choices are there even if this build cannot load the game. */
void choices_list(choices *c, const tac_bundle *bundle, const tac_setup *setup, int32_t tick_rate)
{
    tac_outline *outline = tac_outline_read(bundle, NULL);
    if (!outline) return;
    for (int32_t i = 0; tac_outline_param_name(outline, i); i++)
        if (!tac_outline_param_is_per_seat(outline, i)) list_param(c, setup, outline, i, tick_rate);
    seat_params_list(&c->seat_params, outline, &c->arena);
    const char *name = NULL;
    for (int32_t i = 0; (name = tac_outline_scenario(outline, i)); i++) {
        TAC_APPEND(c->scenarios, tac_arena_duplicate(&c->arena, name));
        if (!strcmp(name, setup->scenario))
            c->about = string_of("%s", tac_outline_scenario_about(outline, i));
    }
    tac_outline_destroy(outline);
}

static bool may_change(const app *a, const tac_lobby *lobby)
{
    return session_is_host(a->session) && !lobby->resumed;
}

/* Returns the word that is `step` places on from `word`, wrapping round. */
static const char *step_through(const tac_words *words, const char *word, int32_t step)
{
    for (int32_t i = 0; i < words->count; i++)
        if (!strcmp(words->items[i], word))
            return words->items[(i + step + words->count) % words->count];
    return word;
}

/* --- Parameters. */

/* Asks the server to set a parameter. An empty value restores its default. */
static void ask_for_param(app *a, tac_setup setup, const char *name, const char *value)
{
    int32_t at = 0;
    while (at < setup.param_count && strcmp(setup.params[at].name, name) != 0) at++;
    if (at == TAC_LOBBY_PARAMS) return;
    TAC_LABEL_SET(setup.params[at].name, name);
    TAC_LABEL_SET(setup.params[at].value, value);
    setup.param_count += at == setup.param_count;
    if (!*value) setup.params[at] = setup.params[--setup.param_count];
    lobby_ask(a, (tac_request){TAC_REQUEST_SETUP, .setup = &setup});
}

static void take_typed(app *a, const listed_param *param, const tac_lobby *lobby)
{
    lobby_form *form = &a->choices.form;
    short_string result = {""};
    form->editing[0] = form->mistaken[0] = '\0';
    if (!strcmp(form->typed, param->shown)) return;
    if (!*form->typed || param_parse(&param->format, form->typed, &result)) {
        ask_for_param(a, lobby->setup, param->name, result.text);
        return;
    }
    TAC_LABEL_SET(form->mistaken, param->name);
    form->mistake = result;
}

/* Typed text counts once the caret leaves it. It is kept in the form, because the list of
 * parameters is made again whenever the server accepts one. */
static void draw_field(app *a, box b, listed_param *param, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    lobby_form *form = &a->choices.form;
    bool is_edited = !strcmp(form->editing, param->name);
    char *text = is_edited ? form->typed : param->shown;
    ui_field(u, b, param->name, text, TAC_TEXT_SIZE, FIELD_LABELLED);
    if (!*text && u->focus != text) text_put(u->canvas, box_inset(b, 8, 0), QUIET, "Automatic");
    if (is_edited && u->focus != text) take_typed(a, param, lobby);
    if (is_edited || u->focus != text) return;
    TAC_LABEL_SET(form->editing, param->name);
    memcpy(form->typed, param->shown, sizeof form->typed);
    ui_focus(u, form->typed);
}

static void draw_value(app *a, box b, listed_param *param, const tac_lobby *lobby)
{
    bool usable = may_change(a, lobby);
    if (usable && !param->values.count) {
        draw_field(a, b, param, lobby);
        return;
    }
    short_string shown = string_of("%s", *param->shown ? param->shown : "Automatic");
    if (param->values.count) shown = string_of_name(param->shown);
    if (param->values.count && param->format.kind == TAC_BOOL)
        shown = string_of("%s", strcmp(param->shown, "true") ? "No" : "Yes");
    int32_t step = ui_stepper(&a->ui, b, param->name, shown.text, usable);
    if (step)
        ask_for_param(a, lobby->setup, param->name,
                      step_through(&param->values, param->shown, step));
}

/* A description may take two lines. The row's tip has the whole of a longer one. */
static void draw_about(canvas *c, box b, const char *about)
{
    const float height = text_height(c, b.w, SMALL, about);
    if (height > 2 * line_height(SMALL))
        text_put(c, b, SMALL, about);
    else
        text_wrap(c, box_centred(box_centre(b), b.w, height), SMALL, about);
}

static void draw_param(app *a, box *list, listed_param *param, float label_width,
                       const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const lobby_form *form = &a->choices.form;
    const char *label = param->format.hints.label;
    const char *unit = param_unit(&param->format);
    bool is_wide = list->w > WIDE_SETTINGS;
    box row = cut_top(list, 26, 4);
    if (*param->about) ui_tip(u, row, label, param->about);
    text_put(u->canvas, cut_left(&row, label_width, 10), QUIET, label);
    box value = cut_left(&row, min_float(row.w, 170), 14);
    if (*unit)
        text_put(
            u->canvas,
            cut_right(&value, min_float(text_width(u->canvas, SMALL, unit) + 1, value.w / 2), 6),
            SMALL, unit);
    draw_value(a, value, param, lobby);
    if (is_wide) draw_about(u->canvas, row, param->about);
    if (!strcmp(form->mistaken, param->name)) {
        pen p = pen_in(BODY, BAD);
        text_wrap(u->canvas,
                  cut_top(list, text_height(u->canvas, list->w, p, form->mistake.text), 6), p,
                  form->mistake.text);
    }
}

/* A parameter that has been changed is never folded away, so that everyone sees the change. */
static bool is_folded(const listed_param *param, const tac_lobby *lobby)
{
    return !param->format.hints.is_common && !given_value(&lobby->setup, param->name);
}

void lobby_params_draw(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    choices *c = &a->choices;
    float label_width = 0;
    bool has_folded = false;
    for (int32_t i = 0; i < c->params.count; i++) {
        const listed_param *param = &c->params.items[i];
        label_width =
            max_float(label_width, text_width(u->canvas, QUIET, param->format.hints.label) + 1);
        has_folded |= is_folded(param, lobby);
    }
    label_width = min_float(label_width, room.w * 0.55F);
    box head = cut_top(&room, 24, 6);
    const char *toggle = c->form.shows_more ? "Fewer settings" : "More settings";
    if (has_folded) c->form.shows_more ^= ui_button(u, cut_right(&head, 116, 0), toggle, IS_PLAIN);
    text_put(u->canvas, head, STRONG, "Settings");
    box list = ui_scroll_begin(u, room, &c->form.param_scroll);
    if (!c->params.count) text_put(u->canvas, cut_top(&list, 26, 0), QUIET, "This game has none.");
    for (int common = 1; common >= 0; common--)
        for (int32_t i = 0; i < c->params.count; i++) {
            listed_param *param = &c->params.items[i];
            if (param->format.hints.is_common == common &&
                (c->form.shows_more || !is_folded(param, lobby)))
                draw_param(a, &list, param, label_width, lobby);
        }
    ui_scroll_end(u, room, &c->form.param_scroll, list);
}

/* --- The game, its scenario and its number of players. */

static int32_t setup_row(ui *u, box *room, const char *label, const char *value, bool usable)
{
    box row = cut_top(room, 28, 5);
    text_put(u->canvas, cut_left(&row, 84, 0), QUIET, label);
    return ui_stepper(u, row, label, value, usable);
}

void lobby_setup_draw(app *a, box *room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const choices *c = &a->choices;
    bool usable = may_change(a, lobby);
    int32_t game = setup_row(u, room, "Game", string_of_name(lobby->setup.game).text,
                             usable && lobby->game_count > 1);
    int32_t scenario = setup_row(u, room, "Scenario", string_of_name(lobby->setup.scenario).text,
                                 usable && c->scenarios.count > 1);
    int32_t seats = setup_row(u, room, "Players", string_of("%d", lobby->seat_count).text,
                              usable && lobby->max_seats > tac_max(lobby->min_seats, 1));
    if (!game && !scenario && !seats) return;

    tac_setup setup = lobby->setup;
    if (game || scenario) setup.seats = 0;
    if (scenario) seat_params_keep_only(&c->seat_params, &setup);
    if (game) {
        /* The server would otherwise keep the teams, which another game may refuse. */
        setup.params[0] = (tac_setting_text){"teams", "0"};
        setup.param_count = 1;
    }
    for (int32_t i = 0; game && i < lobby->game_count; i++)
        if (!strcmp(lobby->games[i].name, lobby->setup.game))
            TAC_LABEL_SET(setup.game,
                          lobby->games[(i + game + lobby->game_count) % lobby->game_count].name);
    TAC_LABEL_SET(setup.scenario,
                  game ? "" : step_through(&c->scenarios, lobby->setup.scenario, scenario));
    if (seats)
        setup.seats = tac_min(tac_max(lobby->seat_count + seats, tac_max(lobby->min_seats, 1)),
                              lobby->max_seats);
    lobby_ask(a, (tac_request){TAC_REQUEST_SETUP, .setup = &setup});
}
