"""A relay on loopback that holds everything back, as a distant server would."""

import asyncio
import threading
import time
from contextlib import suppress

from tests.browser.lab import free_port


def slow_link(port, round_trip):
    """A new port that reaches `port` with a round trip of that many seconds."""

    async def carry(reader, writer):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    async def serve():
        await (await asyncio.start_server(relay, "127.0.0.1", near)).serve_forever()

    near = free_port()
    threading.Thread(target=asyncio.run, args=[serve()], daemon=True).start()
    time.sleep(0.2)
    return near
