import random

import pytest

from tutorgraph.checks.quotes import best_quote
from tutorgraph.checks.support import check_support
from tutorgraph.text.numbers import numbers
from tutorgraph.text.sentences import sentences

ENGLISH = (
    "The harbour at Brest has kept tide records since 1846. Laplace explained the lag of the tides in 1776. "
    "Friction in shallow seas **does not** change the period of the tide. "
    "A wider channel increases the flow by 12.5 percent, or 2 million litres. The survey used twenty-four gauges."
)
CHINESE = (
    "卷积层通过共享权重来减少参数的数量。LeNet由两个卷积层和三个全连接层组成，发表于1998年。"
    "汇聚层不包含可学习的参数。更大的步幅会降低输出的分辨率。训练集有6万张图像。"
)


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("Tide records have been kept at the harbour of Brest since 1846 [P3].", ENGLISH),
        ("In 1776, Laplace explained why the tides lag.[^b3f1c2d4-9a0e]", ENGLISH),
        ("The period of the tide isn't changed by friction in shallow seas.", ENGLISH),
        ("The flow rises by 12.5% in a wider channel.", ENGLISH),
        ("A wider channel increases the flow by 2,000,000 litres.", ENGLISH),
        ("The survey used 24 gauges.", ENGLISH),
        ("Shallow seas have friction.", ENGLISH),
        ("共享权重使卷积层的参数数量减少。", CHINESE),
        ("1998年发表的LeNet包含3个全连接层。[CIT-1-01]", CHINESE),
        ("汇聚层没有可学习的参数。", CHINESE),
        ("训练集包含60000张图像。", CHINESE),
    ],
)
def test_a_restatement_passes(claim, passage):
    assert check_support(claim, passage)


@pytest.mark.parametrize(
    ("passage", "place", "old", "new"),
    [
        (ENGLISH, 0, "1846", "1847"),
        (ENGLISH, 0, "1846", "1776"),
        (ENGLISH, 0, "Brest", "Calais"),
        (ENGLISH, 0, "has kept", "has never kept"),
        (ENGLISH, 1, "Laplace", "Newton"),
        (ENGLISH, 2, "**does not** change", "changes"),
        (ENGLISH, 3, "increases", "reduces"),
        (ENGLISH, 3, "million", "billion"),
        (ENGLISH, 3, "12.5", "2.5"),
        (ENGLISH, 3, "12.5", "-12.5"),
        (ENGLISH, 4, "twenty-four", "twenty"),
        (CHINESE, 0, "减少", "增加"),
        (CHINESE, 1, "三个", "五个"),
        (CHINESE, 1, "两个", "三个"),
        (CHINESE, 1, "1998", "1989"),
        (CHINESE, 1, "LeNet", "AlexNet"),
        (CHINESE, 2, "不包含", "包含"),
        (CHINESE, 3, "会降低", "不会降低"),
        (CHINESE, 4, "6万", "6千"),
    ],
)
def test_one_changed_fact_is_caught(passage, place, old, new):
    assert not check_support(sentences(passage)[place].replace(old, new), passage)


@pytest.mark.parametrize("claim", ["", " [P1]", "Whales follow the tide to feed on krill.", "循环网络擅长处理长序列。"])
def test_a_claim_that_the_passage_does_not_make_fails(claim):
    assert not any(check_support(claim, passage) for passage in (ENGLISH, CHINESE, ""))


def test_a_copied_sentence_always_passes_and_is_its_own_quote():
    chance = random.Random(0)
    words = ["not", "no", "It", "Brest", "is", "12", "3.5", "more", "less", "tide,", "$x_1$", "不是", "三个", "[2]"]
    for _ in range(300):
        passage = " ".join(f"A {' '.join(chance.choices(words, k=6))}{chance.choice('.?。')}" for _ in range(4))
        for sentence in sentences(passage):
            assert check_support(sentence, passage)
            assert sentence in best_quote(sentence, passage)


def test_the_quote_is_the_shortest_run_that_bears_the_claim_out():
    assert best_quote("Friction does not change the period.", ENGLISH) == sentences(ENGLISH)[2]
    assert best_quote("Laplace explained the lag before Brest kept records.", ENGLISH) == " ".join(
        sentences(ENGLISH)[:2]
    )
    assert best_quote("更大的步幅会降低分辨率。", CHINESE) == "更大的步幅会降低输出的分辨率。"
    assert best_quote("Pooling has no parameters.", CHINESE) == CHINESE


def test_numbers_are_read_however_they_are_written():
    text = "1,234.5 or .5, forty-two, 3 billion, 3-4, −7, 一九九八, 十五, 三百零二, 两万五千, 一亿二千万, 1.5万"
    expected = [1234.5, 0.5, 42, 3e9, 3, 4, -7, 1998, 15, 302, 25_000, 1.2e8, 15_000]
    assert [number.value for number in numbers(text)] == expected
