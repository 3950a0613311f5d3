/* Maps. An input is [map, tileset, template, trips, cells, project]. The cells take the place of a
 * '%' in the map, in base64, so that the mutator can change them before they are compressed and
 * encoded. */
#include <sodium.h>
#include <string.h>
#include <zlib.h>

#include "base/compress.h"
#include "content/maps/map.h"
#include "fuzz.h"
#include <tactus/kit.h>

enum { MAP, TILESET, TEMPLATE, TRIPS, CELLS, PROJECT, PART_COUNT, MOST_PLAYED_CELLS = 1 << 14 };

static const char game[] =
    "<game><components><component name='Ore'><field name='left' type='int'/>"
    "<field name='e' type='entity'/><field name='f' type='fixed'/><field name='b' type='bool'/>"
    "<field name='l' type='int' max='2'/></component></components><types><type name='mine'>"
    "<component class='Area'/><component class='Ore' as='o'/></type></types>"
    "<scenario name='s'><map file='map' cell-size='10'/></scenario></game>";

#define MARK(name) "<properties><property name='" name "' type='bool' value='true'/></properties>"
#define TMX(more, body)                                                                            \
    "<map orientation='orthogonal' width='4' height='2' tilewidth='24' tileheight='24' " more ">"  \
    "<tileset firstgid='1' source='ground.tsx'/>" body "</map>"
#define LAYER(how, cells) "<layer width='4' height='2'><data " how ">" cells "</data></layer>"

static const char *const maps[] = {
    "type octile\nheight 2\nwidth 4\nmap\n.@GS\nOTW.\n",
    TMX("", LAYER("encoding='base64'", "%")),
    TMX("", LAYER("encoding='base64' compression='zlib'", "%")),
    TMX("", LAYER("encoding='base64' compression='zstd'", "%")),
    TMX("", LAYER("", "<tile gid='2'/><tile/><tile/><tile/><tile/><tile/><tile/><tile gid='1'/>")),
    TMX("renderorder='left-up'",
        "<tileset firstgid='3' tilewidth='4' tileheight='4' margin='1' spacing='2'><image "
        "source='a.png' trans='ff00ff'/>"
        "<tile id='0'><animation><frame tileid='1' duration='90'/><frame tileid='2' "
        "duration='5'/></animation></tile></tileset>"
        "<tileset firstgid='9' tilerendersize='grid'><tile id='0' x='1' y='2' width='3' "
        "height='4'><image source='a.png'/></tile></tileset>"
        "<imagelayer repeatx='1' offsety='3'><image source='a.png'/></imagelayer><group "
        "opacity='0.5' tintcolor='#80ff0000'>" LAYER(
            "encoding='csv'",
            "3,4,9,0,536870915,0,0,1") "</group>"
                                       "<objectgroup><object gid='9' x='9' y='30' width='8' "
                                       "height='9' rotation='20'/></objectgroup>"),
    TMX("infinite='1'",
        "<group offsetx='24' visible='1'><layer>" MARK(
            "blocked") "<data encoding='csv'>"
                       "<chunk x='-2' y='0' width='2' height='2'>1,2,\n0,2147483649</chunk>"
                       "<chunk x='2' y='2' width='2' "
                       "height='1'>1,1</chunk></data></layer></group>"),
    TMX("",
        "<tileset firstgid='9' tilewidth='24' tileheight='48' objectalignment='center'>"
        "<tileoffset x='1' y='2'/><tile id='0' class='mine'>" MARK(
            "bridge") "</tile></tileset>"
                      "<objectgroup offsety='1.5e0'>" MARK(
                          "blocked") "<object id='1' x='3' y='4' width='30' height='20' "
                                     "rotation='30'/>"
                                     "<object id='2' x='50' y='4' width='30' "
                                     "height='20'><ellipse/></object>"
                                     "<object id='3' x='9' y='9'><polygon points='0,0 40,3 "
                                     "-5,30.5'/></object>"
                                     "<object id='4' x='9' y='9'><polyline points='0,0 "
                                     "40,30'/></object></objectgroup>"
                                     "<objectgroup><object id='5' gid='9' x='30' y='30' width='24' "
                                     "height='24'/>"
                                     "<object id='6' type='start' name='1' x='90' "
                                     "y='40'><point/></object>"
                                     "<object id='7' template='mine.tx' name='lode' x='20' "
                                     "y='40'><properties>"
                                     "<property name='e' type='object' value='5'/><property "
                                     "name='owner' value='1'/>"
                                     "<property name='Ore' type='class'><properties><property "
                                     "name='f' value='.5'/>"
                                     "</properties></property><property name='o.l'>1, 2</property>"
                                     "</properties></object></objectgroup>"),
};

