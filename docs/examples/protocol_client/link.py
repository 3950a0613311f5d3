"""Sends and receives messages over ENet, with the pieces and heartbeats of protocol.md."""
import time
from enum import IntEnum
from typing import Any

import enet  # type: ignore[import]
import msgpack  # type: ignore[import]

CONTROL, STREAM = 0, 1
PIECE_BYTES = 16383
HEARTBEAT_SECONDS = 0.5
SILENCE_SECONDS = 10


class Message(IntEnum):
    """The numbers of the messages that this client uses."""

    HELLO = 0
    GOODBYE = 1
    HEARTBEAT = 2
    MATCH = 3
    KEYFRAME = 5
    LOADED = 6
    START = 7
    DELTA = 8
    COMMAND = 10
    TURN = 11
    REFUSAL = 12
    DESYNC = 13
    EVIDENCE = 14
    END = 15
    CHALLENGE = 16
    PROOF = 17
    WELCOME = 18
    LOBBY = 19
    REQUEST = 21


class Link:
    def __init__(self, address: str, port: int) -> None:
        self.host = enet.Host(None, 1, 2, 0, 0)
        self.peer = self.host.connect(enet.Address(address.encode(), port), 2)
        if self.host.service(5000).type != enet.EVENT_TYPE_CONNECT:
            raise ConnectionError(f"no server answers at {address}:{port}")
        self.unfinished = {CONTROL: bytearray(), STREAM: bytearray()}
        self.heard_at = self.beat_at = time.monotonic()

    def send(self, message: Message, *fields: object, channel: int = CONTROL) -> None:
        rest = msgpack.packb([message, *fields])
        while rest:
            piece, rest = rest[:PIECE_BYTES], rest[PIECE_BYTES:]
            flag = b"\1" if rest else b"\0"
            self.peer.send(channel, enet.Packet(flag + piece, enet.PACKET_FLAG_RELIABLE))

    def receive(self) -> Any:
        """Waits for a whole message, and returns its number and fields as a list."""
        while (now := time.monotonic()) < self.heard_at + SILENCE_SECONDS:
            if now >= self.beat_at + HEARTBEAT_SECONDS:
                self.beat_at = now
                self.send(Message.HEARTBEAT, 0)
            event = self.host.service(50)
            if event.type == enet.EVENT_TYPE_DISCONNECT:
                break
            if event.type == enet.EVENT_TYPE_RECEIVE:
                self.heard_at = now
                packet = event.packet.data
                self.unfinished[event.channelID] += packet[1:]
                if packet[0] == 0:
                    whole = self.unfinished[event.channelID]
                    self.unfinished[event.channelID] = bytearray()
                    return msgpack.unpackb(whole)
        raise ConnectionError("the server is lost")

    def close(self) -> None:
        """Disconnects after all queued packets have arrived. A plain disconnect would drop them."""
        self.peer.disconnect_later()
        deadline = time.monotonic() + 1
        while self.peer.state != enet.PEER_STATE_DISCONNECTED and time.monotonic() < deadline:
            self.host.service(10)
