from typing import TypedDict

import pytest
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.exceptions import ModelRateLimitError
from langchain_core.language_models import FakeListChatModel, FakeMessagesListChatModel, SimpleChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, StateGraph

from tests.models.mock import PROSE, Answer, Mock, call, completion, error, in_turn
from tutorgraph.errors import Paused
from tutorgraph.models.gateway import model_name


class Failing(SimpleChatModel):
    errors: list
    _llm_type = "failing"

    def _call(self, *args, **kwargs):
        if self.errors:
            raise self.errors.pop(0)
        return PROSE


async def test_a_fake_model_is_checked_and_metered_like_any_other():
    model = FakeListChatModel(responses=["", "The Moon pulls. The sea then ris", PROSE])
    async with Mock() as mock:
        assert await mock.ask(model=model) == PROSE
        assert mock.journal.usage()["write"].calls == 3
    assert model_name(model) == "FakeListChatModel"


async def test_other_providers_words_for_a_cut_reply_and_their_content_blocks_are_understood():
    cuts = [{"stop_reason": "max_tokens"}, {"finish_reason": "MAX_TOKENS"}, {"done_reason": "length"}]
    whole = AIMessage([{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": PROSE}])
    model = FakeMessagesListChatModel(responses=[*(AIMessage("Half.", response_metadata=cut) for cut in cuts), whole])
    async with Mock() as mock:
        assert await mock.ask(model=model) == PROSE


async def test_known_errors_are_retried_and_a_bug_is_not_hidden():
    async with Mock() as mock:
        model = Failing(errors=[ModelRateLimitError("Slow"), ConnectionResetError(), TimeoutError()])
        assert await mock.ask(model=model) == PROSE
        with pytest.raises(KeyError):
            await mock.ask(call("other"), model=Failing(errors=[KeyError("bug")]))


async def test_chat_openai_adapts_survives_a_cut_and_pauses_without_showing_its_key():
    chat = pytest.importorskip("langchain_openai").ChatOpenAI
    answers = in_turn(
        lambda body: error(400, "This response_format type is unavailable now"),
        lambda body: completion(body, '{"te', "length"),
    )
    async with Mock(answers) as mock:
        model = chat(model="mine", base_url=mock.url, api_key="host-secret", max_retries=0, extra_body={"top_k": 5})
        assert await mock.ask(call(shape=Answer), model=model) == Answer(text=PROSE)
        assert mock.bodies[1]["response_format"] == {"type": "json_object"}
        assert (mock.bodies[1]["max_tokens"], mock.bodies[1]["top_k"]) == (300, 5)
        mock.answer = lambda body: error(401, "Who is host-secret?")
        with pytest.raises(Paused, match=r"Who is \[key\]"):
            await mock.ask(model=model)
        await model.root_async_client.close()


@pytest.mark.parametrize("named", [True, False])
async def test_a_host_graph_sees_our_calls_in_its_callbacks_but_not_in_its_messages(named):
    class State(TypedDict):
        text: str

    async def write(state):
        return {"text": await mock.ask(model="mine" if named else Failing(errors=[]))}

    graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()
    async with Mock() as mock:
        with get_usage_metadata_callback() as counter:
            streamed = [part async for part in graph.astream({"text": ""}, stream_mode=["messages", "updates"])]
        assert streamed == [("updates", {"write": {"text": PROSE}})]
        assert list(counter.usage_metadata) == (["mine"] if named else [])
