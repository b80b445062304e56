import pytest

from tutorgraph.sources.staff import is_staff_name, is_staff_text

PROSE = "High water comes about fifty minutes later each day."
WORKED = "# Question 1\n\nThe answer is 08:40.\n\n# Question 2\n\nEight times as strong."


def is_held_back(name, text=PROSE, title="", neighbours=()):
    return is_staff_name(name) or is_staff_text(name, title, text, neighbours)


@pytest.mark.parametrize(
    "name",
    """exam-solutions.md exams/tides.md exam2.pdf Midterm_2023.docx stat451-final-exam.tex hw3_solutions.pdf PS4-key.pdf
    week1/answers.md AnswerKey.docx quiz2-answers.md solutions/week1.md solutions-to-homework-3.md marking-scheme.md
    gradebook.xlsx class_list.csv roster.md marks.md grades/spring.md instructors/tips.md private/ideas.md test1.md
    lab5.soln.md past-papers/2019.pdf project-rubric.md instructor-notes.md hw2-regression-solutions.md
    期末试卷A卷.pdf 2021-2022学年期中考试.docx 第三章习题答案.md 作业2参考答案.md 答案/第一章.md
    成绩单.xlsx 学生名单.csv 花名册.md 评分标准.md 高数试题（一）.pdf 第2次作业解答.md
    程序设计（A卷）.docx 选择题库(上册)/第1章.md""".split(),  # noqa: SIM905
)
def test_a_name_or_a_folder_holds_a_file_back(name):
    assert is_held_back(name)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Examination solutions", PROSE),
        ("Tides", f"For markers only. {PROSE}"),
        ("Tides", f"Do not distribute to students.\n\n{PROSE}"),
        ("Paper 2", f"Time allowed: 2 hours. Answer all questions.\n\n{WORKED}"),
        ("Tides", f"{WORKED} Award two marks. Deduct one mark for the wrong unit."),
        ("Week 3", "1. B\n2. C\n3. A\n4. D\n5. A\n6. B"),
        ("Group A", "| Name | Student ID | Grade |\n|---|---|---|\n| Aa | 101 | B |\n| Bb | 102 | A |"),
        ("潮汐", "考试时间：120分钟，闭卷。\n\n一、选择题\n\n潮汐的成因。\n\n二、简答题\n\n说明大潮。"),
        ("潮汐", "仅供教师使用。大潮出现在朔望。"),
        ("一班", "| 学号 | 姓名 | 成绩 |\n|---|---|---|\n| 1 | 甲 | 90 |"),
        ("第三章 参考答案", "大潮出现在朔望。"),
    ],
)
def test_content_holds_a_file_back_whatever_its_name(title, text):
    assert is_held_back("notes/doc7.md", text, title)


def test_solutions_to_a_topic_are_known_by_their_form_or_by_the_sheet_beside_them():
    assert is_held_back("tides-solutions.md", WORKED)
    assert is_held_back("tides-solutions.md", "1. At 08:40.\n2. Eight times.")
    assert is_held_back("tides-solutions.md", neighbours={"tides", "tides-solutions"})
    assert is_held_back("solutions.md", "# Problem 1\n\nThe solute is salt, and a solution of it conducts.")


@pytest.mark.parametrize(
    ("name", "title", "text"),
    [
        ("03-solutions-and-mixtures.md", "Solutions and mixtures", "Salt water is one.\n\n1. Why?\n2. How much?"),
        ("05-solutions.md", "Solutions", "A solute dissolves in a solvent.\n\nExample 1\n\nSolution: 2 mol."),
        ("solutions/molarity.md", "Molarity", "Molarity is the moles of solute in a litre."),
        ("buffer-solutions.md", "Buffer solutions", "A buffer resists a change in pH."),
        ("series-solutions.tex", "Series solutions", "1. Assume a solution in powers of x.\n2. Match the terms."),
        ("climate-solutions.md", "Climate solutions", "Wind and sun are now the cheapest power."),
        ("hypothesis-tests.md", "Hypothesis tests", "1. State the null.\n2. Choose a level."),
        ("07-tests.md", "Tests", "Each test checks one behaviour of a function."),
        ("key-exchange.md", "Key exchange", "Two parties agree on a secret in public."),
        ("04-keys.md", "Keys", "A key picks out one row of a table."),
        ("physical-examination.md", "Physical examination", "1. Inspect.\n2. Palpate.\n3. Percuss."),
        ("eye-exam.md", "The eye exam", "Begin with acuity."),
        ("marks-and-channels.md", "Marks and channels", "Points, lines and areas show items."),
        ("midterm-elections.md", "Midterm elections", "The president's party usually loses seats."),
        ("exam-review.md", "Review for the exam", "Go over springs and neaps."),
        ("question-answering.md", "Question answering", "A reader picks the span that answers."),
        ("01-staff.md", "The staff", "Notes sit on five lines."),
        ("private-law.md", "Private law", "Contracts bind those who make them."),
        ("tumour-grading.md", "Tumour grading", "Cells are ranked by how abnormal they look."),
        ("homework2.md", "Homework 2", "Problem 1 (10 points) Find the range.\n\nProblem 2 (5 points) And the period."),
        ("syllabus.md", "Syllabus", "The exam is closed book. The time allowed is two hours."),
        ("joins.md", "Joins", f"{PROSE * 3}\n\n| name | grade |\n|---|---|\n| Aa | B |"),
        ("溶液.md", "溶液与混合物", "溶质溶解在溶剂中。"),
        ("假设检验.md", "假设检验", "先写出原假设。"),
        ("科举考试制度.md", "科举考试", "科举始于隋代。"),
        ("答案抽取.md", "答案抽取", "模型从段落中选出片段。"),
        ("体格检查.md", "体格检查", "先视诊，再触诊。"),
        ("期末复习.md", "期末复习", "回顾大潮与小潮。"),
        ("3 卷积.md", "卷积", "核在图像上滑动。"),
        ("黑名单.md", "黑名单与白名单", "防火墙按地址过滤。"),
    ],
)
def test_lessons_survive(name, title, text):
    assert not is_held_back(name, text, title)
