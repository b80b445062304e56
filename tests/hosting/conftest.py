import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from benchmarks.scripted_model.reading import Request
from benchmarks.scripted_model.server import ScriptedModel, as_text


class HostModel(BaseChatModel):
    """The least that a chat model can be: synchronous, with no usage and no settings."""

    server: ScriptedModel

    @property
    def _llm_type(self):
        return "host"

    def _generate(self, messages, stop=None, run_manager=None, **options):
        texts = [message.text for message in messages]
        reply = self.server.reply_to(Request("\n".join(texts), {"messages": texts}))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(as_text(reply)))])


@pytest.fixture
def host_model(model):
    return HostModel(server=model)


@pytest.fixture
def named_model(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return "scripted"
