/* A transport that plays an input back. It keeps a real transport's promises whatever that says. */
#include "talk.h"

enum { MOST_STEPS = 240, MOST_IN_A_ROW = 63, LEAP_MS = 250 };

static void forget(void *context, int32_t connection)
{
    fuzz_line *line = &((fuzz_talk *)context)->lines[connection];
    for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&line->sent[c]);
    *line = (fuzz_line){0};
}

static void lend(fuzz_talk *talk, tac_bytes packet, tac_arrival *arrival)
{
    fuzz_release(talk->lent);
    arrival->packet = talk->lent = fuzz_isolate(packet);
}

static bool next_piece(fuzz_talk *talk, tac_arrival *arrival)
{
    tac_bytes *rest = &talk->arriving.packet;
    if (!talk->lines[talk->arriving.connection].open) rest->size = 0;
    if (!rest->size) return false;
    uint8_t packet[TAC_MAX_PACKET_BYTES];
    size_t size = rest->size < sizeof packet ? rest->size : sizeof packet - 1;
    packet[0] = size < rest->size;
    memcpy(packet + 1, rest->data, size);
    *rest = (tac_bytes){rest->data + size, rest->size - size};
    *arrival = talk->arriving;
    lend(talk, (tac_bytes){packet, 1 + size}, arrival);
    return true;
}

/* False if nothing arrives by it. */
static bool play_beat(fuzz_talk *talk, tac_items beat, tac_arrival *arrival)
{
    fuzz_beat what = (fuzz_beat)tac_items_int(&beat, 0, FUZZ_LEAPS);
    int32_t number = tac_items_int(&beat, 0, MOST_IN_A_ROW);
    tac_bytes bytes = tac_items_bytes(&beat);
    *arrival =
        (tac_arrival){TAC_ARRIVAL_PACKET, number % FUZZ_CONNECTIONS, (tac_channel)(what % 2)};
    fuzz_line *line = &talk->lines[arrival->connection];
    switch (what) {
    case FUZZ_CONTROL:
    case FUZZ_STREAM:
        talk->arriving = *arrival;
        talk->arriving.packet =
            talk->amend ? talk->amend(talk->context, talk->messages++, arrival->channel, bytes)
                        : bytes;
        return next_piece(talk, arrival);
    case FUZZ_CONTROL_PACKET:
    case FUZZ_STREAM_PACKET:
        lend(talk, bytes, arrival);
        return line->open && bytes.size <= TAC_MAX_PACKET_BYTES;
    case FUZZ_OPENED:
        *arrival = (tac_arrival){TAC_ARRIVAL_OPENED, arrival->connection};
        if (line->open || (talk->listener == TAC_FROM_SEAT && !line->dialled)) return false;
        return line->open = true;
    case FUZZ_CLOSED:
        *arrival = (tac_arrival){TAC_ARRIVAL_CLOSED, arrival->connection};
        if (!line->open && !line->dialled) return false;
        forget(talk, arrival->connection);
        return true;
    case FUZZ_CLOGGED:
        line->clogged = !line->clogged;
        memset(line->in_flight, 0, sizeof line->in_flight);
        return false;
    default:
        talk->steps_left = number;
        talk->step_ms = what == FUZZ_LEAPS ? LEAP_MS : FUZZ_STEP_MS;
        return false;
    }
}

static bool receive(void *context, tac_arrival *arrival)
{
    fuzz_talk *talk = context;
    if (next_piece(talk, arrival)) return true;
    while (talk->beats.left && !talk->steps_left)
        if (play_beat(talk, tac_items_array(&talk->beats, INT32_MAX), arrival)) return true;
    return false;
}

static void check_sent(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    fuzz_talk *talk = context;
    fuzz_line *line = &talk->lines[connection];
    TAC_ASSERT(line->open && packet.size > 1 && packet.size <= TAC_MAX_PACKET_BYTES);
    if (line->clogged) line->in_flight[channel] += packet.size;
    tac_buffer_append(&line->sent[channel], packet.data + 1, packet.size - 1);
    if (packet.data[0]) return;
    tac_message message;
    TAC_ASSERT(tac_message_read(&talk->reader, tac_buffer_bytes(&line->sent[channel]),
                                talk->listener, channel, &message));
    talk->rebukes += message.type == TAC_MESSAGE_GOODBYE && message.code == TAC_GOODBYE_MALFORMED;
    if (message.type == TAC_MESSAGE_LOBBY) {
        tac_lobby *lobby = TAC_NEW(tac_lobby);
        TAC_ASSERT(tac_record_read(&tac_lobby_form, message.record, lobby));
        free(lobby);
    }
    line->sent[channel].size = 0;
}

static void flush(void *context) { (void)context; }

static size_t in_flight(void *context, int32_t connection, tac_channel channel)
{
    return ((fuzz_talk *)context)->lines[connection].in_flight[channel];
}

static tac_route route(void *context, int32_t connection)
{
    (void)context;
    return (tac_route){"10.0.0.2", 40 * connection};
}

static void draw(void *context, void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)tac_dice_next(&((fuzz_talk *)context)->dice);
}

static int32_t dial(void *context, const char *elsewhere)
{
    (void)elsewhere;
    fuzz_line *lines = ((fuzz_talk *)context)->lines;
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++) {
        if (lines[i].dialled) continue;
        lines[i].dialled = true;
        return i;
    }
    return -1;
}

tac_transport fuzz_talk_transport(fuzz_talk *talk)
{
    return (tac_transport){talk,   receive, check_sent, flush, in_flight,
                           forget, route,   draw,       dial,  forget};
}

bool fuzz_talk_step(fuzz_talk *talk)
{
    bool more = talk->beats.left || talk->steps_left;
    talk->now_ns += TAC_MILLISECONDS(talk->steps_left ? talk->step_ms : 0);
    talk->steps_left -= talk->steps_left > 0;
    return more && talk->steps++ < MOST_STEPS;
}

void fuzz_talk_free(fuzz_talk *talk)
{
    for (int32_t i = 0; i < FUZZ_CONNECTIONS; i++) forget(talk, i);
    fuzz_release(talk->lent);
    tac_record_reader_free(&talk->reader);
}
