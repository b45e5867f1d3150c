"""Follow a running world over its stream, and hit a character in it. Start `poseblend serve` first."""

import json
import sys
import urllib.request

from websockets.sync.client import connect

server = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def send(method: str, path: str, body: object = None) -> bytes:
    with urllib.request.urlopen(
        urllib.request.Request(server + path, json.dumps(body).encode(), method=method)
    ) as response:
        return bytes(response.read())


world = "/v1/worlds/" + json.loads(send("POST", "/v1/worlds", {"ground": True}))["id"]
send("POST", f"{world}/actors", {"id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}})
send("POST", f"{world}/run")

with connect(f"{server.replace('http', 'ws', 1)}{world}/stream?rate=10&nodes=hero.2") as stream:
    stream.recv()  # Events are sent from the first frame on.
    stream.send(json.dumps({"op": "hit", "actor": "hero", "bone": "chest", "impulse": [60, 0, 0]}))
    for text in stream:
        message = json.loads(text)
        if message["type"] == "poses":
            print(f"step {message['step']}: the head is at x = {message['poses']['hero.2']['position'][0]:+.2f}")
        elif any(event["type"] == "recovered" for event in message.get("events", ())):
            print("recovered")
            break

send("DELETE", world)
