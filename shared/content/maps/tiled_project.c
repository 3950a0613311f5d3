/* A map's .tiled-project file, which holds its custom classes and enums. A map does not name its
 * project unless its author adds a property for that, so it is looked for in the folders above. */
#include "content/maps/tiled.h"

#define PROJECT_ENDING ".tiled-project"
#define PROJECT_PROPERTY "tiled-project"

enum { MOST_FOLDERS_UP = 8 };

typedef struct tac_project {
    tac_custom_type *types;
    int32_t scope; /* the scope of the types' names, in the reader's `names` */
} tac_project;

typedef struct search {
    tac_arena *arena;
    const char *folder;
    tac_map_folder found;
} search;

/* Keeps the first two project files by name, since a listing comes in any order. It skips the "._"
 * files that macOS leaves beside those that it copies. */
static void consider(void *context, const char *name)
{
    search *s = context;
    const char *ending = strrchr(name, '.');
    if (!ending || strcmp(ending, PROJECT_ENDING) != 0 || !strncmp(name, "._", 2)) return;
    const char *path = tac_join_names(s->arena, s->folder, name);
    const char **first = s->found.projects;
    if (!first[0] || strcmp(path, first[0]) < 0) {
        first[1] = first[0];
        first[0] = path;
    } else if (!first[1] || strcmp(path, first[1]) < 0) {
        first[1] = path;
    }
}

static tac_map_folder projects_in(tac_map_reader *reader, const char *folder)
{
    int32_t place = tac_names_find(&reader->names, TAC_MAP_SCOPE_FOLDERS, folder);
    if (place >= 0) return reader->folders.items[place];
    search s = {reader->arena, folder};
    reader->listing->list(reader->listing->context, folder, consider, &s);
    tac_names_add(&reader->names, TAC_MAP_SCOPE_FOLDERS, folder, reader->folders.count);
    TAC_APPEND(reader->folders, s.found);
    return s.found;
}

static tac_text named_project(const tac_xml *map)
{
    const tac_xml *properties = tac_tiled_child(map, "properties");
    for (const tac_xml *node = properties ? properties->first_child : NULL; node;
         node = node->next) {
        const char *name = tac_xml_get(node, "name").text;
        if (name && !strcmp(name, PROJECT_PROPERTY)) return tac_xml_get(node, "value");
    }
    return (tac_text){0};
}

void tac_tiled_find_project(tac_tiled *tiled, const tac_xml *map)
{
    tac_map_reader *reader = tiled->reader;
    if (tac_tiled_reads_as(tiled, TAC_RULES_1_0)) return;
    tac_text path = named_project(map);
    if (path.text && *path.text) {
        const tac_map_file *file = tac_map_open(reader, path, "project");
        if (file) tiled->project_names.projects[0] = file->source->name;
        return;
    }
    const char *folder = tac_join_names(reader->arena, map->spot.source->name, "");
    for (int up = 0; reader->listing->list && up <= MOST_FOLDERS_UP; up++) {
        tiled->project_names = projects_in(reader, folder);
        if (tiled->project_names.projects[0]) return;
        folder = tac_join_names(reader->arena, folder, "../");
    }
}

static int32_t new_scope(tac_map_reader *reader)
{
    return TAC_MAP_SCOPE_FOLDERS + ++reader->added_scopes;
}

static tac_custom_type read_type(tac_map_reader *reader, const tac_xml *node)
{
    const char *kind = tac_xml_get(node, "type").text;
    const char *flags = tac_xml_get(node, "valuesAsFlags").text;
    tac_custom_type type = {tac_tiled_child(node, "useAs"), .scope = new_scope(reader),
                            .is_flags = flags && !strcmp(flags, "1"),
                            .is_class = kind && !strcmp(kind, "class")};
    const tac_xml *holder = type.is_class ? tac_tiled_child(node, "properties") : node;
    if (!holder) return type;
    TAC_ARRAY(const tac_xml *) members = {0};
    TAC_EACH_CHILD(member, holder) {
        if (!tac_tiled_is(member, type.is_class ? "property" : "values")) continue;
        const char *name = tac_xml_get(member, "name").text;
        if (name) tac_names_add(&reader->names, type.scope, name, members.count);
        TAC_APPEND(members, member);
    }
    type.members = TAC_ARENA_KEEP(reader->arena, members);
    type.member_count = members.count;
    free(members.items);
    return type;
}

static const tac_project *read_project(tac_map_reader *reader, const tac_xml *root)
{
    tac_project *project = TAC_ARENA_NEW(reader->arena, tac_project, 1);
    project->scope = new_scope(reader);
    TAC_ARRAY(tac_custom_type) types = {0};
    TAC_EACH_CHILD(node, root) {
        const char *name = tac_xml_get(node, "name").text;
        if (tac_tiled_is(node, "propertytype") && name &&
            tac_names_add(&reader->names, project->scope, name, types.count))
            TAC_APPEND(types, read_type(reader, node));
    }
    project->types = TAC_ARENA_KEEP(reader->arena, types);
    free(types.items);
    return project;
}

static const tac_project *open_project(tac_tiled *tiled, tac_source_span from)
{
    const char *const *names = tiled->project_names.projects;
    if (names[1]) {
        TAC_TILED_MISTAKE(tiled, from,
                          "both %s and %s could define this; give the map a file property named "
                          "'" PROJECT_PROPERTY "' that says which",
                          names[0], names[1]);
        return NULL;
    }
    tac_map_file *file =
        names[0] ? tac_map_open_named(tiled->reader, names[0], from, "Tiled project") : NULL;
    const tac_xml *root = file ? tac_tiled_root(tiled, file, "project", from) : NULL;
    if (root && !file->project) file->project = read_project(tiled->reader, root);
    return root ? file->project : NULL;
}

tac_custom_type *tac_tiled_custom_type(tac_tiled *tiled, tac_text name)
{
    if (!name.text || !*name.text) return NULL;
    if (!tiled->project_read) tiled->project = open_project(tiled, name.spot);
    tiled->project_read = true;
    if (!tiled->project) return NULL;
    int32_t place = tac_names_find(&tiled->reader->names, tiled->project->scope, name.text);
    return place < 0 ? NULL : &tiled->project->types[place];
}

bool tac_class_is_for(const tac_custom_type *class, const char *use)
{
    enum { MOST_USES = 16 }; /* Tiled has nine */
    int count = 0;
    for (const tac_xml *node = class->uses;
         node && tac_tiled_is(node, "useAs") && count < MOST_USES; node = node->next, count++)
        if (!strcmp(node->content.text, use)) return true;
    return !count;
}
