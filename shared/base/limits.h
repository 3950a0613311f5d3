/* The limits on the size of a game, a match and a message. docs/limits.md lists them for users. */
#ifndef TAC_BASE_LIMITS_H
#define TAC_BASE_LIMITS_H

enum {
    TAC_MAX_ENTITIES = 2000000,
    TAC_MAX_STATE_VALUES = 1 << 28, /* over all rows, a list counting at its full size: 1 GiB */
    TAC_MAX_TICK = 2000000000,
    TAC_MAX_TICK_RATE = 1000,
    TAC_MAX_SEATS = 64,
    TAC_MAX_CONNECTIONS = 256,
    TAC_MAX_DELAY_TICKS = 32, /* from a command's arrival at the server to the tick that runs it */

    TAC_MAX_CONTENT_BYTES = 64 << 20,
    TAC_MAX_ADD_ONS = 64,
    TAC_MAX_CONTENT_FILES = 16384,
    TAC_MAX_GIVEN_PARAMS = 4096,
    TAC_MAX_PARAM_BYTES = 4096, /* in the value of one parameter */
    TAC_MAX_TYPES = 16384,
    TAC_MAX_COMPONENTS = 4096,
    TAC_MAX_FIELDS = 65536,
    TAC_MAX_TYPE_FIELDS = 1 << 21, /* each type's components and fields, summed over the types */
    TAC_MAX_LABELS = 1024,         /* in one enumeration */
    TAC_MAX_LIST = 1 << 24,
    TAC_MAX_NAME_BYTES = 63,
    TAC_MAX_NESTING = 64, /* of XML, includes and `extends` */
    TAC_MAX_EXPRESSION_DEPTH = 256,
    TAC_MAX_LOCALS = 64,   /* arguments and <let>s in scope at once */
    TAC_MAX_RANGE = 65536, /* numbers in one range() */

    TAC_MAX_LOG_MESSAGES = 1000, /* that are kept of one tick */
    TAC_MAX_FAILED_ASSERTS = 100,
    TAC_MAX_LOG_VALUES = 32, /* in the text of one <log> or <assert> */

    TAC_MAX_MAP_SIDE = 4096,
    /* Of a generated map. */
    TAC_RECIPE_MIN_SEATS = 2,
    TAC_RECIPE_MAX_SEATS = 12,
    TAC_RECIPE_MIN_SIZE = 48,
    TAC_RECIPE_MAX_COVER = 60,

    TAC_MAX_MAP_LAYER_CELLS = 1 << 29,   /* over every layer of every map of a game */
    TAC_MAX_MAP_OBJECT_BYTES = 64 << 20, /* likewise, with templates expanded; see maps/reader.h */
    TAC_MAX_OBJECT_PROPERTIES = 128,
    TAC_MAX_JSON_VALUES = 1 << 22,              /* in one file; an array of numbers counts as one */
    TAC_MAX_JSON_NESTING = 2 * TAC_MAX_NESTING, /* an element is an object within an array */

    TAC_MAX_PICTURE_SIDE = 8192,
    TAC_MAX_PICTURE_PIXELS = 1 << 26, /* in all a game's pictures */
    TAC_MAX_SOUND_SECONDS = 30,
    TAC_MAX_ALL_SOUND_SECONDS = 300, /* music is decoded as it plays, and so does not count */
    TAC_MAX_MUSIC_SECONDS = 1200,
    TAC_MAX_DRAWN_CELLS = 1 << 26, /* in the visible tile layers of one map */
    TAC_MAX_DRAWN_TILES = 16384,   /* different tiles in one map */
    TAC_MAX_DRAWN_OBJECTS = 65536,
    TAC_MAX_DRAWN_LAYERS = 256,
    TAC_MAX_TILE_FRAMES = 65536, /* summed over those tiles */

    TAC_MAX_COMMAND_KINDS = 1024,
    TAC_MAX_INPUTS = 64,
    TAC_MAX_PREDICTED_TICKS = 256, /* ahead of the verified tick, and back in a sync test */
    TAC_MAX_ARGUMENTS = 16,
    TAC_MAX_UNITS = 16384, /* in one command */

    TAC_MAX_PACKED_OBJECTS = 10 << 20, /* in one MessagePack value; each takes 24 bytes to hold */
};

#endif
