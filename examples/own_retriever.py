"""A report from any LangChain retriever. Pass a chat model too, as research_graph(model), to have it written.

python examples/own_retriever.py
"""

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from tutorgraph import research_graph

PAGES = {
    3: "Spring tides come when the Sun and the Moon pull in line. They follow each new moon and each full moon.",
    4: "Neap tides come when the Sun and the Moon pull at right angles. The range of the tide is then least.",
}


class Handbook(BaseRetriever):
    def _get_relevant_documents(self, query: str, **_: object) -> list[Document]:
        return [Document(text, metadata={"source": "handbook.pdf", "page": page}) for page, text in PAGES.items()]


state = research_graph(retrievers=[Handbook()]).invoke({"question": "When do spring and neap tides come?", "yes": True})
for citation in state["report"]["citations"]:
    print(f"{citation['source']}, page {citation['page']}: {citation['quote']}")
