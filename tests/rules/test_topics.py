import pytest

from tutorgraph.state.options import ResearchOptions
from tutorgraph.state.topics import preset, same_topic


@pytest.mark.parametrize(
    "titles",
    [
        ("History of transformers", "Transformer history"),
        ("Neural network optimisation", "Optimization of neural networks"),
        ("Attention mechanisms", "An overview of the attention mechanism"),
        ("Back-propagation", "Backpropagation"),
        ("Gradient descent", "Gradeint descent"),
        ("注意力机制的原理", "注意力机制原理"),
    ],
)
def test_rewordings_are_duplicates(titles):
    assert same_topic(*titles)
    assert same_topic(*reversed(titles))


@pytest.mark.parametrize(
    "titles",
    [
        ("Supervised learning", "Unsupervised learning"),
        ("Supervised learning methods", "Semi-supervised learning methods"),
        ("GPT-3 architecture", "GPT-4 architecture"),
        ("监督学习", "无监督学习"),
        ("Principles of microeconomics", "Principles of macroeconomics"),
        ("Type I errors in trials", "Type II errors in trials"),
        ("Vitamin A deficiency", "Vitamin D deficiency"),
        ("Transformer 的编码器结构", "Transformer 的解码器结构"),
    ],
)
def test_a_small_difference_can_make_another_topic(titles):
    assert not same_topic(*titles)
    assert not same_topic(*reversed(titles))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"depth": "quick"}, (1, 1, 2, 2)),
        ({"depth": "standard"}, (3, 1, 5, 4)),
        ({"depth": "standard", "mode": "notes", "parallel": 2}, (3, 2, 5, 3)),
        ({"depth": "deep", "mode": "learning_path"}, (5, 3, 8, 6)),
        ({"depth": "deep", "mode": "comparison"}, (5, 3, 8, 4)),
        ({"depth": "manual"}, (3, 1, 5, 3)),
        ({"depth": "manual", "manual_subtopics": 4, "manual_max_iterations": 7}, (7, 3, 6, 4)),
    ],
)
def test_depth_presets(options, expected):
    assert preset(ResearchOptions(**options)) == expected
