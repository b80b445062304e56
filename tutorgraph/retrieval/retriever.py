"""A knowledge base as a LangChain retriever."""

import weakref

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from tutorgraph.retrieval.kb import kb_index
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.store import writing
from tutorgraph.retrieval.vectors import Embedder, update_vectors


class KnowledgeBaseRetriever(BaseRetriever):
    library: Library
    k: int = 10

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, k: int | None = None
    ) -> list[Document]:
        return [
            Document(
                self.library.excerpt(hit),
                id=hit.id,
                metadata={"source": hit.source, "page": hit.page, "headings": list(hit.headings), "score": score},
            )
            for hit, score in self.library.scored(query, self.k if k is None else k, copies=True)
        ]


def open_kb(name: str, k: int = 10, embeddings: Embedder | None = None) -> BaseRetriever:
    """With embeddings, passages that have no vector from that model are embedded now, once."""
    index = kb_index(name)
    if embeddings:
        with writing(index) as database:
            update_vectors(database, embeddings)
    library = Library([index], embeddings=embeddings)
    retriever = KnowledgeBaseRetriever(library=library, k=k)
    weakref.finalize(retriever, library.close)
    return retriever
