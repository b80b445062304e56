import json
import random

from tutorgraph.tools.traces import cut


def any_json(chance, depth=0):
    kind = chance.randrange(4 if depth < 3 else 2)
    if kind < 2:
        return chance.choice([None, 1.5, True]) if kind else chance.choice('汉"\\\nx😀') * chance.randrange(900)
    items = [any_json(chance, depth + 1) for _ in range(chance.randrange(8))]
    return items if kind == 2 else {f"key{place}": item for place, item in enumerate(items)}


def test_json_stays_valid_and_within_the_limit():
    chance = random.Random(0)
    for _ in range(200):
        text, limit = json.dumps(any_json(chance), ensure_ascii=False), chance.randrange(1, 3000)
        short, was_cut = cut(text, limit)
        json.loads(short)
        assert len(short.encode()) <= limit
        assert was_cut == (short != text)


def test_long_strings_give_way_before_records_do():
    records = [{"id": f"CIT-1-{number:02}", "text": "word " * 5000} for number in range(20)]
    short, _ = cut(json.dumps(records))
    assert [record["id"] for record in json.loads(short)] == [record["id"] for record in records]
    assert len(short) > 45_000


def test_prose_is_cut_after_a_sentence_and_says_so():
    assert cut("潮汐每天两次。" * 100, 120) == ("潮汐每天两次。" * 5 + "…[cut]", True)
