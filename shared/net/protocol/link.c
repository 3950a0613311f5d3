/* Cutting messages into packets and joining them again, the stream's window, when batches are
 * sent, and heartbeats. */
#include "net/protocol/link.h"

enum {
    BLOCKED_MS = 2000, /* after dropped packets, with no true one on their channel */
    HEARTBEAT_MS = 500,
    SAMPLE_MS = 1000,
    LEAST_WINDOW_BYTES = 2048,
    LOSS_SAMPLE_PACKETS = 256,
    LEAST_LOSS_SAMPLE_PACKETS = 40,
    LOSSY_MS = 10000,             /* for which a link counts as lossy after a loss */
    SHARED_BUFFER_OVERHEAD = 320, /* roughly the heap that the smallest buffer takes */
};

void tac_link_free(tac_link *link)
{
    tac_shared_buffers_free(&link->queue);
    link->first_sent = link->queued_bytes = 0;
    for (int32_t c = 0; c < TAC_RELIABLE_CHANNELS; c++) tac_buffer_free(&link->arriving[c]);
    tac_batches_free(&link->batches);
    tac_buffer_free(&link->batch);
    tac_cipher_wipe(&link->cipher);
}

void tac_link_accept_batches(tac_link *link, tac_channel own_channel)
{
    TAC_ASSERT(link->transport->has_unreliable_channel && own_channel != TAC_CHANNEL_UNRELIABLE);
    link->accepts_batches = true;
    link->batched_channel = own_channel;
    link->batches.after = link->cipher.sent[own_channel];
}

/* Returns the part of a message, from `sent` on, that goes in its next packet. */
static tac_bytes next_piece(const tac_buffer *message, size_t sent, size_t max_packet_bytes)
{
    size_t left = message->size - sent;
    size_t most = max_packet_bytes - TAC_PACKET_OVERHEAD_BYTES;
    return (tac_bytes){message->data + sent, left < most ? left : most};
}

static void send_packet(tac_link *link, tac_channel channel, tac_bytes packet)
{
    link->transport->send(link->transport->context, link->connection, channel, packet);
    link->bytes_sent += packet.size;
    if (channel == TAC_CHANNEL_STREAM) link->streamed_bytes += packet.size;
    if (channel == TAC_CHANNEL_UNRELIABLE) link->unreliable_bytes_sent += packet.size;
}

static void send_plain(tac_link *link, const tac_buffer *message)
{
    uint8_t packet[TAC_MAX_GREETING_BYTES];
    TAC_ASSERT(message->size < sizeof packet);
    packet[0] = TAC_FLAG_PLAIN;
    memcpy(packet + 1, message->data, message->size);
    send_packet(link, TAC_CHANNEL_CONTROL, (tac_bytes){packet, 1 + message->size});
}

/* The cipher reads the message where it is, so encrypting takes the place of a copy. */
static void send_encrypted(tac_link *link, tac_channel channel, tac_packet_flag flag,
                           tac_bytes plaintext)
{
    uint8_t packet[TAC_MAX_PACKET_BYTES];
    tac_cipher_encrypt(&link->cipher, channel, (uint8_t)flag, plaintext, packet);
    send_packet(link, channel, (tac_bytes){packet, plaintext.size + TAC_PACKET_OVERHEAD_BYTES});
}

static void send_batches_reliably(tac_link *link)
{
    while (tac_batches_write_reliable(&link->batches, &link->batch))
        send_encrypted(link, link->batched_channel, TAC_FLAG_BATCH, tac_buffer_bytes(&link->batch));
}

/* A heartbeat has no place among the batched messages, so that losing one delays none of them. */
static void send_piece(tac_link *link, const tac_shared_buffer *message, tac_bytes piece)
{
    tac_channel channel = tac_message_forms[message->type].channel;
    bool is_last = piece.data + piece.size == message->bytes.data + message->bytes.size;
    bool is_ordered = channel == link->batched_channel && message->type != TAC_MESSAGE_HEARTBEAT;
    if (is_ordered) send_batches_reliably(link);
    send_encrypted(link, channel, is_last ? TAC_FLAG_LAST_PIECE : TAC_FLAG_MORE_PIECES, piece);
    if (is_ordered) link->batches.after = link->cipher.sent[channel];
}

