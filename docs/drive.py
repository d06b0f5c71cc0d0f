"""Plays ten seconds of Starship through its remote console."""

import json
import os
import socket
import sys

host, port = sys.argv[1].rsplit(":", 1)
game = socket.create_connection((host, int(port)))
replies = game.makefile("rb")


def ask(lines: str) -> str:
    game.sendall(lines.encode() + b"\0")
    reply = b""
    while (byte := replies.read(1)) not in (b"\0", b""):
        reply += byte
    verdict, _, text = reply.decode().partition(" ")
    if verdict != "ok":
        sys.exit(text or "the game has gone")
    return text


ask("auth " + os.environ["FUSEE_CONSOLE_TOKEN"])
ask("press start; wait 1; press fire; press left")
status = json.loads(ask("wait 600; status"))
print(status["mode"], status["score"])
ask("quit")
