/* Everything needed to load the same content again somewhere else. */
#ifndef TAC_CONTENT_LOADER_BUNDLE_H
#define TAC_CONTENT_LOADER_BUNDLE_H

#include "base/pack.h"
#include <tactus/content.h>

typedef struct tac_file {
    const char *name;
    tac_bytes bytes;
} tac_file;

typedef struct tac_revision {
    const char *component;
    int32_t revision;
    uint64_t build; /* of the module that held it, or 0 */
} tac_revision;

/* Zero is empty. */
typedef struct tac_bundle {
    TAC_ARRAY(tac_file) files;         /* all UTF-8; the first is the entry */
    const char *scenario;              /* "" if the game has none */
    TAC_ARRAY(tac_param) params;       /* those that were given, as they were given */
    TAC_ARRAY(tac_revision) revisions; /* of the native components that the game uses */
    int32_t rules_revision;            /* see logic/revision.h; 0 is the newest */
    tac_arena arena;
} tac_bundle;

/* One array. */
void tac_bundle_pack(const tac_bundle *bundle, tac_buffer *out);
/* Reads that array, as the next of `items`, into an empty bundle. It copies everything. */
void tac_bundle_unpack(tac_bundle *bundle, tac_items *items);
void tac_bundle_free(tac_bundle *bundle);

/* Reads from the bundle and from nowhere else. The bundle must outlive the result. */
tac_files tac_bundle_files(const tac_bundle *bundle);
/* Those files, with its entry, scenario and parameters. */
tac_content_desc tac_bundle_desc(const tac_bundle *bundle);

#define TAC_ADD_ON_ENTRY "mod.xml"
/* The number of the add-on that a file is in, as "+2/types.xml" is in 2, and its name within that;
 * or 0. */
int32_t tac_add_on_of(const char *name, const char **within);

/* False, with what to tell the user, if one of its modules is missing or is another build. */
bool tac_bundle_modules_match(const tac_bundle *bundle, tac_natives natives, tac_error *notice);
/* Whether those two would load different revisions. */
bool tac_bundle_is_outdated(const tac_bundle *bundle, tac_natives natives);

#endif
