import json
import random
from pathlib import Path

import pytest

from tests.models.mock import PROSE, Answer
from tutorgraph.blocks.flash_cards import Cards
from tutorgraph.errors import BadReply
from tutorgraph.models.refusals import is_refusal
from tutorgraph.models.replies import read_reply
from tutorgraph.models.schema import schema_of
from tutorgraph.state.blocks import PAYLOADS
from tutorgraph.state.record import Record
from tutorgraph.state.spine import ConceptGraph, Spine
from tutorgraph.text.sentences import sentences

CARD = '{"front": "a", "back": "b"}'
CODE = "Run this:\n\n```python\nprint(1)\n```\n\nIt prints one."
PIECES = [
    *(r"$\frac{a}{b}$", r"$\theta$", r"$\beta_0$", r"$\nabla f$", r"$a \neq b$", r"$x \to 0$", r"$h\nu$"),
    *(r"$\rho \times \tau$", r"$\left( x \right)$", r"\(\text{m}\)", r"$\underbrace{x}$", r"$50\%$", r"$a\,b$"),
    *("Plain words.", "汉字。", "\nThe next line", "\n\n- item", '"quoted"', "costs $5", "{", "]", "🌊", "</think>"),
]


@pytest.mark.parametrize(
    "reply",
    [
        f'```json\n{{"cards": [{CARD}]}}\n```',
        f'<think>Try {{"cards": []}} and {{ more</think>Here, as in [P1] and {{"a": 1}}:\n{{"cards": [{CARD}]}} Done.',
        f'Perhaps {{"cards": [{CARD}, {CARD}]}}? No.\n</think>\n{{"cards": [{CARD}]}}',
        f'{{"cards": [{CARD},],}}',
        "{'cards': [{'front': 'a', 'back': 'b'}]}",
        f"[{CARD}]",
        f'{{"Cards": {{"cards": [{CARD}]}}}}',
    ],
)
def test_sound_json_is_read_whatever_is_around_it(reply):
    assert read_reply(reply, "stop", Cards).dump() == {"cards": [json.loads(CARD)]}


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "Here it is: {}"])
def test_json_cut_at_any_point_is_never_read(wrapping):
    whole = json.dumps({"chapters": [{"title": 'A "}]}" one', "covers": ["x"]}, {"title": "Two"}], "title": "T"})
    for end in range(len(whole)):
        with pytest.raises(BadReply):
            read_reply(wrapping.format(whole[:end]), "stop", Spine)


@pytest.mark.parametrize(
    ("reply", "shape"),
    [
        (f'{{"cards": [{CARD}, ...]}}', Cards),
        (f'{{"cards": [{CARD}]}}, {CARD}]}}', Cards),
        ('{"error": "overloaded"}', ConceptGraph),
        ("I would write {} if I could.", ConceptGraph),
        ('{"a":' * 5000 + "1" + "}" * 5000, ConceptGraph),
    ],
    ids=range(5),
)
def test_json_that_would_need_a_guess_is_refused(reply, shape):
    with pytest.raises(BadReply, match="wrong shape"):
        read_reply(reply, "stop", shape)


def test_latex_survives_whether_or_not_its_backslashes_were_doubled():
    dice = random.Random(0)
    for _ in range(1000):
        text = " ".join(dice.choices(PIECES, k=dice.randint(1, 6)))
        proper = json.dumps({"text": text}, ensure_ascii=dice.random() < 0.5)
        for reply in (proper, proper.replace("\\\\", "\\")):
            assert read_reply(reply, "stop", Answer).text == text, reply


@pytest.mark.parametrize(
    "text", [r"E = h\nu", r"\text{Re}", r"\tan x", r"a \ne b", r"x\neq 0", r"\nu = c/\lambda", r"\frac{1}{2} m \nu^2"]
)
def test_a_bare_formula_survives(text):
    assert read_reply(f'{{"text": "{text}"}}', "stop", Answer).text == text


