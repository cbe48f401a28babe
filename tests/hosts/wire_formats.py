"""A model's turn in each of the four APIs that the hosts speak: as one document, and as a stream of events.

A turn is one tool call, as a name and its arguments, or None for the closing text.
"""

import json
from uuid import uuid4

TEXT = "Done."


def anthropic(call):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": TEXT}
    if call:
        block = {"type": "tool_use", "id": _id("toolu"), "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "id": _id("msg"), "role": "assistant", "model": "scripted", "usage": usage}
    return message | {"content": [{"type": "text", "text": TEXT}], "stop_reason": "end_turn"}, [
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": TEXT}]}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"name": name, "call_id": _id("call"), **({"namespace": namespace} if namespace else {})}
        if isinstance(call[1], str):
            item |= {"type": "custom_tool_call", "input": call[1]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call[1])}
    item |= {"id": _id("item"), "status": "completed"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    response = {"id": _id("resp"), "object": "response", "status": "completed", "output": [item], "usage": usage}
    return response, [
        {"type": "response.created", "response": response | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def chat(call):
    message = {"role": "assistant", "content": None if call else TEXT}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        message["tool_calls"] = [{"index": 0, "id": _id("call"), "type": "function", "function": function}]
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    head = {"id": _id("chat"), "created": 1, "model": "scripted"}
    head["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    chunk = head | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
    return head | {"object": "chat.completion", "choices": [choice | {"message": message}]}, [chunk, "[DONE]"]


def gemini(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": TEXT}
    answer = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    return answer, [answer]


BY_PATH = {"/v1/messages": anthropic, "/v1/responses": responses, "/v1/chat/": chat, "/v1beta/models/": gemini}


def _id(prefix):
    return f"{prefix}_{uuid4().hex[:24]}"
