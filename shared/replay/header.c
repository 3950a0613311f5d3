/* Encoding and decoding a replay's header. */
#include "replay/header.h"

#include <string.h>

#include "base/text.h"

enum { MAX_LABEL_BYTES = 255 };

#if defined(__clang__)
#define COMPILER "clang " __clang_version__
#elif defined(__GNUC__)
#define COMPILER "gcc " __VERSION__
#else
#define COMPILER "unknown"
#endif

tac_build tac_this_build(void) { return (tac_build){tac_version(), COMPILER, TAC_ARCHITECTURE}; }

tac_header tac_header_of(const tac_sim *sim, const char *const *seat_names, bool has_state)
{
    tac_header header = {.build = tac_this_build(),
                         .schema = tac_content_schema(tac_sim_content(sim)),
                         .bundle = tac_content_bundle(tac_sim_content(sim)),
                         .seed = tac_sim_seed(sim),
                         .seats = tac_world_seat_count(tac_sim_world(sim)),
                         .first_tick = tac_sim_world(sim)->tick,
                         .has_state = has_state};
    for (int32_t i = 0; i < header.seats; i++)
        header.seat_names[i] = seat_names && seat_names[i] ? seat_names[i] : "";
    return header;
}

/* Labels are shown to people, so the writer and the reader both make them safe to print. */
static void pack_label(tac_buffer *out, const char *text)
{
    char label[MAX_LABEL_BYTES + 1];
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    tac_text_copy_printable(label, sizeof label, text, length);
    tac_pack_text(out, label);
}

static const char *unpack_label(tac_items *items, tac_arena *arena)
{
    char label[MAX_LABEL_BYTES + 1];
    tac_bytes text = tac_items_string(items, MAX_LABEL_BYTES);
    tac_text_copy_printable(label, sizeof label, (const char *)text.data, text.size);
    return tac_arena_duplicate(arena, label);
}

/* Any other item in the place of a colour is ignored, as an unknown item is. */
static int32_t unpack_colour(tac_items *seat, tac_unpacker *unpacker)
{
    bool was_malformed = unpacker->failed;
    int32_t colour = tac_items_int(seat, 0, TAC_MAX_SEATS);
    unpacker->failed = was_malformed;
    return colour;
}

void tac_header_pack(const tac_header *header, tac_buffer *out)
{
    tac_buffer schema = {0};
    tac_schema_write(header->schema, &schema);
    tac_pack_array(out, header->settings.size ? 8 : 7);
    tac_pack_array(out, 3);
    pack_label(out, header->build.version);
    pack_label(out, header->build.compiler);
    pack_label(out, header->build.architecture);
    tac_pack_bytes(out, tac_buffer_bytes(&schema));
    tac_bundle_pack(header->bundle, out);
    tac_pack_unsigned(out, header->seed);
    tac_pack_array(out, header->seats);
    for (int32_t i = 0; i < header->seats; i++) {
        int32_t colour = header->seat_colours[i];
        bool is_chosen = colour >= 1 && colour <= TAC_MAX_SEATS && colour != i + 1;
        tac_pack_array(out, 1 + is_chosen);
        pack_label(out, header->seat_names[i]);
        if (is_chosen) tac_pack_int(out, colour);
    }
    tac_pack_int(out, header->first_tick);
    tac_pack_bool(out, header->has_state);
    if (header->settings.size) tac_pack_bytes(out, header->settings);
    tac_buffer_free(&schema);
}

bool tac_header_unpack(tac_owned_header *owned, tac_bytes bytes, tac_error *error)
{
    tac_header *header = &owned->header;
    tac_arena *arena = &owned->bundle.arena;
    tac_unpacker unpacker = {0};
    tac_items record = tac_unpack(&unpacker, bytes, TAC_MAX_PACKED_OBJECTS);
    tac_items build = tac_items_array(&record, INT32_MAX);
    header->build.version = unpack_label(&build, arena);
    header->build.compiler = unpack_label(&build, arena);
    header->build.architecture = unpack_label(&build, arena);
    tac_bytes schema = tac_items_bytes(&record);
    tac_bundle_unpack(&owned->bundle, &record);
    header->seed = tac_items_unsigned(&record);
    for (tac_items seats = tac_items_array(&record, TAC_MAX_SEATS); seats.left;) {
        tac_items seat = tac_items_array(&seats, INT32_MAX);
        header->seat_names[header->seats] = unpack_label(&seat, arena);
        header->seat_colours[header->seats++] = unpack_colour(&seat, &unpacker);
    }
    header->first_tick = tac_items_int(&record, 0, TAC_MAX_TICK);
    header->has_state = tac_items_bool(&record);
    /* Any other item in the place of the settings is ignored, as an unknown item is. */
    bool was_malformed = unpacker.failed;
    tac_bytes settings = tac_items_bytes(&record);
    unpacker.failed = was_malformed;
    tac_buffer_append(&owned->settings, settings.data, settings.size);
    header->settings = tac_buffer_bytes(&owned->settings);

    if (unpacker.failed)
        tac_error_set(error, TAC_ERROR_MALFORMED, "the replay's header is malformed");
    else
        owned->schema = tac_schema_read(schema, error);
    tac_unpacker_free(&unpacker);
    header->schema = owned->schema;
    header->bundle = &owned->bundle;
    return owned->schema != NULL;
}

void tac_owned_header_free(tac_owned_header *owned)
{
    tac_schema_destroy(owned->schema);
    tac_bundle_free(&owned->bundle);
    tac_buffer_free(&owned->settings);
}
