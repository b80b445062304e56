"""Show direct requests to LangChain's callbacks, so that traces and usage counters see them as model calls."""

from collections.abc import Awaitable, Callable

from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.runnables.config import ensure_config, get_async_callback_manager_for_config
from langgraph.constants import TAG_NOSTREAM

from tutorgraph.models.failures import Failure
from tutorgraph.models.wire import Reply, Request

TAGS = [TAG_NOSTREAM, "tutorgraph"]  # drafts must not reach a host's `messages` stream


async def traced(model: str, request: Request, send: Callable[[Request], Awaitable[Reply]]) -> Reply:
    callbacks = get_async_callback_manager_for_config(ensure_config())
    if not callbacks.handlers:
        return await send(request)
    callbacks.add_tags(TAGS, inherit=False)
    callbacks.add_metadata({"ls_model_name": model, "ls_model_type": "chat"}, inherit=False)
    (run,) = await callbacks.on_chat_model_start({}, [convert_to_messages(request.messages())], name=request.stage)
    try:
        reply = await send(request)
    except Failure as failure:
        await run.on_llm_error(failure)
        raise
    read, written = reply.usage.input_tokens, reply.usage.output_tokens
    message = AIMessage(
        reply.text,
        response_metadata={"model_name": model, "finish_reason": reply.finish},
        usage_metadata={"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    )
    await run.on_llm_end(LLMResult(generations=[[ChatGeneration(message=message)]]))
    return reply