/* Returns false if the message must be sent in pieces. */
static bool add_to_batch(tac_link *link, tac_shared_buffer *message)
{
    const tac_message_form *form = &tac_message_forms[message->type];
    return link->sends_batches && form->is_batched && form->channel == link->batched_channel &&
           tac_batches_add(&link->batches, message, link->clock->now_ns);
}

void tac_link_send_shared(tac_link *link, tac_shared_buffer *buffer)
{
    TAC_ASSERT(buffer->type < TAC_MESSAGE_UNKNOWN);
    tac_channel channel = tac_message_forms[buffer->type].channel;
    TAC_ASSERT(link->encrypted || channel == TAC_CHANNEL_CONTROL);
    if (!link->encrypted) {
        send_plain(link, &buffer->bytes);
        return;
    }
    if (channel == TAC_CHANNEL_STREAM) {
        TAC_APPEND(link->queue, tac_shared_buffer_retain(buffer));
        link->queued_bytes += buffer->bytes.size + SHARED_BUFFER_OVERHEAD;
        return;
    }
    if (add_to_batch(link, buffer)) return;
    for (size_t sent = 0; sent < buffer->bytes.size;) {
        tac_bytes piece = next_piece(&buffer->bytes, sent, TAC_MAX_PACKET_BYTES);
        sent += piece.size;
        send_piece(link, buffer, piece);
    }
}

void tac_link_send_droppable(tac_link *link, tac_shared_buffer *buffer)
{
    TAC_ASSERT(tac_message_forms[buffer->type].channel == TAC_CHANNEL_CONTROL);
    if (tac_link_in_flight(link, TAC_CHANNEL_CONTROL) < TAC_STREAM_WINDOW_BYTES)
        tac_link_send_shared(link, buffer);
}

static void unqueue(tac_link *link, tac_shared_buffer *buffer)
{
    link->queued_bytes -= buffer->bytes.size + SHARED_BUFFER_OVERHEAD;
    tac_shared_buffer_release(buffer);
}

void tac_link_send(tac_link *link, const tac_message *message)
{
    tac_shared_buffer *buffer = tac_shared_buffer_of_message(message);
    tac_link_send_shared(link, buffer);
    tac_shared_buffer_release(buffer);
}

bool tac_link_has_queued(const tac_link *link, tac_message_type type)
{
    for (int32_t i = 0; i < link->queue.count; i++)
        if (link->queue.items[i]->type == (int32_t)type) return true;
    return false;
}

void tac_link_drop_frames(tac_link *link)
{
    int32_t kept = link->first_sent > 0;
    for (int32_t i = kept; i < link->queue.count; i++) {
        tac_shared_buffer *buffer = link->queue.items[i];
        if (tac_message_forms[buffer->type].is_droppable)
            unqueue(link, buffer);
        else
            link->queue.items[kept++] = buffer;
    }
    link->queue.count = kept;
}

size_t tac_link_in_flight(const tac_link *link, tac_channel channel)
{
    return link->transport->in_flight(link->transport->context, link->connection, channel);
}

bool tac_link_drained(const tac_link *link)
{
    return !link->queue.count && !tac_link_in_flight(link, TAC_CHANNEL_STREAM) &&
           !(link->batched_channel == TAC_CHANNEL_STREAM && link->batches.outgoing.count);
}

/* The transport sees only the loss of reliable packets, and there are few while batches are used.
 * It counts a packet as lost if the acknowledgement is, so the meter's share is taken both ways. */
