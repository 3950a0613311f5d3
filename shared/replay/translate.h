/* Comparing two versions of a game, and translating commands between them, by name.
 * translate_state.h does the same for state. */
#ifndef TAC_REPLAY_TRANSLATE_H
#define TAC_REPLAY_TRANSLATE_H

#include "base/string_list.h"
#include "replay/header.h"

/* Returns whether two schemas number and store everything alike, so that their hashes can be
 * compared. Their commands, starting values and shared values may still differ. */
bool tac_schemas_alike(const tac_schema *a, const tac_schema *b);

/* Returns the command for the schema `to`. A new argument has its default, or else the allowed
 * value that is nearest to 0. If the command, or a type or label that it names, is gone, the
 * result's kind is -1, which every simulation refuses. */
tac_command tac_command_translate(const tac_command *command, const tac_schema *from,
                                  const tac_schema *to);

/* The declarations that are needed to interpret a 32-bit value. */
typedef struct tac_value_type {
    const tac_schema *schema;
    tac_kind kind;
    tac_labels labels;
} tac_value_type;

/* Translates a value in place. Returns false if it stands for a type or label that is gone. */
bool tac_value_translate(int32_t *value, tac_value_type from, tac_value_type to);

/* Returns the number in `in` of one of `from`'s fields, or -1. */
int32_t tac_field_by_name(const tac_schema *in, const tac_schema *from, int32_t number);
/* Adds "Component.field" for each field of `a` that `b` lacks. */
void tac_fields_missing(const tac_schema *a, const tac_schema *b, tac_string_list *list);
/* Adds a line for each way in which the files, scenario or parameters differ, such as
 * "types.xml differs from line 14". */
void tac_bundles_compare(const tac_bundle *before, const tac_bundle *after, tac_string_list *list);
/* Adds the name of each file that is new or has changed. */
void tac_files_changed(const tac_bundle *before, const tac_bundle *after, tac_string_list *names);
/* Whether the games are the same in everything, even in files that cannot change a match. */
bool tac_bundles_identical(const tac_bundle *a, const tac_bundle *b);
/* Adds a line for each revision of the rules or of a native component that differs. */
void tac_revisions_compare(const tac_bundle *before, const tac_bundle *after, bool with_builds,
                           tac_string_list *list);

#endif
