/* Keeping the undo and redo stacks of a sandbox. */
#include "match/editor.h"

#include <string.h>

#include "logic/edit.h"
#include "logic/rules.h"

/* Moves the seat's latest reversal from the stack into `commands`. Returns false if it has none. */
static bool take(tac_reversals *stack, int32_t seat, tac_commands *commands)
{
    int32_t at = stack->count - 1;
    while (at >= 0 && stack->items[at].seat != seat) at--;
    if (at < 0) return false;
    *commands = stack->items[at].commands;
    memmove(&stack->items[at], &stack->items[at + 1],
            (size_t)(--stack->count - at) * sizeof *stack->items);
    return true;
}

static bool continues_last_edit(const tac_editor *editor, const tac_command *command)
{
    const tac_edit_given *last =
        editor->given.count ? &editor->given.items[editor->given.count - 1] : NULL;
    return last && last->seat == command->seat && last->sequence == command->sequence;
}

void tac_editor_give(tac_editor *editor, const tac_sim *sim, const tac_command *command,
                     tac_commands *out)
{
    int32_t first_edit = tac_content_rules(tac_sim_content(sim))->first_edit;
    bool is_edit =
        first_edit && command->kind >= first_edit && command->kind < first_edit + TAC_EDIT_COUNT;
    int32_t edit = is_edit ? command->kind - first_edit : -1;
    tac_commands reversal = {0};
    bool reverses =
        edit >= TAC_EDIT_UNDO &&
        take(edit == TAC_EDIT_UNDO ? &editor->undo : &editor->redo, command->seat, &reversal);
    if (is_edit && !continues_last_edit(editor, command))
        TAC_APPEND(editor->given, (tac_edit_given){command->seat, command->sequence,
                                                   edit == TAC_EDIT_UNDO, !reverses});
    if (!reverses) tac_commands_add(out, command);
    for (int32_t i = 0; i < reversal.count; i++) {
        reversal.items[i].sequence = command->sequence;
        tac_commands_add(out, &reversal.items[i]);
    }
    tac_commands_free(&reversal);
}

/* Restoring an entity sets each of its fields. When that is reversed, the fields must not be reset
 * before the entity is removed, or its deciders would have no state to exit from. */
static void drop_edits_of_removed(tac_commands *commands, int32_t first_edit)
{
    const tac_command last = commands->items[commands->count - 1];
    if (last.kind != first_edit + TAC_EDIT_REMOVE) return;
    int32_t kept = 0;
    for (int32_t i = 0; i < commands->count; i++)
        if (commands->items[i].kind != first_edit + TAC_EDIT_SET ||
            commands->items[i].arguments[0] != last.arguments[0])
            commands->items[kept++] = commands->items[i];
    commands->count = kept;
}

/* One undo may consist of several edits, whose inverses are collected in reverse order. */
void tac_editor_observe(tac_editor *editor, const tac_sim *sim)
{
    const tac_inverses *inverses = tac_sim_inverses(sim);
    for (int32_t g = 0; g < editor->given.count; g++) {
        tac_edit_given given = editor->given.items[g];
        tac_reversal reversal = {given.seat};
        for (int32_t group = inverses->starts.count - 1, end = inverses->commands.count; group >= 0;
             end = inverses->starts.items[group--]) {
            for (int32_t i = inverses->starts.items[group]; i < end; i++) {
                const tac_command *inverse = &inverses->commands.items[i];
                if (inverse->seat == given.seat && inverse->sequence == given.sequence)
                    tac_commands_add(&reversal.commands, inverse);
            }
        }
        if (!reversal.commands.count) continue;
        drop_edits_of_removed(&reversal.commands,
                              tac_content_rules(tac_sim_content(sim))->first_edit);
        for (tac_commands stale; given.is_fresh && take(&editor->redo, given.seat, &stale);)
            tac_commands_free(&stale);
        tac_reversals *stack = given.is_undo ? &editor->redo : &editor->undo;
        TAC_APPEND(*stack, reversal);
    }
    editor->given.count = 0;
}

void tac_editor_free(tac_editor *editor)
{
    tac_reversals *stacks[] = {&editor->undo, &editor->redo};
    for (int32_t s = 0; s < TAC_COUNT(stacks); s++) {
        for (int32_t i = 0; i < stacks[s]->count; i++)
            tac_commands_free(&stacks[s]->items[i].commands);
        free(stacks[s]->items);
    }
    free(editor->given.items);
}
