"""Spotting a password, or the key or signature of a URL, so that no message repeats it."""

import re

#: It stands in a URL for what is kept out of the store.
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")

# One that begins with $ is a variable. A stray @ or / in one must not leave the rest showing.
_IN_ADDRESS = re.compile(r"""(://[^\s/:@'"]*:)(?!["']?\$|\d+/)\S+(?=@)""")
# Others, like a `sort_key`, are no secret.
_SECRET_KEY = r"(?:access|account|api|app|auth|client|private|secret|subscription)[_-]?key"
# Only a password may follow a semicolon, since a script may well set a `key` after one.
_PARAMETER = (
    r"[?&;](?:password|passwd|pwd)"
    r"|(?:\?|(?<!&)&)"
    rf"(?:key|pass|sig|[\w.-]*(?:pass(?:word|wd|phrase)|pwd|secret|signature|token|{_SECRET_KEY}))"
)
_AS_PARAMETER = re.compile(rf"""((?:{_PARAMETER})=)(?!\$)[^\s&;'"`]+""", re.IGNORECASE)
_LOGIN_PARAMETER = re.compile(r"[?&]password=[^$&]")
# Looking for a password in one word takes the square of its length.
_HUGE_WORD = re.compile(r"(?<!\S)\S{5000,}")


def without_passwords(text: str) -> str:
    text = _HUGE_WORD.sub("…", text)
    return _AS_PARAMETER.sub(r"\1***", _IN_ADDRESS.sub(r"\1***", text))


def has_login_password(url: str) -> bool:
    """Its other secrets, such as the `sslpassword` of a key file, do not count."""
    return bool(_IN_ADDRESS.search(url) or _LOGIN_PARAMETER.search(url))
