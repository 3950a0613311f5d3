/* Writing a sandbox's changes to its game as an add-on, and loading the game with that. */
#include <stdio.h>
#include <string.h>

#include "base/arrays.h"
#include "base/fixed.h"
#include "tools/sandbox.h"

tac_patches tac_patches_copy(const tac_patches *patches)
{
    tac_patches copy = {.map = patches->map};
    TAC_EXTEND(copy.types, patches->types.items, patches->types.count);
    TAC_EXTEND(copy.lists, patches->lists.items, patches->lists.count);
    return copy;
}

void tac_patches_free(tac_patches *patches)
{
    TAC_FREE(patches->types.items, patches->lists.items);
}

/* --- Printing. */

void tac_attribute_print(const char *name, const char *value, tac_buffer *xml)
{
    const char quote = strchr(value, '"') && !strchr(value, '\'') ? '\'' : '"';
    tac_buffer_print(xml, " %s=%c", name, quote);
    for (; *value; value++)
        if (*value == quote)
            tac_buffer_print(xml, "&quot;");
        else
            tac_buffer_byte(xml, (uint8_t)*value);
    tac_buffer_byte(xml, (uint8_t)quote);
}

static void print_lines(const char *text, int indent, tac_buffer *xml)
{
    while (*text) {
        const int length = (int)strcspn(text, "\n");
        tac_buffer_print(xml, "%*s%.*s\n", length ? indent : 0, "", length, text);
        text += length + (text[length] == '\n');
    }
}

void tac_clauses_print(const tac_clauses *list, int indent, tac_buffer *xml)
{
    const char *tag = list->machine ? "go" : "trigger";
    for (int32_t i = 0; i < list->count; i++) {
        const tac_clause *clause = &list->items[i];
        tac_buffer_print(xml, "%*s<%s", indent, "", tag);
        for (int32_t a = 0; a < clause->attribute_count; a++)
            tac_attribute_print(clause->attributes[a].name, clause->attributes[a].value, xml);
        tac_buffer_print(xml, *clause->effects ? ">\n" : "/>\n");
        print_lines(clause->effects, indent + 2, xml);
        if (*clause->effects) tac_buffer_print(xml, "%*s</%s>\n", indent, "", tag);
    }
}

static void print_type(const tac_patch *p, tac_buffer *xml)
{
    tac_buffer_print(xml, "    <type name=\"%s\" extend=\"true\">\n      <component class=\"%s\"",
                     p->type, p->component);
    if (p->removes || !p->rule)
        tac_buffer_print(xml, "%s/>\n", p->removes ? " remove=\"true\"" : "");
    else
        tac_buffer_print(
            xml,
            ">\n        <activation>\n          %s\n        </activation>\n      </component>\n",
            *p->rule ? p->rule : "true");
    tac_buffer_print(xml, "    </type>\n");
}

static void print_machine(const tac_clauses *list, tac_buffer *xml)
{
    tac_buffer_print(xml, "  <machine name=\"%s\" extend=\"true\"", list->machine);
    if (list->state) tac_buffer_print(xml, ">\n    <state name=\"%s\"", list->state);
    tac_buffer_print(xml, " transitions=\"replace\">\n");
    tac_clauses_print(list, list->state ? 6 : 4, xml);
    tac_buffer_print(xml, "%s  </machine>\n", list->state ? "    </state>\n" : "");
}

/* A game that has no scenario gets one. */
static void print_scenario(const char *name, const tac_clauses *triggers, const tac_open_map *map,
                           tac_buffer *xml)
{
    tac_buffer_print(xml, "  <scenario name=\"%s\"%s%s>\n", *name ? name : "empty",
                     *name ? " extend=\"true\"" : "",
                     *name && triggers ? " triggers=\"replace\"" : "");
    if (map)
        tac_buffer_print(xml, "    <map file=\"" TAC_GROUND_FILE "\" cell-size=\"%s\"/>\n",
                         tac_fixed_format(map->cell_size).text);
    if (triggers) tac_clauses_print(triggers, 4, xml);
    tac_buffer_print(xml, "  </scenario>\n");
}

void tac_patches_print(const tac_patches *all, const tac_content *game, bool with_map,
                       tac_buffer *xml)
{
    if (all->types.count) tac_buffer_print(xml, "  <types>\n");
    for (int32_t i = 0; i < all->types.count; i++) print_type(&all->types.items[i], xml);
    if (all->types.count) tac_buffer_print(xml, "  </types>\n");
    const tac_clauses *triggers = NULL;
    for (int32_t i = 0; i < all->lists.count; i++)
        if (all->lists.items[i].machine)
            print_machine(&all->lists.items[i], xml);
        else
            triggers = &all->lists.items[i];
    const tac_open_map *map = with_map && all->map.width ? &all->map : NULL;
    if (triggers || map) print_scenario(tac_content_bundle(game)->scenario, triggers, map, xml);
}

