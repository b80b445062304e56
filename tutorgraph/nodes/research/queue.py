"""The queue, worked through in waves. What a wave appends joins a later one."""

from langgraph.types import Send

from tutorgraph.nodes.writing import working_document
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.document import Report
from tutorgraph.state.threads import ResearchState, TopicJob, Update, replace_with
from tutorgraph.state.topics import Subtopic, enqueue, preset, refusal


def requeue(state: ResearchState, session: Session) -> Update:
    """For a change: a retry takes up the failed topics, and a section added to the plan is a new topic."""
    report = working_document(state)
    assert isinstance(report, Report) and state.task
    for topic in report.topics:
        if topic.status == "failed" and state.task.action == "retry":
            topic.status, topic.problem, report.notices = "pending", "", []
    for chapter in (chapter for chapter in report.chapters if not chapter.blocks):
        chapter.id = enqueue(report.topics, Subtopic(title=chapter.title, overview=chapter.summary)).id
    return {"queue": [topic.dump() for topic in report.topics], "work": report.dump(), "researched": {}}


async def next_wave(state: ResearchState, session: Session) -> Update:
    """Takes in the last wave in the queue's order, so that the result does not depend on which topic was quickest."""
    results, limits = {result.topic.id: result for result in state.wave}, preset(state.run)
    queue = [(results[topic.id].topic if topic.id in results else topic).model_copy() for topic in state.queue]
    for result in [results[topic.id] for topic in queue if topic.id in results]:
        for problem in result.problems:
            warn(problem)
        if result.topic.problem:
            warn(f"The topic '{result.topic.title}' failed. {result.topic.problem}")
        for item in result.appended:
            if refusal(item.title, [topic.title for topic in queue], limits.cap):
                emit({"event": "topic_refused", "topic": result.topic.id, "title": item.title})
            else:
                emit(
                    {"event": "topic_appended", "topic": enqueue(queue, item, result.topic.id).id, "title": item.title}
                )
    for topic in [topic for topic in queue if topic.status == "pending"][: limits.parallel]:
        topic.status = "researching"
    researched = {name: result.dump() for name, result in (state.researched | results).items()}
    return {"queue": [topic.dump() for topic in queue], "researched": researched, "wave": replace_with([])}


def each_topic(state: ResearchState) -> list[Send] | str:
    titles = [topic.title for topic in state.queue]
    jobs = [
        TopicJob(run=state.run, topic=topic, subject=state.subject, queued=titles, attempt=state.changes)
        for topic in state.queue
        if topic.status == "researching"
    ]
    has_evidence = any(topic.status == "completed" for topic in state.queue)
    return [Send("topic", job.dump()) for job in jobs] or ("queue empty" if has_evidence else "no evidence")
