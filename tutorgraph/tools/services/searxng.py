"""A SearXNG server, through langchain-community. This is the only file that imports that package."""

import json
import re
import warnings
from functools import cache
from typing import Any

from tutorgraph.errors import ServiceError
from tutorgraph.tools.services.hits import WebHit
from tutorgraph.tools.services.service import Service, TryLater

SERVICE = Service("SearXNG", "TUTORGRAPH_SEARXNG_URL", "", interval=0.5)


@cache
def wrapper_class() -> Any:
    # A filter for this one message: catch_warnings() would swap the filters of every thread.
    warnings.filterwarnings("ignore", "`langchain-community` is being sunset", DeprecationWarning)
    from langchain_community.utilities.searx_search import SearxSearchWrapper

    return SearxSearchWrapper


def search(query: str, count: int) -> list[WebHit]:
    wrapper = wrapper_class()(searx_host=f"{SERVICE.address}/search", params={"language": "all"})
    wrapper.unsecure = False  # it turns certificate checks off for an http address, even after a redirect
    # A word that starts with one of these would choose an engine, a language or a redirect.
    words = re.sub(r"(?<!\S)[!:<]+", "", query)
    try:
        return [
            WebHit(url=hit["link"], title=hit["title"], summary=hit["snippet"]) for hit in wrapper.results(words, count)
        ]
    except KeyError:
        # The wrapper found no hits. It drops the list of failed engines, which tells an outage from no hits.
        reply = json.loads(SERVICE.request("/search", params={**wrapper.params, "q": words}))
    except ValueError as error:
        if len(error.args) != 2:
            raise
        raise refusal(error.args[1]) from None
    except OSError:
        raise ServiceError(f"it could not be reached (check {SERVICE.address_variable})") from None
    hits = [WebHit(url=hit["url"], title=hit["title"], summary=hit.get("content")) for hit in reply["results"]]
    if not hits and (failed := reply.get("unresponsive_engines")):
        raise ServiceError("its engines did not answer: " + ", ".join(f"{name} ({why})" for name, why in failed))
    return hits[:count]


def refusal(body: str) -> ServiceError:
    """The wrapper keeps only the body of an error, not its status."""
    if "Too Many Requests" in body:
        return TryLater("too many requests (its limiter allows few JSON searches)")
    if "Forbidden" in body:
        return ServiceError("it refuses JSON; add json to search.formats in its settings.yml")
    return ServiceError(f"it answered with an error ({' '.join(re.sub('<[^<>]*>', ' ', body[:2000]).split())[:200]})")
