/* A bundle: everything that is needed to load the same content again somewhere else. */
#ifndef TAC_CONTENT_LOADER_BUNDLE_H
#define TAC_CONTENT_LOADER_BUNDLE_H

#include "base/pack.h"
#include <tactus/content.h>

typedef struct tac_revision {
    const char *component;
    int32_t revision;
    uint64_t build; /* identifies the build of the module that held the component, or is 0 */
} tac_revision;

/* Zero is empty. */
struct tac_bundle {
    TAC_ARRAY(tac_file) files;         /* UTF-8 or media; loading starts from the first */
    const char *scenario;              /* "" if the game has none */
    TAC_ARRAY(tac_param) params;       /* only those that the caller gave, as it wrote them */
    TAC_ARRAY(tac_revision) revisions; /* of the native components that the game uses */
    int32_t rules_revision;            /* see logic/revision.h; 0 is the newest */
    tac_arena arena;
};

/* Appends the bundle as one MessagePack array. */
void tac_bundle_pack(const tac_bundle *bundle, tac_buffer *out);
/* Reads that array, as the next of `items`, into an empty bundle. It copies everything. */
void tac_bundle_unpack(tac_bundle *bundle, tac_items *items);
void tac_bundle_free(tac_bundle *bundle);

/* Returns false if the bundle has no file of this name. */
bool tac_bundle_find(const tac_bundle *bundle, const char *name, tac_bytes *bytes);
/* Returns a table of functions that read only from the bundle. The bundle must outlive it. */
tac_files tac_bundle_files(const tac_bundle *bundle);

/* Media are pictures and sounds. They are known by their first bytes, with which no game's XML or
 * map can begin. Nothing in a match depends on them. */
typedef enum tac_media_format {
    TAC_NOT_MEDIA,
    TAC_MEDIA_PNG,
    TAC_MEDIA_WAV,
    TAC_MEDIA_OGG
} tac_media_format;

tac_media_format tac_media_format_of(tac_bytes bytes);

#define TAC_ADD_ON_ENTRY "mod.xml"
/* Returns the number of the add-on that a file is in, or 0 if it is in none. For "+2/types.xml"
 * that is 2, and `within` gets "types.xml". */
int32_t tac_add_on_of(const char *name, const char **within);

/* Whether this build has a newer revision of the rules, or of a native, than the bundle records. */
bool tac_bundle_is_outdated(const tac_bundle *bundle, tac_natives natives);

#endif
