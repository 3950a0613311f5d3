/* Reading the parts of an observation, and their features. */
#include <math.h>

#include "content/environment/declaration.h"
#include "logic/walk.h"

typedef struct reader {
    tac_resolver *resolver;
    tac_environment env;
    TAC_ARRAY(tac_channel_decl) channels;
} reader;

int32_t tac_find_observed(const tac_environment_decl *decl, const char *name)
{
    for (int32_t i = 0; i < decl->part_count; i++)
        if (!strcmp(decl->parts[i].name, name)) return i;
    return -1;
}

/* Returns the channel's number, or -1 if there is no room for it. */
static int32_t add_channel(reader *r, tac_source_span spot, tac_channel_decl channel)
{
    if (!tac_has_room(r->resolver, spot, r->channels.count, TAC_MAX_ENV_CHANNELS, "channels"))
        return -1;
    TAC_APPEND(r->channels, channel);
    return r->channels.count - 1;
}

/* With `max`, a number is scaled so that it lies between -1 and 1. */
static void read_number(reader *r, const tac_xml *node, tac_shape shape, tac_feature_decl *feature)
{
    const tac_text min = tac_xml_get(node, "min");
    const tac_text max = tac_xml_get(node, "max");
    tac_environment constants = {.resolver = r->resolver};
    feature->low = shape.kind == TAC_BOOL || max.text ? 0 : INT32_MIN;
    feature->high = shape.kind == TAC_BOOL ? 1 : INT32_MAX;
    feature->divisor = shape.kind == TAC_FIXED ? TAC_ONE : 1;
    if (shape.kind != TAC_BOOL && min.text)
        tac_parse_constant(&constants, min, shape, &feature->low);
    if (shape.kind != TAC_BOOL && max.text &&
        tac_parse_constant(&constants, max, shape, &feature->high)) {
        if (feature->low < feature->high)
            feature->divisor = fmaxf(fabsf((float)feature->low), fabsf((float)feature->high));
        else
            TAC_MISTAKE(r->resolver, max.spot, "max must be more than min, which defaults to 0");
    }
    /* An empty cell or row holds zeros, whatever the range is. */
    feature->channel =
        add_channel(r, node->spot,
                    (tac_channel_decl){tac_xml_get(node, "name").text,
                                       (float)tac_min(feature->low, 0) / feature->divisor,
                                       (float)tac_max(feature->high, 0) / feature->divisor});
}

static int32_t find_value(reader *r, tac_shape shape, tac_text word)
{
    if (shape.kind == TAC_TYPE) {
        const int32_t type = tac_resolve_type(r->resolver, word);
        return type ? type : -1;
    }
    const int32_t label = tac_labels_find(shape.labels, word.text);
    if (label < 0)
        TAC_MISTAKE(r->resolver, word.spot, "the enumeration has no value '%s'", word.text);
    return label;
}

static void read_one_hot(reader *r, const tac_xml *node, tac_shape shape, tac_feature_decl *feature)
{
    const tac_model *model = r->resolver->model;
    const bool is_type = shape.kind == TAC_TYPE;
    const int32_t count = is_type ? model->types.count : shape.labels.count;
    tac_ints shown = {0};
    tac_text_map words = {tac_xml_get(node, "of")};
    for (tac_text word = {0};
         words.text.text && tac_text_next_word(r->resolver->arena, &words, &word);) {
        const int32_t value = find_value(r, shape, word);
        if (value >= 0) tac_ints_add_once(&shown, value);
    }
    for (int32_t value = 0; !words.text.text && value < count; value++)
        if (!is_type || tac_is_real_type(model, value)) TAC_APPEND(shown, value);

    int32_t *channel_of = TAC_ARENA_NEW(r->resolver->arena, int32_t, count);
    for (int32_t value = 0; value < count; value++) channel_of[value] = -1;
    for (int32_t i = 0; i < shown.count; i++) {
        const int32_t value = shown.items[i];
        const char *name =
            tac_format_name(r->resolver, "%s=%s", tac_xml_get(node, "name").text,
                            is_type ? model->types.items[value].name : shape.labels.names[value]);
        channel_of[value] = add_channel(r, node->spot, (tac_channel_decl){name, 0, 1});
        if (channel_of[value] < 0) break;
    }
    feature->channel_of = channel_of;
    feature->value_count = count;
    free(shown.items);
}

static tac_feature_decl read_feature(reader *r, const tac_xml *node)
{
    const tac_text text = tac_xml_get(node, "value");
    tac_mistakes *report = r->resolver->report;
    tac_shape shape;
    tac_feature_decl feature = {
        tac_expr_narrow(r->resolver->arena, tac_parse_any(&r->env, text, &shape))};
    tac_refuse_draws(&r->env, node);
    if (!feature.value) return feature;
    if (shape.kind > TAC_FIXED) tac_refuse_attributes(report, node, "min max", "is for a number");
    if (shape.kind <= TAC_BOOL) {
        tac_refuse_attributes(report, node, "of", "is for a type or an enumeration");
        read_number(r, node, shape, &feature);
    } else if (shape.kind == TAC_TYPE || shape.kind == TAC_ENUM) {
        read_one_hot(r, node, shape, &feature);
    } else {
        TAC_MISTAKE(r->resolver, text.spot,
                    "a feature is a number, a bool, a type or an enumeration, and this is %s",
                    tac_describe_kind(shape.kind));
    }
    return feature;
}

