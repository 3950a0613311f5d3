/* Finding the chord that an event presses, and reading and writing the names of chords. */
#include "play/chords.h"

#include "base/text.h"

static tac_control control_named(const char *name)
{
    for (int32_t control = 0; control < TAC_CONTROL_COUNT; control++)
        if (tac_control_name(control) &&
            tac_text_equal_ignoring_case(tac_control_name(control), name))
            return (tac_control)control;
    return TAC_CONTROL_NONE;
}

/* The keys that are not letters, digits or F keys. Those with a sign are shown as it. */
static const struct {
    int32_t code;
    const char *name, *sign;
} named_keys[] = {
    {KEY_BACKSPACE, "backspace"},
    {KEY_TAB, "tab"},
    {KEY_ENTER, "enter"},
    {KEY_ESCAPE, "escape"},
    {KEY_DELETE, "delete", "Del"},
    {KEY_LEFT, "left"},
    {KEY_RIGHT, "right"},
    {KEY_UP, "up"},
    {KEY_DOWN, "down"},
    {KEY_HOME, "home"},
    {KEY_END, "end"},
    {KEY_PAUSE, "pause"},
    {' ', "space"},
    {'-', "minus", "-"},
    {'=', "equals", "="},
    {'+', "keypad-plus", "+"},
    {'[', "left-bracket", "["},
    {']', "right-bracket", "]"},
    {'\\', "backslash", "\\"},
    {'/', "slash", "/"},
    {';', "semicolon"},
    {'\'', "apostrophe"},
    {'`', "grave"},
    {',', "comma"},
    {'.', "period", "Full stop"},
};

tac_control control_of_key(int32_t code)
{
    if (code >= 'a' && code <= 'z') return (tac_control)(TAC_KEY_A + code - 'a');
    if (code >= '0' && code <= '9') return (tac_control)(TAC_KEY_1 + (code - '0' + 9) % 10);
    if (code >= KEY_F1 && code <= KEY_F12) return (tac_control)(TAC_KEY_F1 + code - KEY_F1);
    for (int32_t i = 0; i < TAC_COUNT(named_keys); i++)
        if (named_keys[i].code == code) return control_named(named_keys[i].name);
    return TAC_CONTROL_NONE;
}

tac_control control_pressed(const input *in)
{
    switch (in->kind) {
    case INPUT_PRESS: return (tac_control)(TAC_MOUSE_LEFT + in->code);
    case INPUT_WHEEL:
        return in->amount > 0 ? TAC_WHEEL_UP : in->amount < 0 ? TAC_WHEEL_DOWN : TAC_CONTROL_NONE;
    case INPUT_KEY: {
        const tac_control printed = control_of_key(in->code);
        return printed ? printed : in->physical;
    }
    case INPUT_PHYSICAL:
        return in->value > 0 && in->physical < TAC_PAD_LEFT_X ? in->physical : TAC_CONTROL_NONE;
    default: return TAC_CONTROL_NONE;
    }
}

static bool is_same(chord a, chord b)
{
    return a.control == b.control && a.ctrl == b.ctrl && a.shift == b.shift;
}

bool chords_contain(const chord_list *list, chord c)
{
    for (int32_t i = 0; i < list->count; i++)
        if (is_same(list->items[i], c)) return true;
    return false;
}

bool chords_equal(const chord_list *a, const chord_list *b)
{
    for (int32_t i = 0; i < a->count; i++)
        if (!chords_contain(b, a->items[i])) return false;
    return a->count == b->count;
}

bool chords_add(chord_list *list, chord c)
{
    if (chords_contain(list, c)) return true;
    if (list->count == MAX_CHORDS) return false;
    list->items[list->count++] = c;
    return true;
}

void chords_remove(chord_list *list, chord c)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (!is_same(list->items[i], c)) list->items[kept++] = list->items[i];
    list->count = kept;
}

bool chords_parse(chord_list *list, const char *text)
{
    chord c = {0};
    while (*(text += strspn(text, " "))) {
        const size_t length = strcspn(text, " +");
        const short_string word = string_of("%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        if (*text != '+') {
            c.control = control_named(word.text);
            if (!c.control || !chords_add(list, c)) return false;
            c = (chord){0};
            continue;
        }
        text++;
        if (tac_text_equal_ignoring_case(word.text, "ctrl"))
            c.ctrl = true;
        else if (tac_text_equal_ignoring_case(word.text, "shift"))
            c.shift = true;
        else
            return false;
    }
    return !c.ctrl && !c.shift;
}

short_string chord_format(chord c)
{
    TAC_ASSERT(tac_control_name((int32_t)c.control));
    return string_of("%s%s%s", c.ctrl ? "ctrl+" : "", c.shift ? "shift+" : "",
                     tac_control_name((int32_t)c.control));
}

short_string chord_name(chord c)
{
    static const char *const clicks[] = {"Click", "Middle-click", "Right-click"};
    const bool is_click = c.control >= TAC_MOUSE_LEFT && c.control <= TAC_MOUSE_RIGHT;
    short_string name = chord_format((chord){c.control});
    for (int32_t i = 0; i < TAC_COUNT(named_keys); i++)
        if (named_keys[i].sign && !strcmp(named_keys[i].name, name.text))
            name = string_of("%s", named_keys[i].sign);
    for (char *at = name.text; *at; at++) {
        const bool stands_alone = at > name.text && at[-1] == ' ' && !at[1];
        if (*at == '-' && at > name.text) *at = ' ';
        if ((at == name.text || stands_alone) && *at >= 'a' && *at <= 'z') *at += 'A' - 'a';
    }
    return string_of("%s%s%s", c.ctrl ? "Ctrl+" : "", c.shift ? "Shift+" : "",
                     is_click ? clicks[c.control - TAC_MOUSE_LEFT] : name.text);
}
