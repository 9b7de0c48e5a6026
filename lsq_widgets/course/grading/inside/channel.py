"""A child's end of the talk with its parent: one JSON object a line."""

import json
import os
from collections.abc import Callable
from typing import Any


def take_over_streams() -> tuple[Callable[[], Any], Callable[[Any], None]]:
    """Keep standard input and output for messages, where no print or input can disturb them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)

    def receive() -> Any:
        return json.loads(requests.readline() or "null")

    def send(message: Any) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    return receive, send