static void read_features(reader *r, const tac_xml *node, tac_observed_decl *part)
{
    TAC_ARRAY(tac_feature_decl) features = {0};
    const int32_t mistakes = r->resolver->report->error_count;
    TAC_EACH_CHILD(child, node) {
        if (!tac_has_room(r->resolver, child->spot, features.count, TAC_MAX_ENV_FEATURES,
                          "features"))
            break;
        const tac_feature_decl feature = read_feature(r, child);
        TAC_APPEND(features, feature);
    }
    if (!r->channels.count && mistakes == r->resolver->report->error_count)
        TAC_MISTAKE(r->resolver, node->spot, "<%s> needs a <feature>", node->tag);
    part->features = TAC_ARENA_KEEP(r->resolver->arena, features);
    part->feature_count = features.count;
    part->channels = TAC_ARENA_KEEP(r->resolver->arena, r->channels);
    part->channel_count = r->channels.count;
    TAC_FREE(features.items, r->channels.items);
}

/* With no `in`, a part shows every type but the seats'. Planes show only what has a Position. */
static void read_types(tac_resolver *resolver, const tac_xml *node, tac_observed_decl *part)
{
    const tac_model *model = resolver->model;
    const tac_text in = tac_xml_get(node, "in");
    const bool is_placed = node->element == TAC_XML_PLANES;
    const int32_t position = is_placed ? tac_resolve_position(resolver, node->spot) : -1;
    tac_source_set set = {0};
    if (position >= 0 && model->rules.position[0] < 0)
        TAC_MISTAKE(resolver, node->spot,
                    "planes need a type that has Position, with a fixed x and y");
    if ((in.text && !tac_resolve_set(resolver, in, &set)) || (is_placed && position < 0)) return;
    int32_t *types = TAC_ARENA_NEW(resolver->arena, int32_t, model->types.count);
    for (int32_t type = 1; type < model->types.count; type++)
        if (tac_is_real_type(model, type) &&
            (in.text ? tac_set_has_type(model->schema, set, type)
                     : type != model->rules.seat_type) &&
            (!is_placed || tac_model_part(&model->types.items[type], position)))
            types[part->type_count++] = type;
    part->types = types;
}

static void read_grid(reader *r, const tac_xml *node, tac_observed_decl *part)
{
    static const char *const names[] = {"x", "y", "cell"};
    tac_resolver *resolver = r->resolver;
    tac_environment of_seat = tac_environment_scope(resolver, false);
    part->width = tac_read_int(resolver, node, "width", 1, TAC_MAX_ENV_SIDE, 1);
    part->height = tac_read_int(resolver, node, "height", 1, TAC_MAX_ENV_SIDE, 1);
    for (int i = 0; i < TAC_COUNT(names); i++) {
        part->frame[i] = tac_parse_attribute(&of_seat, node, names[i], TAC_FIXED);
        if (!part->frame[i])
            part->frame[i] = tac_expr_constant(resolver->arena, TAC_FIXED, i == 2 ? TAC_ONE : 0);
    }
    tac_refuse_draws(&of_seat, node);
    if (part->frame[2]->node == TAC_NODE_CONSTANT && part->frame[2]->value <= 0)
        TAC_MISTAKE(resolver, tac_xml_get(node, "cell").spot, "cell must be more than 0");
    part->shows_ground = tac_read_bool(resolver->report, node, "blocked", false);
    if (part->shows_ground) add_channel(r, node->spot, (tac_channel_decl){"blocked", 0, 1});
}

static void read_table(reader *r, const tac_xml *node, tac_observed_decl *part)
{
    const tac_text by = tac_xml_get(node, "by");
    tac_shape shape = {TAC_INT};
    part->height = tac_read_int(r->resolver, node, "max", 1, TAC_MAX_ENV_ROWS, 1);
    if (by.text) part->by = tac_expr_narrow(r->resolver->arena, tac_parse_any(&r->env, by, &shape));
    if (shape.kind > TAC_BOOL)
        TAC_MISTAKE(r->resolver, by.spot, "'by' is a number, and this is %s",
                    tac_describe_kind(shape.kind));
    add_channel(r, node->spot, (tac_channel_decl){"present", 0, 1});
}

void tac_read_observed(tac_resolver *resolver, const tac_xml *node, tac_environment_decl *decl)
{
    const tac_text name = tac_xml_get(node, "name");
    if (tac_check_name(resolver, name, "part", TAC_NAME_FREE) &&
        tac_find_observed(decl, name.text) >= 0)
        TAC_MISTAKE(resolver, name.spot, "another part is named '%s'", name.text);
    tac_observed_decl *part = &decl->parts[decl->part_count++];
    *part = (tac_observed_decl){name.text, (tac_element)node->element, 1, 1};
    reader r = {resolver, tac_environment_scope(resolver, node->element != TAC_XML_GLOBALS)};
    if (node->element != TAC_XML_GLOBALS) {
        read_types(resolver, node, part);
        part->where = tac_parse_attribute(&r.env, node, "where", TAC_BOOL);
        (node->element == TAC_XML_PLANES ? read_grid : read_table)(&r, node, part);
        tac_refuse_draws(&r.env, node);
    }
    read_features(&r, node, part);
}
