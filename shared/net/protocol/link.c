/* Cutting messages into packets and joining them again, the stream's window, and heartbeats. */
#include "net/protocol/link.h"

enum {
    HEARTBEAT_MS = 500,
    SAMPLE_MS = 1000,
    LEAST_WINDOW_BYTES = 2048,
    SHARED_BUFFER_OVERHEAD = 320, /* roughly the heap that the smallest buffer takes */
};

void tac_link_free(tac_link *link)
{
    tac_shared_buffers_free(&link->queue);
    link->first_sent = link->queued_bytes = 0;
    for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&link->arriving[c]);
    tac_cipher_wipe(&link->cipher);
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
static void send_piece(tac_link *link, tac_channel channel, tac_bytes piece, bool is_last)
{
    uint8_t packet[TAC_MAX_PACKET_BYTES];
    tac_cipher_encrypt(&link->cipher, channel, is_last ? TAC_FLAG_LAST_PIECE : TAC_FLAG_MORE_PIECES,
                       piece, packet);
    send_packet(link, channel, (tac_bytes){packet, piece.size + TAC_PACKET_OVERHEAD_BYTES});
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
    for (size_t sent = 0; sent < buffer->bytes.size;) {
        tac_bytes piece = next_piece(&buffer->bytes, sent, TAC_MAX_PACKET_BYTES);
        sent += piece.size;
        send_piece(link, channel, piece, sent == buffer->bytes.size);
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
        if (buffer->type == TAC_MESSAGE_DELTA || buffer->type == TAC_MESSAGE_STEP)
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
    return !link->queue.count && !tac_link_in_flight(link, TAC_CHANNEL_STREAM);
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

static void pump_stream(tac_link *link)
{
    fit_window(link);
    int32_t done = 0;
    while (done < link->queue.count) {
        tac_shared_buffer *buffer = link->queue.items[done];
        tac_bytes piece = next_piece(&buffer->bytes, link->first_sent, link->window_bytes / 4);
        size_t packet_bytes = piece.size + TAC_PACKET_OVERHEAD_BYTES;
        if (tac_link_in_flight(link, TAC_CHANNEL_STREAM) + packet_bytes > link->window_bytes) break;
        link->first_sent += piece.size;
        send_piece(link, TAC_CHANNEL_STREAM, piece, link->first_sent == buffer->bytes.size);
        /* Any client can cause a lobby to be sent, so one does not count as progress. */
        if (buffer->type != TAC_MESSAGE_LOBBY) link->stream_moved_ns = link->clock->now_ns;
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

void tac_link_force_heartbeat(tac_link *link)
{
    link->heartbeat_ns = link->clock->now_ns - TAC_MILLISECONDS(HEARTBEAT_MS);
}

/* A receiver learns that a packet is missing only from a later one on the same channel. Heartbeats
 * do that for the control channel, and an empty piece does it for a stream that has fallen idle. */
static void probe_idle_stream(tac_link *link)
{
    if (link->streamed_bytes && link->streamed_bytes == link->heartbeat_bytes &&
        tac_link_drained(link))
        send_piece(link, TAC_CHANNEL_STREAM, (tac_bytes){0}, false);
    link->heartbeat_bytes = link->streamed_bytes;
}

void tac_link_pump(tac_link *link, int32_t sequence, bool defeated)
{
    TAC_ASSERT(link->encrypted);
    pump_stream(link);
    if (defeated != link->sent_defeated) tac_link_force_heartbeat(link);
    link->sent_defeated = defeated;
    if (link->clock->now_ns - link->heartbeat_ns < TAC_MILLISECONDS(HEARTBEAT_MS)) return;
    link->heartbeat_ns = link->clock->now_ns;
    probe_idle_stream(link);
    tac_link_send(
        link, &(tac_message){TAC_MESSAGE_HEARTBEAT, .sequence = sequence, .defeated = defeated});
}

tac_piece tac_link_receive(tac_link *link, const tac_arrival *arrival, tac_bytes *message)
{
    TAC_ASSERT(arrival->kind == TAC_ARRIVAL_PACKET && arrival->connection == link->connection);
    TAC_ASSERT(link->encrypted);
    tac_bytes packet = arrival->packet;
    tac_channel channel = arrival->channel;
    tac_buffer *arriving = &link->arriving[channel];
    if (link->arrived[channel]) arriving->size = 0;
    tac_packet_order order = tac_cipher_decrypt(&link->cipher, channel, packet, arriving);
    if (order == TAC_PACKET_DROPPED) {
        link->packets_dropped++;
        return TAC_PIECE_DROPPED;
    }
    if (order != TAC_PACKET_NEXT) return TAC_PIECE_GAP;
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
