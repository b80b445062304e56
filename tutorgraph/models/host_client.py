"""Any LangChain chat model that a host hands us. Its own settings stand, except for the cap on the reply."""

from typing import Any

from langchain_core import exceptions
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from pydantic import SecretStr

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.models.failures import Failure, Kind, failure_from, scrub
from tutorgraph.models.tracing import TAGS
from tutorgraph.models.wire import Reply, Request, finish_of

# By the names of an error's classes, since each provider's package has its own and we import none.
KINDS: dict[str, Kind] = {
    "ContextOverflowError": "overflow",
    "ModelAuthenticationError": "key",
    "ModelPermissionDeniedError": "key",
    "ModelNotFoundError": "model",
    "ModelRateLimitError": "rate",
    "ModelRefusalError": "filtered",
    "ModelInvalidRequestError": "rejected",
    **dict.fromkeys(("ModelError", "TimeoutError", "APITimeoutError", "APIConnectionError", "TransportError"), "down"),
    **dict.fromkeys(("ConnectionError", "ConnectError", "EndpointConnectionError"), "unreachable"),
}
FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")


class HostClient:
    def __init__(self, name: str, model: BaseChatModel) -> None:
        self.name, self._model = name, model
        self.address: str | None = None
        self._secrets = [value.get_secret_value() for value in vars(model).values() if isinstance(value, SecretStr)]

    async def send(self, request: Request) -> Reply:
        model, options = self._configured(request)
        try:
            message = await model.ainvoke(request.messages(), {"tags": TAGS, "run_name": request.stage}, **options)
        except Exception as error:  # a provider's errors share no base class; what is not recognised goes on up
            if failure := self._failure(error):
                raise failure from None
            raise
        return reply_in(message)

    async def aclose(self) -> None:
        """The model is the host's to close."""

    def _configured(self, request: Request) -> tuple[BaseChatModel, dict[str, Any]]:
        model, fields = self._model, type(self._model).model_fields
        # A host that streams its own graph would otherwise make every call of ours stream, at many times the CPU.
        options: dict[str, Any] = {} if getattr(model, "streaming", False) else {"stream": False}
        if cap_name := next((name for name in ("max_tokens", "max_output_tokens") if name in fields), None):
            options[cap_name] = request.max_tokens
        elif "num_predict" in fields:  # ChatOllama takes no cap with a call
            model = model.model_copy(update={"num_predict": request.max_tokens})
        if "root_async_client" in fields:
            # Its pool outlives this event loop. On the next, an idle connection would send a request and then fail.
            options["extra_headers"] = {"Connection": "close"}
        if "root_async_client" in fields and not getattr(model, "use_responses_api", False):
            # ChatOpenAI and its kin. Given as `response_format`, the SDK would parse the reply and raise on a cut one.
            extra = {"response_format": request.response_format()} if request.response_format() else {}
            options["extra_body"] = {**(getattr(model, "extra_body", None) or {}), **extra}
        return model, options

    def _failure(self, error: Exception) -> Failure | None:
        response = getattr(error, "response", None)
        statuses = (getattr(error, "status_code", 0), getattr(response, "status_code", 0), getattr(error, "code", 0))
        status = next((status for status in statuses if isinstance(status, int) and 400 <= status < 600), None)
        if status and not isinstance(error, exceptions.ContextOverflowError):
            return failure_from(status, str(error), getattr(response, "headers", None) or {}, self._secrets)
        if isinstance(error, RuntimeError) and str(error) == "Event loop is closed":
            return Failure("down", "its client holds a connection from an event loop that has ended")
        kind = next((KINDS[cls.__name__] for cls in type(error).__mro__ if cls.__name__ in KINDS), None)
        return Failure(kind, scrub(str(error), self._secrets)[:300] or type(error).__name__) if kind else None


def reply_in(message: AIMessage) -> Reply:
    counts: Any = message.usage_metadata or {}
    cached = counts.get("input_token_details", {}).get("cache_read") or 0
    reason = next(filter(None, map(message.response_metadata.get, FINISH_KEYS)), None)
    return Reply(
        str(message.text),
        "refused" if message.additional_kwargs.get("refusal") else finish_of(reason),
        Usage(1, counts.get("input_tokens", 0), cached, counts.get("output_tokens", 0)),
        counts.get("output_token_details", {}).get("reasoning") or 0,
    )
