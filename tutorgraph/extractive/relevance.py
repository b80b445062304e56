"""What the subject that a user names says about which material to use."""

import re

from tutorgraph.extractive.grouping import chapters_of
from tutorgraph.extractive.similarity import Key, key_of
from tutorgraph.extractive.titles import chapter_titles
from tutorgraph.extractive.topics import Topic, folder_tree

# These words describe the book that is wanted, not its subject.
PACKAGING = re.compile(
    r"(?i)\b(?:for|aimed at) .*|\b(?:an?|write|make|short|brief|gentle|intro\w*|(?:text)?book|course|guide|notes|primer"
    r"|basics|fundamentals|principles|overview|only|just|focus\w*|please|chapters?|methods|algorithms)\b"
    r"|面向.*|一本|关于|入门|教材|教程|讲义|基础|简介|导论|只讲|算法"
)


def subjects(about: str) -> list[Key]:
    pieces = re.split(r"[,;:，；：、和与及]|\band\b", PACKAGING.sub(" ", about))
    return [key for piece in pieces if (key := key_of(piece))]


def narrowed(files: list[Topic], about: str, language: str) -> list[Topic]:
    """Leaves files out only when the subject is clearly one part of the material.

    That is: each thing named is in some chapter's title, and is mostly spoken of there. The first chapter does not
    count by itself, since "What is economics?" names the subject of the whole folder.
    """
    wanted = subjects(about)
    if not wanted or len(files) < 3:
        return files
    chapters = chapters_of(folder_tree(files))
    titles = [set(key_of(title)) for title in chapter_titles(chapters, language)]
    kept: list[Topic] = []
    for subject in wanted:
        named = [chapter for chapter, title in zip(chapters, titles, strict=True) if title >= set(subject)]
        mentions = {chapter: min(chapter.counts[term] for term in subject) for chapter in chapters}
        if sum(mentions[chapter] for chapter in named) <= 0.6 * sum(mentions.values()):
            return files
        kept += named
    sources = {passage.source for chapter in kept for passage in chapter.passages}
    return files if all(chapter is chapters[0] for chapter in kept) else [f for f in files if f.name in sources]
