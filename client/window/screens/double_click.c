/* Keeping the rest of a double click from whatever its first click has opened. Without this, a
 * double click on a button would also answer the question that comes up in its place. */
#include "screens/app.h"

static prompt current_prompt(const app *a)
{
    const rebinding *keys = &a->settings_dialog.rebinding;
    const void *source = a->session;
    if (a->replay) source = a->replay;
    if (a->sandbox) source = a->sandbox;
    return (prompt){.source = source,
                    .scene = a->view.scene,
                    .error_title = a->error_title,
                    .confirming = a->confirming,
                    .rebinding = keys->row,
                    .dialog = (int32_t)a->view.dialog,
                    .page = (int32_t)a->menu.page,
                    .deleting = a->menu.deleting,
                    .lobby_question = (int32_t)a->choices.form.confirming,
                    .asks_to_replace = a->saving.asks_to_replace};
}

static bool prompts_equal(prompt a, prompt b)
{
    return a.source == b.source && a.scene == b.scene && a.error_title == b.error_title &&
           a.confirming == b.confirming && a.rebinding == b.rebinding && a.dialog == b.dialog &&
           a.page == b.page && a.deleting == b.deleting && a.lobby_question == b.lobby_question &&
           a.asks_to_replace == b.asks_to_replace;
}

void drop_stray_click(app *a, input *in)
{
    if (in->kind != INPUT_PRESS || in->code != BUTTON_LEFT) return;
    if (in->clicks <= 1) a->clicked_prompt = current_prompt(a);
    if (prompts_equal(a->clicked_prompt, current_prompt(a))) return;
    in->kind = INPUT_NONE;
    in->physical = TAC_CONTROL_NONE;
    /* The release then finds that the press was on no control. */
    a->ui.pressed_at = (point){-1, -1};
}
