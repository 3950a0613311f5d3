/* Inputs: a seat's buttons, axes and pointers, each of which holds its value until it changes.
 * docs/inputs.md describes them.
 *
 * An input is set by an ordinary command, and is known by that command's kind. tactus/reflect.h
 * says which commands and fields belong to inputs. */
#ifndef TACTUS_INPUT_H
#define TACTUS_INPUT_H

#include <tactus/command.h>

/* The values that one seat wants its inputs to have, and those that it has given so far. It turns
 * the difference into commands, so that only changes are sent and recorded. */
typedef struct tac_inputs tac_inputs;

/* Makes the inputs of a seat from 1 to 64. At first it wants, and counts as given, the values that
 * `world` holds. It keeps nothing of the world, which may be a view. */
TAC_API tac_inputs *tac_inputs_create(const tac_world *world, int32_t seat);
/* Frees the inputs. */
TAC_API void tac_inputs_destroy(tac_inputs *inputs);

/* Sets the value that an input should have. A button is down if `x` is not 0. An axis takes the
 * fixed `x`, which is clamped to its range. Only a pointer uses `y`. Returns false, and does
 * nothing, if that kind of command is not an input's. */
TAC_API bool tac_inputs_set(tac_inputs *inputs, int32_t kind, int32_t x, int32_t y);
/* Sets every button up and every axis to 0. Pointers stay where they are. */
TAC_API void tac_inputs_release(tac_inputs *inputs);
/* Appends a command for each input that has changed, with no sequence number, and counts them as
 * given. Call it once a tick. Of an axis's or a pointer's changes, only the last is kept. A button
 * that was pressed is never lost, even if it has been released again. */
TAC_API void tac_inputs_flush(tac_inputs *inputs, tac_commands *commands);
/* Counts as given the values that `world` holds, followed by the commands in `pending`, which may
 * be NULL. The wanted values stay, so the next flush restores any that the match has lost. Call it
 * after a reconnection, or when commands may not have run. */
TAC_API void tac_inputs_resync(tac_inputs *inputs, const tac_world *world,
                               const tac_commands *pending);

/* Appends the commands that release whatever a seat holds in `world`, with no sequence numbers. A
 * server gives them when it loses a player but keeps the seat. "leave" releases by itself. */
TAC_API void tac_commands_add_release(tac_commands *commands, const tac_world *world, int32_t seat);

#endif
