/* Bundles of content. */
#include "content/bundle.h"

#include <string.h>

#include "base/limits.h"

enum { MAX_TEXT_BYTES = 4096, MAX_PARAMS = 4096 };

void tac_bundle_pack(const tac_bundle *bundle, tac_buffer *out)
{
    tac_pack_array(out, 4);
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
    tac_pack_array(out, 2 * bundle->revisions.count);
    for (int32_t i = 0; i < bundle->revisions.count; i++) {
        tac_pack_text(out, bundle->revisions.items[i].component);
        tac_pack_int(out, bundle->revisions.items[i].revision);
    }
}

void tac_bundle_unpack(tac_bundle *bundle, tac_items *items)
{
    tac_arena *arena = &bundle->arena;
    tac_items record = tac_items_array(items, INT32_MAX);
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_CONTENT_FILES); list.left;) {
        const char *name = tac_items_text(&list, arena, MAX_TEXT_BYTES);
        tac_bytes bytes = tac_items_bytes(&list);
        bytes.data = tac_arena_copy(arena, bytes.data, bytes.size, 1);
        TAC_APPEND(bundle->files, (tac_file){name, bytes});
    }
    items->unpacker->failed |= !bundle->files.count;
    bundle->scenario = tac_items_text(&record, arena, TAC_MAX_NAME_BYTES);
    for (tac_items list = tac_items_array(&record, 2 * MAX_PARAMS); list.left;) {
        const char *name = tac_items_text(&list, arena, TAC_MAX_NAME_BYTES);
        TAC_APPEND(bundle->params, (tac_param){name, tac_items_text(&list, arena, MAX_TEXT_BYTES)});
    }
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_COMPONENTS); list.left;) {
        const char *name = tac_items_text(&list, arena, TAC_MAX_NAME_BYTES);
        TAC_APPEND(bundle->revisions,
                   (tac_revision){name, tac_items_int(&list, INT32_MIN, INT32_MAX)});
    }
}

void tac_bundle_free(tac_bundle *bundle)
{
    free(bundle->files.items);
    free(bundle->params.items);
    free(bundle->revisions.items);
    tac_arena_free(&bundle->arena);
    *bundle = (tac_bundle){0};
}

static bool read_file(void *context, const char *name, tac_bytes *bytes, tac_error *error)
{
    const tac_bundle *bundle = context;
    for (int32_t i = 0; i < bundle->files.count; i++) {
        if (strcmp(bundle->files.items[i].name, name) != 0) continue;
        *bytes = bundle->files.items[i].bytes;
        return true;
    }
    return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "%s is not among the game's files", name);
}

tac_files tac_bundle_files(const tac_bundle *bundle)
{
    return (tac_files){(void *)bundle, read_file};
}

static bool check_revision(tac_revision wanted, tac_natives natives, tac_error *error)
{
    for (int32_t i = 0; i < natives.count; i++) {
        if (strcmp(natives.items[i]->name, wanted.component) != 0) continue;
        return natives.items[i]->revision == wanted.revision ||
               TAC_FAIL(error, TAC_ERROR_VERSION,
                        "the game needs revision %d of the native component %s, and this build has "
                        "revision %d",
                        wanted.revision, wanted.component, natives.items[i]->revision);
    }
    return TAC_FAIL(error, TAC_ERROR_VERSION,
                    "the game needs the native component %s, which this build lacks",
                    wanted.component);
}

tac_content *tac_bundle_load(const tac_bundle *bundle, tac_natives natives, tac_error *error)
{
    for (int32_t i = 0; i < bundle->revisions.count; i++)
        if (!check_revision(bundle->revisions.items[i], natives, error)) return NULL;
    return tac_content_load(
        &(tac_content_desc){.files = tac_bundle_files(bundle),
                            .entry = bundle->files.count ? bundle->files.items[0].name : NULL,
                            .natives = natives,
                            .scenario =
                                bundle->scenario && *bundle->scenario ? bundle->scenario : NULL,
                            .params = bundle->params.items,
                            .param_count = bundle->params.count},
        error);
}
