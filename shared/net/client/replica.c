/* Loading the game that a room sends, and keeping a client's copy of the match. */
#include "net/client/replica.h"

#include "base/simd.h"

/* The largest that a schema, or a bundle with its names, may be when it is decompressed. */
#define MAX_DESCRIPTION_BYTES ((size_t)TAC_MAX_CONTENT_BYTES * 2)

bool tac_game_copy_unpack(tac_game_copy *game, const tac_message *content, tac_error *error)
{
    TAC_ASSERT(!game->bundle.files.count && !game->content);
    tac_compressor compressor = {0};
    tac_unpacker unpacker = {0};
    tac_buffer packed = {0};
    bool whole = tac_decompress(&compressor, content->bundle, MAX_DESCRIPTION_BYTES, &packed, NULL);
    tac_items items = tac_unpack(&unpacker, tac_buffer_bytes(&packed), TAC_MAX_PACKED_OBJECTS);
    tac_bundle_unpack(&game->bundle, &items);
    whole &= !unpacker.failed;
    game->hash = content->hash;
    if (!whole) tac_game_copy_free(game);
    tac_buffer_free(&packed);
    tac_unpacker_free(&unpacker);
    tac_compressor_free(&compressor);
    return whole || TAC_FAIL(error, TAC_ERROR_MALFORMED, "the game's files are malformed");
}

const tac_content *tac_game_copy_load(tac_game_copy *game, tac_natives natives, tac_error *error)
{
    if (!game->bundle.files.count) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "the server has not sent the game's files");
        return NULL;
    }
    if (!game->content && !game->failure.status)
        game->content = tac_bundle_load(&game->bundle, natives, &game->failure);
    if (game->content && !game->failure.status) return game->content;
    if (error) *error = game->failure;
    return NULL;
}

void tac_game_copy_free(tac_game_copy *game)
{
    if (game->content) tac_content_destroy(game->content);
    tac_bundle_free(&game->bundle);
    *game = (tac_game_copy){0};
}

/* Loads the game, and fails unless its schema is the room's. A build that made another schema from
 * the same files could never agree on a hash, and would number the world's fields wrongly. A
 * mirror passes the room's schema as `mirrored`, since its files may lack the scenarios' texts. */
static const tac_content *load_matching(tac_game_copy *game, tac_natives natives, tac_bytes schema,
                                        const tac_schema *mirrored, tac_error *error)
{
    if (!tac_game_copy_load(game, natives, error)) return NULL;
    tac_buffer own = {0};
    tac_schema loaded = *tac_content_schema(game->content);
    if (mirrored) loaded.texts = mirrored->texts;
    tac_schema_write(&loaded, &own);
    if (own.size != schema.size || memcmp(own.data, schema.data, own.size) != 0)
        tac_error_set(&game->failure, TAC_ERROR_VERSION, "this build reads the game differently");
    tac_buffer_free(&own);
    return tac_game_copy_load(game, natives, error);
}

static bool open_lockstep(tac_replica *replica, const tac_seat_desc *desc,
                          const tac_content *content, const tac_message *match, tac_error *error)
{
    replica->visibility = TAC_FILTER_ALL;
    replica->sim_desc =
        (tac_sim_desc){content, match->seed, match->seats, desc->portable, .host = desc->host};
    if (!content) tac_error_prefix(error, "only a mirror client can follow this match");
    return content;
}

static bool open_mirror(tac_replica *replica, const tac_seat_desc *desc, const tac_message *match,
                        tac_bytes schema, tac_error *error)
{
    replica->schema = tac_schema_read(schema, error);
    if (!replica->schema) return false;
    /* A spectator may be sent one seat's private fields, so it checks whatever it holds. */
    replica->visibility =
        match->seat ? tac_view_filter_of_seat(replica->schema, match->seat) : TAC_FILTER_SPECTATOR;
    replica->view = tac_world_create(replica->schema);
    replica->hasher.simd = !desc->portable && tac_simd_available();
    return true;
}

