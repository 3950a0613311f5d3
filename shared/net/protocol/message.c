/* The table of messages, and the writer and reader that it drives. */
#include "net/protocol/message.h"

// clang-format off
#define TAC_RECORD tac_message
#define TEXT(member) TAC_PLAIN(member, TEXT)
#define BYTES(member) TAC_PLAIN(member, BYTES)
#define WIDE(member) TAC_PLAIN(member, UNSIGNED)
#define TICK TAC_RANGED(tick, 0, TAC_MAX_TICK)
#define CODE TAC_RANGED(code, 0, 255)
#define SEAT TAC_RANGED(seat, 0, TAC_MAX_SEATS)
#define SYNC(last) TAC_RANGED(sync, 0, TAC_SYNC_##last)
#define SEQUENCE(low) TAC_RANGED(sequence, low, TAC_MAX_SEQUENCE)
#define SESSION_ID TAC_PLAIN(session_id, UNSIGNED)
#define OPTIONAL_FLAG(member) {TAC_MEMBER(member), TAC_WIRE_BOOL, .is_optional = true}
#define COORDINATE(member) {TAC_MEMBER(member), TAC_WIRE_INT, INT32_MIN, INT32_MAX, .is_optional = true}
#define BATCHED .is_batched = true
#define FRAME BATCHED, .is_droppable = true
#define UP(channel) TAC_FROM_SEAT, TAC_CHANNEL_##channel
#define DOWN(channel) TAC_FROM_ROOM, TAC_CHANNEL_##channel

