/* Packing and unpacking bundles, and reading a game's files from one. */
#include "content/loader/bundle.h"

#include <string.h>

#include "base/arrays.h"
#include "base/limits.h"
#include "content/loader/migration.h"
#include "content/loader/natives.h"
#include "logic/revision.h"

enum { MAX_PATH_BYTES = 4096 };

/* The revision of the rules is stored after those of the components, under a name that none can
 * have.
 */
#define RULES_NAME "the-rules"

void tac_bundle_pack(const tac_bundle *bundle, tac_buffer *out)
{
    bool has_builds = false;
    for (int32_t i = 0; i < bundle->revisions.count; i++)
        has_builds |= bundle->revisions.items[i].build != 0;
    tac_pack_array(out, 4 + has_builds);
    tac_pack_array(out, 2 * bundle->files.count);
    for (int32_t i = 0; i < bundle->files.count; i++) {
        tac_pack_text(out, bundle->files.items[i].name);
        tac_pack_bytes(out, bundle->files.items[i].bytes);
    }
    tac_pack_text(out, bundle->scenario);
    tac_pack_array(out, 2 * bundle->params.count);
    for (int32_t i = 0; i < bundle->params.count; i++) {
        tac_pack_text(out, bundle->params.items[i].name);
        tac_pack_text(out, bundle->params.items[i].value);
    }
    bool names_rules = bundle->rules_revision != TAC_RULES_1_0;
    tac_pack_array(out, 2 * (bundle->revisions.count + names_rules));
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        tac_pack_text(out, bundle->revisions.items[i].component);
        tac_pack_int(out, bundle->revisions.items[i].revision);
    }
    if (names_rules) {
        tac_pack_text(out, RULES_NAME);
        tac_pack_int(out, bundle->rules_revision ? bundle->rules_revision : TAC_RULES_NEWEST);
    }
    if (has_builds) tac_pack_array(out, bundle->revisions.count);
    for (int32_t i = 0; has_builds && i < bundle->revisions.count; i++)
        tac_pack_unsigned(out, bundle->revisions.items[i].build);
}

void tac_bundle_unpack(tac_bundle *bundle, tac_items *items)
{
    tac_arena *arena = &bundle->arena;
    tac_items record = tac_items_array(items, INT32_MAX);
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_CONTENT_FILES); list.left;) {
        const char *name = tac_items_text(&list, arena, MAX_PATH_BYTES);
        tac_bytes bytes = tac_items_bytes(&list);
        bytes.data = tac_arena_copy(arena, bytes.data, bytes.size, 1);
        TAC_APPEND(bundle->files, (tac_file){name, bytes});
    }
    items->unpacker->failed |= !bundle->files.count;
    bundle->scenario = tac_items_text(&record, arena, TAC_MAX_NAME_BYTES);
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_GIVEN_PARAMS); list.left;) {
        const char *name = tac_items_text(&list, arena, TAC_MAX_NAME_BYTES);
        TAC_APPEND(bundle->params,
                   (tac_param){name, tac_items_text(&list, arena, TAC_MAX_PARAM_BYTES)});
    }
    bundle->rules_revision = TAC_RULES_1_0;
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_COMPONENTS); list.left;) {
        const char *name = tac_items_text(&list, arena, TAC_MAX_NAME_BYTES);
        if (!strcmp(name, RULES_NAME))
            bundle->rules_revision = tac_items_int(&list, TAC_RULES_1_0, INT32_MAX);
        else
            TAC_APPEND(bundle->revisions,
                       (tac_revision){name, tac_items_int(&list, INT32_MIN, INT32_MAX)});
    }
    if (bundle->rules_revision == TAC_RULES_1_0) tac_bundle_migrate_text(bundle);
    if (!record.left) return;
    tac_items builds = tac_items_array(&record, bundle->revisions.count);
    for (int32_t i = 0; builds.left; i++)
        bundle->revisions.items[i].build = tac_items_unsigned(&builds);
}

void tac_bundle_free(tac_bundle *bundle)
{
    TAC_FREE(bundle->files.items, bundle->params.items, bundle->revisions.items);
    tac_arena_free(&bundle->arena);
    *bundle = (tac_bundle){0};
}

bool tac_bundle_find(const tac_bundle *bundle, const char *name, tac_bytes *bytes)
{
    for (int32_t i = 0; i < bundle->files.count; i++) {
        if (strcmp(bundle->files.items[i].name, name) != 0) continue;
        *bytes = bundle->files.items[i].bytes;
        return true;
    }
    return false;
}

