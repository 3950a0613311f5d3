/* Describing the screen as JSON. Positions are in pixels. */
#include "screens/app.h"

enum { MAX_DESCRIBED = 500 };

static void describe_place(tac_json *json, const canvas *c, point at)
{
    tac_json_int(json, "x", lroundf(at.x * c->scale));
    tac_json_int(json, "y", lroundf(at.y * c->scale));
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
    if (a->view.scene) describe_scene(&a->view, c, json);
}
