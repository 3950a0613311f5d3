/* Turns the values that a seat wants its inputs to have into commands for the changes. */
#include <tactus/input.h>

#include "base/arrays.h"
#include "base/error.h"
#include "logic/command.h"
#include <tactus/fixed.h>

typedef struct input {
    int32_t kind; /* of its command */
    tac_input_kind form;
    int32_t field;
    int32_t wanted[2], given[2];
    bool was_pressed; /* a button has gone down since the last flush */
} input;

struct tac_inputs {
    int32_t seat;
    TAC_ARRAY(input) list; /* by kind */
};

static int32_t value_count(const input *in) { return in->form == TAC_INPUT_POINTER ? 2 : 1; }

static input *find(const tac_inputs *inputs, int32_t kind)
{
    int32_t at = tac_lower_bound(inputs->list.items, inputs->list.count, sizeof(input), kind);
    return at < inputs->list.count && inputs->list.items[at].kind == kind ? &inputs->list.items[at]
                                                                          : NULL;
}

tac_inputs *tac_inputs_create(const tac_world *world, int32_t seat)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS);
    tac_inputs *inputs = TAC_NEW(tac_inputs);
    inputs->seat = seat;
    for (int32_t kind = 0; kind < world->schema->commands.count; kind++) {
        const tac_signature *signature = &world->schema->commands.items[kind];
        if (signature->input)
            TAC_APPEND(inputs->list, (input){kind, signature->input, signature->input_field});
    }
    tac_inputs_resync(inputs, world, NULL);
    for (int32_t i = 0; i < inputs->list.count; i++)
        memcpy(inputs->list.items[i].wanted, inputs->list.items[i].given, sizeof(int32_t[2]));
    return inputs;
}

void tac_inputs_destroy(tac_inputs *inputs)
{
    if (inputs) free(inputs->list.items);
    free(inputs);
}

bool tac_inputs_set(tac_inputs *inputs, int32_t kind, int32_t x, int32_t y)
{
    input *in = find(inputs, kind);
    if (!in) return false;
    in->was_pressed |= in->form == TAC_INPUT_BUTTON && x && !in->wanted[0];
    in->wanted[0] = in->form == TAC_INPUT_BUTTON ? x != 0
                    : in->form == TAC_INPUT_AXIS ? tac_min(tac_max(x, -TAC_ONE), TAC_ONE)
                                                 : x;
    in->wanted[1] = in->form == TAC_INPUT_POINTER ? y : 0;
    return true;
}

void tac_inputs_release(tac_inputs *inputs)
{
    for (int32_t i = 0; i < inputs->list.count; i++)
        if (inputs->list.items[i].form != TAC_INPUT_POINTER) inputs->list.items[i].wanted[0] = 0;
}

static void give(input *in, int32_t seat, int32_t x, int32_t y, tac_commands *commands)
{
    if (in->given[0] == x && in->given[1] == y) return;
    in->given[0] = x;
    in->given[1] = y;
    tac_commands_add(commands, &(tac_command){in->kind, seat, .argument_count = value_count(in),
                                              .arguments = {x, y}});
}

void tac_inputs_flush(tac_inputs *inputs, tac_commands *commands)
{
    for (int32_t i = 0; i < inputs->list.count; i++) {
        input *in = &inputs->list.items[i];
        if (in->was_pressed) {
            give(in, inputs->seat, false, 0, commands);
            give(in, inputs->seat, true, 0, commands);
        }
        in->was_pressed = false;
        give(in, inputs->seat, in->wanted[0], in->wanted[1], commands);
    }
}

void tac_inputs_resync(tac_inputs *inputs, const tac_world *world, const tac_commands *pending)
{
    tac_entity holder = tac_world_seat(world, inputs->seat);
    for (int32_t i = 0; i < inputs->list.count; i++) {
        input *in = &inputs->list.items[i];
        for (int32_t v = 0; v < value_count(in); v++)
            in->given[v] = tac_world_get(world, holder, in->field + v);
    }
    for (int32_t i = 0; pending && i < pending->count; i++) {
        input *in = find(inputs, pending->items[i].kind);
        for (int32_t v = 0; in && v < value_count(in); v++)
            in->given[v] = pending->items[i].arguments[v];
    }
}

void tac_commands_add_release(tac_commands *commands, const tac_world *world, int32_t seat)
{
    tac_inputs *inputs = tac_inputs_create(world, seat);
    tac_inputs_release(inputs);
    tac_inputs_flush(inputs, commands);
    tac_inputs_destroy(inputs);
}
