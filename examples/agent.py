"""An agent that can make books and do research. It needs `pip install langchain`, and a model.

TUTORGRAPH_MODEL=NAME python examples/agent.py "Use examples/tides to find out why spring tides are higher."
"""

import os
import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from tutorgraph import as_tools

model = ChatOpenAI(model=os.environ["TUTORGRAPH_MODEL"], base_url=os.environ.get("OPENAI_BASE_URL"))
agent = create_agent(model, as_tools(model, context={"max_tokens": 2_000_000}))
for message in agent.invoke({"messages": sys.argv[1]})["messages"]:
    message.pretty_print()
