/* Accepting a deliberate change, by recording a replay's commands again. */
#include "base/hash.h"
#include "tools/rewrite.h"

/* One replay, before and after. */
typedef struct change {
    tac_verify_result result;
    tac_string_list content;
    tac_frame before;
    tac_resimulation after;
    bool is_changed;
} change;

static bool has_other_outcome(const change *c)
{
    return c->before.winner != c->after.last.winner || c->before.ended != c->after.last.ended;
}

static bool needs_force(const change *c) { return c->after.newly_refused || has_other_outcome(c); }

static void write_json(const change *c, tac_json *json)
{
    tac_json_bool(json, "changed", c->is_changed);
    tac_json_bool(json, "needs_force", needs_force(c));
    for (int now = 0; now < 2; now++) {
        const tac_frame *frame = now ? &c->after.last : &c->before;
        tac_json_int(json, now ? "ticks" : "old_ticks", frame->tick);
        tac_json_hash(json, now ? "hash" : "old_hash", frame->hash);
        tac_json_id(json, now ? "winner" : "old_winner", frame->winner);
    }
    tac_verify_result_difference_json(&c->result, json);
    tac_string_list_json(&c->content, json, "changes");
    tac_json_int(json, "newly_refused", c->after.newly_refused);
    tac_json_int(json, "newly_accepted", c->after.newly_accepted);
    tac_string_list_json(&c->after.refusals, json, "refusals");
    tac_verify_result_shift_json(&c->result, json);
    if (!c->after.unmatched_count) return;
    tac_json_int(json, "unmatched", c->after.unmatched_count);
    tac_string_list_json(&c->after.unmatched, json, "unmatched_commands");
}

static void print_outcome(const char *label, const tac_frame *frame, tac_buffer *out)
{
    tac_buffer_print(out, "  %s tick %d, hash " TAC_HASH_FORMAT, label, frame->tick, frame->hash);
    if (frame->winner) tac_buffer_print(out, ", seat %d wins", frame->winner);
    tac_buffer_print(out, "%s\n", frame->ended && !frame->winner ? ", ended with no winner" : "");
}

static void print_text(const change *c, tac_buffer *out)
{
    tac_string_list_print(&c->content, "In the game:", out);
    if (c->result.finding || c->result.has_shifted) {
        tac_buffer_print(out, c->result.finding ? "  First difference: " : "  Compared ");
        tac_verify_result_headline(&c->result, out);
        tac_buffer_byte(out, '\n');
    }
    tac_verify_result_print_shift(&c->result, out);
    tac_string_list_print(&c->result.added, "New fields:", out);
    tac_string_list_print(&c->result.removed, "Fields that are gone:", out);
    if (c->is_changed) {
        print_outcome("Before:", &c->before, out);
        print_outcome("After: ", &c->after.last, out);
    }
    if (c->after.newly_accepted)
        tac_buffer_print(out, "  Commands newly accepted: %" PRId64 "\n", c->after.newly_accepted);
    if (c->after.newly_refused)
        tac_buffer_print(out, "  Commands newly refused: %" PRId64 "\n", c->after.newly_refused);
    tac_string_list_print(&c->after.refusals, NULL, out);
    if (c->after.unmatched_count)
        tac_buffer_print(out, "  Commands for an entity that no longer comes: %" PRId64 "\n",
                         c->after.unmatched_count);
    tac_string_list_print(&c->after.unmatched, NULL, out);
    if (needs_force(c))
        tac_buffer_print(out, "  %s, so it may no longer test what it did.\n",
                         has_other_outcome(c) ? "The outcome changes"
                                              : "Commands are newly refused");
    if (needs_force(c) && !c->result.finding && c->result.has_drift)
        tac_buffer_print(out, "  The old file still passes 'verify --game', so it needs no "
                              "replacing.\n");
}

static bool examine(tac_replay *replay, const tac_verify_desc *desc, change *c, tac_error *error)
{
    int32_t last = tac_replay_last_tick(replay);
    if (!tac_verify(replay, desc, last, &c->result, error) ||
        !tac_replay_frame(replay, last, &c->before, error))
        return false;
    if (c->result.finding == TAC_FOUND_DAMAGE) {
        tac_buffer text = {0};
        tac_verify_result_headline(&c->result, &text);
        tac_error_set(error, TAC_ERROR_MALFORMED, "%s", tac_buffer_text(&text));
        tac_buffer_free(&text);
        return false;
    }
    const tac_bundle *bundle = tac_content_bundle(desc->content);
    tac_bundles_compare(tac_replay_bundle(replay), bundle, &c->content);
    tac_revisions_compare(tac_replay_bundle(replay), bundle, false, &c->content);
    c->is_changed = c->result.finding || c->result.has_shifted || c->content.lines.count ||
                    !tac_replay_fits(replay, desc->content);
    c->after.last = c->before;
    /* If no tick differs and no id has shifted, the replay's own game need not run again. */
    tac_verify_desc how = *desc;
    how.matches_by_id |= !c->result.finding && !c->result.has_shifted;
    return !c->is_changed || tac_resimulate(replay, &how, &c->after, error);
}

tac_report *tac_replay_rerecord(tac_replay *replay, const tac_verify_desc *desc,
                                const tac_sink *sink, tac_error *error)
{
    tac_verify_desc newest = *desc;
    tac_content *own = NULL;
    if (!newest.content)
        newest.content = own =
            tac_bundle_load_newest(tac_replay_bundle(replay), desc->natives, error);
    if (!newest.content) return NULL;

    tac_report *report = tac_report_begin();
    change c = {.after = {tac_replay_last_tick(replay), tac_replay_commands_only(replay),
                          .sink = *sink, .warnings = &report->warnings}};
    bool done = examine(replay, &newest, &c, error);
    if (done) {
        write_json(&c, &report->json);
        print_text(&c, &report->text);
    }
    report = tac_report_end_if(report, done, !needs_force(&c));
    tac_verify_result_free(&c.result);
    tac_string_list_free(&c.content);
    tac_resimulation_free(&c.after);
    tac_content_destroy(own);
    return report;
}