const tac_message_form tac_message_forms[TAC_MESSAGE_UNKNOWN] = {
    [TAC_MESSAGE_HELLO] = {"hello", UP(CONTROL), {TAC_NATURAL(version), BYTES(noise)}},
    [TAC_MESSAGE_GOODBYE] = {"goodbye", DOWN(CONTROL), {CODE, TEXT(reason)}},
    [TAC_MESSAGE_HEARTBEAT] = {"heartbeat", TAC_FROM_EITHER, TAC_CHANNEL_CONTROL,
        {SEQUENCE(0), OPTIONAL_FLAG(defeated)}},
    [TAC_MESSAGE_MATCH] = {"match", DOWN(STREAM),
        {TAC_NATURAL(round), SESSION_ID, SEAT, TAC_RANGED(seats, 0, TAC_MAX_SEATS), SYNC(LOCKSTEP),
         TAC_PLAIN(overview, BOOL), SEQUENCE(0), BYTES(schema), WIDE(seed), WIDE(replay_id),
         {TAC_MEMBER(period_ns), TAC_WIRE_UNSIGNED, .is_optional = true}}},
    [TAC_MESSAGE_ORIGIN] = {"origin", DOWN(STREAM), {WIDE(hash)}},
    [TAC_MESSAGE_KEYFRAME] = {"keyframe", DOWN(STREAM), {TICK, WIDE(hash), BYTES(snapshot)}},
    [TAC_MESSAGE_LOADED] = {"loaded", UP(CONTROL), {TAC_NATURAL(round), SEQUENCE(0)}, BATCHED},
    [TAC_MESSAGE_START] = {"start", DOWN(STREAM), BATCHED},
    [TAC_MESSAGE_DELTA] = {"delta", DOWN(STREAM), {TICK, WIDE(hash), BYTES(delta)}, FRAME},
    [TAC_MESSAGE_STEP] = {"step", DOWN(STREAM),
        {TICK, WIDE(hash), TAC_PLAIN(commands, COMMANDS)}, FRAME},
    [TAC_MESSAGE_COMMAND] = {"command", UP(CONTROL),
        {SEQUENCE(1), TICK, TAC_PLAIN(command, COMMAND), TAC_ADDED_NATURAL(run_tick)}, BATCHED},
    [TAC_MESSAGE_TURN] = {"turn", UP(CONTROL), {TICK}, BATCHED},
    [TAC_MESSAGE_REFUSAL] = {"refusal", DOWN(CONTROL), {SEQUENCE(1), CODE, TEXT(reason)}},
    [TAC_MESSAGE_DESYNC] = {"desync", UP(STREAM), {TICK, TAC_NATURAL(round)}},
    [TAC_MESSAGE_EVIDENCE] = {"evidence", UP(STREAM), {TICK, BYTES(snapshot)}},
    [TAC_MESSAGE_END] = {"end", DOWN(STREAM), {TICK, CODE}},
    [TAC_MESSAGE_HANDSHAKE] = {"handshake", TAC_FROM_EITHER, TAC_CHANNEL_CONTROL, {BYTES(noise)}},
    [TAC_MESSAGE_JOIN] = {"join", UP(CONTROL),
        {SYNC(AUTO_INPUTS), TEXT(name), TAC_RANGED(role, 0, TAC_ROLE_MONITOR), SEAT, TEXT(digest),
         TAC_PLAIN(wants_content, BOOL), WIDE(hash), TAC_RANGED(port, 0, UINT16_MAX),
         OPTIONAL_FLAG(unreliable), OPTIONAL_FLAG(only_reclaims), OPTIONAL_FLAG(watches_when_out)}},
    [TAC_MESSAGE_WELCOME] = {"welcome", DOWN(STREAM), {TAC_NATURAL(person), OPTIONAL_FLAG(unreliable)}},
    [TAC_MESSAGE_LOBBY] = {"lobby", DOWN(STREAM), {BYTES(record)}, BATCHED},
    [TAC_MESSAGE_CONTENT] = {"content", DOWN(STREAM), {WIDE(hash), BYTES(bundle)}},
    [TAC_MESSAGE_REQUEST] = {"request", UP(CONTROL),
        {CODE, TAC_NATURAL(person), SEAT, TAC_NATURAL(value), TEXT(text), BYTES(record),
         TAC_NATURAL(edition), COORDINATE(x), COORDINATE(y)}, BATCHED},
    [TAC_MESSAGE_DENIAL] = {"denial", DOWN(CONTROL), {CODE, TEXT(reason)}},
    [TAC_MESSAGE_CHAT] = {"chat", DOWN(CONTROL),
        {TAC_NATURAL(person), TEXT(name), TAC_RANGED(value, 0, TAC_AUDIENCE_SPECTATORS), TEXT(text)}},
    [TAC_MESSAGE_FETCH] = {"fetch", UP(CONTROL),
        {WIDE(offset), {TAC_MEMBER(replay_id), TAC_WIRE_UNSIGNED, .is_optional = true}}, BATCHED},
    [TAC_MESSAGE_REPLAY] = {"replay", DOWN(STREAM),
        {TAC_RANGED(code, 0, TAC_FETCH_CUT_SHORT), WIDE(offset), WIDE(size), BYTES(bytes), TEXT(reason)}},
    [TAC_MESSAGE_ROSTER] = {"roster", DOWN(STREAM), {BYTES(record)}},
    [TAC_MESSAGE_HEALTH] = {"health", DOWN(STREAM), {BYTES(record)}},
    [TAC_MESSAGE_LEAVE] = {"leave", UP(CONTROL)},
    [TAC_MESSAGE_CERTIFICATE] = {"certificate", TAC_FROM_EITHER, TAC_CHANNEL_CONTROL, {BYTES(record)}},
    [TAC_MESSAGE_FENCE] = {"fence", TAC_FROM_EITHER, TAC_CHANNEL_CONTROL, {BYTES(record)}},
    [TAC_MESSAGE_REDIRECT] = {"redirect", DOWN(CONTROL), {TEXT(text), TAC_PLAIN(overruled, BOOL)}},
    [TAC_MESSAGE_RECEIPT] = {"receipt", DOWN(STREAM), {SEQUENCE(0)}, FRAME},
    [TAC_MESSAGE_PROBE] = {"probe", UP(CONTROL), {TICK}, BATCHED},
    [TAC_MESSAGE_TIMING] = {"timing", DOWN(STREAM),
        {TICK, TAC_RANGED(early_us, INT32_MIN, INT32_MAX), TAC_PLAIN(lossy, BOOL)}, FRAME},
    [TAC_MESSAGE_REPORT] = {"report", UP(CONTROL),
        {TAC_NATURAL(rollbacks), TAC_NATURAL(delay_ticks)}, BATCHED},
    [TAC_MESSAGE_DECLINE] = {"decline", UP(CONTROL), {TAC_NATURAL(round)}},
    [TAC_MESSAGE_WAIT] = {"wait", DOWN(STREAM), {TICK}, FRAME},
    [TAC_MESSAGE_MAP] = {"map", DOWN(STREAM), {BYTES(record)}},
    [TAC_MESSAGE_MARKER] = {"marker", DOWN(CONTROL),
        {TAC_NATURAL(person), TEXT(name), COORDINATE(x), COORDINATE(y)}},
};
// clang-format on

