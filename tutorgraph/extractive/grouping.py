"""Cuts the tree of topics into a given number of chapters, or into as many as it falls into."""

import heapq
import math
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median

from tutorgraph.extractive.ordering import authors_order, teaching_order
from tutorgraph.extractive.similarity import Vector, blend, cosine, vectors
from tutorgraph.extractive.topics import Topic, group

MOST_CHAPTERS = 40  # unless more are asked for
LONGEST_CHAPTER = 40_000  # words
NEIGHBOURS = 8


def chapters_of(topics: list[Topic], count: int | None = None) -> list[Topic]:
    """In teaching order. There are fewer than `count` only when the passages run out."""
    chapters = natural_chapters(topics)
    count = count or min(len(chapters), MOST_CHAPTERS)
    if count < len(chapters) <= len(topics) and not (authors_order(topics) or any(topic.members for topic in topics)):
        chapters = teaching_order(merge(topics, count, adjacent=False))  # loose files have no neighbours to keep
    return [in_order(chapter) for chapter in fit(chapters, count)]


def natural_chapters(topics: list[Topic]) -> list[Topic]:
    if len(topics) == 1:
        parts = topics[0].parts
        return natural_chapters(parts) if natural_count(parts) > 1 else topics
    merged = teaching_order(merge(topics, natural_count(topics), adjacent=authors_order(topics)))
    usual = median(sorted(map(size, merged))[:-1] or [LONGEST_CHAPTER])
    chapters = []
    for topic in merged:
        too_long = topic.words > min(LONGEST_CHAPTER, max(15_000, 5 * usual))
        chapters += natural_chapters([topic]) if too_long and topic.title else [topic]
    return chapters


def size(topic: Topic) -> int:
    return topic.words


def natural_count(topics: list[Topic]) -> int:
    if not topics:
        return 0
    words = sum(map(size, topics))
    if not any(topic.title or topic.name for topic in topics):
        return max(1, min(len(topics), round(math.sqrt(words / 400))))
    floor = median(map(size, topics)) / 5
    count = sum(topic.words >= floor and bool(topic.title or topic.name) for topic in topics)
    if not topics[0].name:
        count = min(
            count, words // (300 if count <= 14 else 600)
        )  # slides and short notes have many headings over little text
    substantial = words > 1000 * count and (authors_order(topics) or any(topic.members for topic in topics))
    return max(1, count if count <= (MOST_CHAPTERS if substantial else 14) else round(1.5 * math.sqrt(count)))


def fit(topics: list[Topic], count: int) -> list[Topic]:
    """Join neighbours, or divide the longest, until there are `count`."""
    if len(topics) >= count:
        return merge(topics, count, adjacent=True)
    shares = [1] * len(topics)
    for _ in range(count - len(topics)):
        if divisible := [index for index, topic in enumerate(topics) if shares[index] < len(topic.passages)]:
            shares[max(divisible, key=lambda index: topics[index].words / (shares[index] + 0.5))] += 1
    return [piece for topic, share in zip(topics, shares, strict=True) for piece in divide(topic, share)]


def divide(topic: Topic, count: int) -> list[Topic]:
    """The first piece keeps the topic's title, unless it is a single part with its own."""
    if count == 1:
        return [topic]
    parts = teaching_order(topic.parts)
    # A few opening lines are no chapter: they go with what they introduce.
    brief = parts[0].words < topic.words / count / 4 and len(topic.passages) - len(parts[0].passages) >= count
    first, *rest = fit(parts[brief:], count)
    first = group([parts[0], first]) if brief else first
    return [first if first.title else replace(first, title=topic.title, name=topic.name), *rest]


def merge(topics: list[Topic], count: int, *, adjacent: bool) -> list[Topic]:
    """Ward's clustering over likely pairs only: small and similar topics join first."""
    if len(topics) <= count:
        return topics
    profiles = dict(enumerate(vectors([topic.counts for topic in topics])))
    members = {index: [index] for index in profiles}
    weights = {index: topic.words + 1 for index, topic in enumerate(topics)}
    links: dict[int, set[int]] = defaultdict(set)
    for one, other in [*pairwise(profiles), *([] if adjacent else alike(profiles))]:
        links[one].add(other)
        links[other].add(one)

    def offer(one: int, other: int) -> tuple[float, int, int]:
        weight = weights[one] * weights[other] / (weights[one] + weights[other])
        return math.sqrt(weight) / (0.03 + cosine(profiles[one], profiles[other])), one, other

    queue = sorted(offer(one, other) for one in profiles for other in links[one] if one < other)
    new = len(topics)
    while len(members) > count:
        _, one, other = heapq.heappop(queue)
        if one in members and other in members:
            members[new] = members.pop(one) + members.pop(other)
            weights[new] = weights[one] + weights[other]
            profiles[new] = blend(profiles[one], profiles[other], weights[one] / weights[new])
            links[new] = {index for index in links.pop(one) | links.pop(other) if index in members}
            for neighbour in links[new]:
                links[neighbour].add(new)
                heapq.heappush(queue, offer(neighbour, new))
            new += 1
    return [group([topics[index] for index in indexes]) for indexes in sorted(map(sorted, members.values()))]


def alike(profiles: dict[int, Vector]) -> list[tuple[int, int]]:
    """Each topic's nearest few, found through the topics in which each of its main terms weighs most."""
    holders: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for index, profile in profiles.items():
        for term, weight in profile.items():
            holders[term].append((weight, index))
    leaders = {term: heapq.nlargest(NEIGHBOURS, found) for term, found in holders.items()}
    pairs = []
    for index, profile in profiles.items():
        scores: dict[int, float] = defaultdict(float)
        for term, weight in profile.items():
            for theirs, other in leaders[term]:
                scores[other] += weight * theirs
        scores.pop(index, None)
        pairs += [(index, other) for other in heapq.nlargest(NEIGHBOURS, scores, key=scores.__getitem__)]
    return pairs


def in_order(topic: Topic) -> Topic:
    if not topic.members:
        return topic
    members = [in_order(member) for member in topic.members]
    return group(teaching_order(members), topic.title, topic.name)