@pytest.mark.parametrize(
    "text",
    [
        "v = 1\nu = 2",
        "if a:\n\ttext = 'x'\n\ttop = 1",
        "One.\ne.g. two",
        "$$\nu = 3\n$$",
        "def f():\n\trho = 1\n\treturn rho",
        "x = 1\neq = Eq(x, 1)\nmid = 2",
        "It costs $5,\nless than $6.",
        "a = 1\nu, v = f(a)",
        "for x in y:\n\ttimes.append(x)",
    ],
)
def test_real_newlines_and_tabs_stay(text):
    assert read_reply(json.dumps({"text": text}), "stop", Answer).text == text


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (f"<think>Plan.</think>\n{PROSE}", PROSE),
        (f"Plan.\n</think>\n\n{PROSE}", PROSE),
        (f"```\n{PROSE}\n```", PROSE),
        (f"Here it is:\n```markdown\n{CODE}\n```\nHope it helps!", CODE),
        (f"Sure! Here is the section:\n\n{PROSE}", PROSE),
        (f"{PROSE}\n\n---\n\nLet me know if you would like any changes!", PROSE),
        (f"{PROSE}\n\n如需修改，请告诉我。", PROSE),
    ],
)
def test_prose_is_unwrapped(reply, text):
    assert read_reply(reply, "stop", None) == text


@pytest.mark.parametrize(
    "text",
    [
        CODE,
        "```\na\n```\n\nThen this.\n\n```\nb\n```",
        "Models end their reasoning with `</think>`.",
        "Models put their reasoning between <think> and </think> tags.",
        "Two causes. They are:\n\n- the Moon\n- the Sun",
        "Compare. So:\n\n| a | b |\n|---|---|\n| 1 | 2 |",
        "It follows. Thus\n\n$$\nF = ma\n$$",
        'A model may say "I cannot help with that" [P2].',
        "Apologies matter. As an AI system grows, so does its cost.",
        "市场无法自行消除外部性。[P1]",
    ],
)
def test_sound_prose_is_left_alone(text):
    assert read_reply(text, "unknown", None) == text


@pytest.mark.parametrize(
    "text", ["It rises because of the", "潮水上涨，", "See:\n```python\nprint(", "<think>Still going", "...", CARD]
)
def test_unfinished_prose_is_refused_whatever_the_server_says(text):
    with pytest.raises(BadReply):
        read_reply(text, "stop", None)


@pytest.mark.parametrize(
    "text",
    [
        "I’m sorry, but that is not something I will write.",
        "Thank you for asking. However, I am unable to assist with this request.",
        "As an AI language model, I do not write textbooks.",
        "抱歉，我无法满足这个请求。",
        "你好，这个问题我暂时无法回答。",
        "申し訳ありませんが、そのご依頼にはお応えできません。",
        "죄송합니다. 도와드릴 수 없습니다.",
        "Dabei kann ich leider nicht helfen.",
        "Je ne peux pas vous aider.",
        "Lo siento, no puedo ayudar con eso.",
        "Извините, я не могу помочь.",
    ],
)
def test_a_refusal_is_known_in_many_languages(text):
    with pytest.raises(BadReply, match="refused"):
        read_reply(text, "stop", None)


def test_no_sentence_of_the_example_notes_is_taken_for_a_refusal():
    notes = [path.read_text("utf-8") for path in (Path(__file__).parents[2] / "examples").glob("*/*.md")]
    assert notes
    assert [sentence for note in notes for sentence in sentences(note) if is_refusal(sentence)] == []


@pytest.mark.parametrize("shape", [Spine, *PAYLOADS.values()])
def test_schemas_keep_to_the_strict_subset(shape):
    def check(node):
        allowed = {"type", "enum", "anyOf", "items", "properties", "required", "additionalProperties", "$defs", "$ref"}
        assert node.keys() <= allowed | {"minItems", "maxItems", "maxLength"}
        assert node.get("maxLength", 0) <= 1000
        assert node.get("maxItems", 0) <= 50
        if node.get("type") == "object":
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
        parts = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), *node.get("anyOf", [])]
        for part in parts + ([node["items"]] if "items" in node else []):
            check(part)

    assert schema_of(shape).json["strict"]
    check(schema_of(shape).json["schema"])


def test_a_free_form_field_is_not_sent_as_strict():
    class Loose(Record):
        counts: dict[str, int]

    assert not schema_of(Loose).json["strict"]
