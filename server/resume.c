/* Working out how a recorded match goes on. */
#include "resume.h"

#include "archive.h"
#include "base/arrays.h"
#include "cli/output.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include <tactus/tools.h>

static bool forks(const server_options *o) { return o->at != NOT_GIVEN; }

static bool find_tick(resumed_match *m, const server_options *o, int32_t *tick, tac_error *error)
{
    tac_replay *replay = m->file.replay;
    if (!forks(o) && tac_replay_drop_torn_end(replay))
        tac_warn("%s is damaged at its end, as by a power cut, so the match goes on from tick %d",
                 o->resume, tac_replay_last_tick(replay));
    tac_frame frame;
    *tick = forks(o) ? o->at : tac_replay_last_tick(replay);
    if (!tac_replay_frame(replay, *tick, &frame, error)) {
        tac_error_prefix(error, "%s", o->resume);
        return false;
    }
    if (frame.ended)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s: the match is over at tick %d; --at takes it over from an earlier one",
                        o->resume, frame.tick);
    if (o->match.ticks_given && o->match.ticks < frame.tick)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--ticks %d is before tick %d, where the match resumes", o->match.ticks,
                        frame.tick);
    return !forks(o) || !o->recording.path || !tac_same_file(o->recording.path, o->resume) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "with --at, --record needs another file than %s",
                    o->resume);
}

/* A match that opens a lobby anyway can do without tokens that it cannot read. */
static bool read_tokens(resumed_match *m, const server_options *o, bool opens_lobby,
                        tac_error *error)
{
    tac_buffer name = {0};
    const char *path = tokens_path(o->resume, &name);
    bool is_missing = tac_path_kind_of(path) == TAC_PATH_MISSING;
    if (is_missing && !forks(o))
        tac_warn("there is no %s, so the first to join gives out the seats", path);
    bool read = !is_missing && tac_file_read(path, MAX_TOKENS_BYTES, &m->tokens, error) &&
                ((tac_roster_read(tac_buffer_bytes(&m->tokens), &m->roster, NULL) &&
                  m->roster.seed == tac_replay_seed(m->file.replay)) ||
                 TAC_FAIL(error, TAC_ERROR_MALFORMED,
                          "%s is damaged, or is another match's; move it away, and the first to "
                          "join gives out the seats",
                          path));
    if (!read) {
        m->tokens.size = 0;
        m->roster = (tac_roster_info){0};
    }
    tac_buffer_free(&name);
    return read || is_missing || opens_lobby;
}

/* An --ai-level that is given now replaces the levels that the seats had. */
static bool read_settings(resumed_match *m, const server_options *o, tac_room_desc *desc,
                          tac_error *error)
{
    match_settings *settings = &m->settings;
    tac_bytes recorded = tac_replay_settings(m->file.replay);
    tac_bytes private_settings = m->roster.private_settings;
    if (!recorded.size) settings_from_roster(settings, &m->roster);
    bool read = (!recorded.size || settings_read(settings, recorded, false)) &&
                (!private_settings.size || settings_read(settings, private_settings, true));
    for (int32_t i = 0; o->levels && i < settings->seat_count; i++)
        settings->computer_levels[i] = tac_min(settings->computer_levels[i], 0);
    if (recorded.size && settings->seat_count == tac_replay_seat_count(m->file.replay))
        desc->resume.computer_levels = settings->computer_levels;
    return read || TAC_FAIL(error, TAC_ERROR_MALFORMED, "%s: the match's settings are malformed",
                            o->resume);
}

static bool check_password(const resumed_match *m, const server_options *o, tac_error *error)
{
    return !m->settings.has_password || m->roster.has_password || o->password.text ||
           o->no_password ||
           TAC_FAIL(
               error, TAC_ERROR_USAGE,
               "%s: the match had a password, and there is no tokens file that holds its key; "
               "give a password with --password-file or TACTUS_PASSWORD, or give --no-password",
               o->resume);
}

static bool choose_computer_seats(const resumed_match *m, const server_options *o,
                                  tac_room_desc *desc, tac_error *error)
{
    int32_t seats = tac_replay_seat_count(m->file.replay);
    if (o->players == NOT_GIVEN && o->computer_seats == NOT_GIVEN) return true;
    int32_t count = o->computer_seats == NOT_GIVEN ? seats - o->players : o->computer_seats;
    desc->computer_seats = count ? count : TAC_NONE;
    return (count >= 0 && count <= seats &&
            (o->players == NOT_GIVEN || o->players + count == seats)) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--players and --ai must share the replay's %d seats",
                    seats);
}

static bool is_given(tac_words params, const char *name)
{
    const size_t length = strlen(name);
    for (int32_t i = 0; i < params.count; i++)
        if (!strncmp(params.items[i], name, length) && params.items[i][length] == '=') return true;
    return false;
}

/* The new game has the match's scenario, and those of its parameters that --param leaves alone. */
static bool load_new_game(resumed_match *m, server_options *o, tac_error *error)
{
    const tac_bundle *recorded = tac_replay_bundle(m->file.replay);
    const tac_content_desc was = tac_bundle_desc(recorded);
    tac_match_options options = {was.scenario, .extensions = o->match.extensions};
    tac_buffer word = {0};
    for (int32_t i = 0; i < was.param_count; i++) {
        if (is_given(o->match.params, was.params[i].name)) continue;
        word.size = 0;
        tac_buffer_print(&word, "%s=%s", was.params[i].name, was.params[i].value);
        TAC_APPEND(options.params, tac_arena_duplicate(&o->arena, tac_buffer_text(&word)));
    }
    TAC_EXTEND(options.params, o->match.params.items, o->match.params.count);
    tac_content *game = tac_game_open(o->new_game, &options, NULL, NULL, error);
    tac_buffer_free(&word);
    free(options.params.items);
    if (!game) return false;
    if (tac_bundle_identical(recorded, tac_content_bundle(game)))
        tac_content_destroy(game);
    else
        m->new_game = game;
    return true;
}

bool resumed_match_open(resumed_match *m, server_options *o, tac_room_desc *desc, tac_error *error)
{
    tac_resumption *resume = &desc->resume;
    if (!tac_replay_file_open(&m->file, o->resume, error) || !find_tick(m, o, &resume->tick, error))
        return false;
    if (o->new_game && !load_new_game(m, o, error)) return false;
    resume->content = m->new_game;
    resume->replay = m->file.replay;
    resume->natives = tac_extensions_natives(&o->match.extensions);
    resume->opens_lobby = forks(o) || tac_replay_complete(m->file.replay);
    resume->is_fork = forks(o);
    resume->drops_password = o->no_password;
    /* A match that crashed on its last tick still has to end there. */
    int32_t reached_tick = resume->opens_lobby ? resume->tick : resume->tick - 1;
    bool has_threads = server_options_has(o, "--threads");
    if (!read_tokens(m, o, resume->opens_lobby, error) || !read_settings(m, o, desc, error) ||
        !check_password(m, o, error) || !settings_inherit(&m->settings, o, reached_tick, error))
        return false;
    if (!has_threads) o->match.threads = tac_min(o->match.threads, tac_processor_count());
    resume->roster = tac_buffer_bytes(&m->tokens);
    tac_extensions_warn(&o->match.extensions, tac_replay_bundle(m->file.replay));
    return choose_computer_seats(m, o, desc, error);
}

void resumed_match_close(resumed_match *match)
{
    tac_replay_file_close(&match->file);
    tac_buffer_free(&match->tokens);
    settings_free(&match->settings);
    tac_content_destroy(match->new_game);
}