tac_route tac_link_route(const tac_link *link)
{
    tac_route route = link->transport->route(link->transport->context, link->connection);
    int32_t lost = link->loss.thousandths;
    if (link->loss.has_sample && link->clock->now_ns >= link->batches.resume_ns)
        route.loss_thousandths = 2 * lost - lost * lost / 1000;
    return route;
}

bool tac_link_delivered_end(const tac_link *link)
{
    return !tac_link_has_queued(link, TAC_MESSAGE_END) &&
           link->delivered_bytes >= link->end_message_bytes;
}

/* While the window is full, it doubles with each round trip. Whenever it has been full for a whole
 * second, it is cut to what was delivered in that second. */
static void fit_window(tac_link *link)
{
    uint64_t delivered = link->streamed_bytes - tac_link_in_flight(link, TAC_CHANNEL_STREAM);
    uint64_t window = link->window_bytes;
    if (link->window_full) window += delivered - link->delivered_bytes;
    if (delivered > link->delivered_bytes && link->delivered_bytes < link->download_end_bytes)
        link->download_moved_ns = link->clock->now_ns;
    link->delivered_bytes = delivered;
    bool sample_ended = link->clock->now_ns - link->sampled_ns >= TAC_MILLISECONDS(SAMPLE_MS);
    if (link->window_full && sample_ended && window > delivered - link->sampled_bytes)
        window = delivered - link->sampled_bytes;
    if (!link->window_full || sample_ended) {
        link->sampled_ns = link->clock->now_ns;
        link->sampled_bytes = delivered;
    }
    link->window_bytes = window < LEAST_WINDOW_BYTES        ? LEAST_WINDOW_BYTES
                         : window > TAC_STREAM_WINDOW_BYTES ? TAC_STREAM_WINDOW_BYTES
                                                            : (size_t)window;
}

/* Any client can cause a lobby to be sent, so one does not count as progress. */
static void note_progress(tac_link *link, const tac_shared_buffer *message)
{
    if (message->type != TAC_MESSAGE_LOBBY) link->stream_moved_ns = link->clock->now_ns;
}

static void pump_stream(tac_link *link)
{
    fit_window(link);
    int32_t done = 0;
    while (done < link->queue.count) {
        tac_shared_buffer *buffer = link->queue.items[done];
        /* Repeats would only add to a backlog. */
        if (!link->first_sent && !link->window_full && add_to_batch(link, buffer)) {
            note_progress(link, buffer);
            unqueue(link, buffer);
            done++;
            continue;
        }
        tac_bytes piece = next_piece(&buffer->bytes, link->first_sent, link->window_bytes / 4);
        size_t packet_bytes = piece.size + TAC_PACKET_OVERHEAD_BYTES;
        if (tac_link_in_flight(link, TAC_CHANNEL_STREAM) + packet_bytes > link->window_bytes) break;
        link->first_sent += piece.size;
        send_piece(link, buffer, piece);
        note_progress(link, buffer);
        if (buffer->type == TAC_MESSAGE_CONTENT || buffer->type == TAC_MESSAGE_MATCH ||
            buffer->type == TAC_MESSAGE_KEYFRAME)
            link->download_end_bytes = link->streamed_bytes;
        if (buffer->type == TAC_MESSAGE_END) link->end_message_bytes = link->streamed_bytes;
        if (link->first_sent < buffer->bytes.size) continue;
        link->first_sent = 0;
        unqueue(link, buffer);
        done++;
    }
    link->window_full = done < link->queue.count;
    if (!done) return;
    link->queue.count -= done;
    memmove(link->queue.items, link->queue.items + done,
            (size_t)link->queue.count * sizeof *link->queue.items);
}

static void pump_batches(tac_link *link)
{
    int64_t now_ns = link->clock->now_ns;
    if (link->batches.outgoing.count &&
        tac_batches_check_stall(&link->batches, now_ns, tac_link_route(link).round_trip_ms))
        send_batches_reliably(link);
    while (tac_batches_write_due(&link->batches, now_ns, &link->batch))
        send_encrypted(link, TAC_CHANNEL_UNRELIABLE, TAC_FLAG_BATCH,
                       tac_buffer_bytes(&link->batch));
}

