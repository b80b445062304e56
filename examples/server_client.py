"""Asks a running server (`langgraph dev`, or Aegra) for a report in a chat message.

python examples/server_client.py http://127.0.0.1:2024 "Why are spring tides higher, in examples/tides?"
"""

import sys

from langgraph_sdk import get_sync_client

client = get_sync_client(url=sys.argv[1], api_key=None)
thread = client.threads.create()["thread_id"]
request = {"messages": [{"role": "user", "content": sys.argv[2]}]}
state = client.runs.wait(thread, "research", input=request, context={"yes": True})
pauses = [asked["value"]["summary"] for asked in state.get("__interrupt__", [])]
print(pauses[0] if pauses else state["messages"][-1]["content"])
