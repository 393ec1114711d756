"""Replacing secrets in a stream of bytes, however the stream is cut into chunks."""

import os
import re

MASK = b"***"


class Masker:
    def __init__(self, secrets: list[str]) -> None:
        # Stripped, since a shell often drops the newline that a secret was stored with.
        values = {os.fsencode(secret.strip()) for secret in secrets} - {b""}
        # Longest first, so that a secret that begins another does not leave the rest showing.
        self._secrets = sorted(values, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, self._secrets))) if values else None
        self._held = b""

    def feed(self, chunk: bytes) -> bytes:
        """What is now safe to show. An ending that could begin a secret is held back."""
        if self._pattern is None:
            return chunk
        data = self._held + chunk
        between_secrets = []
        position = 0
        hold_from = self._unfinished_secret_at(data, position)
        for match in self._pattern.finditer(data):
            if match.start() >= hold_from:
                break
            between_secrets.append(data[position : match.start()])
            position = match.end()
            if position > hold_from:
                hold_from = self._unfinished_secret_at(data, position)
        self._held = data[hold_from:]
        return MASK.join([*between_secrets, data[position:hold_from]])

    def flush(self) -> bytes:
        """What was held back, now that nothing follows it."""
        held, self._held = self._held, b""
        return self.mask(held)

    def mask(self, whole: bytes) -> bytes:
        """Mask something complete, apart from the stream."""
        return self._pattern.sub(MASK, whole) if self._pattern else whole

    def _unfinished_secret_at(self, data: bytes, start: int) -> int:
        """Where the longest ending that begins a secret starts, or else the length of `data`."""
        earliest = len(data)
        for secret in self._secrets:
            index = data.find(secret[0], max(start, len(data) - len(secret) + 1), earliest)
            while index != -1 and not secret.startswith(data[index:]):
                index = data.find(secret[0], index + 1, earliest)
            if index != -1:
                earliest = index
        return earliest