bool tac_replica_open(tac_replica *replica, const tac_seat_desc *desc, tac_game_copy *game,
                      const tac_message *match, tac_error *error)
{
    TAC_ASSERT(!replica->view && !replica->driver && match->type == TAC_MESSAGE_MATCH);
    replica->overview = match->overview;
    tac_buffer schema = {0};
    bool opened =
        tac_decompress(&replica->compressor, match->schema, MAX_DESCRIPTION_BYTES, &schema, error);
    tac_bytes bytes = tac_buffer_bytes(&schema);
    if (opened && match->sync == TAC_SYNC_LOCKSTEP) {
        const tac_content *content = load_matching(game, desc->natives, bytes, NULL, error);
        opened = open_lockstep(replica, desc, content, match, error);
    } else if (opened) {
        opened = open_mirror(replica, desc, match, bytes, error);
        if (opened) load_matching(game, desc->natives, bytes, replica->schema, NULL);
    }
    tac_buffer_free(&schema);
    return opened;
}

void tac_replica_free(tac_replica *replica)
{
    tac_predictor_destroy(replica->predictor);
    tac_hasher_free(&replica->hasher);
    if (replica->view) tac_world_destroy(replica->view);
    if (replica->schema) tac_schema_destroy(replica->schema);
    tac_match_destroy(replica->driver);
    tac_compressor_free(&replica->compressor);
    *replica = (tac_replica){0};
}

/* An empty snapshot means tick 0, which a lockstep client makes from the scenario. */
static bool restore_from(tac_replica *replica, tac_bytes snapshot, tac_error *error)
{
    if (replica->view) return tac_snapshot_restore(replica->view, snapshot, error);
    if (replica->driver && snapshot.size)
        return tac_sim_restore(tac_match_sim(replica->driver), snapshot, error);
    tac_match_destroy(replica->driver);
    tac_sim_desc desc = replica->sim_desc;
    desc.snapshot = snapshot;
    replica->driver = tac_match_create(&desc, error);
    return replica->driver;
}

bool tac_replica_restore(tac_replica *replica, const tac_message *message, tac_error *error)
{
    TAC_ASSERT(replica->view || replica->sim_desc.content);
    replica->verified = false;
    tac_buffer snapshot = {0};
    bool restored = (message->type == TAC_MESSAGE_ORIGIN ||
                     tac_decompress(&replica->compressor, message->snapshot, TAC_MAX_SNAPSHOT_BYTES,
                                    &snapshot, error)) &&
                    restore_from(replica, tac_buffer_bytes(&snapshot), error);
    tac_buffer_free(&snapshot);
    return restored && (tac_replica_world(replica)->tick == message->tick ||
                        TAC_FAIL(error, TAC_ERROR_MALFORMED, "a keyframe is of the wrong tick"));
}

bool tac_replica_advance(tac_replica *replica, const tac_message *frame)
{
    TAC_ASSERT(replica->verified &&
               frame->type == (replica->view ? TAC_MESSAGE_DELTA : TAC_MESSAGE_STEP));
    replica->verified = false;
    if (replica->view) return tac_delta_apply(replica->view, frame->delta, NULL);
    tac_match_step_with(replica->driver, frame->commands->items, frame->commands->count);
    return true;
}

const tac_world *tac_replica_world(const tac_replica *replica)
{
    return replica->view ? replica->view : tac_match_world(replica->driver);
}

tac_world *tac_replica_tamper(tac_replica *replica)
{
    return replica->view ? replica->view : tac_sim_tamper(tac_match_sim(replica->driver));
}

bool tac_replica_verify(tac_replica *replica, uint64_t expected, uint64_t *hash)
{
    *hash = replica->view ? tac_world_hash(replica->view, replica->visibility, &replica->hasher)
                          : tac_match_hash(replica->driver);
    replica->verified = *hash == expected;
    replica->lent |= replica->verified;
    return replica->verified;
}

void tac_replica_write(tac_replica *replica, tac_buffer *out)
{
    tac_buffer snapshot = {0};
    tac_snapshot_write(tac_replica_world(replica), replica->visibility, &snapshot);
    tac_compress(&replica->compressor, tac_buffer_bytes(&snapshot), 1, out);
    tac_buffer_free(&snapshot);
}
