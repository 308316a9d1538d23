"""A scripted stand-in for the Messages API, on loopback."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

serial = itertools.count()


def say(words):
    return [{"type": "text", "text": words}]


def call(tool, /, **arguments):
    return [{"type": "tool_use", "name": tool, "input": arguments}]


def words_of(node):
    """All the text in a message, or in any part of one."""
    if isinstance(node, dict):
        return words_of(node.get("text") or node.get("content") or "")
    return node if isinstance(node, str) else "\n".join(map(words_of, node))


class Model(ThreadingHTTPServer):
    """`scripts` maps a subagent's prompt to its replies; "" is the main agent."""

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", 0), Endpoint)
        self.scripts = {name: list(replies) for name, replies in scripts.items()}
        self.heard = []  # What was new to the main agent, call by call.
        self.overheard = []  # The same for subagents.
        self.sizes = []  # The characters in each of those calls' messages.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        messages = request["messages"]
        if not request.get("tools"):
            return say("A title.")
        opening = words_of(messages[0])
        who = max((name for name in self.scripts if name in opening), key=len)
        recent = itertools.takewhile(
            lambda message: message["role"] != "assistant", reversed(messages)
        )
        news = words_of(list(recent)[::-1])
        if who:
            self.overheard.append(news)
        else:
            self.heard.append(news)
            self.sizes.append(len(words_of(messages)))
        script = self.scripts[who]
        return script.pop(0) if script else say("OFF SCRIPT")


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if request.get("stream") else 404)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if request.get("stream"):
            self.stream(request["model"], self.server.answer(request))

    def stream(self, model, blocks):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{next(serial)}", "role": "assistant", "content": []}
        message.update(type="message", model=model, usage=usage)
        self.emit("message_start", message=message)
        stop = "end_turn"
        for index, block in enumerate(blocks):
            if block["type"] == "text":
                shell = {**block, "text": ""}
                delta = {"type": "text_delta", "text": block["text"]}
            else:
                shell = {**block, "input": {}, "id": f"toolu_{next(serial)}"}
                filling = json.dumps(block["input"])
                delta = {"type": "input_json_delta", "partial_json": filling}
                stop = "tool_use"
            self.emit("content_block_start", index=index, content_block=shell)
            self.emit("content_block_delta", index=index, delta=delta)
            self.emit("content_block_stop", index=index)
        self.emit("message_delta", delta={"stop_reason": stop}, usage=usage)
        self.emit("message_stop")

    def emit(self, kind, **fields):
        data = json.dumps({"type": kind, **fields})
        self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())

    def log_message(self, *ignored):
        """Requests are not worth a line each."""
