/* Reading a game's files: following includes, and sorting declarations by kind. */
#include <stdio.h>
#include <string.h>

#include "content/loader/loader.h"

typedef struct reading {
    tac_loader *loader;
    const char *open[TAC_MAX_NESTING + 1]; /* the chain of includes */
    int32_t depth;
    bool broken;
} reading;

static bool fetch(tac_loader *loader, const char *name, tac_bytes *bytes, tac_error *error)
{
    if (loader->bundle->files.count == TAC_MAX_CONTENT_FILES)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "the game has more than the limit of %d files",
                        TAC_MAX_CONTENT_FILES);
    if (!tac_utf8_valid(name, strlen(name)))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the name of the file %s is not UTF-8", name);
    return loader->desc.files.read(loader->desc.files.context, name, bytes, error);
}

static bool fits(const tac_loader *loader, tac_bytes bytes, tac_error *error)
{
    return bytes.size <= TAC_MAX_CONTENT_BYTES - loader->file_bytes ||
           TAC_FAIL(error, TAC_ERROR_LIMIT,
                    "the game's files come to more than the limit of %d MiB",
                    TAC_MAX_CONTENT_BYTES >> 20);
}

/* The bundle holds UTF-8, so that no replay or client depends on another machine's converter. */
const tac_source *tac_embed_file(tac_loader *loader, const char *name, tac_error *error)
{
    tac_bundle *bundle = loader->bundle;
    tac_bytes bytes;
    if (!fetch(loader, name, &bytes, error) || !fits(loader, bytes, error)) return NULL;
    tac_source *source =
        tac_source_decode(loader->arena, name, bytes, loader->desc.files.converter);
    size_t saved_size = bytes.size;
    if (source->converted.data) bytes = source->converted;
    if (!fits(loader, bytes, error)) return NULL;
    loader->file_bytes += bytes.size > saved_size ? bytes.size : saved_size;
    source->number = bundle->files.count;
    tac_declare(loader->resolver, TAC_NAMES_FILE, (tac_text){source->name}, "file", source->number);
    TAC_APPEND(bundle->files,
               (tac_file){source->name,
                          {tac_arena_copy(&bundle->arena, bytes.data, bytes.size, 1), bytes.size}});
    return source;
}

bool tac_embed_media(tac_loader *loader, const char *name, tac_bytes *bytes, tac_error *error)
{
    tac_bundle *bundle = loader->bundle;
    bool is_known = tac_bundle_find(bundle, name, bytes);
    if (!is_known && (!fetch(loader, name, bytes, error) || !fits(loader, *bytes, error)))
        return false;
    if (!tac_media_format_of(*bytes)) *bytes = (tac_bytes){0};
    if (is_known || !bytes->size) return true;
    loader->file_bytes += bytes->size;
    bytes->data = tac_arena_copy(&bundle->arena, bytes->data, bytes->size, 1);
    TAC_APPEND(bundle->files, (tac_file){tac_arena_duplicate(&bundle->arena, name), *bytes});
    return true;
}

/* Returns false if the file could not be read. `*root` is NULL if it was read but is not valid
 * XML. */
static bool read_file(reading *r, const char *name, tac_xml **root, tac_error *error)
{
    tac_loader *loader = r->loader;
    const tac_source *source = tac_embed_file(loader, name, error);
    if (!source) return false;
    *root = tac_xml_parse(loader->arena, source, loader->report);
    if (*root && !tac_grammar_check(*root, loader->arena, loader->report)) *root = NULL;
    r->broken |= !*root;
    if (*root) TAC_APPEND(loader->documents, *root);
    return true;
}

static bool report_cycle(const reading *r, const char *name, tac_source_span spot)
{
    int32_t start = 0;
    while (start < r->depth && strcmp(r->open[start], name) != 0) start++;
    if (start == r->depth) return false;
    tac_buffer chain = {0};
    for (int32_t i = start; i < r->depth; i++) tac_buffer_print(&chain, "%s -> ", r->open[i]);
    TAC_MISTAKE(r->loader, spot, "the includes form a cycle: %s%s", tac_buffer_text(&chain), name);
    tac_buffer_free(&chain);
    return true;
}

static void collect(reading *r, const tac_xml *node);

static bool declares_component(int32_t element)
{
    return element == TAC_XML_COMPONENT || element == TAC_XML_ORDERS ||
           element == TAC_XML_MACHINE || element == TAC_XML_TREE || element == TAC_XML_GOAP ||
           element == TAC_XML_LAYERS;
}

static bool holds_become(const tac_xml *node)
{
    TAC_EACH_CHILD(child, node)
        if (holds_become(child)) return true;
    return node->element == TAC_XML_BECOME && tac_xml_get(node, "type").text;
}

static void collect_file(reading *r, const char *name, const tac_xml *root)
{
    r->open[r->depth++] = name;
    if (root) collect(r, root);
    r->loader->model->changes_types |= root && holds_become(root);
    r->depth--;
}

/* A file that is included a second time adds nothing. */
static void include(reading *r, tac_text file)
{
    tac_loader *loader = r->loader;
    const char *name = tac_join_names(loader->arena, file.spot.source->name, file.text);
    if (report_cycle(r, name, file.spot) ||
        tac_model_find(loader->model, TAC_NAMES_FILE, name) >= 0)
        return;

    tac_error error;
    tac_xml *root = NULL;
    if (!tac_is_relative_name(file.text) || !*name)
        tac_error_set(&error, TAC_ERROR_CONTENT,
                      "an include names a file by its path from the file that includes it");
    else if (r->depth > TAC_MAX_NESTING)
        tac_error_set(&error, TAC_ERROR_LIMIT, "includes are nested deeper than the limit of %d",
                      TAC_MAX_NESTING);
    else if (read_file(r, name, &root, &error))
        error.status = TAC_OK;
    if (error.status == TAC_OK) {
        collect_file(r, name, root);
        return;
    }
    TAC_MISTAKE(loader, file.spot, "%s", error.message);
    r->broken = true;
}

static void collect(reading *r, const tac_xml *node)
{
    switch (node->element) {
    case TAC_XML_INCLUDE: include(r, tac_xml_get(node, "file")); break;
    case TAC_XML_GAME:
    case TAC_XML_COMPONENTS:
    case TAC_XML_TYPES:
    case TAC_XML_COMMANDS:
    case TAC_XML_EVENTS:
        TAC_EACH_CHILD(child, node) collect(r, child);
        break;
    default:
        TAC_APPEND(r->loader->declarations[node->element], node);
        if (declares_component(node->element)) TAC_APPEND(r->loader->component_nodes, node);
    }
}

bool tac_read_documents(tac_loader *loader)
{
    reading r = {.loader = loader};
    const char *entry = loader->desc.entry ? loader->desc.entry : "game.xml";
    tac_xml *root = NULL;
    loader->failed = !read_file(&r, entry, &root, loader->error);
    loader->root = root;
    if (root) loader->resolver->default_spot = root->spot;
    collect_file(&r, entry, root);
    for (int32_t n = 1; n <= loader->desc.files.add_on_count && !loader->failed; n++) {
        char name[32];
        snprintf(name, sizeof name, "+%d/" TAC_ADD_ON_ENTRY, n);
        if (tac_model_find(loader->model, TAC_NAMES_FILE, name) >= 0) continue;
        root = NULL;
        loader->failed = !read_file(&r, name, &root, loader->error);
        collect_file(&r, name, root);
    }
    return !loader->failed && !r.broken;
}
