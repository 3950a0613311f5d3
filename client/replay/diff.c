/* tactus replay diff: where two recordings part. */
#include "base/hash.h"
#include "replay/compare.h"
#include "replay/verify.h"
#include "tool.h"

static const char *const partings[] = {[TAC_DIVERGED_CONTENT] = "content",
                                       [TAC_DIVERGED_COMMANDS] = "commands",
                                       [TAC_DIVERGED_STATE] = "state",
                                       [TAC_DIVERGED_LENGTH] = "length"};

static void write_tick(tac_json *line, const char *key, int32_t tick)
{
    if (tick < 0)
        tac_json_null(line, key);
    else
        tac_json_int(line, key, tick);
}

static void print_json(const tac_comparison *c)
{
    tac_json line = tac_line_begin();
    tac_json_bool(&line, "same", !c->first);
    tac_json_text(&line, "parted", partings[c->first]);
    write_tick(&line, "tick", c->commands_tick >= 0 ? c->commands_tick : c->state_tick);
    tac_json_int(&line, "first_common_tick", c->first_tick);
    tac_json_int(&line, "last_common_tick", c->last_tick);
    tac_notes_json(&c->content, &line, "content");
    write_tick(&line, "commands_tick", c->commands_tick);
    tac_json_begin_array(&line, "commands");
    for (int s = 0; c->commands_tick >= 0 && s < 2; s++)
        tac_json_text(&line, NULL,
                      c->commands[s].lines.count ? c->commands[s].lines.items[0] : NULL);
    tac_json_end_array(&line);
    if (c->state_tick < 0)
        tac_json_null(&line, "difference");
    else
        tac_divergence_json(&line, c->differing ? &c->difference : NULL, c->state_tick, c->hashes);
    if (c->differing) tac_json_int(&line, "other_differences", c->differing - 1);
    tac_line_print(&line);
}

static void print_state(const tac_comparison *c, tac_buffer *out)
{
    if (c->state_tick < 0) {
        tac_buffer_print(out, "  The state agrees from tick %d to %d.\n", c->first_tick,
                         c->last_tick);
    } else if (c->differing) {
        tac_buffer_print(out,
                         "  The state parts (A is 'expected', and B 'actual') in %" PRId64
                         " value%s, first:\n    ",
                         c->differing, c->differing == 1 ? "" : "s");
        tac_difference_print(&c->difference, out);
        tac_buffer_byte(out, '\n');
    } else {
        tac_buffer_print(
            out,
            "  The hashes part at tick %d: " TAC_HASH_FORMAT " and " TAC_HASH_FORMAT ".\n"
            "  To learn the field, run 'tactus replay expand' on each file with the build "
            "that recorded it.\n",
            c->state_tick, c->hashes[0], c->hashes[1]);
    }
}

static void print_plain(const tac_comparison *c, tac_replay *const replays[2])
{
    static const char *const headlines[] = {
        [TAC_DIVERGED_NEVER] = "The recordings are the same.",
        [TAC_DIVERGED_CONTENT] = "The content parted first.",
        [TAC_DIVERGED_COMMANDS] = "The commands parted first.",
        [TAC_DIVERGED_STATE] = "The state parted first, with the same content and commands.",
        [TAC_DIVERGED_LENGTH] = "The recordings differ only in length.",
    };
    tac_buffer out = {0};
    tac_buffer_print(&out, "%s\n", headlines[c->first]);
    tac_notes_print(&c->content, "In B:", &out);
    if (c->commands_tick >= 0)
        tac_buffer_print(&out, "  The commands part at tick %d:\n", c->commands_tick);
    for (int s = 0; c->commands_tick >= 0 && s < 2; s++)
        tac_buffer_print(&out, "    %c: %s\n", "AB"[s],
                         c -> commands[s].lines.count ? c->commands[s].lines.items[0]
                                                      : "(no more)");
    print_state(c, &out);
    for (int s = 0; (c->first == TAC_DIVERGED_LENGTH || c->first == TAC_DIVERGED_STATE) && s < 2;
         s++) {
        tac_build build = tac_replay_header(replays[s])->build;
        tac_buffer_print(&out, "  %c holds ticks %d to %d, from Tactus %s (%s, %s).\n", "AB"[s],
                         tac_replay_first_tick(replays[s]), tac_replay_last_tick(replays[s]),
                         build.version, build.compiler, build.architecture);
    }
    print_text(&out);
}

/* Ticks whose hashes agree are compared no further, so damage to their state would go unseen. */
static bool warn_of_damage(replay_tool *tool, tac_replay *const replays[2], tac_error *error)
{
    for (int s = 0; s < 2; s++) {
        tac_survey survey;
        if (!tac_replay_survey(replays[s], &survey, tac_progress_observer(&tool->progress), error))
            return false;
        tac_progress_clear(&tool->progress);
        if (!survey.damage_count) continue;
        tac_error damage;
        tac_chunk_damaged(tac_replay_chunks(replays[s]), survey.damage, &damage);
        tac_warn("%s: %s", tool->arguments->words[s], damage.message);
    }
    return true;
}

static bool diff(replay_tool *tool, tac_error *error)
{
    replay_file other;
    if (!replay_file_open(&other, tool->arguments->words[1], error)) return false;
    tac_replay *const replays[] = {tool->replay, other.replay};
    tac_comparison comparison;
    bool compared =
        tac_replays_compare(replays, tool->natives, tac_progress_observer(&tool->progress),
                            &comparison, error) &&
        warn_of_damage(tool, replays, error);
    tac_progress_clear(&tool->progress);
    if (compared && tool->json) print_json(&comparison);
    if (compared && !tool->json) print_plain(&comparison, replays);
    tool->status = comparison.first ? TAC_EXIT_NO : TAC_EXIT_SUCCESS;
    tac_comparison_free(&comparison);
    replay_file_close(&other);
    return compared;
}

int replay_diff(tac_arguments *arguments)
{
    const tac_usage usage = {
        "tactus replay diff",
        "A B",
        2,
        2,
        "Finds the first tick at which two recordings part, and says whether the "
        "content, the commands or the state parted first. It exits with 1 if they differ.",
        "  tactus replay diff match.tacreplay artifacts/match.tacreplay\n"};
    return replay_tool_run(&usage, arguments, NULL, diff);
}
