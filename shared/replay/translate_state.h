/* Translating state from one version of a game to another, by name. It is how a replay is started
 * under another game, how a match is reloaded, and how two versions' worlds are compared. */
#ifndef TAC_REPLAY_TRANSLATE_STATE_H
#define TAC_REPLAY_TRANSLATE_STATE_H

#include "content/content.h"
#include "replay/translate.h"
#include "world/diff.h"

/* One version of a game. */
typedef struct tac_game_version {
    const tac_schema *schema;
    /* NULL if the game cannot be loaded. Its triggers are then matched by their order, and its
     * queued orders and waiting events are copied as they are. */
    const tac_content *content;
} tac_game_version;

static inline tac_game_version tac_version_of(const tac_content *content)
{
    return (tac_game_version){tac_content_schema(content), content};
}

/* The caller sets the first group, calls tac_translation_prepare, and may then change `fields`. */
typedef struct tac_translation {
    tac_game_version from, to;
    /* The match is to go on. So the entities of a type that is gone are dropped, which is otherwise
     * an error, and a trigger whose attributes have changed starts afresh. */
    bool is_reload;
    /* Gives an entity's id in `to`. NULL keeps every id. */
    tac_entity (*id_of)(void *context, tac_entity entity);
    void *context;

    /* These have an item for each field of `to`. */
    int32_t *fields; /* the field of `from` that it takes its values from, or -1 */
    bool *is_packed; /* it is a list of ints that packs ids, types and labels */
    bool *is_lossy;  /* set once some value has had no place in it */
    tac_ints items;  /* the result of tac_packed_list_translate */
} tac_translation;

void tac_translation_prepare(tac_translation *translation);
void tac_translation_free(tac_translation *translation);

/* Appends the snapshot, translated. A new field takes its starting value. */
bool tac_snapshot_translate(tac_translation *translation, tac_bytes snapshot, tac_buffer *out,
                            tac_error *error);
/* Translates one value of the state in place. Returns false if it has no meaning in `to`. */
bool tac_state_value_translate(const tac_translation *translation, int32_t *value,
                               tac_value_type from, tac_value_type to);

/* --- Packed lists: queued orders, waiting events, and what a seat remembers under fog
 * (translate_lists.c). `field` is numbered as in `to`. */

bool tac_list_is_packed(const tac_translation *translation, int32_t field);
/* Returns a packed list's items, translated. They are lent until the next call.
 *
 * `model` is NULL, or is the same list in a world of `to` that the result will be compared with.
 * Values that `from` does not have are then copied from it, and so is the order of the records. */
tac_item_span tac_packed_list_translate(tac_translation *translation, int32_t field,
                                        tac_item_span items, const tac_item_span *model);

#endif
