/* The loader, which turns a game's files into a model, a schema and rules. It is a list of passes,
 * which loader.c runs in order. A pass reports each mistake, and carries on with something harmless
 * in its place, so that one run finds as many mistakes as it can. */
#ifndef TAC_CONTENT_LOADER_LOADER_H
#define TAC_CONTENT_LOADER_LOADER_H

#include "content/expr/parser.h"
#include "content/loader/bundle.h"

typedef struct tac_loader {
    tac_content_desc desc;
    tac_error *error; /* for failures that have no place in a file; may be NULL */

    /* The results. The bundle is in the model's arena. */
    tac_model *model;
    tac_schema *schema;
    tac_bundle *bundle;

    tac_arena *arena; /* the model's */
    tac_mistakes *report;
    tac_resolver *resolver;  /* over the model, the arena and the report above */
    bool failed;             /* no further pass can run */
    bool gave_up_results;    /* the caller has taken the results, and will destroy them */
    const tac_xml *root;     /* of the first file; NULL if that could not be read */
    const tac_xml *scenario; /* the chosen one, or NULL if the game has none */
    uint64_t map_seed;       /* for that scenario's generated map, or 0 if none is given */
    tac_nodes documents;     /* the root of each XML file, in the order of the bundle */
    tac_nodes declarations[TAC_XML_COUNT]; /* by element, with includes expanded in place */
    tac_nodes component_nodes;             /* the game's components and deciders together */
    tac_ints type_order;                   /* parents before children */
    tac_ints component_order;              /* declarations, in the order of a tick */
    int32_t fog_component;                 /* its declaration, or -1 */
    int32_t input_component;               /* likewise */
    tac_nodes inputs;                      /* those that have fields, in order */
    size_t file_bytes;                     /* read so far */
    struct tac_scenario_map *maps;         /* by scenario */
} tac_loader;

/* Reads the game's XML into `root` and `declarations`, as far as it can be read. This resolves no
 * name, so it serves for any files, or for none. It never returns NULL. */
tac_loader *tac_loader_create(const tac_content_desc *desc, tac_error *error);
void tac_loader_destroy(tac_loader *loader);
/* Call at most one of these two. The first runs only the passes that need no native component,
 * which declare the types, enumerations, scenarios, functions and parameters. The second runs every
 * pass, and returns whether the game has a schema. It may have mistakes even so. */
void tac_loader_read_params(tac_loader *loader);
bool tac_loader_run(tac_loader *loader);

/* --- The passes, in order. */

/* Returns false if a file could not be read as XML, since any further message would be a guess. */
bool tac_read_documents(tac_loader *loader);
/* Merges each extension of a scenario into that scenario, and leaves the extension empty. */
void tac_extend_scenarios(tac_loader *loader);
/* Gives a game that has inputs and no seat-type the type "seat", as if its XML had said so. */
void tac_imply_seat_type(tac_loader *loader);
void tac_declare_types(tac_loader *loader);
void tac_declare_enums(tac_loader *loader);
void tac_declare_scenarios(tac_loader *loader);
void tac_declare_functions(tac_loader *loader);
void tac_declare_procedures(tac_loader *loader);
void tac_declare_params(tac_loader *loader);
void tac_read_computer(tac_loader *loader);
void tac_declare_components(tac_loader *loader);
/* Adds an <event> for each that a native declares and the game names (native_events.c). */
void tac_add_native_events(tac_loader *loader);
void tac_declare_events(tac_loader *loader);
void tac_declare_triggers(tac_loader *loader);
void tac_link_components(tac_loader *loader);
void tac_compose_types(tac_loader *loader);
/* Finds the component that hides entities, if some type has one. */
void tac_find_fog(tac_loader *loader);
/* Decides whether the game has secrets. */
void tac_find_secrets(tac_loader *loader);
/* In a game with secrets, has each seat's inputs sent only to that seat. */
void tac_withhold_inputs(tac_loader *loader);
/* Under fog, gives each presentation event the lists that say which seats it is hidden from. */
void tac_add_event_fog_fields(tac_loader *loader);
/* Numbers the components and their fields, and adds them to the schema. */
void tac_order_components(tac_loader *loader);
/* Tells the schema which fields hold names, positions, teams and fog. */
void tac_mark_roles(tac_loader *loader);
/* Finds the fields that the navigator reads. */
void tac_link_reach(tac_loader *loader);
void tac_fill_types(tac_loader *loader);
void tac_link_events(tac_loader *loader);
void tac_read_commands(tac_loader *loader);
void tac_build_activations(tac_loader *loader);
void tac_build_stages(tac_loader *loader);
void tac_read_scenarios(tac_loader *loader);
void tac_read_teams(tac_loader *loader);
void tac_read_seat_params(tac_loader *loader);
/* For these five, the rules must have been analysed first, unless tac_read_prediction is called
 * after a mistake. */
void tac_check_costs(tac_loader *loader);
/* Warns of a <log> that reads where an event was sent from, if that is not recorded (logs.c). */
void tac_check_logged_places(tac_loader *loader);
/* Warns of each <require> whose refusal would give away what fog hides. */
void tac_check_requirements(tac_loader *loader);
void tac_read_prediction(tac_loader *loader);
void tac_survey_predicted_rules(tac_loader *loader);

/* --- What the passes share. */

/* Reads a file that has not been read yet, and adds it to the bundle (documents.c). */
const tac_source *tac_embed_file(tac_loader *loader, const char *name, tac_error *error);
/* The same for a picture or a sound, after every other file. Returns its bytes, which last as long
 * as the bundle. A file of any other kind is left out, and gives no bytes. */
bool tac_embed_media(tac_loader *loader, const char *name, tac_bytes *bytes, tac_error *error);
/* Gives the component Named a field for each entity that the scenario names (scenarios.c). */
void tac_declare_entity_names(tac_loader *loader, tac_component_decl *named);

/* These three declare the component Input, add the inputs' commands to those of the game, and
 * return the component's update (inputs.c). */
void tac_declare_inputs(tac_loader *loader);
void tac_add_input_commands(tac_loader *loader);
const tac_effect *tac_build_input_update(tac_loader *loader);
/* Returns whether the name is of an event that the native declares, and that the game has no use
 * for. If the game declares it with other arguments, that is reported (native_events.c). */
bool tac_lacks_native_event(tac_loader *loader, const tac_component_desc *native, const char *name);

/* Reads a constant expression. If it is absent or wrong, the result is `fallback` (attributes.c).
 */
int32_t tac_read_int(tac_resolver *resolver, const tac_xml *node, const char *name, int32_t low,
                     int32_t high, int32_t fallback);
/* The same, in an environment that may have a scenario's parameters. */
int32_t tac_read_int_in(tac_environment *env, const tac_xml *node, const char *name, int32_t low,
                        int32_t high, int32_t fallback);
tac_labels tac_read_labels(tac_resolver *resolver, tac_text values);
/* Reads the attributes `type` and `values`. */
bool tac_read_shape(tac_resolver *resolver, const tac_xml *node, tac_shape *shape);
/* Gives the names of the values that a <field> or an <arg> declares, and returns their count: 2 for
 * a vector, and otherwise 1. */
int32_t tac_read_value_names(tac_resolver *resolver, const tac_xml *node, tac_shape shape,
                             tac_text names[2]);

#endif
