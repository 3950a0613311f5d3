"""Sends and receives messages over ENet, with protocol.md's handshake, pieces and heartbeats."""
import time
from enum import IntEnum
from typing import Any

import enet  # type: ignore[import]
import msgpack  # type: ignore[import]

from encryption import HEADER_BYTES, TAG_BYTES, Cipher, Handshake

VERSION = 3
CONTROL, STREAM = 0, 1
PLAIN, LAST_PIECE, MORE_PIECES = 0, 2, 3
PIECE_BYTES = 16384 - HEADER_BYTES - TAG_BYTES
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
    HANDSHAKE = 16
    JOIN = 17
    WELCOME = 18
    LOBBY = 19
    REQUEST = 21
    LEAVE = 28


def read_plain(packet: bytes) -> Any:
    """Returns the message in a plain packet, or None for any other. It raises a `goodbye`."""
    match msgpack.unpackb(packet[1:]) if packet[:1] == bytes([PLAIN]) else None:
        case [Message.GOODBYE, _, reason, *_]:
            raise ConnectionError(reason)
        case message:
            return message


class Link:
    def __init__(self, address: str, port: int) -> None:
        self.host = enet.Host(None, 1, 2, 0, 0)
        self.peer = self.host.connect(enet.Address(address.encode(), port), 2)
        if self.host.service(5000).type != enet.EVENT_TYPE_CONNECT:
            raise ConnectionError(f"no server answers at {address}:{port}")
        self.cipher: Cipher | None = None
        self.unfinished = {CONTROL: bytearray(), STREAM: bytearray()}
        self.heard_at = self.beat_at = time.monotonic()

    def shake_hands(self, token: str, password: str | None) -> None:
        """Encrypts the link, and waits until the server has proved that it has the password too."""
        handshake = Handshake(token, password)
        self.send_plain(Message.HELLO, VERSION, handshake.begin())
        match read_plain(self.receive_packet()[1]):
            case [Message.HANDSHAKE, bytes(second), *_]:
                third, cipher = handshake.finish(second)
            case _:
                raise ConnectionError("the server sent no handshake")
        self.send_plain(Message.HANDSHAKE, third)
        while cipher.decrypt(*(arrival := self.receive_packet())) is None:
            read_plain(arrival[1])
        self.cipher = cipher

    def send_plain(self, message: Message, *fields: object) -> None:
        self.send_packet(CONTROL, bytes([PLAIN]) + msgpack.packb([message, *fields]))

    def send(self, message: Message, *fields: object, channel: int = CONTROL) -> None:
        assert self.cipher
        rest = msgpack.packb([message, *fields])
        while rest:
            piece, rest = rest[:PIECE_BYTES], rest[PIECE_BYTES:]
            flag = MORE_PIECES if rest else LAST_PIECE
            self.send_packet(channel, self.cipher.encrypt(channel, flag, piece))

    def send_packet(self, channel: int, packet: bytes) -> None:
        self.peer.send(channel, enet.Packet(packet, enet.PACKET_FLAG_RELIABLE))

    def receive(self) -> Any:
        """Waits for a whole message, and returns its number and fields as a list."""
        assert self.cipher
        while True:
            channel, packet = self.receive_packet()
            if (piece := self.cipher.decrypt(channel, packet)) is None:
                continue
            self.heard_at = time.monotonic()
            self.unfinished[channel] += piece
            if packet[0] == LAST_PIECE:
                whole, self.unfinished[channel] = self.unfinished[channel], bytearray()
                return msgpack.unpackb(whole)

    def receive_packet(self) -> tuple[int, bytes]:
        """Sends heartbeats until a packet comes, and returns its channel and its bytes."""
        while (now := time.monotonic()) < self.heard_at + SILENCE_SECONDS:
            if self.cipher and now >= self.beat_at + HEARTBEAT_SECONDS:
                self.beat_at = now
                self.send(Message.HEARTBEAT, 0)
            event = self.host.service(50)
            if event.type == enet.EVENT_TYPE_DISCONNECT:
                break
            if event.type == enet.EVENT_TYPE_RECEIVE:
                return event.channelID, event.packet.data
        raise ConnectionError("the server is lost")

    def close(self) -> None:
        """Disconnects after all queued packets have arrived. A plain disconnect would drop them."""
        if self.cipher:
            self.send(Message.LEAVE)
        self.peer.disconnect_later()
        deadline = time.monotonic() + 1
        while self.peer.state != enet.PEER_STATE_DISCONNECTED and time.monotonic() < deadline:
            self.host.service(10)
