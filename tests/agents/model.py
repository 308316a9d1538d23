"""A scripted model on loopback, which speaks the API of whichever client calls."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def texts(node):
    """Every string in a piece of JSON."""
    if isinstance(node, dict):
        node = list(node.values())
    if isinstance(node, list):
        return [text for child in node for text in texts(child)]
    return [node] if isinstance(node, str) else []


def is_from_model(message):
    called = message.get("type") in ("function_call", "custom_tool_call")
    return called or message.get("role") in ("assistant", "model")


def chat_completion(step, serial):
    if isinstance(step, str):
        delta, finish = {"content": step}, "stop"
    else:
        tool, arguments = step
        function = {"name": tool, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": serial, "type": "function", "function": function}
        delta, finish = {"tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}}
    chunk = {"id": serial, "object": "chat.completion.chunk", "model": "scripted"}
    return [{**chunk, "created": 0, "choices": [{**choice, "finish_reason": finish}]}]


def response_item(step, serial):
    if isinstance(step, str):
        part = {"type": "output_text", "text": step, "annotations": []}
        return {"type": "message", "role": "assistant", "content": [part]}
    tool, arguments = step
    call = {"call_id": serial, "name": tool}
    if isinstance(arguments, str):
        return {**call, "type": "custom_tool_call", "input": arguments}
    return {**call, "type": "function_call", "arguments": json.dumps(arguments)}


def response(step, serial):
    item = {**response_item(step, serial), "id": serial, "status": "completed"}
    whole = {"id": serial, "object": "response", "model": "scripted", "created_at": 0}
    finished = {**whole, "status": "completed", "output": [item]}
    return [
        {"type": "response.created", "response": {**whole, "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": finished},
    ]


def generated_content(step, serial):
    if isinstance(step, str):
        part = {"text": step}
    else:
        tool, arguments = step
        part = {"functionCall": {"name": tool, "args": arguments}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


# By the field of a request that holds the conversation.
APIS = {"messages": chat_completion, "input": response, "contents": generated_content}


class Model(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Endpoint)
        self.script = iter(script)
        self.heard = []
        self.tools = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        (field,) = APIS.keys() & request.keys()
        if not request.get("tools"):
            return APIS[field]("A title.", "aside")
        news = []
        for message in request[field]:
            news = [] if is_from_model(message) else [*news, message]
        self.heard.append("\n".join(texts(news)))
        self.tools = request["tools"]
        step = next(self.script, "OFF SCRIPT")
        if step == "POLL":  # Wait for the command that Codex has left running.
            session = int(re.search(r"session ID (\d+)", self.heard[-1])[1])
            step = "write_stdin", {"session_id": session, "yield_time_ms": 30_000}
        return APIS[field](step, f"call{len(self.heard)}")


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        streamed = request.get("stream") or "stream" in self.path
        self.send_response(200 if streamed else 404)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.answer(request) if streamed else []:
            if "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        if "messages" in request:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *ignored):
        """Requests are not worth a line each."""
