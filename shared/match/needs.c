/* Listing a match's dependencies, and saying which of them another match lacks. */
#include "match/needs.h"

#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/hash.h"
#include "base/random.h"

#define NO_ADD_ONS "none"

enum { VALUE_BYTES = 32 };

/* Hashes the add-ons' files, or all the other files. Names are left out, because the entry file may
 * have any name. */
static uint64_t hash_files(const tac_bundle *bundle, bool of_add_ons)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < bundle->files.count; i++) {
        const tac_file *file = &bundle->files.items[i];
        const char *within = NULL;
        if ((tac_add_on_of(file->name, &within) != 0) == of_add_ons)
            hash = tac_mix64(hash) ^ tac_hash_bytes(file->bytes.data, file->bytes.size);
    }
    return hash;
}

TAC_PRINTF(4)
static void add(tac_needs *needs, tac_arena *arena, const char *name, const char *format, ...)
{
    char value[VALUE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    TAC_APPEND(*needs, (tac_param){name, tac_arena_duplicate(arena, value)});
}

void tac_needs_list(const tac_bundle *bundle, int32_t first_tick, tac_arena *arena,
                    tac_needs *needs)
{
    add(needs, arena, "game", TAC_HASH_FORMAT, hash_files(bundle, false));
    if (tac_bundle_files(bundle).add_on_count)
        add(needs, arena, "add-ons", TAC_HASH_FORMAT, hash_files(bundle, true));
    else
        add(needs, arena, "add-ons", NO_ADD_ONS);
    add(needs, arena, "rules", "%d", bundle->rules_revision);
    if (first_tick) add(needs, arena, "start", "%d", first_tick);
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        tac_revision native = bundle->revisions.items[i];
        if (native.build)
            add(needs, arena, native.component, "%d/" TAC_HASH_FORMAT, native.revision,
                native.build);
        else
            add(needs, arena, native.component, "%d", native.revision);
    }
}

/* Adds a sentence about an unmet dependency. `value` is what this match has in its place, or
 * NULL. */
static void explain(tac_param need, const char *value, tac_notes *unmet)
{
    if (!strcmp(need.name, "game")) {
        tac_notes_add(unmet, "had other game files than these");
    } else if (!strcmp(need.name, "add-ons")) {
        tac_notes_add(unmet, "%s",
                      !strcmp(need.value, NO_ADD_ONS)       ? "had no add-ons"
                      : value && !strcmp(value, NO_ADD_ONS) ? "had add-ons; give them with --mod"
                                                            : "had other add-ons than --mod gives");
    } else if (!strcmp(need.name, "rules")) {
        tac_notes_add(unmet, "had revision %s of the rules, and this one has revision %s",
                      need.value, value);
    } else if (!strcmp(need.name, "start")) {
        tac_notes_add(unmet, "began from a keyframe; give --resume REPLAY --at %s", need.value);
    } else if (strchr(need.value, '/')) {
        tac_notes_add(unmet, "took %s from a module; give the same build of it with --module",
                      need.name);
    } else if (!value) {
        tac_notes_add(unmet, "had the native component %s", need.name);
    } else if (strchr(value, '/')) {
        tac_notes_add(unmet, "took %s from no module", need.name);
    } else {
        tac_notes_add(unmet, "had revision %s of %s, and this one has revision %s", need.value,
                      need.name, value);
    }
}

/* A "start" dependency is met by any match that begins at that tick or later. */
static bool is_met(tac_param need, const char *value, int32_t first_tick)
{
    int32_t tick = 0;
    if (!strcmp(need.name, "start") && tac_int_parse(need.value, strlen(need.value), &tick))
        return first_tick >= tick;
    return value && !strcmp(need.value, value);
}

void tac_needs_check(const tac_needs *needs, const tac_bundle *bundle, int32_t first_tick,
                     tac_notes *unmet)
{
    tac_needs own = {0};
    if (needs->count) tac_needs_list(bundle, first_tick, &unmet->arena, &own);
    for (int32_t n = 0; n < needs->count; n++) {
        const char *value = NULL;
        for (int32_t i = 0; i < own.count && !value; i++)
            if (!strcmp(own.items[i].name, needs->items[n].name)) value = own.items[i].value;
        if (!is_met(needs->items[n], value, first_tick)) explain(needs->items[n], value, unmet);
    }
    free(own.items);
}
