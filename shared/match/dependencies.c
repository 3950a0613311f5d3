/* Listing a match's dependencies, and saying which of them another match lacks. */
#include "match/dependencies.h"

#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/hash.h"
#include "base/random.h"

#define NO_ADD_ONS "none"

enum { VALUE_BYTES = 32 };

/* Hashes the add-ons' files, or all the other files. Names are left out, because the entry file may
 * have any name. So are pictures and sounds, which cannot change a match. */
static uint64_t hash_files(const tac_bundle *bundle, bool of_add_ons)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < bundle->files.count; i++) {
        const tac_file *file = &bundle->files.items[i];
        const char *within = NULL;
        if ((tac_add_on_of(file->name, &within) != 0) == of_add_ons &&
            !tac_media_format_of(file->bytes))
            hash = tac_mix64(hash) ^ tac_hash_bytes(file->bytes.data, file->bytes.size);
    }
    return hash;
}

TAC_PRINTF(4)
static void add(tac_dependencies *dependencies, tac_arena *arena, const char *name,
                const char *format, ...)
{
    char value[VALUE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    TAC_APPEND(*dependencies, (tac_param){name, tac_arena_duplicate(arena, value)});
}

void tac_dependencies_list(const tac_bundle *bundle, int32_t first_tick, tac_arena *arena,
                           tac_dependencies *dependencies)
{
    add(dependencies, arena, "game", TAC_HASH_FORMAT, hash_files(bundle, false));
    if (tac_bundle_files(bundle).add_on_count)
        add(dependencies, arena, "add-ons", TAC_HASH_FORMAT, hash_files(bundle, true));
    else
        add(dependencies, arena, "add-ons", NO_ADD_ONS);
    add(dependencies, arena, "rules", "%d", bundle->rules_revision);
    if (first_tick) add(dependencies, arena, "start", "%d", first_tick);
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        tac_revision native = bundle->revisions.items[i];
        if (native.build)
            add(dependencies, arena, native.component, "%d/" TAC_HASH_FORMAT, native.revision,
                native.build);
        else
            add(dependencies, arena, native.component, "%d", native.revision);
    }
}

/* Adds a sentence about an unmet dependency. `value` is what this match has in its place, or
 * NULL. */
static void explain(tac_param dependency, const char *value, tac_string_list *unmet)
{
    if (!strcmp(dependency.name, "game")) {
        tac_string_list_add(unmet, "had other game files than these");
    } else if (!strcmp(dependency.name, "add-ons")) {
        tac_string_list_add(unmet, "%s",
                            !strcmp(dependency.value, NO_ADD_ONS) ? "had no add-ons"
                            : value && !strcmp(value, NO_ADD_ONS)
                                ? "had add-ons; give them with --mod"
                                : "had other add-ons than --mod gives");
    } else if (!strcmp(dependency.name, "rules")) {
        tac_string_list_add(unmet, "had revision %s of the rules, and this one has revision %s",
                            dependency.value, value);
    } else if (!strcmp(dependency.name, "start")) {
        tac_string_list_add(unmet, "began from a keyframe; give --resume REPLAY --at %s",
                            dependency.value);
    } else if (strchr(dependency.value, '/')) {
        tac_string_list_add(unmet, "took %s from a module; give the same build of it with --module",
                            dependency.name);
    } else if (!value) {
        tac_string_list_add(unmet, "had the native component %s", dependency.name);
    } else if (strchr(value, '/')) {
        tac_string_list_add(unmet, "took %s from no module", dependency.name);
    } else {
        tac_string_list_add(unmet, "had revision %s of %s, and this one has revision %s",
                            dependency.value, dependency.name, value);
    }
}

/* A "start" dependency is met by any match that begins at that tick or later. */
static bool is_met(tac_param dependency, const char *value, int32_t first_tick)
{
    int32_t tick = 0;
    if (!strcmp(dependency.name, "start") &&
        tac_int_parse(dependency.value, strlen(dependency.value), &tick))
        return first_tick >= tick;
    return value && !strcmp(dependency.value, value);
}

void tac_dependencies_check(const tac_dependencies *dependencies, const tac_bundle *bundle,
                            int32_t first_tick, tac_string_list *unmet)
{
    tac_dependencies own = {0};
    if (dependencies->count) tac_dependencies_list(bundle, first_tick, &unmet->arena, &own);
    for (int32_t n = 0; n < dependencies->count; n++) {
        const char *value = NULL;
        for (int32_t i = 0; i < own.count && !value; i++)
            if (!strcmp(own.items[i].name, dependencies->items[n].name)) value = own.items[i].value;
        if (!is_met(dependencies->items[n], value, first_tick))
            explain(dependencies->items[n], value, unmet);
    }
    free(own.items);
}
