"""Against a real llama.cpp server with a context of 4,096 tokens, whose address is in TUTORGRAPH_TEST_LLAMA."""

import os
from typing import Literal

import aiohttp
import pytest
from pydantic import Field

from tests.models.mock import PASSAGE, Mock, call
from tutorgraph.blocks.registry import BLOCK_TYPES
from tutorgraph.models.schema import schema_of
from tutorgraph.nodes.book.proposing import Proposed
from tutorgraph.nodes.book.spine import DraftSpine
from tutorgraph.state.bounds import counted
from tutorgraph.state.record import Record
from tutorgraph.state.templates import BlockPlan
from tutorgraph.state.threads import Turn

PLANNING = [Proposed, counted(counted(DraftSpine, "chapters", 12, 12), "edges", 0, 48), BlockPlan, Turn]
URL = os.environ.get("TUTORGRAPH_TEST_LLAMA")
pytestmark = pytest.mark.skipif(not URL, reason="no llama.cpp server is named")


class Verdict(Record):
    subject: Literal["tides", "markets"]
    word: str = Field(max_length=12)


@pytest.mark.parametrize("shape", [*PLANNING, *(kind for kind in BLOCK_TYPES.values() if not kind.is_prose)])
async def test_each_schema_compiles_to_a_grammar(shape):
    body = {
        "messages": [{"role": "user", "content": "JSON"}],
        "max_tokens": 2,
        "response_format": {"type": "json_schema", "json_schema": schema_of(shape).json},
    }
    async with aiohttp.ClientSession() as session, session.post(f"{URL}/chat/completions", json=body) as response:
        assert response.status == 200, await response.text()


async def test_queued_calls_are_all_answered():
    async with Mock() as mock:
        results = await mock.ask_all([call(n, shape=Verdict, cap=80) for n in range(8)], base_url=URL)
        assert all(isinstance(result, Verdict) for result in results), results


@pytest.mark.parametrize("passage", [PASSAGE, "月球对地球近侧的引力更大，所以潮水每天涨落两次。" * 6], ids=["en", "zh"])
async def test_an_overflow_is_met_with_less_evidence(passage):
    async with Mock() as mock:
        asked = call(shape=Verdict, passages=80, passage=passage, cap=80, read=lambda _, prompt: prompt.shown)
        assert 5 < await mock.ask(asked, base_url=URL) < 40
        assert "4,096" in mock.warnings[0]
        assert 3000 < mock.journal.usage()["write"].input_tokens < 4096