/* In these, an apostrophe stands for a double quote. */
#define JSON_MARK "'properties':[{'name':'blocked','type':'bool','value':true}]"
#define TMJ(more, layers)                                                                          \
    "{'type':'map','width':4,'height':2,'tilewidth':24,'tileheight':24," more "'layers':[" layers  \
    "]}"
#define JSON_TILESET "'tilesets':[{'firstgid':1,'source':'ground.tsx'}],"

static const char *const json_maps[] = {
    TMJ(JSON_TILESET, "{'type':'tilelayer','encoding':'base64','data':'%'}"),
    TMJ(JSON_TILESET "'infinite':true,",
        "{'type':'group','class':'wall','layers':[{'type':'tilelayer','chunks':["
        "{'x':-2,'y':0,'width':2,'height':1,'data':[1,2147483650]}]}]}"),
    TMJ("'tilesets':[{'firstgid':1,'tilewidth':48,'tileheight':24,'tileoffset':{'x':-9,'y':20},"
        "'fillmode':'preserve-aspect-fit','terrains':[{" JSON_MARK "}],"
        "'tiles':[{'id':0,'terrain':[0,0,-1,0],'objectgroup':{'objects':["
        "{'type':'wall','x':2,'width':40,'height':20,'capsule':true},"
        "{" JSON_MARK ",'polygon':[{'x':0,'y':0},{'x':30,'y':2.5},{'x':1,'y':20}]}]}}],"
        "'wangsets':[{'colors':[{'class':'wall'}],"
        "'wangtiles':[{'tileid':1,'wangid':[0,1,0,1,0,0,0,0]}]}]}],",
        "{'type':'tilelayer','data':[1,2,0,0,536870913,0,0,0]},{'type':'objectgroup','objects':["
        "{'id':1,'gid':1,'x':30,'y':30,'width':20,'height':30,'rotation':45},"
        "{'id':2,'text':{'text':'a'}},{'id':3,'template':'mine.tx','x':9,'y':40},"
        "{'id':4,'type':'mine','x':9,'y':9,'properties':[{'name':'f','value':1e-05},"
        "{'name':'o','type':'class','propertytype':'Ore','value':{'e':3}},"
        "{'name':'l','type':'list','value':[{'type':'int','value':1}]}]}]}"),
};

static const char project[] =
    "{'propertyTypes':[{'type':'class','name':'wall','members':[{'name':'blocked','value':true}]},"
    "{'type':'class','name':'mine','useAs':['object'],'members':["
    "{'name':'o','type':'class','propertyType':'Ore','value':{'b':true}}]},"
    "{'type':'class','name':'Ore','members':[{'name':'e','type':'object','value':0},"
    "{'name':'left','type':'int','propertyType':'Size','value':1}]},"
    "{'type':'enum','name':'Size','values':['a','b'],'valuesAsFlags':true}]}";

static tac_bytes with_double_quotes(const char *text, tac_buffer *out)
{
    out->size = 0;
    for (; *text; text++) tac_buffer_byte(out, (uint8_t)(*text == '\'' ? '"' : *text));
    return tac_buffer_bytes(out);
}

