/* Describing the screen as JSON. Positions are in pixels. */
#include "screens/app.h"

enum { MAX_DESCRIBED = 500 };

static void describe_place(tac_json *json, const canvas *c, point at)
{
    tac_json_int(json, "x", lroundf(at.x * c->scale));
    tac_json_int(json, "y", lroundf(at.y * c->scale));
}

static void describe_widget(tac_json *json, const canvas *c, const shown_widget *w)
{
    static const char *const kinds[] = {[TAC_WIDGET_LABEL] = "label",
                                        [TAC_WIDGET_BAR] = "bar",
                                        [TAC_WIDGET_BUTTON] = "button",
                                        [TAC_WIDGET_OBJECTIVE] = "objective",
                                        [TAC_WIDGET_DIALOGUE] = "dialogue"};
    const tac_widget_kind kind = w->look->kind;
    if (!kinds[kind]) return;
    tac_json_begin_object(json, NULL);
    tac_json_text(json, "kind", kinds[kind]);
    tac_json_text(json, "text", w->text);
    if (kind == TAC_WIDGET_BUTTON) tac_json_bool(json, "enabled", w->enabled);
    if (kind == TAC_WIDGET_BAR) tac_json_int(json, "percent", lroundf(100 * w->fullness));
    if (kind == TAC_WIDGET_OBJECTIVE)
        tac_json_text(json, "state", w->failed ? "failed" : w->done ? "done" : "open");
    if (kind == TAC_WIDGET_DIALOGUE) tac_json_text(json, "speaker", w->speaker);
    if (w->place.w > 0 && w->place.h > 0) describe_place(json, c, box_centre(w->place));
    tac_json_end_object(json);
}

/* Only the line of dialogue that is shown is listed, with its answers. */
static void describe_widgets(const scene *s, const canvas *c, tac_json *json)
{
    const story_line *line = s->story.lines.count ? s->story.lines.items : NULL;
    bool has_line = line;
    tac_json_begin_array(json, "widgets");
    EACH_OUTERMOST(outer, &s->widgets)
    {
        bool is_line = outer->look->kind == TAC_WIDGET_DIALOGUE;
        if (is_line && has_line) continue;
        has_line |= is_line;
        for (const shown_widget *w = outer; w < s->widgets.rows.items + outer->end; w++)
            describe_widget(json, c, w);
    }
    if (line) describe_widget(json, c, line->said.rows.items);
    for (int32_t i = 1; line && i < line->answers.rows.count; i++)
        describe_widget(json, c, &line->answers.rows.items[i]);
    tac_json_end_array(json);
}

static void describe_scene(const match_view *mv, const canvas *c, tac_json *json)
{
    const scene *s = mv->scene;
    int32_t count = 0;
    tac_json_int(json, "tick", scene_tick(s));
    if (mv->prediction.predicts) {
        tac_json_int(json, "verified_tick", tac_world_tick(scene_verified_world(s)));
        tac_json_int(json, "delay_ticks", mv->prediction.delay_ticks);
        tac_json_int(json, "rollbacks", mv->prediction.rollbacks);
    }
    tac_json_id(json, "seat", s->viewer);
    tac_json_int(json, "selected", mv->selection.ids.count);
    describe_widgets(s, c, json);
    tac_json_begin_array(json, "entities");
    EACH_ACTOR(p, s)
    {
        point at = to_screen(&s->camera, actor_position(s, p));
        if (!box_contains(c->bounds, at) || ++count > MAX_DESCRIBED) continue;
        tac_json_begin_object(json, NULL);
        tac_json_int(json, "id", p->id);
        tac_json_text(json, "type", tac_world_type_name(scene_world(s), p->type));
        tac_json_int(json, "owner", p->owner);
        tac_json_bool(json, "selected", ids_contain(&mv->selection.ids, p->id));
        describe_place(json, c, at);
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
}

static void describe_lobby(const app *a, tac_json *json)
{
    const tac_lobby *lobby = session_lobby(a->session);
    tac_json_int(json, "matches_played", lobby->matches_played);
    tac_json_begin_array(json, "players");
    for (int32_t i = 0; i < lobby->seat_count; i++) {
        const tac_lobby_seat *seat = &lobby->seats[i];
        const tac_person *person = tac_lobby_person(lobby, seat->person);
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "name", person ? person->name : NULL);
        tac_json_text(json, "colour", tac_colour_name(seat->colour));
        tac_json_id(json, "team", seat->team);
        tac_json_bool(json, "ready", person && person->ready);
        tac_json_int(json, "wins", person ? person->wins : seat->computer_wins);
        if (a->view.scene && a->view.players.is_open)
            tac_json_text(json, "state", player_state(a, i + 1).text);
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
}

void app_describe(const app *a, tac_json *json)
{
    const canvas *c = a->ui.canvas;
    const message_log *b = &a->view.log;
    tac_json_text(json, "screen", a->screen);
    tac_json_text(json, "message", a->error_title ? a->error.message : NULL);
    tac_json_text(json, "address", a->session && a->session->admitted ? a->session->address : NULL);
    tac_json_text(json, "holdup", a->status_line.text);
    tac_json_begin_array(json, "notes");
    for (int32_t i = 0; i < b->count; i++)
        if (message_is_shown(&b->messages[i])) tac_json_text(json, NULL, b->messages[i].text.text);
    tac_json_end_array(json);
    tac_json_begin_array(json, "controls");
    for (int32_t i = 0; i < a->ui.controls.count; i++) {
        const ui_control *control = &a->ui.controls.items[i];
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "label", control->label);
        describe_place(json, c, box_centre(control->place));
        tac_json_int(json, "width", lroundf(control->place.w * c->scale));
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
    if (a->session && session_lobby(a->session)) describe_lobby(a, json);
    if (a->view.scene) describe_scene(&a->view, c, json);
}
