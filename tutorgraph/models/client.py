"""Send one request to a LangChain chat model, ours or a host's. What a host has set on its model stands."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import SplitResult

from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import RunnableConfig
from langgraph.constants import TAG_NOSTREAM
from pydantic import SecretStr

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.models.address import is_azure, model_name, shown
from tutorgraph.models.completions import BROKEN_STREAM, StreamedCompletions
from tutorgraph.models.failures import Failure, Kind, failure_from, scrub
from tutorgraph.models.wire import PartialReply, Reply, Request, finish_of
from tutorgraph.text.measures import count_tokens

TAGS = [TAG_NOSTREAM, "tutorgraph"]  # drafts must not reach a host's `messages` stream
# By the names of an error's classes, since each provider's package has its own and we import none.
KINDS: dict[str, Kind] = {
    "ContextOverflowError": "overflow",
    "ModelAuthenticationError": "key",
    "ModelPermissionDeniedError": "key",
    "ModelNotFoundError": "model",
    "ModelRateLimitError": "rate",
    "ModelRefusalError": "filtered",
    "ModelInvalidRequestError": "rejected",
    **dict.fromkeys(("ModelError", "TimeoutError", "APIError", "RequestError"), "down"),
    **dict.fromkeys(("ConnectionResetError", "BrokenPipeError", "ClientResponseError"), "down"),
    **dict.fromkeys(("ConnectionError", "ConnectError", "EndpointConnectionError"), "unreachable"),
    **dict.fromkeys(("ClientConnectorError", "ConnectionTimeoutError"), "unreachable"),
}
FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
CAP_FIELDS = ("max_tokens", "max_output_tokens", "num_predict")


class ModelClient:
    def __init__(self, model: BaseChatModel, url: SplitResult | None = None, secrets: Iterable[str] = ()) -> None:
        """`url` is given for a named model, whose connections are ours to close."""
        self.name, self.address = model_name(model), shown(url) if url else None
        self._model: Any = model
        self._url = url
        self._secrets = [*secrets, *(v.get_secret_value() for v in vars(model).values() if isinstance(v, SecretStr))]
        self._is_openai = "root_async_client" in type(model).model_fields
        self.takes_options = self._is_openai and not getattr(model, "use_responses_api", False)

    async def send(self, request: Request, partial: PartialReply) -> Reply:
        """Raises Failure."""
        # Only LangChain's own streaming reports each token to a host's callbacks. StreamedCompletions is much cheaper.
        by_token = not self.takes_options or (self._model.streaming and request.dialect.stream)
        model, options = self._configured(request, partial, by_token)
        config: RunnableConfig = {"tags": TAGS, "run_name": request.stage}
        try:
            if not by_token:
                return reply_in(await model.ainvoke(request.messages(), config, stream=False, **options), partial)
            chunks: list[Any] = []
            async for chunk in model.astream(request.messages(), config, **options):
                chunks.append(chunk)
                partial.add(str(chunk.text), "")
        except Exception as error:  # a provider's errors share no base class; what is not recognised goes on up
            if isinstance(error, ValueError) and str(error) == "No generation chunks were returned":
                return reply_in(AIMessage(""), partial)
            if failure := self._failure(error):
                raise failure from None
            raise
        finally:
            partial.ended = True
        message = add_ai_message_chunks(*chunks) if isinstance(chunks[0], AIMessageChunk) else chunks[0]
        if self.takes_options and not message.response_metadata.get("finish_reason"):
            raise Failure("down", BROKEN_STREAM)
        return reply_in(message, partial)

    async def aclose(self) -> None:
        if self._url:
            await self._model.root_async_client.close()

    def _configured(
        self, request: Request, partial: PartialReply, by_token: bool
    ) -> tuple[BaseChatModel, dict[str, Any]]:
        model = self._model
        options: dict[str, Any] = {}
        if self._is_openai:
            # A host's pool outlives this event loop. On the next, an idle connection would take a request and fail.
            headers = {} if self._url else {"Connection": "close"}
            options["extra_headers"] = model.model_kwargs.get("extra_headers", {}) | headers
        if not self.takes_options:
            caps = {name: request.max_tokens for name in CAP_FIELDS if name in type(model).model_fields}
            return model.model_copy(update=caps) if caps else model, options

        # Outside `extra_body`, the cap would be renamed, and a response format would make the SDK raise on a cut reply.
        ours = request.options(stream=model.disable_streaming is not True)
        hosts = {name for name in ("temperature", "reasoning_effort") if getattr(model, name) is not None}
        options["extra_body"] = {k: v for k, v in ours.items() if k not in hosts} | dict(model.extra_body or {})
        changes: dict[str, Any] = {"max_tokens": None}
        if not by_token:
            version = "/openai/v1" if self._url and is_azure(self._url) else "/v1"
            changes["async_client"] = StreamedCompletions(
                model.root_async_client, version if request.dialect.add_version else "", partial, self._secrets
            )
        return model.model_copy(update=changes), options

    def _failure(self, error: BaseException) -> Failure | None:
        response = getattr(error, "response", None)
        statuses = (getattr(error, "status_code", 0), getattr(response, "status_code", 0), getattr(error, "code", 0))
        if status := next((status for status in statuses if isinstance(status, int) and 300 <= status < 600), None):
            body = response.text if response is not None and self.takes_options else str(error)
            failure = failure_from(status, body, getattr(response, "headers", None) or {}, self._secrets)
            if isinstance(error, ContextOverflowError) and failure.kind == "rejected":
                failure.kind = "overflow"
            return failure
        if isinstance(error, RuntimeError) and str(error) == "Event loop is closed":
            return Failure("down", "its client holds a connection from an event loop that has ended")
        if not (kind := kind_by_class(error)):
            return None
        # The SDK calls every failure of the network a connection error; its cause tells a refusal from a break.
        while error.__cause__ and kind in ("down", "unreachable"):
            error = error.__cause__
            kind = "unreachable" if kind_by_class(error) == "unreachable" else kind
        return Failure(kind, scrub(str(error), self._secrets)[:300] or type(error).__name__)


def kind_by_class(error: BaseException) -> Kind | None:
    return next((KINDS[cls.__name__] for cls in type(error).__mro__ if cls.__name__ in KINDS), None)


def reply_in(message: AIMessage, partial: PartialReply) -> Reply:
    counts: Any = message.usage_metadata or {}
    cache = counts.get("input_token_details", {})
    reason = next(filter(None, map(message.response_metadata.get, FINISH_KEYS)), None)
    return Reply(
        str(message.text),
        "refused" if message.additional_kwargs.get("refusal") else finish_of(reason),
        Usage(1, counts.get("input_tokens", 0), cache.get("cache_read") or 0, counts.get("output_tokens", 0)),
        counts.get("output_token_details", {}).get("reasoning") or count_tokens("".join(partial.thoughts)),
        cache.get("cache_creation") or 0,
        partial.context,
    )
