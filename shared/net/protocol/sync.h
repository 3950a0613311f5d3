/* What a client predicts, given the tac_sync that it asked for. Both ends work it out alike. */
#ifndef TAC_NET_PROTOCOL_SYNC_H
#define TAC_NET_PROTOCOL_SYNC_H

#include "content/content.h"
#include "content/waits.h"
#include "world/schema.h"
#include <tactus/net.h>

static inline bool tac_schema_has_inputs(const tac_schema *schema)
{
    for (int32_t kind = 0; kind < schema->commands.count; kind++)
        if (schema->commands.items[kind].input) return true;
    return false;
}

/* Returns what a player would like to predict. Unless the room lets it have the whole state, it
 * predicts from its view all the same. Nobody predicts a game that waits for commands. */
static inline tac_predicts tac_sync_predicts(tac_sync asked, const tac_content *content)
{
    if (asked < TAC_SYNC_PREDICT || tac_content_waits_rule(content) ||
        (asked == TAC_SYNC_AUTO_INPUTS && !tac_schema_has_inputs(tac_content_schema(content))))
        return TAC_PREDICTS_NONE;
    tac_predicts usual = tac_content_prediction(content).predicts;
    return asked == TAC_SYNC_PREDICT && !usual ? TAC_PREDICTS_ALL : usual;
}

#endif
