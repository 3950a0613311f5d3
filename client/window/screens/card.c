/* The command card, and the buttons that select. */
#include "screens/stage.h"

enum {
    COLUMNS = 5,
    MOST_BUTTONS = 25,
    MOST_SAMPLED = 32,
    BUTTON_WIDTH = 66,
    BUTTON_HEIGHT = 56,
    SPACING = 4
};

typedef struct card_button {
    const tac_look_action *action;
    offer offer;
    tac_entity self;
} card_button;

static words with_key(const char *label, char key)
{
    return key ? words_of("%s (%c)", label, key - 'a' + 'A') : words_of("%s", label);
}

/* One that is dimmed can still be tried, since the server's refusal says why best. */
static void draw_button(stage *st, ui *u, box b, card_button button)
{
    const tac_look_action *action = button.action;
    canvas *c = u->canvas;
    float opacity = button.offer == OFFER_READY ? 1 : 0.38F;
    if (ui_plate(u, b, action->label, st->orders.armed == action ? IS_ON : IS_PLAIN) ||
        (action->key && ui_key(u, action->key)))
        orders_press(&st->orders, &st->selection, st->scene, action, u->in.shift);
    if (ui_over(u, b))
        ui_tip(u, b, with_key(action->label, action->key).text,
               scene_phrase(st->scene, action->about, button.self).text);
    if (action->key)
        text_print(c, (box){b.x + 4, b.y + 2, 14, 14},
                   (pen){10, colour_faded(ACCENT, opacity), FACE_BOLD}, "%c",
                   action->key - 'a' + 'A');
    text_put(c, box_inset(cut_bottom(&b, 18, 0), 1, 0),
             (pen){10, colour_faded(INK, opacity), .align = ALIGN_MIDDLE}, action->label);
    point middle = {b.x + b.w / 2, b.y + b.h / 2 + 3};
    if (action->type && !action->icon)
        portrait_draw(st->scene, c, box_round(middle, 30, 30), action->type, st->orders.seat,
                      opacity);
    else
        icon_put(c, action->icon, middle, 12, colour_faded(INK, opacity));
}

/* A few of each type stand for a large selection, so that the card costs little. */
static selection sample_of(const stage *st)
{
    selection sample = {0};
    int32_t *counts = tac_allocate((size_t)st->scene->schema->types.count, sizeof *counts);
    for (int32_t i = 0; i < st->selection.ids.count; i++) {
        const piece *p = scene_piece(st->scene, st->selection.ids.items[i]);
        if (p && p->owner == st->orders.seat && counts[p->type]++ < MOST_SAMPLED)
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

static void lay_out_afresh(card_layout *card, const card_button *buttons, int32_t count)
{
    *card = (card_layout){.columns = tac_min(count, COLUMNS)};
    card->rows = (count + COLUMNS - 1) / COLUMNS;
    for (int32_t i = 0; i < count; i++) card->cells[i] = buttons[i].action;
}

/* The cell that the action has, or else a new one on top, where it moves no other. Or -1. */
static int32_t cell_for(card_layout *card, const tac_look_action *action)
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

box command_card(stage *st, ui *u, box room)
{
    card_layout *card = &st->card;
    card_button buttons[MOST_BUTTONS];
    selection sample = sample_of(st);
    uint32_t chosen = fingerprint(&sample.ids);
    int32_t count = 0;
    for (int32_t i = 0; i < st->scene->look->buttons.count && count < MOST_BUTTONS; i++) {
        card_button button = {&st->scene->look->buttons.items[i]};
        if (!button.action->in_menu)
            button.offer =
                orders_offer(&st->orders, &sample, st->scene, button.action, &button.self);
        if (button.offer) buttons[count++] = button;
    }
    free(sample.ids.items);
    /* Nothing moves under the pointer, or a second click would give another order. */
    if (!count || !card->rows || card->chosen != chosen || !ui_over(u, card_box(card, room)))
        lay_out_afresh(card, buttons, count);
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
        if (cell >= 0) draw_button(st, u, b, buttons[i]);
    }
    return panel;
}

static bool counted_button(ui *u, box b, const char *label, int32_t count, char key)
{
    bool used = ui_plate(u, b, label, count ? IS_PLAIN : IS_OFF) || (key && ui_key(u, key));
    u->covered |= ui_over(u, b);
    b = box_inset(b, 8, 0);
    text_print(u->canvas, cut_right(&b, 40, 0), pen_at(count ? STRONG : QUIET, ALIGN_RIGHT), "%d",
               count);
    text_put(u->canvas, b, (pen){12, count ? INK : DIM}, with_key(label, key).text);
    return used;
}

void shortcut_buttons(stage *st, ui *u, box room)
{
    scene *s = st->scene;
    selection *sel = &st->selection;
    for (int32_t i = 0; i < s->look->shortcuts.count && room.h >= 24; i++) {
        const tac_shortcut *shortcut = &s->look->shortcuts.items[i];
        if (counted_button(u, cut_bottom(&room, 24, 3), shortcut->label,
                           shortcut_count(sel, s, shortcut), shortcut->key) &&
            shortcut_use(sel, s, shortcut))
            selection_middle(sel, s, &s->camera.centre);
    }
    for (int32_t g = 0; g < GROUP_COUNT && room.h >= 24; g++)
        if (sel->groups[g].count &&
            counted_button(u, cut_bottom(&room, 24, 3), words_of("Group %d", g).text,
                           sel->groups[g].count, 0) &&
            selection_recall(sel, s, g))
            selection_middle(sel, s, &s->camera.centre);
}
