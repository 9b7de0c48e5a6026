"""Short stand-ins for content, to tell whether it has changed."""

import hashlib


def digest(*parts: str | bytes) -> str:
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()
