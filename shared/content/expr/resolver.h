/* Declaring names in a model and resolving them, with a message for each mistake. In these
 * functions `what` is the noun that a message uses, such as "component". */
#ifndef TAC_CONTENT_EXPR_RESOLVER_H
#define TAC_CONTENT_EXPR_RESOLVER_H

#include "base/text.h"
#include "content/expr/model.h"

/* All that is needed to read expressions. It borrows everything that it points to. */
typedef struct tac_resolver {
    tac_model *model;
    tac_arena *arena; /* for the trees that are built */
    tac_mistakes *report;
    tac_source_span
        default_spot;       /* where a mistake is reported if it has no place, as a native's */
    const tac_files *files; /* for naming a file in a message; may be NULL */
    size_t
        expanded_bytes; /* the text of functions and procedures that calls have expanded so far */
    bool is_in_log;     /* a new text stays out of the schema; see TAC_FIRST_LOG_TEXT */
    bool lacks_entity_names; /* a map was not read, so an unknown @name is none */
} tac_resolver;

typedef enum tac_name_rule {
    TAC_NAME_PLAIN,   /* it appears in expressions, after '$', '@' or a dot */
    TAC_NAME_LEADING, /* it may start an operand, so it must not be a keyword either */
    TAC_NAME_FREE,    /* it may hold hyphens */
} tac_name_rule;

bool tac_check_name(tac_resolver *resolver, tac_text name, const char *what, tac_name_rule rule);
/* Reports a mistake and returns false if the name is taken. */
bool tac_declare(tac_resolver *resolver, int32_t space, tac_text name, const char *what,
                 int32_t value);
/* Adds a component with no fields. The result is valid until the next component is added. */
tac_component_decl *tac_add_component(tac_resolver *resolver, tac_text name);
void tac_add_field(tac_resolver *resolver, tac_component_decl *component, tac_text name,
                   tac_field_decl field);
/* Adds a field that only the engine writes, and that mirrors are not sent. Returns its index. */
int32_t tac_add_hidden_field(tac_resolver *resolver, tac_component_decl *component,
                             const char *name, tac_kind kind, int32_t max);
/* Notes that some type has this alias. It may be used anywhere if all such types agree on it. */
void tac_add_game_alias(tac_resolver *resolver, tac_text name, int32_t component);
/* Returns the number of a text in the schema, and adds the text if it is new. A finished model
 * cannot add one, and returns -1. */
int32_t tac_intern_text(tac_resolver *resolver, const char *text);

/* If the name is unknown, these report it with a suggestion, and return -1, 0, NULL and false. */
int32_t tac_resolve(tac_resolver *resolver, int32_t space, tac_text name, const char *what);
int32_t tac_resolve_type(tac_resolver *resolver, tac_text name);
const tac_field_decl *tac_resolve_field(tac_resolver *resolver, int32_t component, tac_text name);
/* A set is the entities that have the component, or are of the type, with this name. */
bool tac_resolve_set(tac_resolver *resolver, tac_text name, tac_source_set *set);
/* Returns the declaration of Position, which whatever stands at `spot` needs, or -1. */
int32_t tac_resolve_position(tac_resolver *resolver, tac_source_span spot);
/* Offers every name in the namespace as a suggestion. */
void tac_suggest_from(const tac_resolver *resolver, int32_t space, tac_suggestion *near);

/* Finds "Component.field", and reports nothing. Returns NULL if there is no such field. If
 * `component` is not NULL, it gets the declaration of the component, or -1. */
const tac_field_decl *tac_find_field(tac_resolver *resolver, const char *name, int32_t *component);

/* Reports a mistake and returns false if a list that has `count` items is full. `what` is plural.
 */
bool tac_has_room(tac_resolver *resolver, tac_source_span spot, int32_t count, int32_t limit,
                  const char *what);
/* Returns the nodes up to the limit, and reports the first one past it. */
tac_nodes tac_limit_nodes(tac_resolver *resolver, tac_nodes nodes, int32_t limit, const char *what);

/* Returns "FILE:LINE", with the path as the user knows it. It is kept in the report's arena. */
const char *tac_format_place(tac_resolver *resolver, tac_source_span spot);
/* Formats a name, and keeps it in the arena. */
TAC_PRINTF(2) const char *tac_format_name(tac_resolver *resolver, const char *format, ...);
/* Returns "kind name", which keys the random numbers of a rule, a command or a scenario. */
const char *tac_random_site_name(tac_resolver *resolver, const char *kind, const char *name);

#endif
