"""Makes a book, answering each confirmation in code.

python examples/make_book.py examples/tides my-book
"""

import asyncio
import sys

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tutorgraph import book_graph


async def main(sources: str, out: str) -> None:
    graph = book_graph(checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "example"}}
    state = await graph.ainvoke({"sources": [sources], "out": out}, config)
    while "__interrupt__" in state:
        asked = state["__interrupt__"][0]
        print(asked.value["summary"], end="\n\n")
        if asked.value["kind"] == "paused":
            sys.exit(4)
        answer = {"action": "accept"}
        if asked.value["kind"] == "proposal":
            answer = {"action": "edit", "value": {"title": "A Short Course", "chapters": 3}}
        state = await graph.ainvoke(Command(resume={asked.id: answer}), config)
    print(f"{state['book']['title']}: {state['status']}, in {state['out_dir']}")


asyncio.run(main(*sys.argv[1:]))
