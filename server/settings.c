/* Which options a match keeps, and how they are stored. */
#include "settings.h"

#include <stdio.h>

#include "base/fixed.h"
#include "base/pack.h"
#include "base/text.h"
#include "cli/output.h"

enum { MAX_KEPT_OPTIONS = 1024, MAX_OBJECTS = 4 * MAX_KEPT_OPTIONS };

/* Such an address means nothing outside its own network, where it is no secret. */
static bool is_local_address(const char *address)
{
    static const char *const starts[] = {"0.0.0.0", "10.", "127.", "169.254.", "192.168."};
    if (!strcmp(address, "localhost")) return true;
    if (address[strspn(address, "0123456789.")]) return false;
    for (int32_t i = 0; i < TAC_COUNT(starts); i++)
        if (!strncmp(address, starts[i], strlen(starts[i]))) return true;
    int32_t second = 0;
    return !strncmp(address, "172.", 4) &&
           tac_int_parse(address + 4, strcspn(address + 4, "."), &second) && second / 16 == 1;
}

/* Any other path may hold the user's name, and would let a replay's author offer any of the user's
 * games to the network. */
static bool is_within_folder(const char *path)
{
    return *path != '/' && !strpbrk(path, ":\\") && !strstr(path, "..");
}

typedef struct kept_option {
    const char *name;
    bool (*is_public)(const char *value); /* whether a replay may hold it; NULL means always */
    bool is_required; /* its default is less safe, so the match is not resumed without it */
} kept_option;

/* A match keeps these, and every option in the table of rules. The computer's seats are kept apart,
 * because the host can change them. tests/programs/test_resuming.py fails if an option is neither
 * kept nor listed there with the reason why not. */
static const kept_option kept_options[] = {
    {"--ai-level"},
    {"--name"},
    {"--bind", is_local_address, .is_required = true},
    {"--port"},
    {"--hidden"},
    {"--offer", is_within_folder},
    {"--admit-standby", is_local_address},
    {"--seed"},
    {"--ticks"},
    {"--tracks"},
    {"--threads"},
    {"--simd"},
};

static const kept_option *find_listed(const char *name)
{
    for (int32_t i = 0; i < TAC_COUNT(kept_options); i++)
        if (!strcmp(kept_options[i].name, name)) return &kept_options[i];
    return NULL;
}

static bool is_kept(const server_options *options, const char *name)
{
    return find_listed(name) || tac_option_find(options->rules_table, name);
}

static bool may_be_private(const char *name)
{
    const kept_option *kept = find_listed(name);
    return kept && kept->is_public;
}

static bool is_public(option_value option)
{
    const kept_option *kept = find_listed(option.name);
    return !kept || !kept->is_public || kept->is_public(option.value);
}

/* --- The bytes. */

static bool is_stored(const server_options *options, const char *name, bool is_for_replay)
{
    return is_for_replay ? is_kept(options, name) : may_be_private(name);
}

void settings_write(const server_options *options, bool has_password, const tac_lobby *lobby,
                    tac_buffer *out)
{
    const option_values *given = &options->given;
    int32_t count = 0;
    for (int32_t i = 0; i < given->count; i++)
        count += is_stored(options, given->items[i].name, lobby);
    tac_pack_array(out, 3);
    tac_pack_array(out, count);
    for (const option_value *at = given->items; at && at < given->items + given->count; at++) {
        if (!is_stored(options, at->name, lobby)) continue;
        bool has_value = !lobby || is_public(*at);
        tac_pack_array(out, 1 + has_value);
        tac_pack_text(out, at->name);
        if (has_value) tac_pack_bytes(out, tac_bytes_of_text(at->value));
    }
    tac_pack_bool(out, has_password);
    tac_pack_array(out, lobby ? lobby->seat_count : 0);
    for (int32_t i = 0; lobby && i < lobby->seat_count; i++)
        tac_pack_int(out, lobby->seats[i].computer ? lobby->seats[i].level : TAC_NONE);
}

bool settings_read(match_settings *settings, tac_bytes bytes, bool is_from_tokens)
{
    tac_unpacker unpacker = {0};
    tac_items record = tac_unpack(&unpacker, bytes, MAX_OBJECTS);
    option_values *options = &settings->options;
    int32_t kept = 0;
    for (int32_t i = 0; i < options->count; i++)
        if (!may_be_private(options->items[i].name)) options->items[kept++] = options->items[i];
    options->count = kept;
    for (tac_items list = tac_items_array(&record, MAX_KEPT_OPTIONS); list.left;) {
        tac_items pair = tac_items_array(&list, INT32_MAX);
        option_value option = {tac_items_text(&pair, &settings->arena, TAC_MAX_NAME_BYTES)};
        if (pair.left) {
            tac_bytes value = tac_items_bytes(&pair);
            option.value =
                value.size ? tac_arena_text(&settings->arena, (const char *)value.data, value.size)
                           : "";
            if (!is_from_tokens && !is_public(option)) option.value = NULL;
        }
        TAC_APPEND(settings->options, option);
    }
    settings->has_password |= tac_items_bool(&record);
    for (tac_items seats = tac_items_array(&record, TAC_LOBBY_SEATS);
         seats.left && !is_from_tokens;)
        settings->computer_levels[settings->seat_count++] =
            tac_items_int(&seats, TAC_NONE, INT32_MAX);
    bool read = !unpacker.failed;
    tac_unpacker_free(&unpacker);
    return read;
}