static bool read_file(void *context, const char *name, tac_bytes *bytes, tac_error *error)
{
    return tac_bundle_find(context, name, bytes) ||
           TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "%s is not among the game's files", name);
}

static void list_files(void *context, const char *folder, void (*visit)(void *, const char *),
                       void *visitor)
{
    const tac_bundle *bundle = context;
    size_t length = strlen(folder);
    for (int32_t i = 0; i < bundle->files.count; i++) {
        const char *name = bundle->files.items[i].name;
        if (!strncmp(name, folder, length) && !strchr(name + length, '/'))
            visit(visitor, name + length);
    }
}

tac_media_format tac_media_format_of(tac_bytes bytes)
{
    if (bytes.size < 12) return TAC_NOT_MEDIA;
    if (!memcmp(bytes.data, "\x89PNG\r\n\x1a\n", 8)) return TAC_MEDIA_PNG;
    if (!memcmp(bytes.data, "RIFF", 4) && !memcmp(bytes.data + 8, "WAVE", 4)) return TAC_MEDIA_WAV;
    return memcmp(bytes.data, "OggS", 4) ? TAC_NOT_MEDIA : TAC_MEDIA_OGG;
}

int32_t tac_add_on_of(const char *name, const char **within)
{
    if (name[0] != '+' || name[1] == '0') return 0;
    int32_t number = 0;
    for (name++; *name >= '0' && *name <= '9' && number <= TAC_MAX_ADD_ONS; name++)
        number = 10 * number + *name - '0';
    if (*name != '/' || number > TAC_MAX_ADD_ONS) return 0;
    *within = name + 1;
    return number;
}

tac_files tac_bundle_files(const tac_bundle *bundle)
{
    bool has[TAC_MAX_ADD_ONS + 2] = {false};
    for (int32_t i = 0; i < bundle->files.count; i++) {
        const char *within = "";
        int32_t number = tac_add_on_of(bundle->files.items[i].name, &within);
        has[number] |= !strcmp(within, TAC_ADD_ON_ENTRY);
    }
    tac_files files = {(void *)bundle, read_file, .list = list_files};
    while (has[files.add_on_count + 1]) files.add_on_count++;
    return files;
}

const char *tac_bundle_file(const tac_bundle *bundle, int32_t index, int32_t *add_on)
{
    if (index < 0 || index >= bundle->files.count) return NULL;
    const char *name = bundle->files.items[index].name;
    *add_on = tac_add_on_of(name, &name);
    return name;
}

const char *tac_bundle_missing_native(const tac_bundle *bundle, tac_natives natives)
{
    for (int32_t i = bundle->revisions.count; i--;) {
        tac_revision used = bundle->revisions.items[i];
        if (used.build && tac_natives_find(natives, used.component) < 0) return used.component;
    }
    return NULL;
}

bool tac_bundle_modules_match(const tac_bundle *bundle, tac_natives natives, tac_error *notice)
{
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        tac_revision used = bundle->revisions.items[i];
        int32_t place = tac_natives_find(natives, used.component);
        if (!used.build || (place >= 0 && natives.items[place]->build == used.build)) continue;
        return TAC_FAIL(notice, TAC_ERROR_VERSION,
                        place < 0 ? "this match takes %s from a module; without --module it can "
                                    "be watched and mirrored, but not simulated"
                                  : "this match takes %s from another build of its module; it can "
                                    "be watched and mirrored, but simulating it may differ",
                        used.component);
    }
    return true;
}

tac_content_desc tac_bundle_desc(const tac_bundle *bundle)
{
    return (tac_content_desc){.files = tac_bundle_files(bundle),
                              .entry = bundle->files.count ? bundle->files.items[0].name : NULL,
                              .scenario =
                                  bundle->scenario && *bundle->scenario ? bundle->scenario : NULL,
                              .params = bundle->params.items,
                              .param_count = bundle->params.count,
                              .rules_revision = bundle->rules_revision};
}

bool tac_bundle_is_outdated(const tac_bundle *bundle, tac_natives natives)
{
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        int32_t newest = tac_natives_find(natives, bundle->revisions.items[i].component);
        if (newest >= 0 && natives.items[newest]->revision != bundle->revisions.items[i].revision)
            return true;
    }
    return bundle->rules_revision && bundle->rules_revision < TAC_RULES_NEWEST;
}
