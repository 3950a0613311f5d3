/* The table of fields for each record. */
#include "net/protocol/records.h"

_Static_assert((int)TAC_LOBBY_SEATS == TAC_MAX_SEATS && TAC_NAME_SIZE == TAC_MAX_NAME_BYTES + 1 &&
                   TAC_LOBBY_PEOPLE == TAC_MAX_CONNECTIONS + TAC_MAX_SEATS,
               "the public sizes");

// clang-format off
#define SEAT(member) TAC_RANGED(member, 0, TAC_MAX_SEATS)
#define STAGE TAC_RANGED(stage, 0, TAC_STAGE_OVER)
#define ROLE TAC_RANGED(role, 0, TAC_ROLE_MONITOR)
#define FLAG(member) TAC_PLAIN(member, BOOL)
#define WIDE(member) TAC_PLAIN(member, UNSIGNED)
#define RULE(member) TAC_RANGED(member, TAC_NONE, INT32_MAX)

#define TAC_RECORD tac_setting_text
static const tac_record_form param_form = TAC_FORM("param", TAC_LABEL(name), TAC_LABEL(value));
#undef TAC_RECORD

#define TAC_RECORD tac_setup
const tac_record_form tac_setup_form = TAC_FORM("setup",
    TAC_LABEL(game), TAC_LABEL(scenario), SEAT(seats), TAC_LISTED(params, param_count, param_form));
#undef TAC_RECORD

#define TAC_RECORD tac_person
static const tac_record_form person_form = TAC_FORM("person",
    TAC_NATURAL(id), TAC_LABEL(name), ROLE, SEAT(seat), FLAG(ready), FLAG(away),
    TAC_NATURAL(pauses_left), TAC_NATURAL(round_trip_ms), TAC_NATURAL(wins), FLAG(lagging),
    FLAG(dropped), TAC_NATURAL(kept_seconds));
#undef TAC_RECORD

#define TAC_RECORD tac_lobby_seat
static const tac_record_form seat_form = TAC_FORM("seat",
    TAC_NATURAL(person), TAC_LABEL(name), SEAT(team), FLAG(open), FLAG(computer),
    TAC_RANGED(level, 0, TAC_MAX_LEVEL), FLAG(stand_in), FLAG(waited_for),
    {TAC_MEMBER(colour), TAC_WIRE_INT, 0, TAC_MAX_SEATS, .is_optional = true},
    TAC_ADDED_NATURAL(computer_wins),
    {TAC_MEMBER(out), TAC_WIRE_BOOL, .is_optional = true});
#undef TAC_RECORD

#define TAC_RECORD tac_game_name
static const tac_record_form game_form = TAC_FORM("game", TAC_LABEL(name));
#undef TAC_RECORD

#define TAC_RECORD tac_lobby
const tac_record_form tac_lobby_form = TAC_FORM("lobby",
    TAC_LABEL(name), STAGE, TAC_NATURAL(host), TAC_NESTED(setup, tac_setup_form),
    TAC_NATURAL(edition), SEAT(min_seats), SEAT(max_seats), FLAG(fogged), FLAG(resumed),
    TAC_NATURAL(first_tick),
    TAC_RANGED(pace, 0, TAC_PACE_STRICT), TAC_NATURAL(delay_ticks),
    TAC_NATURAL(spectator_delay_seconds), SEAT(paused_by), TAC_LABEL(standby),
    TAC_LISTED(seats, seat_count, seat_form), TAC_LISTED(people, person_count, person_form),
    TAC_LISTED(games, game_count, game_form), FLAG(has_secrets),
    TAC_RANGED(spectators, 0, TAC_SPECTATORS_ALL),
    TAC_RANGED(spectator_view, 0, TAC_SPECTATORS_ALL), SEAT(spectator_team),
    TAC_NATURAL(matches_played), TAC_NATURAL(owner), FLAG(returns_to_lobby), FLAG(generates_map),
    FLAG(has_last_map),
    TAC_RANGED(out_view, 0, TAC_SPECTATORS_ALL), TAC_NATURAL(out_delay_seconds), TAC_NATURAL(speed));
#undef TAC_RECORD

#define TAC_RECORD tac_map_mark
static const tac_record_form mark_form = TAC_FORM("mark",
    TAC_RANGED(x, INT32_MIN, INT32_MAX), TAC_RANGED(y, INT32_MIN, INT32_MAX), TAC_NATURAL(type));
#undef TAC_RECORD

#define TAC_RECORD tac_lobby_map
const tac_record_form tac_lobby_map_form = TAC_FORM("map",
    TAC_RANGED(width, 0, TAC_LOBBY_MAP_SIDE), TAC_RANGED(height, 0, TAC_LOBBY_MAP_SIDE),
    TAC_NATURAL(cell_size), TAC_PLAIN(blocked, BYTES), TAC_LISTED(marks, mark_count, mark_form));
#undef TAC_RECORD

