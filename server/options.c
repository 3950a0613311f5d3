/* The command line of tactus-server. */
#include "options.h"

#include "base/arrays.h"
#include "base/fixed.h"
#include "base/text.h"
#include "cli/output.h"
#include "settings.h"

enum { LONGEST_SECONDS = 86400 };

static bool read_speed(const char *text, tac_house_rules *rules)
{
    rules->unclocked = !strcmp(text, "max");
    return rules->unclocked ||
           (tac_fixed_parse(text, strlen(text), &rules->speed) && rules->speed > 0);
}

static const char *const spectator_views[] = {"auto", "off", "public", "team:", "all"};

static bool read_spectators(const char *text, tac_house_rules *rules)
{
    const char *const *names = spectator_views;
    const size_t prefix = strlen(names[TAC_SPECTATORS_TEAM]);
    if (!strncmp(text, names[TAC_SPECTATORS_TEAM], prefix)) {
        rules->spectators = TAC_SPECTATORS_TEAM;
        return tac_int_parse(text + prefix, strlen(text + prefix), &rules->spectator_team) &&
               rules->spectator_team >= 1 && rules->spectator_team <= TAC_LOBBY_SEATS;
    }
    for (rules->spectators = 0; rules->spectators < TAC_COUNT(spectator_views); rules->spectators++)
        if (!strcmp(text, names[rules->spectators])) return true;
    return false;
}

/* Sets a rule in which 0 would mean its default, so a given 0 becomes TAC_NONE. */
static void set_count(int32_t *rule, int32_t given)
{
    if (given != NOT_GIVEN) *rule = given ? given : TAC_NONE;
}

/* Sets a rule from an option that has two choices, of which the second means true. */
static void set_switch(bool *rule, int32_t given)
{
    if (given != NOT_GIVEN) *rule = given;
}

void server_options_apply(const server_options *o, tac_house_rules *rules)
{
    if (o->pace != NOT_GIVEN) rules->pace = o->pace;
    if (o->speed) read_speed(o->speed, rules);
    if (o->spectators) read_spectators(o->spectators, rules);
    if (o->levels) TAC_LABEL_SET(rules->computer_levels, o->levels);
    if (o->timeout_seconds != NOT_GIVEN) rules->timeout_ms = 1000 * o->timeout_seconds;
    if (o->match.ticks_given) rules->last_tick = o->match.ticks;
    rules->has_last_tick |= o->match.ticks_given;
    set_count(&rules->delay_ticks, o->delay_ticks);
    set_count(&rules->reserve_seconds, o->reserve_seconds);
    set_count(&rules->pauses, o->pauses);
    set_count(&rules->pause_seconds, o->pause_seconds);
    set_count(&rules->spectator_delay_seconds, o->spectator_delay_seconds);
    set_switch(&rules->no_late_join, o->late_join);
    if (o->late_join != NOT_GIVEN) rules->always_late_join = !rules->no_late_join;
    set_switch(&rules->ends_when_empty, o->when_empty);
    set_switch(&rules->closes_with_host, o->when_host_leaves);
    set_switch(&rules->returns_to_lobby, o->after_match);
    rules->stand_in |= o->stand_in;
    rules->fog_lockstep |= o->fog_lockstep;
}

/* --- The options that have been given. */

void server_options_forget(server_options *o, const char *name)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < o->given.count; i++)
        if (strcmp(o->given.items[i].name, name) != 0) o->given.items[kept++] = o->given.items[i];
    o->given.count = kept;
}

static void note_given(void *context, const tac_option *option, const char *value)
{
    server_options *o = context;
    if (!option->repeated) server_options_forget(o, option->name);
    TAC_APPEND(o->given, (option_value){option->name, value});
}

bool server_options_set(server_options *o, const char *name, const char *value, tac_error *error)
{
    const tac_option *option = tac_option_find(o->table, name);
    TAC_ASSERT(option);
    value = tac_arena_duplicate(&o->arena, value);
    note_given(o, option, value);
    return tac_option_set(option, value, error);
}

void server_options_follow_lobby(server_options *o, const tac_lobby *lobby)
{
    tac_house_rules rules = {0};
    if (o->spectators) read_spectators(o->spectators, &rules);
    bool is_team = lobby->spectators == TAC_SPECTATORS_TEAM;
    if (rules.spectators == lobby->spectators &&
        (!is_team || rules.spectator_team == lobby->spectator_team))
        return;
    tac_buffer view = {0};
    tac_buffer_print(&view, "%s", spectator_views[lobby->spectators]);
    if (is_team) tac_buffer_print(&view, "%d", lobby->spectator_team);
    server_options_set(o, "--spectators", tac_buffer_text(&view), NULL);
    tac_buffer_free(&view);
}

bool server_options_has(const server_options *o, const char *name)
{
    for (int32_t i = 0; i < o->given.count; i++)
        if (!strcmp(o->given.items[i].name, name)) return true;
    return false;
}