void tac_ground_print(const tac_terrain *t, tac_buffer *tmx)
{
    enum { TILE = 16 };
    tac_buffer_print(
        tmx,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<map version=\"1.10\" orientation=\"orthogonal\" width=\"%d\" height=\"%d\" "
        "tilewidth=\"16\" tileheight=\"16\">\n"
        " <tileset firstgid=\"1\" name=\"ground\" tilewidth=\"16\" tileheight=\"16\" "
        "tilecount=\"1\" columns=\"0\">\n"
        "  <tile id=\"0\"><properties><property name=\"blocked\" type=\"bool\" "
        "value=\"true\"/></properties></tile>\n </tileset>\n"
        " <layer id=\"1\" name=\"walls\" width=\"%d\" height=\"%d\">\n  <data encoding=\"csv\">",
        t->width, t->height, t->width, t->height);
    for (int32_t y = 0; y < t->height; y++) {
        for (int32_t x = 0; x < t->width; x++) {
            uint32_t word = t->blocked ? t->blocked[y * tac_terrain_words(t->width) + x / 32] : 0;
            if (x || y) tac_buffer_byte(tmx, ',');
            if (!x) tac_buffer_byte(tmx, '\n');
            tac_buffer_byte(tmx, word >> x % 32 & 1 ? '1' : '0');
        }
    }
    tac_buffer_print(tmx, "\n  </data>\n </layer>\n <objectgroup id=\"2\" name=\"starts\">\n");
    const double scale = (double)TILE / tac_max(t->cell_size, 1);
    for (int32_t i = 0; i < t->start_count; i++)
        tac_buffer_print(
            tmx, "  <object id=\"%d\" type=\"start\" x=\"%.3f\" y=\"%.3f\"><point/></object>\n",
            i + 1, scale * t->starts[i].x, scale * t->starts[i].y);
    tac_buffer_print(tmx, " </objectgroup>\n</map>\n");
}

/* --- Loading. */

typedef struct first_mistake {
    const char *own_file;
    tac_buffer *text;
} first_mistake;

/* A mistake in the sandbox's own add-on gets no place, since the user has never seen that file. */
static void note_mistake(void *context, const tac_diagnostic *d)
{
    const first_mistake *first = context;
    if (d->is_warning || first->text->size) return;
    if (strcmp(d->file, first->own_file) != 0)
        tac_buffer_print(first->text, "%s:%d:%d: ", d->file, d->line, d->column);
    tac_buffer_print(first->text, "%s\n%s", d->message, d->excerpt);
}

tac_content *tac_add_on_load(const tac_content *game, tac_natives natives, tac_bytes xml,
                             tac_bytes map, const char *scenario, tac_buffer *mistake)
{
    const tac_bundle *own = tac_content_bundle(game);
    int32_t number = tac_bundle_files(own).add_on_count + 1;
    char names[2][TAC_NAME_SIZE];
    snprintf(names[0], sizeof names[0], "+%d/" TAC_ADD_ON_ENTRY, number);
    snprintf(names[1], sizeof names[1], "+%d/" TAC_GROUND_FILE, number);
    tac_bundle all = {.scenario = scenario ? scenario : own->scenario};
    TAC_EXTEND(all.files, own->files.items, own->files.count);
    TAC_APPEND(all.files, (tac_file){names[0], xml});
    if (map.size) TAC_APPEND(all.files, (tac_file){names[1], map});
    TAC_EXTEND(all.params, own->params.items, own->params.count);
    TAC_APPEND(all.params, (tac_param){"sandbox", "true"});

    tac_content_desc desc = tac_bundle_desc(&all);
    desc.natives = natives;
    desc.report = note_mistake;
    desc.report_context = &(first_mistake){names[0], mistake};
    tac_error error;
    tac_content *content = tac_content_build(&desc, &error);
    if (!content && !mistake->size) tac_buffer_print(mistake, "%s", error.message);
    tac_bundle_free(&all);
    return content;
}

tac_content *tac_patches_load(const tac_patches *patches, const tac_content *game,
                              tac_natives natives, tac_buffer *mistake)
{
    tac_buffer xml = {0};
    tac_buffer map = {0};
    tac_buffer_print(&xml, "<game>\n");
    tac_patches_print(patches, game, true, &xml);
    tac_buffer_print(&xml, "</game>\n");
    if (patches->map.width)
        tac_ground_print(&(tac_terrain){patches->map.width, patches->map.height}, &map);
    tac_content *content = tac_add_on_load(game, natives, tac_buffer_bytes(&xml),
                                           tac_buffer_bytes(&map), NULL, mistake);
    tac_buffer_free(&xml);
    tac_buffer_free(&map);
    return content;
}