int64_t tac_link_time_to_batch(const tac_link *link)
{
    int64_t due_ns = tac_batches_due_ns(&link->batches);
    if (due_ns == INT64_MAX) return due_ns;
    return due_ns > link->clock->now_ns ? due_ns - link->clock->now_ns : 0;
}

void tac_link_force_heartbeat(tac_link *link)
{
    link->heartbeat_ns = link->clock->now_ns - TAC_MILLISECONDS(HEARTBEAT_MS);
}

/* A receiver learns that a packet is missing only from a later one on the same channel. Heartbeats
 * do that for the control channel, and an empty piece does it for a stream that has fallen idle. */
static void probe_idle_stream(tac_link *link)
{
    if (link->streamed_bytes && link->streamed_bytes == link->heartbeat_bytes &&
        !link->queue.count && !tac_link_in_flight(link, TAC_CHANNEL_STREAM))
        send_encrypted(link, TAC_CHANNEL_STREAM, TAC_FLAG_MORE_PIECES, (tac_bytes){0});
    link->heartbeat_bytes = link->streamed_bytes;
}

void tac_link_pump(tac_link *link, int32_t sequence, bool defeated)
{
    TAC_ASSERT(link->encrypted);
    pump_stream(link);
    pump_batches(link);
    if (defeated != link->sent_defeated) tac_link_force_heartbeat(link);
    link->sent_defeated = defeated;
    if (link->clock->now_ns - link->heartbeat_ns < TAC_MILLISECONDS(HEARTBEAT_MS)) return;
    link->heartbeat_ns = link->clock->now_ns;
    probe_idle_stream(link);
    tac_link_send(
        link, &(tac_message){TAC_MESSAGE_HEARTBEAT, .sequence = sequence, .defeated = defeated});
}

static void measure_loss(tac_link *link, tac_packet_order order)
{
    tac_loss_meter *meter = &link->loss;
    uint64_t expected = link->cipher.received[TAC_CHANNEL_UNRELIABLE].next - meter->sample_start;
    if (order == TAC_PACKET_AHEAD)
        meter->lossy_until_ns = link->clock->now_ns + TAC_MILLISECONDS(LOSSY_MS);
    meter->received++;
    /* Until the first sample is whole, the figure is of all the packets so far. */
    bool is_first = !meter->sample_start;
    if (expected < (is_first ? LEAST_LOSS_SAMPLE_PACKETS : LOSS_SAMPLE_PACKETS)) return;
    uint64_t lost = expected > meter->received ? expected - meter->received : 0;
    meter->has_sample = true;
    meter->thousandths = (int32_t)(lost * 1000 / expected);
    if (expected < LOSS_SAMPLE_PACKETS) return;
    meter->sample_start += expected;
    meter->received = 0;
}

/* The transport may have given the places of many true packets to strays, such as those of an
 * earlier connection. It then discards the true ones, and the gap shows only after the last of
 * them. A channel that has been used is never idle for long, so its silence shows that sooner. */
static bool is_blocked(const tac_link *link, int32_t channel)
{
    return link->drops[channel].count > 1 && link->cipher.received[channel].next &&
           link->clock->now_ns - link->drops[channel].since_ns > TAC_MILLISECONDS(BLOCKED_MS);
}

static tac_packet_order decrypt(tac_link *link, const tac_arrival *arrival, tac_buffer *out)
{
    const tac_channel channel = arrival->channel;
    tac_packet_order order = tac_cipher_decrypt(&link->cipher, channel, arrival->packet, out);
    link->packets_dropped += order == TAC_PACKET_DROPPED;
    if (channel == TAC_CHANNEL_UNRELIABLE) return order;
    if (order != TAC_PACKET_DROPPED)
        link->drops[channel].count = 0;
    else if (!link->drops[channel].count++)
        link->drops[channel].since_ns = link->clock->now_ns;
    return order;
}