bool server_options_resets(const server_options *o, const char *name)
{
    for (int32_t i = 0; i < o->resets.count; i++) {
        const char *word = o->resets.items[i];
        if (!strcmp(word + strspn(word, "-"), name + strspn(name, "-"))) return true;
    }
    return false;
}

/* --- Checks. */

static bool check_source(const server_options *o, tac_error *error)
{
    const tac_match_options *m = &o->match;
    if (!!o->game + !!o->resume + !!o->standby_for != 1)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "expected one of GAME, --resume FILE and --standby HOST:PORT");
    if (o->new_game && !o->resume)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--game goes with --resume");
    if (o->new_game && (m->scenario || m->seed_given))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--resume takes the scenario and seed from the match");
    if (!o->game && !o->new_game &&
        (m->scenario || m->params.count || m->extensions.add_ons.count || m->seed_given))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s takes the game, add-ons, scenario, parameters and seed from the match",
                        o->resume ? "--resume" : "--standby");
    if (o->standby_for && o->recording.tracks != TAC_TRACKS_ALL)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a standby keeps the tracks that its server does");
    if (o->game && o->resets.count)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--reset goes with --resume or --standby");
    return o->at == NOT_GIVEN || o->resume ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--at goes with --resume");
}

bool server_options_check_values(const server_options *o, bool may_inherit, tac_error *error)
{
    char speed[TAC_NAME_SIZE];
    char spectators[TAC_NAME_SIZE];
    TAC_LABEL_SET(speed, o->speed);
    TAC_LABEL_SET(spectators, o->spectators);
    if (o->speed && !read_speed(o->speed, &(tac_house_rules){0}))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--speed takes max, or a number above 0 and below 32768, not '%s'", speed);
    if (o->spectators && !read_spectators(o->spectators, &(tac_house_rules){0}))
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "--spectators takes auto, off, public, all, or team:N with N from 1 to %d, not '%s'",
            TAC_LOBBY_SEATS, spectators);
    /* A resumed match may be at strict pace already. */
    if (o->delay_ticks != NOT_GIVEN && o->pace != TAC_PACE_STRICT && !may_inherit)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--delay applies only with --pace strict");
    return o->offers.count < TAC_LOBBY_GAMES / 2 ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--offer takes at most %d games",
                    TAC_LOBBY_GAMES / 2 - 1);
}

static bool read_password(server_options *o, tac_error *error)
{
    if (!o->no_password) return tac_password_options_read(&o->password, error);
    return !(o->password.text || o->password.path) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "give a password or --no-password, not both");
}

static bool check_together(server_options *o, tac_error *error)
{
    if (!check_source(o, error) || !read_password(o, error) || !settings_check_resets(o, error) ||
        !server_options_check_values(o, o->resume, error))
        return false;
    if (o->game && o->players == NOT_GIVEN) o->players = 1;
    int32_t seats = tac_max(o->players, 0) + tac_max(o->computer_seats, 0);
    return seats <= TAC_MAX_SEATS ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "--players and --ai make %d seats; the limit is %d",
                    seats, TAC_MAX_SEATS);
}

/* --- Parsing. */

static tac_option *copy_table(server_options *o, const tac_option *table, int32_t count)
{
    return memcpy(TAC_ARENA_NEW(&o->arena, tac_option, count), table,
                  (size_t)count * sizeof *table);
}

static bool parse_with_rules(server_options *o, const tac_option *rules, tac_arguments *arguments)
{
    const tac_option table[] = {
        {"--players", "N",
         "Seats for clients (default: 1). The match starts when they are filled and ready.",
         .number = &o->players, .high = TAC_MAX_SEATS},
        {"--ai", "N", "Computer seats, after the clients' (default: 0).",
         .number = &o->computer_seats, .high = TAC_MAX_SEATS},
        {"--ai-level", "LEVEL", TAC_LEVELS_HELP, .text = &o->levels},
        {"--name", "S", "What the server is listed as (default: this machine's name).",
         .text = &o->name},
        {"--bind", "ADDR", "The IPv4 address to listen on (default: all of this machine's).",
         .text = &o->address},
        {"--port", "P", "The UDP port (default: 8228). 0 picks a free one.", .number = &o->port,
         .high = UINT16_MAX},
        {"--hidden", .help = "Do not answer 'tactus discover'.", .flag = &o->hidden},
        {"", .table = o->password.table},
        {"--no-password", .help = "Have no password, even if the resumed match had one.",
         .flag = &o->no_password},
        {"--offer", "GAME",
         "One more game that the lobby's host may choose, besides the shipped ones. May be "
         "repeated.",
         .repeated = &o->offers},
        {"--resume", "FILE", "Carry on the match in this replay, with the options that it had.",
         .text = &o->resume},
        {"--at", "TICK", "With --resume: begin a new match from this tick, for whoever joins.",
         .number = &o->at, .high = TAC_MAX_TICK},
        {"--game", "GAME",
         "With --resume: go on under this version of the game, with any --mod and --param. The "
         "world is kept, and recorded in a new replay.",
         .text = &o->new_game},
        {"--reset", "OPTION",
         "With --resume: give an option, such as hidden, its default in place of the match's "
         "value. "
         "May be repeated.",
         .repeated = &o->resets},
        {"--standby", "HOST:PORT",
         "Keep a live copy of that server's match, and carry it on if that server is lost.",
         .text = &o->standby_for},
        {"--admit-standby", "ADDR",
         "Admit a standby from this IPv4 address, without asking the lobby's host.",
         .text = &o->standby_from},
        {"", .table = rules},
        {"", .table = o->match.content_table},
        {"", .table = o->match.match_table},
        {"", .table = o->recording.table},
        {"", .table = o->match.engine_table},
        {"", .table = o->match.profile_table},
        {0},
    };
    tac_usage usage = {
        "tactus-server",
        "[GAME]",
        0,
        1,
        "Hosts a match and records it. GAME is a shipped game, a folder that holds game.xml, or "
        "an XML file. With no --seed it picks a fresh one. Ctrl-C ends the match cleanly.",
        "  tactus-server skirmish --players 2 --ai 2 --stand-in\n"
        "  tactus-server zombies --players 1 --ai 3 --ticks 1200 --speed max\n"
        "  tactus-server --resume skirmish-1.tacreplay\n",
        table,
        note_given,
        o};
    o->table = copy_table(o, table, TAC_COUNT(table));
    return tac_options_parse(&usage, arguments);
}

