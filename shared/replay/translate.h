/* Translating commands and state from one version of a game to another, by name. */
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

/* Appends the snapshot, translated for the schema `to`. A new field takes its starting value. */
bool tac_snapshot_translate(tac_bytes snapshot, const tac_schema *from, const tac_schema *to,
                            tac_buffer *out, tac_error *error);

/* Adds "Component.field" for each field of `a` that `b` lacks. */
void tac_fields_missing(const tac_schema *a, const tac_schema *b, tac_string_list *list);
/* Adds a line for each way in which the files, scenario or parameters differ, such as
 * "types.xml differs from line 14". */
void tac_bundles_compare(const tac_bundle *before, const tac_bundle *after, tac_string_list *list);
/* Adds a line for each revision of the rules or of a native component that differs. */
void tac_revisions_compare(const tac_bundle *before, const tac_bundle *after, bool with_builds,
                           tac_string_list *list);

#endif