void tac_message_write(const tac_message *message, tac_buffer *out)
{
    TAC_ASSERT(message->type < TAC_MESSAGE_UNKNOWN);
    const tac_wire_field *field = tac_message_forms[message->type].fields;
    tac_pack_array(out, 1 + tac_fields_count(field));
    tac_pack_int(out, message->type);
    for (; field->name; field++) tac_field_write(field, message, out);
}

bool tac_message_read(tac_record_reader *reader, tac_bytes bytes, tac_sender sender,
                      tac_channel channel, tac_message *message)
{
    TAC_ASSERT(sender == TAC_FROM_SEAT || sender == TAC_FROM_ROOM);
    *message = (tac_message){.type = TAC_MESSAGE_UNKNOWN};
    int32_t max_objects = sender == TAC_FROM_SEAT ? TAC_MAX_CONTROL_BYTES : TAC_MAX_PACKED_OBJECTS;
    tac_items items = tac_unpack(&reader->unpacker, bytes, max_objects);
    int32_t type = tac_items_int(&items, 0, TAC_MAX_MESSAGE_NUMBER);
    message->is_from_later_release = type >= TAC_MESSAGE_UNKNOWN;
    if (message->is_from_later_release) return false;
    const tac_message_form *form = &tac_message_forms[type];
    if (reader->unpacker.failed || !(form->sender & sender) || form->channel != channel)
        return false;

    message->type = (tac_message_type)type;
    for (const tac_wire_field *field = form->fields; field->name; field++) {
        if (field->is_optional && !items.left) break;
        tac_message before = *message;
        tac_field_read(field, reader, &items, message);
        if (!reader->unpacker.failed) continue;
        *message = before;
        return false;
    }
    return true;
}

bool tac_player_name_copy(char out[TAC_NAME_SIZE], tac_bytes name, tac_error *error)
{
    return tac_label_copy(out, TAC_NAME_SIZE, name) ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "a name is at most %d bytes of UTF-8, with no control codes",
                    TAC_MAX_NAME_BYTES);
}

tac_shared_buffer *tac_shared_buffer_of_message(const tac_message *message)
{
    tac_shared_buffer *buffer = tac_shared_buffer_create();
    buffer->type = (int32_t)message->type;
    tac_message_write(message, &buffer->bytes);
    return buffer;
}

tac_shared_buffer *tac_shared_buffer_of_record(tac_message_type type, const tac_record_form *form,
                                               const void *record)
{
    tac_buffer packed = {0};
    tac_record_write(form, record, &packed);
    tac_shared_buffer *buffer =
        tac_shared_buffer_of_message(&(tac_message){type, .record = tac_buffer_bytes(&packed)});
    tac_buffer_free(&packed);
    return buffer;
}