static void add_seed(tac_bytes map, fuzz_seeds *seeds)
{
    static const uint8_t cells[32] = {1, [4] = 2, [12] = 3, [15] = 0x80, [28] = 2};
    static const char trips[] = "version 1\n0\ta b.map\t4\t2\t0\t0\t3\t1\t3.41421356\n";
    tac_buffer *seed = fuzz_seeds_add(seeds);
    tac_buffer file = {0};
    tac_pack_array(seed, PART_COUNT);
    tac_pack_bytes(seed, map);
    fuzz_read_file("replays/atlas/ground.tsx", &file);
    tac_pack_bytes(seed, tac_buffer_bytes(&file));
    fuzz_read_file("replays/atlas/mine.tx", &file);
    tac_pack_bytes(seed, tac_buffer_bytes(&file));
    tac_pack_bytes(seed, (tac_bytes){(const uint8_t *)trips, strlen(trips)});
    tac_pack_bytes(seed, (tac_bytes){cells, sizeof cells});
    tac_pack_bytes(seed, with_double_quotes(project, &file));
    tac_buffer_free(&file);
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    (void)games;
    for (int32_t i = 0; i < TAC_COUNT(maps); i++)
        add_seed((tac_bytes){(const uint8_t *)maps[i], strlen(maps[i])}, seeds);
    tac_buffer file = {0};
    for (int32_t i = 0; i < TAC_COUNT(json_maps); i++)
        add_seed(with_double_quotes(json_maps[i], &file), seeds);
    fuzz_read_file("replays/atlas/isle.tmx", &file);
    add_seed(tac_buffer_bytes(&file), seeds);
    tac_buffer_free(&file);
}

static void encode_cells(const char *map, tac_bytes cells, tac_buffer *out)
{
    tac_buffer packed = {0};
    tac_compressor compressor = {0};
    uLongf size = compressBound(cells.size);
    if (strstr(map, "'zstd'"))
        tac_compress(&compressor, cells, 1, &packed);
    else if (!strstr(map, "'zlib'"))
        tac_buffer_append(&packed, cells.data, cells.size);
    else if (compress(tac_buffer_reserve(&packed, size), &size, cells.data, cells.size) == Z_OK)
        packed.size = size;
    size_t room = sodium_base64_encoded_len(packed.size, sodium_base64_VARIANT_ORIGINAL);
    sodium_bin2base64((char *)tac_buffer_reserve(out, room), room,
                      (const uint8_t *)tac_buffer_text(&packed), packed.size,
                      sodium_base64_VARIANT_ORIGINAL);
    out->size += room - 1;
    tac_compressor_free(&compressor);
    tac_buffer_free(&packed);
}

static void insert_cells(tac_bytes map, tac_bytes cells, tac_buffer *out)
{
    const uint8_t *mark = map.size ? memchr(map.data, '%', map.size) : NULL;
    size_t before = mark ? (size_t)(mark - map.data) : map.size;
    tac_buffer_append(out, map.data, before);
    if (!mark) return;
    encode_cells(tac_buffer_text(out), cells, out);
    tac_buffer_append(out, mark + 1, map.size - before - 1);
}

static bool run(const fuzz_games *games, tac_items input)
{
    (void)games;
    tac_bytes parts[PART_COUNT];
    for (int32_t i = 0; i < PART_COUNT; i++) parts[i] = tac_items_bytes(&input);
    tac_buffer text = {0};
    insert_cells(parts[MAP], parts[CELLS], &text);
    tac_buffer picture = {0};
    fuzz_read_file("docs/examples/media/crate.png", &picture);
    tac_file files[] = {{"game.xml", {(const uint8_t *)game, strlen(game)}},
                        {"map", tac_buffer_bytes(&text)},
                        {"ground.tsx", parts[TILESET]},
                        {"mine.tx", parts[TEMPLATE]},
                        {"a.tiled-project", parts[PROJECT]},
                        {"a.png", tac_buffer_bytes(&picture)}};
    tac_bundle bundle = {{files, TAC_COUNT(files)}};
    tac_map *map = tac_map_load(
        &(tac_content_desc){tac_bundle_files(&bundle), "map", .report = fuzz_check_diagnostic},
        NULL);
    bool played = false;
    if (map && map->width * map->height <= MOST_PLAYED_CELLS) {
        tac_map_read_trips(map, "trips", parts[TRIPS], NULL, &(int32_t){0}, NULL);
        TAC_ASSERT(tac_map_count_blocked(map) <= map->width * map->height);
        tac_content *content = tac_bundle_load(&bundle, tac_kit(), NULL);
        tac_sim *sim = content ? fuzz_start(content, true) : NULL;
        played = sim != NULL;
        if (content) fuzz_check_public_copy(content);
        tac_sim_destroy(sim);
        tac_content_destroy(content);
    }
    tac_map_destroy(map);
    tac_buffer_free(&text);
    tac_buffer_free(&picture);
    return played;
}

const fuzz_target fuzz_map = {"map", sow, run};
