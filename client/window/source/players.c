/* Comparing each lobby with the last, and naming speeds. */
#include "source/players.h"

#include <string.h>

static const struct {
    tac_fixed speed;
    const char *name;
} speeds[] = {{TAC_ONE / 2, "Very slow"}, {3 * TAC_ONE / 4, "Slow"},  {TAC_ONE, "Normal"},
              {3 * TAC_ONE / 2, "Fast"},  {2 * TAC_ONE, "Very fast"}, {3 * TAC_ONE, "Fastest"}};

tac_fixed speed_step(tac_fixed speed, int32_t step)
{
    for (int32_t i = 0; step > 0 && i < TAC_COUNT(speeds); i++)
        if (speeds[i].speed > speed) return speeds[i].speed;
    for (int32_t i = TAC_COUNT(speeds) - 1; step < 0 && i >= 0; i--)
        if (speeds[i].speed < speed) return speeds[i].speed;
    return speed;
}

short_string speed_name(tac_fixed speed)
{
    const double factor = (double)speed / TAC_ONE;
    if (!speed) return string_of("Unlimited");
    if (speed == TAC_ONE) return string_of("Normal");
    for (int32_t i = 0; i < TAC_COUNT(speeds); i++)
        if (speeds[i].speed == speed) return string_of("%s (%g\u00d7)", speeds[i].name, factor);
    return string_of("%.3g\u00d7", factor);
}

occupant occupant_of(const tac_lobby *lobby, int32_t seat)
{
    const tac_lobby_seat *info = &lobby->seats[seat - 1];
    const tac_person *person = tac_lobby_person(lobby, info->person);
    if (person) return person->dropped ? OCCUPANT_DROPPED : OCCUPANT_PERSON;
    if (info->computer) return OCCUPANT_COMPUTER;
    return info->open ? OCCUPANT_OPEN : OCCUPANT_CLOSED;
}

/* Returns "" for a change that needs no announcement. */
static short_string describe_change(occupant was, occupant now, const char *former_name,
                                    const tac_lobby_seat *info, int32_t seat)
{
    const char *name = info->name;
    const bool is_newcomer = strcmp(former_name, name) != 0;
    if (now == OCCUPANT_PERSON && is_newcomer)
        return string_of("%s has joined as player %d.", name, seat);
    if (now == was) return (short_string){0};
    if (now == OCCUPANT_PERSON) return string_of("%s is back.", name);
    if (now == OCCUPANT_DROPPED) return string_of("%s has lost the connection.", name);
    if (now == OCCUPANT_COMPUTER)
        return *name ? string_of("The computer now plays for %s.", name)
                     : string_of("The computer now plays as player %d.", seat);
    if (was == OCCUPANT_PERSON) return string_of("%s has left the match.", name);
    if (now == OCCUPANT_OPEN) return string_of("Slot %d is now open to anyone who joins.", seat);
    return was == OCCUPANT_DROPPED ? string_of("%s has not come back.", name) : (short_string){0};
}

static void announce_settings(const announcer *known, const tac_lobby *lobby,
                              const tac_person *self, message_log *log)
{
    const tac_person *host = tac_lobby_person(lobby, lobby->host);
    if (lobby->speed != known->speed)
        message_log_print(log, TAC_NOTICE_NEWS, "Speed: %s.", speed_name(lobby->speed).text);
    if (!host || host->id == known->host) return;
    if (host == self)
        message_log_print(log, TAC_NOTICE_NEWS, "You are now the host.");
    else
        message_log_print(log, TAC_NOTICE_NEWS, "%s is now the host.", host->name);
}

void announcer_update(announcer *known, const tac_lobby *lobby, const tac_person *self,
                      message_log *log)
{
    const bool speaks = known->has_seen && lobby->stage == TAC_STAGE_PLAYING;
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        const tac_lobby_seat *info = &lobby->seats[seat - 1];
        const occupant now = occupant_of(lobby, seat);
        const short_string text = describe_change(known->seats[seat - 1].occupant, now,
                                                  known->seats[seat - 1].name, info, seat);
        if (speaks && *text.text && !(self && self->seat == seat))
            message_log_post(
                log, (log_message){now == OCCUPANT_DROPPED ? TAC_NOTICE_ALERT : TAC_NOTICE_HINT,
                                   text, .colour = info->colour});
        known->seats[seat - 1].occupant = now;
        memcpy(known->seats[seat - 1].name, info->name, sizeof info->name);
    }
    if (speaks) announce_settings(known, lobby, self, log);
    known->has_seen = lobby->stage != TAC_STAGE_LOBBY;
    known->host = lobby->host;
    known->speed = lobby->speed;
}
