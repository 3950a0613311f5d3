/* A replay as the start of a match, and as its source of commands. */
#include "match/replay_source.h"

#include "replay/translate_state.h"

const tac_content *tac_replay_content(const tac_replay *replay, const tac_verify_desc *desc,
                                      tac_content **own, tac_error *error)
{
    if (desc->content) return desc->content;
    if (!*own) *own = tac_bundle_load(tac_replay_bundle(replay), desc->natives, error);
    if (!*own) tac_error_prefix(error, "this build cannot run the replay's game");
    return *own;
}

bool tac_replay_fits(const tac_replay *replay, const tac_content *content)
{
    return tac_schemas_alike(tac_replay_header(replay)->schema, tac_content_schema(content));
}

bool tac_replay_is_of(const tac_replay *replay, const tac_content *content)
{
    tac_string_list changes = {0};
    tac_bundles_compare(tac_replay_bundle(replay), tac_content_bundle(content), &changes);
    tac_revisions_compare(tac_replay_bundle(replay), tac_content_bundle(content), false, &changes);
    bool is_same = !changes.lines.count;
    tac_string_list_free(&changes);
    return is_same;
}

static bool translate_start(const tac_replay *replay, const tac_content *content,
                            tac_natives natives, tac_bytes snapshot, tac_buffer *out,
                            tac_error *error)
{
    tac_content *own = tac_bundle_load(tac_replay_bundle(replay), natives, NULL);
    tac_translation translation = {own && tac_replay_fits(replay, own)
                                       ? tac_version_of(own)
                                       : (tac_game_version){tac_replay_header(replay)->schema},
                                   tac_version_of(content)};
    tac_translation_prepare(&translation);
    bool translated = tac_snapshot_translate(&translation, snapshot, out, error);
    tac_translation_free(&translation);
    tac_content_destroy(own);
    return translated;
}

/* If `chooser` is not NULL, the match logs its spawns. */
static tac_match *start(tac_replay *replay, const tac_content *content, const tac_verify_desc *desc,
                        tac_bytes snapshot, const tac_id_chooser *chooser, tac_error *error)
{
    const tac_header *header = tac_replay_header(replay);
    int32_t first = header->first_tick;
    if (!snapshot.size && first && !tac_replay_keyframe(replay, first, &first, &snapshot, error))
        return NULL;
    tac_buffer translated = {0};
    if (snapshot.size && !tac_replay_fits(replay, content)) {
        if (!translate_start(replay, content, desc->natives, snapshot, &translated, error))
            return NULL;
        snapshot = tac_buffer_bytes(&translated);
    }
    const tac_sim_desc how = {content,        header->seed, header->seats,
                              desc->portable, snapshot,     desc->host};
    tac_match *match = tac_match_of_sim(chooser ? tac_sim_create_logged(&how, *chooser, error)
                                                : tac_sim_create(&how, error));
    tac_buffer_free(&translated);
    return match;
}

tac_match *tac_match_of_replay(tac_replay *replay, const tac_content *content,
                               const tac_verify_desc *desc, tac_bytes snapshot, tac_error *error)
{
    return start(replay, content, desc, snapshot, NULL, error);
}

tac_match *tac_logged_match_of_replay(tac_replay *replay, const tac_content *content,
                                      const tac_verify_desc *desc, tac_id_chooser chooser,
                                      tac_error *error)
{
    return start(replay, content, desc, (tac_bytes){0}, &chooser, error);
}

void tac_match_translate(const tac_match *match, const tac_replay *replay, const tac_frame *frame,
                         tac_commands *commands)
{
    for (int32_t i = 0; i < frame->command_count; i++) {
        tac_command command = tac_command_translate(
            &frame->commands[i], tac_replay_header(replay)->schema, tac_match_world(match)->schema);
        if (!tac_computers_play(&match->computers, command.seat))
            tac_commands_add(commands, &command);
    }
}

bool tac_replay_gather(void *replay, tac_match *match, tac_commands *commands, tac_error *error)
{
    int32_t tick = tac_match_world(match)->tick + 1;
    int32_t last = tac_replay_last_tick(replay);
    tac_replay_ending ending = {0};
    tac_frame *frame = &ending.fatal;
    if (tick <= last && !tac_replay_frame(replay, tick, frame, error)) return false;
    if (tick == last + 1 && !tac_replay_read_ending(replay, &ending, error)) return false;
    tac_match_translate(match, replay, frame, commands);
    return true;
}

void tac_match_add_replay(tac_match *match, tac_replay *replay)
{
    match->keeps_order = true;
    match->scripted_tick =
        tac_max(match->scripted_tick, tac_replay_last_tick(replay) + !tac_replay_complete(replay));
    tac_match_add_source(match, &(tac_command_source){replay, tac_replay_gather});
}
