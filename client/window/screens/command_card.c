/* The command card, and the buttons for shortcuts and control groups. */
#include "screens/match_view.h"

enum {
    COLUMNS = 5,
    MAX_BUTTONS = 25,
    MAX_SAMPLED = 32,
    BUTTON_WIDTH = 66,
    BUTTON_HEIGHT = 56,
    SPACING = 4
};

typedef struct card_button {
    const look_action *action;
    action_state state;
    tac_entity self;
} card_button;

/* A dimmed button can still be pressed, since the server's refusal gives the best explanation. */
static void draw_button(match_view *mv, ui *u, box b, card_button button)
{
    const look_action *action = button.action;
    canvas *c = u->canvas;
    const short_string key = game_key_name(u, action->part);
    float opacity = button.state == ACTION_ENABLED ? 1 : 0.38F;
    if (ui_blank_button(u, b, action->label, mv->orders.armed == action ? IS_ON : IS_PLAIN) ||
        game_key_pressed(u, action->part))
        orders_press(&mv->orders, &mv->selection, mv->scene, action, u->in.shift);
    if (ui_over(u, b))
        ui_tip(u, b, with_key(action->label, key).text,
               scene_phrase(mv->scene, action->part, button.self).text);
    text_put(c, (box){b.x + 4, b.y + 2, b.w - 8, 14},
             (pen){10, colour_faded(ACCENT, opacity), FACE_BOLD}, key.text);
    text_put(c, box_inset(cut_bottom(&b, 18, 0), 1, 0),
             (pen){10, colour_faded(INK, opacity), .align = ALIGN_MIDDLE}, action->label);
    point middle = {b.x + b.w / 2, b.y + b.h / 2 + 3};
    if (action->type && !action->icon)
        portrait_draw(mv->scene, c, box_centred(middle, 30, 30), action->type, mv->orders.seat,
                      opacity);
    else
        icon_put(c, action->icon, middle, 12, colour_faded(INK, opacity));
}

/* Takes a few units of each type from the selection, so that a large one costs little. */
static selection sample_of(const match_view *mv)
{
    selection sample = {0};
    int32_t *counts = tac_allocate((size_t)mv->scene->type_count, sizeof *counts);
    for (int32_t i = 0; i < mv->selection.ids.count; i++) {
        const actor *p = scene_actor(mv->scene, mv->selection.ids.items[i]);
        if (p && p->owner == mv->orders.seat && counts[p->type]++ < MAX_SAMPLED)
            TAC_APPEND(sample.ids, p->id);
    }
    free(counts);
    return sample;
}

static uint32_t fingerprint(const tac_ints *ids)
{
    uint32_t sum = 0;
    for (int32_t i = 0; i < ids->count; i++) sum = 31 * sum + (uint32_t)ids->items[i];
    return sum;
}

static void reset_layout(card_layout *card, const card_button *buttons, int32_t count)
{
    *card = (card_layout){.columns = tac_min(count, COLUMNS)};
    card->rows = (count + COLUMNS - 1) / COLUMNS;
    for (int32_t i = 0; i < count; i++) card->cells[i] = buttons[i].action;
}

/* Returns an action's cell. A new action gets one in the top row, so that no other button moves.
 * Returns -1 if the card is full. */
static int32_t cell_for(card_layout *card, const look_action *action)
{
    int32_t cells = card->rows * card->columns;
    for (int32_t i = 0; i < cells; i++)
        if (card->cells[i] == action) return i;
    int32_t cell = 0;
    while (cell < card->columns && card->cells[cell]) cell++;
    if (cell == card->columns) {
        if (cells + card->columns > CARD_CELLS) return -1;
        for (int32_t i = cells + card->columns - 1; i >= 0; i--)
            card->cells[i] = i < card->columns ? NULL : card->cells[i - card->columns];
        card->rows++;
        cell = 0;
    }
    card->cells[cell] = action;
    return cell;
}

static box card_box(const card_layout *card, box room)
{
    point size = {(float)(card->columns * (BUTTON_WIDTH + SPACING) + 8),
                  (float)(card->rows * (BUTTON_HEIGHT + SPACING) + 8)};
    return (box){room.x + room.w - size.x, room.y + room.h - size.y, size.x, size.y};
}

box command_card(match_view *mv, ui *u, box room)
{
    card_layout *card = &mv->card;
    card_button buttons[MAX_BUTTONS];
    selection sample = sample_of(mv);
    uint32_t chosen = fingerprint(&sample.ids);
    int32_t count = 0;
    for (int32_t i = 0; i < mv->scene->look->button_count && count < MAX_BUTTONS; i++) {
        card_button button = {&mv->scene->look->buttons[i]};
        if (!button.action->in_menu)
            button.state =
                orders_action_state(&mv->orders, &sample, mv->scene, button.action, &button.self);
        if (button.state) buttons[count++] = button;
    }
    free(sample.ids.items);
    /* Buttons must not move while the pointer is over them, or a second click would give another
     * order. */
    if (!count || !card->rows || card->chosen != chosen || !ui_over(u, card_box(card, room)))
        reset_layout(card, buttons, count);
    card->chosen = chosen;
    if (!count) return (box){room.x + room.w + GAP, room.y + room.h + GAP};
    for (int32_t i = 0; i < count; i++) cell_for(card, buttons[i].action);
    box panel = card_box(card, room);
    box inside = ui_panel(u, panel, 6);
    for (int32_t i = 0; i < count; i++) {
        int32_t cell = cell_for(card, buttons[i].action);
        int32_t row = cell / card->columns;
        box b = {inside.x + (float)(cell % card->columns * (BUTTON_WIDTH + SPACING)),
                 inside.y + (float)(row * (BUTTON_HEIGHT + SPACING)), BUTTON_WIDTH, BUTTON_HEIGHT};
        if (cell >= 0) draw_button(mv, u, b, buttons[i]);
    }
    return panel;
}

static bool counted_button(ui *u, box b, const char *label, int32_t count, int32_t part)
{
    bool used = ui_blank_button(u, b, label, count ? IS_PLAIN : IS_OFF) ||
                (part && game_key_pressed(u, part));
    u->covered |= ui_over(u, b);
    b = box_inset(b, 8, 0);
    text_print(u->canvas, cut_right(&b, 40, 0), pen_at(count ? STRONG : QUIET, ALIGN_RIGHT), "%d",
               count);
    text_put(u->canvas, b, (pen){12, count ? INK : DIM},
             part ? with_key(label, game_key_name(u, part)).text : label);
    return used;
}

void shortcut_buttons(match_view *mv, ui *u, box room)
{
    scene *s = mv->scene;
    selection *sel = &mv->selection;
    for (int32_t i = 0; i < s->look->shortcut_count && room.h >= 24; i++) {
        const look_shortcut *shortcut = &s->look->shortcuts[i];
        if (counted_button(u, cut_bottom(&room, 24, 3), shortcut->label,
                           shortcut_count(sel, s, shortcut), shortcut->part) &&
            shortcut_use(sel, s, shortcut))
            selection_middle(sel, s, &s->camera.centre);
    }
    for (int32_t g = 0; g < GROUP_COUNT && room.h >= 24; g++)
        if (sel->groups[g].count &&
            counted_button(u, cut_bottom(&room, 24, 3), string_of("Group %d", g).text,
                           sel->groups[g].count, 0) &&
            selection_recall(sel, s, g))
            selection_middle(sel, s, &s->camera.centre);
}
