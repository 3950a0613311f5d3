/* The inside of a sandbox. sandbox.c runs it, and add_on.c writes it as an add-on. */
#ifndef TAC_TOOLS_SANDBOX_H
#define TAC_TOOLS_SANDBOX_H

#include "match/match.h"
#include <tactus/sandbox.h>

/* A change to one component of one type. It goes by names, since loading again may renumber. */
typedef struct tac_patch {
    const char *type, *component;
    bool removes;
    const char *rule; /* NULL leaves the activation as it is */
} tac_patch;

typedef TAC_ARRAY(tac_patch) tac_patches;

/* A field that the scenario or the user has set, whose value an add-on should keep. */
typedef struct tac_kept_field {
    tac_entity entity;
    const char *field; /* "Component.field" */
} tac_kept_field;

struct tac_sandbox {
    const tac_content *game; /* borrowed; it has no patches */
    tac_natives natives;
    uint64_t seed;
    int32_t seats;    /* that were asked for */
    tac_match *match; /* it owns its content, which has the patches */
    tac_patches patches;
    TAC_ARRAY(tac_kept_field) kept;
    tac_buffer mistake;
    tac_buffer scenario, xml, map; /* of the last export */
    tac_arena arena;
};

/* Appends the patches as a <types> section. */
void tac_patches_print(const tac_patches *all, tac_buffer *xml);
/* Loads a game with one more add-on, whose mod.xml is `xml` and whose map file is `map`. If
 * `scenario` is NULL, it is the game's own. The first mistake is appended to `mistake`. */
tac_content *tac_add_on_load(const tac_content *game, tac_natives natives, tac_bytes xml,
                             tac_bytes map, const char *scenario, tac_buffer *mistake);

#endif
