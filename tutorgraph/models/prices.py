"""What a call costs, in US dollars: by TUTORGRAPH_PRICE, or else by the list that ships in genai-prices."""

import math
import os
from collections.abc import Callable

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.errors import InputError
from tutorgraph.models.address import parse_address, shown

Price = Callable[[Usage, int], float]  # given how many of the input tokens were written to the cache
WRITE_RATE = 1.25  # of the input price, at OpenAI and Anthropic
HOW = "Set TUTORGRAPH_PRICE to its US dollars per million tokens, as INPUT,OUTPUT[,CACHED[,WRITTEN]] (0.15,0.6)"


def check_money_cap(model: str, base_url: str | None) -> None:
    if not price_of(model, shown(parse_address(base_url))):
        raise InputError(no_price(model))


def no_price(model: str) -> str:
    return f"No price is known for the model {model}, so --max-cost cannot be kept. {HOW}, or use --max-tokens."


def price_of(model: str, address: str | None, *, listed: bool = True) -> Price | None:
    given = os.environ.get("TUTORGRAPH_PRICE")
    return given_price(given) if given else listed_price(model, address) if listed else None


def given_price(text: str) -> Price:
    try:
        rates = [float(part) for part in text.split(",")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 3, 4) or not all(0 <= rate < math.inf for rate in rates):
        raise InputError(f"TUTORGRAPH_PRICE is {text!r}, which is not a price. {HOW}.")
    fresh, output, cached, written = [*rates, *(rates[0], rates[0] * WRITE_RATE)[len(rates) - 2 :]]

    def price(usage: Usage, cache_writes: int) -> float:
        plain = usage.input_tokens - usage.cached_tokens - cache_writes
        read = fresh * plain + cached * usage.cached_tokens + written * cache_writes
        return (read + output * usage.output_tokens) / 1e6

    return price


def charges_for_cache_writes(price: Price) -> bool:
    """Such models cache only up to a mark. TUTORGRAPH_PRICE cannot tell, since it has a default for writes."""
    prompt = Usage(input_tokens=2000)
    return not os.environ.get("TUTORGRAPH_PRICE") and price(prompt, 2000) > price(prompt, 0)


def listed_price(model: str, address: str | None) -> Price | None:
    import genai_prices

    def at(url: str | None) -> Price:
        def price(usage: Usage, cache_writes: int) -> float:
            counts = genai_prices.Usage(
                input_tokens=usage.input_tokens,
                cache_read_tokens=usage.cached_tokens,
                cache_write_tokens=cache_writes,
                output_tokens=usage.output_tokens,
            )
            return float(genai_prices.calc_price(counts, model, provider_api_url=url).total_price)

        return price

    # At an address that is not listed, such as a proxy's, the maker's price is the best guess.
    for price in (at(address), at(None)):
        try:
            if price(Usage(input_tokens=1000, output_tokens=1000), 0) or model.endswith(":free"):
                return price
        except LookupError:
            continue
    return None
