"""Prints what tests/net/noise_transcript.c should for the same arguments, using dissononce."""
import sys

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.x25519 import PrivateKey, X25519DH
from dissononce.extras.dh.dangerous.dh_nogen import NoGenDH
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.XN import XNHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState
from dissononce.processing.modifiers.psk import PSKPatternModifier

*ephemerals, static, psk = map(bytes.fromhex, sys.argv[1:5])
counter, prologue, payload = int(sys.argv[5]), sys.argv[6].encode(), sys.argv[7].encode()

ends = []
for ephemeral, own in zip(ephemerals, (X25519DH().generate_keypair(PrivateKey(static)), None)):
    ends.append(HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()),
                               NoGenDH(X25519DH(), PrivateKey(ephemeral))))
    ends[-1].initialize(PSKPatternModifier(3).modify(XNHandshakePattern()), own is not None,
                        prologue, s=own, psks=[psk])

for writer, reader in (ends, reversed(ends), ends):
    message = bytearray()
    writer.write_message(payload, message)
    ciphers = reader.read_message(bytes(message), bytearray())
    print(message.hex())
print(ends[1].rs.data.hex())

for cipher in ciphers:
    for channel in (0, 1):
        header = b"\2" + (counter % 65536).to_bytes(2, "little")
        cipher.set_nonce(channel << 56 | counter)
        print((header + cipher.encrypt_with_ad(header, payload)).hex())
