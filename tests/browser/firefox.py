"""Drives a headless Firefox through Marionette, its own protocol, since Debian has no geckodriver."""

import contextlib
import json
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from chromium import find

# Port 0 is any free one. With no proxy and no DNS, Firefox reaches nothing but the files that it is given.
PREFERENCES = {"marionette.port": 0, "network.proxy.type": 0, "network.dns.disabled": True,
               "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False}
PATIENCE = 120  # seconds


def wait_for_port(process: "subprocess.Popen[bytes]", profile: Path) -> int:
    announced = profile / "MarionetteActivePort"
    deadline = time.monotonic() + PATIENCE
    while not (announced.exists() and announced.read_text().strip()):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Firefox did not start:\n{(profile / 'log').read_text()}")
        time.sleep(0.05)
    return int(announced.read_text())


@contextlib.contextmanager
def start(profile: Path) -> Iterator[Callable[..., Any]]:
    """Gives a function that sends a WebDriver command and returns its result. `profile` is a new, empty folder."""
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
                                             for key, value in PREFERENCES.items()))
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(open(profile / "log", "wb"))
        process = stack.enter_context(subprocess.Popen(
            [find("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile],
            stdout=log, stderr=log, env={**os.environ, "HOME": str(profile)}))
        stack.callback(process.terminate)
        address = ("127.0.0.1", wait_for_port(process, profile))
        connection = stack.enter_context(socket.create_connection(address, PATIENCE))
        stream = stack.enter_context(connection.makefile("rb"))

        def receive() -> Any:
            """A message is its length, a colon, and JSON."""
            length = b""
            while (byte := stream.read(1)).isdigit():
                length += byte
            return json.loads(stream.read(int(length)))

        def send(command: str, **parameters: Any) -> Any:
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            if error:
                raise RuntimeError(f"{command}: {error['message']}")
            return result.get("value")

        receive()  # its greeting
        send("NewSession")
        yield send