void settings_free(match_settings *settings)
{
    free(settings->options.items);
    tac_arena_free(&settings->arena);
}

/* --- A roster of release 1.0. */

static void add_text(match_settings *settings, bool is_set, const char *name, const char *value)
{
    if (is_set)
        TAC_APPEND(settings->options,
                   (option_value){name, tac_arena_duplicate(&settings->arena, value)});
}

/* In a rule, 0 is the default and TAC_NONE is the number 0. */
static void add_number(match_settings *settings, const char *name, int32_t rule)
{
    char text[16];
    snprintf(text, sizeof text, "%d", tac_max(rule, 0));
    add_text(settings, rule, name, text);
}

void settings_from_roster(match_settings *s, const tac_roster_info *roster)
{
    const tac_house_rules *rules = &roster->rules;
    add_text(s, *roster->address, "--bind", roster->address);
    add_number(s, "--port", roster->port);
    add_text(s, rules->pace == TAC_PACE_STRICT, "--pace", "strict");
    add_number(s, "--delay", tac_max(rules->delay_ticks, 0));
    add_text(s, rules->unclocked || rules->speed, "--speed",
             rules->unclocked ? "max" : tac_fixed_format(rules->speed).text);
    add_number(s, "--ticks",
               rules->has_last_tick && !rules->last_tick ? TAC_NONE : rules->last_tick);
    add_number(s, "--timeout", rules->timeout_ms / 1000);
    add_number(s, "--reserve", rules->reserve_seconds);
    add_number(s, "--pauses", rules->pauses);
    add_number(s, "--pause-limit", rules->pause_seconds);
    add_number(s, "--spectator-delay", rules->spectator_delay_seconds);
    add_text(s, *rules->computer_levels, "--ai-level", rules->computer_levels);
    add_text(s, rules->stand_in, "--stand-in", "");
    add_text(s, rules->no_late_join, "--late-join", "off");
    add_text(s, rules->fog_lockstep, "--fog-lockstep", "");
    add_text(s, rules->returns_to_lobby, "--after-match", "lobby");
    add_text(s, rules->ends_when_empty, "--when-empty", "end");
}

/* --- Resuming. */

bool settings_check_resets(const server_options *options, tac_error *error)
{
    for (int32_t i = 0; i < options->resets.count; i++) {
        char name[TAC_NAME_SIZE];
        const char *word = options->resets.items[i];
        snprintf(name, sizeof name, "--%s", word + strspn(word, "-"));
        if (!is_kept(options, name))
            return TAC_FAIL(error, TAC_ERROR_USAGE,
                            "--reset takes an option that a match keeps, such as hidden, not '%s'",
                            word);
    }
    return true;
}

static bool is_dropped(const server_options *options, option_value kept, int32_t reached_tick)
{
    int32_t ticks = 0;
    if (!strcmp(kept.name, "--delay"))
        return options->pace == TAC_PACE_DEADLINE || server_options_resets(options, "--pace");
    return !strcmp(kept.name, "--ticks") && kept.value &&
           tac_int_parse(kept.value, strlen(kept.value), &ticks) && ticks <= reached_tick;
}

static void print_label(tac_buffer *out, const char *text)
{
    char label[TAC_TEXT_SIZE];
    TAC_LABEL_SET(label, text);
    tac_buffer_print(out, "%s%s", *label ? " " : "", label);
}

static bool inherit(server_options *options, option_value kept, tac_buffer *note, tac_error *error)
{
    char name[TAC_NAME_SIZE];
    TAC_LABEL_SET(name, kept.name);
    const kept_option *listed = find_listed(name);
    if (!is_kept(options, name)) {
        tac_warn("the match had the option %s, which this release does not keep", name);
    } else if (kept.value) {
        if (!server_options_set(options, kept.name, kept.value, NULL))
            return TAC_FAIL(error, TAC_ERROR_MALFORMED,
                            "the match's %s has a bad value; give it again, or --reset %s", name,
                            name + 2);
        print_label(note, name);
        print_label(note, kept.value);
    } else if (listed && listed->is_required) {
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "the match had a %s that its replay does not show; give it again, or "
                        "--reset %s",
                        name, name + 2);
    } else {
        tac_warn("the match had an %s that its replay does not show; give it again to keep it",
                 name);
    }
    return true;
}

bool settings_inherit(const match_settings *settings, server_options *options, int32_t reached_tick,
                      tac_error *error)
{
    /* What is to be inherited is decided first, since inheriting an option makes it a given one. */
    option_values wanted = {0};
    for (int32_t i = 0; i < settings->options.count; i++) {
        option_value kept = settings->options.items[i];
        if (!server_options_has(options, kept.name) && !server_options_resets(options, kept.name) &&
            !is_dropped(options, kept, reached_tick))
            TAC_APPEND(wanted, kept);
    }
    tac_buffer note = {0};
    bool inherited = true;
    for (int32_t i = 0; inherited && i < wanted.count; i++)
        inherited = inherit(options, wanted.items[i], &note, error);
    if (inherited && note.size)
        fprintf(stderr, "note: the match keeps%s\n", tac_buffer_text(&note));
    tac_buffer_free(&note);
    free(wanted.items);
    return inherited && server_options_check_values(options, false, error);
}