bool server_options_parse(server_options *o, tac_arguments *arguments)
{
    *o = (server_options){0};
    tac_match_options_init(&o->match);
    tac_recording_options_init(&o->recording);
    tac_password_options_init(&o->password);
    const tac_option rules[] = {
        {"--pace", "deadline|strict",
         "At deadline (the default) a tick never waits. At strict it waits for every player's "
         "turn.",
         .choice = &o->pace},
        {"--delay", "TICKS",
         "At strict pace, from a turn to the tick that runs it (default: it follows the round "
         "trips).",
         .number = &o->delay_ticks, .low = 1, .high = TAC_MAX_DELAY_TICKS},
        {"--speed", "X|max",
         "Times the game's tick rate (default: 1). max drops the clock, and stays within 32 ticks "
         "of the slowest player.",
         .text = &o->speed},
        {"--timeout", "SECONDS", "Drop a client that is silent or in the way (default: 10).",
         .number = &o->timeout_seconds, .low = 1, .high = 3600},
        {"--reserve", "SECONDS",
         "Keep a lost player's seat from others for this long (default: 300).",
         .number = &o->reserve_seconds, .high = LONGEST_SECONDS},
        {"--stand-in", .help = "Have the computer hold each seat that has no player.",
         .flag = &o->stand_in},
        {"--late-join", "on|off",
         "Let newcomers take open seats during the match (default: on, but with secrets the host "
         "must open a seat that a player has left).",
         .choice = &o->late_join},
        {"--pauses", "N", "How often each seat may pause (default: 3).", .number = &o->pauses,
         .high = 1000},
        {"--pause-limit", "SECONDS", "The longest pause (default: 120).",
         .number = &o->pause_seconds, .low = 1, .high = LONGEST_SECONDS},
        {"--spectators", "VIEW",
         "What spectators see: off, public (what every seat knows), team:N or all. The default, "
         "auto, is public in a game with secrets that people play.",
         .text = &o->spectators},
        {"--spectator-delay", "SECONDS",
         "How far behind spectators are, in game time (default: 120 if they see through fog, and "
         "otherwise 0).",
         .number = &o->spectator_delay_seconds, .high = 3600},
        {"--fog-lockstep",
         .help = "Admit lockstep clients to a game with fog or other secrets, though they learn "
                 "them all.",
         .flag = &o->fog_lockstep},
        {"--when-empty", "continue|end", "When everyone has left (default: continue).",
         .choice = &o->when_empty},
        {"--when-host-leaves", "continue|exit",
         "With exit, the first person to join from this machine is the host, and the server exits "
         "once they have left and no match is in play (default: continue).",
         .choice = &o->when_host_leaves},
        {"--after-match", "exit|lobby", "What follows the match (default: exit).",
         .choice = &o->after_match},
        {0},
    };
    o->players = o->computer_seats = o->port = o->at = NOT_GIVEN;
    for (const tac_option *rule = rules; rule->name; rule++)
        if (rule->number || rule->choice) *(rule->number ? rule->number : rule->choice) = NOT_GIVEN;
    o->rules_table = copy_table(o, rules, TAC_COUNT(rules));
    if (!parse_with_rules(o, o->rules_table, arguments)) return false;

    o->game = arguments->count ? arguments->words[0] : NULL;
    tac_error error;
    if (check_together(o, &error)) return true;
    arguments->status = tac_print_failure(arguments->json, &error);
    return false;
}

void server_options_free(server_options *options)
{
    tac_match_options_free(&options->match);
    tac_password_options_free(&options->password);
    TAC_FREE(options->offers.items, options->resets.items, options->given.items);
    tac_arena_free(&options->arena);
}
