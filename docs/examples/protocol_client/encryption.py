"""The client's end of the Noise handshake, and the encrypted packets, as protocol.md gives them."""
import hmac
from typing import Any

from argon2.low_level import Type, hash_secret_raw  # type: ignore[import]
from dissononce.cipher.chachapoly import ChaChaPolyCipher  # type: ignore[import]
from dissononce.dh.x25519.x25519 import PrivateKey, X25519DH  # type: ignore[import]
from dissononce.exceptions.decrypt import DecryptFailedException  # type: ignore[import]
from dissononce.hash.sha256 import SHA256Hash  # type: ignore[import]
from dissononce.processing.handshakepatterns.interactive import XN  # type: ignore[import]
from dissononce.processing.impl.cipherstate import CipherState  # type: ignore[import]
from dissononce.processing.impl.handshakestate import HandshakeState  # type: ignore[import]
from dissononce.processing.impl.symmetricstate import SymmetricState  # type: ignore[import]
from dissononce.processing.modifiers.psk import PSKPatternModifier  # type: ignore[import]

PROLOGUE = b"Tactus protocol 3"
HEADER_BYTES, TAG_BYTES = 3, 16


class Cipher:
    """Encrypts and decrypts the packets of the two reliable channels."""

    def __init__(self, sending: Any, receiving: Any) -> None:
        self.sending, self.receiving = sending, receiving
        self.sent, self.received = [0, 0], [0, 0]

    def encrypt(self, channel: int, flag: int, piece: bytes) -> bytes:
        counter = self.sent[channel]
        self.sent[channel] += 1
        header = bytes([flag]) + (counter % 65536).to_bytes(2, "little")
        self.sending.set_nonce(channel << 56 | counter)
        return header + bytes(self.sending.encrypt_with_ad(header, piece))

    def decrypt(self, channel: int, packet: bytes) -> bytes | None:
        """Returns the piece, or None if the packet is forged or repeated."""
        header = packet[:HEADER_BYTES]
        # The counter of a repeated packet comes out too high here, so it fails like a forgery.
        skipped = (int.from_bytes(header[1:], "little") - self.received[channel]) % 65536
        self.receiving.set_nonce(channel << 56 | self.received[channel] + skipped)
        try:
            piece = bytes(self.receiving.decrypt_with_ad(header, packet[HEADER_BYTES:]))
        except DecryptFailedException:
            return None
        if skipped:
            raise ConnectionError("one of the server's packets was replaced on its way")
        self.received[channel] += 1
        return piece


class Handshake:
    def __init__(self, token: str, password: str | None) -> None:
        self.password = password
        curve = X25519DH()
        secret = hmac.digest(token.encode(), b"Tactus static key", "sha256")
        self.noise = HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()),
                                    curve)
        # The library wants the pre-shared key now, but the salt has yet to come. So it is given a
        # buffer, which is filled in before the third message uses it.
        self.psk = bytearray(32)
        self.noise.initialize(PSKPatternModifier(3).modify(XN.XNHandshakePattern()), True, PROLOGUE,
                              s=curve.generate_keypair(PrivateKey(secret)), psks=[self.psk])

    def begin(self) -> bytes:
        """Returns the first message."""
        first = bytearray()
        self.noise.write_message(b"", first)
        return bytes(first)

    def finish(self, second: bytes) -> tuple[bytes, Cipher]:
        """Reads the second message, and returns the third with the cipher that follows it."""
        salt, third = bytearray(), bytearray()
        try:
            self.noise.read_message(second, salt)
        except DecryptFailedException as error:
            raise ConnectionError("the server sent an invalid handshake") from error
        if bool(salt) != bool(self.password):
            raise ConnectionError(f"the server {'needs a' if salt else 'has no'} password")
        if self.password:
            self.psk[:] = hash_secret_raw(self.password.encode(), bytes(salt), time_cost=3,
                                          memory_cost=16 * 1024, parallelism=1, hash_len=32,
                                          type=Type.ID)
        cipher = Cipher(*self.noise.write_message(b"", third))
        return bytes(third), cipher
