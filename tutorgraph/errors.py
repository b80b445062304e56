"""The failures that a user can act on. Each message names the cause and, where there is one, the remedy."""


class InputError(ValueError):
    """Bad arguments or input, refused before anything is paid for."""


class RunFailed(Exception):
    """Nothing usable could be made or saved."""


class Paused(Exception):
    """The model cannot be used for now (key, credit, outage or budget); the run can go on later."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class BadReply(Exception):
    """A reply that must not be used. The message is sent to the model when it is asked again."""


class CallFailed(Exception):
    """No usable reply came within the allowed attempts."""


class PicturesRefused(CallFailed):
    """The model takes no pictures, so no call with one can succeed."""


class ServiceError(Exception):
    """An outside service failed, which is not the same as finding nothing."""
