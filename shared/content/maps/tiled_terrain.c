/* The marks that tiles get from the terrain that is painted on them: from Wang sets, and from the
 * terrain types that those replaced in Tiled 1.5. */
#include "base/fixed.h"
#include "base/text.h"
#include "content/maps/tiled.h"

/* A Wang id goes clockwise from the top edge, so its odd places are corners. */
enum { PLACES = 8, CORNERS = 4 };

/* The marks of a set's colours, in order. */
typedef struct colours {
    tac_ints edges, corners;
    int any;
} colours;

typedef struct painter {
    tac_tiled *tiled;
    tac_tiled_tiles *tiles;
    /* Maps a tile's id to its index in `tiles`. The id is stored as the scope of an empty name. */
    tac_names places;
} painter;

/* A tile has a mark if that terrain reaches its centre: from an edge, or from two corners. */
static int marks_at_centre(const int marks[PLACES])
{
    int reached = 0;
    int at_a_corner = 0;
    for (int i = 0; i < PLACES; i += 2) {
        reached |= marks[i] | (at_a_corner & marks[i + 1]);
        at_a_corner |= marks[i + 1];
    }
    return reached;
}

static void paint(painter *p, int32_t id, const int marks[PLACES])
{
    int reached = marks_at_centre(marks);
    if (!reached) return;
    if (tac_names_add(&p->places, id, "", p->tiles->count))
        TAC_APPEND(*p->tiles, (tac_tiled_tile){id});
    p->tiles->items[tac_names_find(&p->places, id, "")].inherited_marks |= reached;
}

/* Parses numbers that are separated by commas. A number that is left out becomes -1. */
static bool parse_list(const char *text, int32_t *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        text += strspn(text, " \t\n");
        size_t length = strcspn(text, ", \t\n");
        numbers[i] = -1;
        if (length && !tac_int_parse(text, length, &numbers[i])) return false;
        text += length + strspn(text + length, " \t\n");
        if (*text++ != (i + 1 < count ? ',' : '\0')) return false;
    }
    return true;
}

/* Before Tiled 1.5, a Wang id was hexadecimal, with its first place in the last digit. */
static bool parse_wang_id(const char *text, int32_t numbers[PLACES])
{
    static const char digits[] = "0123456789abcdef";
    if (strncmp(text, "0x", 2) != 0) return parse_list(text, numbers, PLACES);
    size_t length = strlen(text + 2);
    for (size_t i = 0; i < PLACES; i++) {
        const char *digit =
            i < length ? strchr(digits, tac_to_lower(text[1 + length - i])) : digits;
        if (!digit) return false;
        numbers[i] = (int32_t)(digit - digits);
    }
    return length <= PLACES;
}

static void read_wang_tile(painter *p, const tac_xml *node, const colours *set)
{
    int32_t id = tac_tiled_int(p->tiled, node, "tileid", 0, TAC_TILED_GID_MASK, -1);
    tac_text text = tac_xml_get(node, "wangid");
    int32_t numbers[PLACES];
    int marks[PLACES] = {0};
    bool sound = text.text && parse_wang_id(text.text, numbers);
    for (int i = 0; sound && i < PLACES; i++) {
        const tac_ints *list = i % 2 ? &set->corners : &set->edges;
        sound = numbers[i] <= list->count;
        if (sound && numbers[i] > 0) marks[i] = list->items[numbers[i] - 1];
    }
    if (sound)
        paint(p, id, marks);
    else
        TAC_TILED_MISTAKE(p->tiled, text.spot,
                          "wangid must be eight numbers, each 0 or one of the set's colours");
}

static void read_wang_set(painter *p, const tac_xml *node)
{
    int inherited = tac_tiled_marks_of(p->tiled, node, "wangset");
    colours set = {0};
    TAC_EACH_CHILD(child, node) {
        bool is_edge = tac_tiled_is(child, "wangcolor") || tac_tiled_is(child, "wangedgecolor");
        bool is_corner = tac_tiled_is(child, "wangcolor") || tac_tiled_is(child, "wangcornercolor");
        if (!is_edge && !is_corner) continue;
        int marks = tac_marks_over(inherited, tac_tiled_marks_of(p->tiled, child, "wangcolor"));
        if (is_edge) TAC_APPEND(set.edges, marks);
        if (is_corner) TAC_APPEND(set.corners, marks);
        set.any |= marks;
    }
    TAC_EACH_CHILD(child, node)
        if (set.any && tac_tiled_is(child, "wangtile")) read_wang_tile(p, child, &set);
    free(set.edges.items);
    free(set.corners.items);
}

static void read_tile_corners(painter *p, const tac_xml *tile, const tac_ints *types)
{
    tac_text text = tac_xml_get(tile, "terrain");
    if (!text.text) return;
    int32_t numbers[CORNERS];
    int marks[PLACES] = {0};
    bool sound = parse_list(text.text, numbers, CORNERS);
    for (int i = 0; sound && i < CORNERS; i++) {
        sound = numbers[i] < types->count;
        if (sound && numbers[i] >= 0) marks[2 * i + 1] = types->items[numbers[i]];
    }
    if (sound)
        paint(p, tac_tiled_int(p->tiled, tile, "id", 0, TAC_TILED_GID_MASK, 0), marks);
    else
        TAC_TILED_MISTAKE(p->tiled, text.spot,
                          "terrain must be four of the tileset's terrain types, as in \"0,0,,1\"");
}

static void read_terrain_types(painter *p, const tac_xml *tileset, const tac_xml *list)
{
    colours set = {0};
    TAC_EACH_CHILD(node, list) {
        if (!tac_tiled_is(node, "terrain")) continue;
        int marks = tac_tiled_marks_of(p->tiled, node, "wangcolor");
        TAC_APPEND(set.corners, marks);
        set.any |= marks;
    }
    TAC_EACH_CHILD(node, tileset)
        if (set.any && tac_tiled_is(node, "tile")) read_tile_corners(p, node, &set.corners);
    free(set.corners.items);
}

void tac_tiled_read_terrain(tac_tiled *tiled, const tac_xml *tileset, tac_tiled_tiles *tiles)
{
    const tac_xml *types = tac_tiled_child(tileset, "terraintypes");
    const tac_xml *sets = tac_tiled_child(tileset, "wangsets");
    if (!types && !sets) return;
    painter p = {tiled, tiles};
    for (int32_t i = 0; i < tiles->count; i++) tac_names_add(&p.places, tiles->items[i].id, "", i);
    if (types) read_terrain_types(&p, tileset, types);
    for (const tac_xml *node = sets ? sets->first_child : NULL; node; node = node->next)
        if (tac_tiled_is(node, "wangset")) read_wang_set(&p, node);
    tac_names_free(&p.places);
}
