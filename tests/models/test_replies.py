import json
import random
from pathlib import Path

import pytest

from tests.models.mock import PROSE, Answer
from tutorgraph.blocks.flash_cards import Cards
from tutorgraph.blocks.registry import BLOCK_TYPES
from tutorgraph.errors import BadReply
from tutorgraph.models.refusals import is_refusal
from tutorgraph.models.replies import read_reply
from tutorgraph.models.schema import schema_of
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


class Listing(Record):
    code: str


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
    ],
)
def test_prose_is_unwrapped(reply, text):
    assert read_reply(reply, "stop", None) == text


SOUND = [
    # Fences
    CODE,
    "```\na\n```\n\nThen this [P1].\n\n```\nb\n```",
    "```markdown\n# a\n```\n\nThat is a heading [P1].\n\n```markdown\n- b\n```",
    "A heading is written like this:\n```markdown\n# Springs and neaps, and why they differ\n```\nIt is large.",
    "```text\nERROR 42: the disk is full\n```",
    '```json\n{"name": "tide"}\n```\n\nThis object has one key [P1].',
    "````markdown\n```python\nx = 1\n```\n````\n\nThe outer fence is longer [P1].",
    "    x = 1\n    y = 2\n\nBoth are integers.",
    'Our tag is `<task name="a">`, in code.',
    # Reasoning tags
    "Models end their reasoning with `</think>`.",
    "Models put their reasoning between <think> and </think> tags.",
    "A reply may hold only </think> and no opening tag.",
    "模型用</think>结束推理。",
    "A reply looks like this:\n\n~~~\nPlan.\n</think>\nAnswer.\n~~~",
    "A prompt in XML:\n\n```xml\n<reasoning>\nWhy.\n</reasoning>\n```",
    # Openings and endings that a chat also has
    "Of course, there are three cases:\n\n- solid\n- liquid\n- gas",
    "好的，坏的和中性的突变有三类：\n\n- 有利\n- 有害\n- 中性",
    "Close a business letter politely.\n\nPlease let me know if you have any questions.",
    "请假条常这样结尾。\n\n如有不便，请告诉我。",
    "Two causes. They are:\n\n- the Moon\n- the Sun",
    "Ask first. Consider:\n\n- your goal\n- the data you work with",
    "Gates come in kinds. Two are:\n\n1. logical and\n2. exclusive or",
    "Frost wrote it. It runs:\n\n> And miles to go before I sleep,",
    "李白写道。\n\n> 床前明月光，",
    "Compare. So:\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "It follows. Thus\n\n$$\nF = ma\n$$",
    "Quoth the Raven, Nevermore. " * 30 + "So it ends.",
    # Words that a refusal also has
    "World War I cannot be explained by one cause.",
    "Elizabeth I cannot answer for her father's debts.",
    "I cannot doubt that I exist.",
    "I cannot help thinking that Hume was right.",
    "Photosystem I cannot provide electrons without light.",
    "I cannot provide a proof here, wrote Fermat, for the margin is too narrow [P1].",
    'A model may say "I cannot help with that".',
    "> I'm sorry, Dave. I'm afraid I can't do that.",
    "Sorry, like please, softens a request.",
    "Apologies matter. As an AI system grows, so does its cost.",
    "Lo siento means that one is sorry, and no puedo that one cannot.",
    "Je ne peux pas is the negative of je peux.",
    "自我无法完全控制本我。",
    "超我无法满足本我的要求。",
    "我不能怀疑我的存在。",
    "对不起，是最常用的道歉语。",
    "市场无法自行消除外部性。[P1]",
]


@pytest.mark.parametrize("text", SOUND, ids=range(len(SOUND)))
def test_sound_prose_is_left_alone(text):
    assert read_reply(text, "stop", None) == read_reply(text, "unknown", None) == text


def test_code_and_formulas_come_through_byte_for_byte():
    listings = ["df$a\ni <- df$b", "x = 1\nu^2\n\ttheta", 'r"[^0-9]\\n"', "</think>\nSure!", "a,\n\n\n  b ", "$x\ne$"]
    verbatim = [*(f"```r\n{code}\n```" for code in listings), "`a\\tb`", r"$\nu \to \frac12$", "$$\nu = \\theta\n$$"]
    dice = random.Random(0)
    for _ in range(300):
        text = "\n\n".join(dice.choices([*verbatim, PROSE, "潮水上涨。"], k=dice.randint(1, 5)))
        assert read_reply(text, "stop", None) == read_reply(f"<think>Hm.</think>{text}", "stop", None) == text
        assert read_reply(json.dumps({"text": text}), "stop", Answer).text == text
    for code in listings:
        assert read_reply(json.dumps({"code": code}), "stop", Listing).code == code


@pytest.mark.parametrize("text", ["See:\n```python\nprint(", "<think>Still going", "...", CARD])
def test_what_is_no_text_is_refused_whatever_the_server_says(text):
    with pytest.raises(BadReply):
        read_reply(text, "stop", None, confirmed=True)


@pytest.mark.parametrize(
    ("text", "finish"), [("It rises because of the", "stop"), ("潮水上涨，", "stop"), ("It ris", "unknown")]
)
def test_an_odd_ending_is_queried_once_unless_the_cap_explains_it(text, finish):
    with pytest.raises(BadReply, match="cut off"):
        read_reply(text, finish, None)
    assert read_reply(text, finish, None, confirmed=True) == text
    with pytest.raises(BadReply, match="cut off"):
        read_reply(text, "capped", None, confirmed=True)


def test_a_long_refusal_is_known_by_how_much_was_asked_for():
    with pytest.raises(BadReply, match="refused"):
        read_reply("I can't help with that. " + "You might ask a teacher instead. " * 30, "stop", None, words=1200)


@pytest.mark.parametrize(
    "text",
    [
        "I’m sorry, but that is not something I will write.",
        "Thank you for asking. However, I am unable to assist with this request.",
        "As an AI language model, I do not write textbooks.",
        "I'm sorry, I can't help with that.",
        "Sorry, I cannot write that.",
        "## Tides\n\nI cannot fulfill this request.",
        "作为一个人工智能语言模型，我还没学习如何回答这个问题。",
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


@pytest.mark.parametrize("shape", [Spine, *(kind for kind in BLOCK_TYPES.values() if not kind.is_prose)])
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