#define TAC_RECORD tac_client_health
static const tac_record_form client_form = TAC_FORM("client",
    SEAT(seat), ROLE, TAC_RANGED(sync, 0, TAC_SYNC_PREDICT), TAC_LABEL(name), FLAG(away),
    TAC_NATURAL(round_trip_ms), TAC_NATURAL(loss_thousandths), TAC_NATURAL(backlog_ticks),
    TAC_NATURAL(desyncs), WIDE(backlog_bytes), WIDE(bytes_sent), WIDE(bytes_received),
    WIDE(packets_dropped), TAC_NATURAL(rollbacks), TAC_NATURAL(delay_ticks), TAC_NATURAL(wins));
#undef TAC_RECORD

#define TAC_RECORD tac_health
const tac_record_form tac_health_form = TAC_FORM("health",
    TAC_LABEL(name), TAC_LABEL(game), TAC_LABEL(version), STAGE, TAC_NATURAL(tick), SEAT(paused_by),
    TAC_NATURAL(delay_ticks), TAC_NATURAL(period_us), FLAG(withheld), TAC_NATURAL(tick_mean_us),
    TAC_NATURAL(tick_p99_us), TAC_NATURAL(tick_max_us),
    TAC_LISTED(clients, client_count, client_form), FLAG(waiting), TAC_NATURAL(matches_played));
#undef TAC_RECORD

#define TAC_RECORD tac_house_rules
static const tac_record_form rules_form = TAC_FORM("rules",
    TAC_RANGED(pace, 0, TAC_PACE_STRICT), TAC_NATURAL(delay_ticks), TAC_NATURAL(speed),
    FLAG(unclocked), FLAG(has_last_tick), TAC_NATURAL(last_tick), TAC_NATURAL(timeout_ms),
    RULE(reserve_seconds), RULE(pauses), TAC_NATURAL(pause_seconds), RULE(spectator_delay_seconds),
    TAC_LABEL(computer_levels), FLAG(stand_in), FLAG(no_late_join),
    FLAG(fog_lockstep), FLAG(returns_to_lobby), FLAG(ends_when_empty),
    {TAC_MEMBER(spectators), TAC_WIRE_INT, 0, TAC_SPECTATORS_ALL, .is_optional = true},
    {TAC_MEMBER(spectator_team), TAC_WIRE_INT, 0, TAC_MAX_SEATS, .is_optional = true},
    {TAC_MEMBER(always_late_join), TAC_WIRE_BOOL, .is_optional = true},
    {TAC_MEMBER(closes_with_host), TAC_WIRE_BOOL, .is_optional = true});
#undef TAC_RECORD

#define TAC_RECORD tac_password_key
static const tac_record_form password_form = TAC_FORM("lock", TAC_LABEL(salt), TAC_LABEL(key));
#undef TAC_RECORD

#define TAC_RECORD tac_reservation
static const tac_record_form reservation_form = TAC_FORM("claim",
    TAC_LABEL(key), TAC_PLAIN(session_id, UNSIGNED),
    FLAG(reserved), TAC_NATURAL(pauses_left), TAC_ADDED_NATURAL(first_sequence));
#undef TAC_RECORD

#define TAC_RECORD tac_succession
static const tac_record_form succession_form = TAC_FORM("succession",
    TAC_LABEL(secret), TAC_RANGED(epoch, 0, TAC_MAX_EPOCH), FLAG(overrules), TAC_LABEL(standby),
    TAC_LABEL(predecessor));
#undef TAC_RECORD

#define TAC_RECORD tac_roster
const tac_record_form tac_roster_form = TAC_FORM("roster",
    WIDE(seed), WIDE(match), TAC_RANGED(resumptions, 0, INT32_MAX - 1), TAC_LABEL(name),
    TAC_LABEL(address), TAC_RANGED(port, 0, UINT16_MAX),
    {TAC_MEMBER_AS("lock", password), TAC_WIRE_RECORD, .form = &password_form},
    TAC_NESTED(rules, rules_form), SEAT(host_seat), TAC_LISTED(seats, seat_count, seat_form),
    {TAC_MEMBER_AS("claims", reservations), TAC_WIRE_LIST, 0, TAC_MAX_SEATS, &reservation_form,
     offsetof(tac_roster, reservation_count)},
    {TAC_MEMBER(succession), TAC_WIRE_RECORD, .form = &succession_form, .is_optional = true},
    {TAC_MEMBER(admitted_standby), TAC_WIRE_LABEL, 0, TAC_KEY_SIZE, .is_optional = true},
    {TAC_MEMBER(private_settings), TAC_WIRE_BYTES, .is_optional = true}, TAC_ADDED_NATURAL(speed));
#undef TAC_RECORD
// clang-format on

bool tac_roster_read(tac_bytes roster, tac_roster_info *info, tac_error *error)
{
    tac_roster read;
    if (!tac_record_read(&tac_roster_form, roster, &read))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the roster is damaged");
    *info = (tac_roster_info){read.seed, .port = (uint16_t)read.port,
                              .has_password = *read.password.key, .rules = read.rules,
                              .private_settings = read.private_settings};
    memcpy(info->name, read.name, sizeof info->name);
    memcpy(info->address, read.address, sizeof info->address);
    return true;
}

const tac_person *tac_lobby_person(const tac_lobby *lobby, int32_t id)
{
    for (int32_t i = 0; i < lobby->person_count; i++)
        if (lobby->people[i].id == id) return &lobby->people[i];
    return NULL;
}