static bool has_gap(const tac_link *link, tac_channel channel, tac_packet_order order)
{
    return (channel != TAC_CHANNEL_UNRELIABLE && order != TAC_PACKET_NEXT) ||
           is_blocked(link, TAC_CHANNEL_CONTROL) || is_blocked(link, TAC_CHANNEL_STREAM);
}

static tac_piece receive_batch(tac_link *link, const tac_arrival *arrival)
{
    link->batch.size = 0;
    tac_packet_order order = decrypt(link, arrival, &link->batch);
    if (order == TAC_PACKET_DROPPED) return TAC_PIECE_DROPPED;
    if (has_gap(link, arrival->channel, order)) return TAC_PIECE_GAP;
    if (arrival->channel == TAC_CHANNEL_UNRELIABLE) measure_loss(link, order);
    if (!link->accepts_batches || arrival->packet.data[0] != TAC_FLAG_BATCH ||
        arrival->packet.size > TAC_MAX_UNRELIABLE_BYTES ||
        !tac_batches_read(&link->batches, tac_buffer_bytes(&link->batch), link->clock->now_ns))
        return TAC_PIECE_BAD;
    link->bytes_received += arrival->packet.size;
    link->received_ns = link->clock->now_ns;
    return TAC_PIECE_MORE;
}

bool tac_link_take_batched(tac_link *link, tac_channel *channel, tac_bytes *message)
{
    *channel =
        link->batched_channel == TAC_CHANNEL_STREAM ? TAC_CHANNEL_CONTROL : TAC_CHANNEL_STREAM;
    return tac_batches_take(&link->batches, link->cipher.received[*channel].next, message);
}

tac_piece tac_link_receive(tac_link *link, const tac_arrival *arrival, tac_bytes *message)
{
    TAC_ASSERT(arrival->kind == TAC_ARRIVAL_PACKET && arrival->connection == link->connection);
    TAC_ASSERT(link->encrypted);
    tac_bytes packet = arrival->packet;
    tac_channel channel = arrival->channel;
    if (channel == TAC_CHANNEL_UNRELIABLE || (packet.size && packet.data[0] == TAC_FLAG_BATCH))
        return receive_batch(link, arrival);
    tac_buffer *arriving = &link->arriving[channel];
    if (link->arrived[channel]) arriving->size = 0;
    tac_packet_order order = decrypt(link, arrival, arriving);
    if (order == TAC_PACKET_DROPPED) return TAC_PIECE_DROPPED;
    if (has_gap(link, channel, order)) return TAC_PIECE_GAP;
    link->arrived[channel] = packet.data[0] == TAC_FLAG_LAST_PIECE;
    if (!(link->arrived[channel] || packet.data[0] == TAC_FLAG_MORE_PIECES) ||
        arriving->size > link->max_bytes[channel])
        return TAC_PIECE_BAD;

    link->bytes_received += packet.size;
    link->received_ns = link->clock->now_ns;
    if (channel == TAC_CHANNEL_STREAM && packet.size > TAC_PACKET_OVERHEAD_BYTES)
        link->stream_moved_ns = link->received_ns;
    *message = tac_buffer_bytes(arriving);
    return link->arrived[channel] ? TAC_PIECE_LAST : TAC_PIECE_MORE;
}

bool tac_packet_read_plain(const tac_arrival *arrival, tac_bytes *message)
{
    TAC_ASSERT(arrival->kind == TAC_ARRIVAL_PACKET);
    tac_bytes packet = arrival->packet;
    if (arrival->channel != TAC_CHANNEL_CONTROL || !packet.size ||
        packet.size > TAC_MAX_GREETING_BYTES || packet.data[0] != TAC_FLAG_PLAIN)
        return false;
    *message = (tac_bytes){packet.data + 1, packet.size - 1};
    return true;
}
