/* Reading deciders. Each is read twice: once to declare its fields, before types are composed, and
 * once more, when every name is known, to build it. */
#ifndef TAC_CONTENT_LOADER_DECIDERS_READER_H
#define TAC_CONTENT_LOADER_DECIDERS_READER_H

#include "content/loader/effects.h"

typedef struct tac_decider_builder {
    tac_resolver *resolver;
    tac_environment *env;
    const tac_component_decl *component;
    int32_t number; /* the component's declaration */
    tac_exprs exprs;
    TAC_ARRAY(const tac_effect *) effects;
    const tac_effect *first; /* effects that run as bytecode before the decider does */
} tac_decider_builder;

typedef struct tac_decider_reader {
    const tac_decider_class *class;
    /* Declares the decider's fields. It may add components, which moves them, so it is given its
     * own as a number. */
    void (*declare)(tac_loader *loader, int32_t component, const tac_xml *node);
    const void *(*build)(tac_decider_builder *builder,
                         const tac_xml *node); /* returns the decider's data */
} tac_decider_reader;

extern const tac_decider_reader tac_orders_reader, tac_machine_reader, tac_tree_reader,
    tac_goap_reader, tac_layers_reader;

void tac_declare_decider(tac_loader *loader, const tac_xml *node);
/* Finds the components that each decider switches. Every component must have been declared. */
void tac_link_deciders(tac_loader *loader);
/* Adds the field `reserved_by` to each component that offers one of this planner's actions. */
void tac_link_offers(tac_resolver *resolver, int32_t component);
/* Gives each fact the schema's number for its field. The fields must have been numbered. */
void tac_number_facts(tac_loader *loader);
/* Builds the decider of the environment's component. Returns the effects that run before it. */
const tac_effect *tac_build_decider(tac_environment *env);

/* --- For the readers. */

/* Returns the decider's own element, and then each element that extends it. The caller frees the
 * array. */
tac_nodes tac_decider_nodes(const tac_loader *loader, const tac_xml *node);

/* The bit with which the decider switches the component, or -1 if it does not switch it. */
int32_t tac_switch_bit_of(const tac_component_decl *decider, int32_t component);

/* Adds a read-only enumeration whose labels are "none" and then `names`. If those cannot be labels,
 * the field is an int. */
void tac_add_choice_field(tac_resolver *resolver, tac_component_decl *component, const char *name,
                          const char *const *names, int32_t count, int32_t max, tac_send send);

/* These record each expression or effect in the builder, so that the analysis of the rules knows
 * what the decider reads and writes. */
const tac_expr *tac_build_expr(tac_decider_builder *builder, const tac_expr *expr);
const tac_expr *tac_build_attribute(tac_decider_builder *builder, const tac_xml *node,
                                    const char *name, tac_kind kind);
const tac_effect *tac_build_effects(tac_decider_builder *builder, const tac_xml *node);
/* Reads one element's attributes and effects into a task. A state that is extended has several such
 * elements. */
void tac_build_task(tac_decider_builder *builder, const tac_xml *node, tac_task *task);

#endif
