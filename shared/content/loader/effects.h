/* Reading effects, and the handlers and triggers that hold them. Each function reports its
 * mistakes.
 *
 * To add an effect, give it a row in xml/grammar.h between SET and END, a kind in logic/expr.h and
 * a case in read_effect (effects.c). logic/ performs it. */
#ifndef TAC_CONTENT_LOADER_EFFECTS_H
#define TAC_CONTENT_LOADER_EFFECTS_H

#include "content/expr/syntax.h"
#include "content/loader/loader.h"

/* --- Effects (effects.c). */

/* Reads the effects among an element's children. */
const tac_effect *tac_read_effects(tac_environment *env, const tac_xml *parent);
/* Makes an effect run a chain in place of what it would have done. If the effect has no `when`,
 * tac_read_effects then puts the chain itself among the effects round it. */
void tac_make_block(tac_effect *effect, tac_chain chain);

/* Gives a name to the <let>s that hold a term, for a tracer. They are those after `last`, which may
 * be NULL, in the chain. */
void tac_name_lets(tac_resolver *resolver, tac_chain chain, const tac_effect *last,
                   const char *name, tac_term term);
/* Warns of each read that comes after a queued write to the same field (stale_reads.c). */
void tac_check_stale_reads(const tac_environment *env, const tac_effect *effects);

/* --- The readers of one effect. Each is given an effect that has its place and its `when`, and
 * returns false if the effect is to be left out. */

/* <set>, <add>, <lower>, <raise>, <erase>, <clear> and <push> (write_effects.c). */
bool tac_read_write(tac_environment *env, const tac_xml *node, tac_effect *effect);
/* Reads the attribute `field`, and checks that it can be written in this way. */
bool tac_read_target(tac_environment *env, const tac_xml *node, tac_write_op op,
                     tac_target *target);
/* Adds a write to the target's field, or to each half of a vector. `values` has one for each. */
void tac_chain_writes(tac_environment *env, tac_chain *chain, tac_effect write, tac_target target,
                      const tac_expr *const values[2]);

/* <each>, <take>, and <shuffle> or <sort> (list_effects.c). */
bool tac_read_each(tac_environment *env, const tac_xml *node, tac_effect *effect);
bool tac_read_take(tac_environment *env, const tac_xml *node, tac_effect *effect);
bool tac_read_reorder(tac_environment *env, const tac_xml *node, tac_effect *effect);

/* <call> (procedures.c). */
bool tac_read_call(tac_environment *env, const tac_xml *node, tac_effect *effect);
/* Whether the element holds a <take>, a <shuffle> or a <sort>, or calls a procedure that does. */
bool tac_reorders_lists(const tac_model *model, const tac_xml *node);

/* <log> and <assert> (logs.c). It reads the `when` itself. */
bool tac_read_log(tac_environment *env, const tac_xml *node, tac_effect *effect);

/* <spawn> and <become> (spawn_effects.c). */
bool tac_read_spawn(tac_environment *env, const tac_xml *node, tac_effect *effect);
bool tac_read_become(tac_environment *env, const tac_xml *node, tac_effect *effect);
/* Reads the values in a <spawn>, as writes. `type` is 0 if it is not known until the spawn runs. */
const tac_effect *tac_read_spawn_values(tac_environment *env, const tac_xml *spawn, int32_t type);
/* Reads one value, such as <hp value="5"/>. `given` collects the values of one <component>, so that
 * a repeat can be reported. After a mistake the result has no field (field_values.c). */
tac_target tac_read_value(tac_resolver *resolver, int32_t component, tac_names *given,
                          const tac_xml *node, tac_text *value);
/* Puts the writes that tell Travel where the spawner stands in front of a spawn's values. `type` is
 * 0 if it is not known (reach.c). */
const tac_effect *tac_add_origin(tac_environment *env, int32_t type, const tac_effect *values,
                                 tac_source_span spot);

/* --- Events, orders and commands (send_effects.c). */

/* Reads <emit>, <change>, <drop>, <issue>, <cancel>, <activate> or <send>. */
bool tac_read_send_effect(tac_environment *env, const tac_xml *node, tac_effect *effect);
/* Reads the entity that an effect is done to. NULL is self. */
const tac_expr *tac_read_subject(tac_environment *env, const tac_xml *node, const char *attribute);
/* Reads the <arg>s that an element declares. */
tac_argument *tac_read_arguments(tac_resolver *resolver, const tac_xml *node, int32_t *count);
/* Gives an argument the `default` of its <arg>, or that half of it if it is a vector. */
void tac_read_default(tac_resolver *resolver, const tac_xml *node, tac_shape shape, int axis,
                      tac_argument *argument);
/* Reads a value for each argument, from children such as <damage value="5"/>. One that is
 * left out has its default, or else 0. */
const tac_expr *const *tac_read_argument_values(tac_environment *env, const tac_xml *node,
                                                const char *name, const tac_argument *arguments,
                                                int32_t count);
/* Returns the writes that switch a timed component on, from the attributes `after` and `for`. */
const tac_effect *tac_read_timer_start(tac_environment *env, const tac_xml *node,
                                       const tac_component_decl *timed, const tac_expr *entity);

/* --- Handlers (handlers.c). */

/* Puts the named event's values in scope, and reads the element's filters, except `when`. The tests
 * that a tac_handler has no member for go in `filter`. Returns false after a mistake. In either
 * case the caller must close the subscription. */
bool tac_open_subscription(tac_environment *env, const tac_xml *node, tac_text event,
                           tac_subscription *subscription, const tac_expr **filter);
void tac_close_subscription(tac_environment *env);
/* Subscribes the environment's component. `body` runs if `filter` and the element's `when` hold. */
void tac_subscribe(tac_environment *env, const tac_xml *node, tac_subscription subscription,
                   const tac_expr *filter, const tac_effect *body);
/* Reads a component's <on>s and <wake>s. */
void tac_read_handlers(tac_environment *env, const tac_xml *parent);
/* Reads a scenario's <trigger>s, for the component that tac_declare_triggers made (triggers.c). */
const tac_effect *tac_read_triggers(tac_environment *env, const tac_xml *scenario);

/* Notes that an event of this kind may be given a target, which could be a seat (handlers.c). */
void tac_note_targeted(tac_resolver *resolver, const tac_event_rule *event);

#endif
