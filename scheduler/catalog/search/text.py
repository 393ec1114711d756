"""The forms that text is compared in."""

import re
import string
import unicodedata
from functools import lru_cache

#: Between the texts of one field, such as its columns' names.
BREAK = "\0"

_ACCENTS = re.compile("[\u0300-\u036f]+")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_SIGN = re.compile(r"[^\w\s./:-]")
_SEPARATORS = b"_./:-"
_PLAIN = bytes.maketrans(
    string.ascii_uppercase.encode() + _SEPARATORS,
    string.ascii_lowercase.encode() + b" " * len(_SEPARATORS),
)
_NO_SIGNS = (string.ascii_lowercase + string.digits).encode() + bytes(range(128, 256)) + b" "
#: It begins with the capital, since a pattern that begins with a look behind scans slowly.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")


def folded(text: str) -> str:
    """Without case, width, accents, or a choice of how letters are composed."""
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart))


def unhumped(text: str) -> str:
    """userId becomes user Id."""
    return _HUMP.sub(lambda capital: f" {capital[0]}", text)


def spaced(text: str) -> str:
    """Folded, with one space around each word, sign and break, and a break at both ends.

    So " id " is in it where id is a word, and between two breaks where it is a whole text.
    """
    if not text.isascii():
        text = BREAK.join(
            each if each.isascii() else _BEYOND_ASCII.sub(lambda run: _spaced_run(run[0]), each)
            for each in text.split(BREAK)
        )
    # Bytes are translated and split several times as fast as text.
    plain = f"{BREAK}{text}{BREAK}".encode().translate(_PLAIN)
    for sign in set(plain.translate(None, delete=_NO_SIGNS)):
        plain = plain.replace(b"%c" % sign, b" %c " % sign)
    return b" ".join(plain.split()).decode()


def words_of(text: str) -> list[str]:
    return spaced(text).replace(BREAK, "").split()


def letters_of(words: str) -> bytes:
    return words.encode().replace(b" ", b"")


@lru_cache(maxsize=4096)
def _spaced_run(run: str) -> str:
    # An argument that is not UTF-8 arrives with surrogates.
    plain = folded(run.encode(errors="replace").decode())
    return re.sub(r"\s", " ", _SIGN.sub(r" \g<0> ", plain))
