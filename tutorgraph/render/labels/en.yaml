# Headings and sentences that code writes into a document
introduction: Introduction
conclusion: Conclusion
comparison: Comparison
thin_evidence: Little evidence was found on this topic, so this section is short.
separator: ", "
colon: ": "

# The overview
overview: How to read this book
overview_order: The chapters are meant to be read in order. The index below says what each one teaches, so you can skip what you already know.
overview_map: The concept map shows where each idea is taught. An arrow leads from an idea to one that builds on it.
overview_citations: A small number after a sentence is a citation. It leads to the words in the source that the sentence rests on. A † marks knowledge from beyond the sources.
concept_map: Concept map
chapter_index: Chapters
builds_on: Builds on
chapter_number: Chapter {number}

# What an output says about itself
notice_source_edition: "Source edition: no model was used. The words are those of the sources, and remain under their rights."
notice_evidence_brief: "Evidence brief: no model was used. It quotes the passages that best match the question, and draws no conclusions."
notice_partly_quoted: A model wrote parts of this. The other words are those of the sources, and remain under their rights.
notice_no_sources: Written by a model without sources. Nothing here has been checked against one.
notice_no_evidence: No evidence was found, so nothing here is cited.
notice_running: This is still being written. Finished parts can be read now.
notice_gaps: "These parts could not be written: {names}."
notice_topics: "These topics could not be researched: {names}."
notice_account: "Of this text, {parts}, and {last}."
share_quoted: "{share}% is the sources' own words"
share_supported: "{share}% is cited and borne out by its source"
share_explanation: "{share}% is explanation in which the checks found no error"
share_background: "{share}% is background from beyond the sources (marked †)"
share_doubtful: "{share}% is doubtful and marked so"
share_unchecked: "{share}% was not checked"
flag_background: "Background, from beyond the sources"
flag_wrong: "Probably wrong"
flag_unchecked: "not checked"
summary: "Summary"
notice_unused: "Sources not cited: {names}."
notice_retracted: "Retracted, yet cited: {names}."
and_more: and {count} more
gap: "This part could not be written: {name}."

# Blocks
role_key_idea: Key idea
role_insight: Insight
role_connection: Connection
role_common_pitfall: Common pitfall
answer: Answer
hint: Hint
illustrative: Illustrative values, not data
output: Output
no_output: Ran, and printed nothing
not_run: Not run

# Citations
references: References
plot_of: 'A plot of {curves}'
slide: 'slide {page}'
page: p. {page}
supported: Supported
unsupported: Not supported by this passage
unchecked: Not checked
doubtful: Not checked, and doubtful
abstract_only: abstract only
computation: computed
retracted: retracted
citation: Citation {number}

# The reader
contents: Contents
skip: Skip to the text
about: Sources and checks
start: Start reading
resume: Continue reading
previous: Previous
next: Next
objectives: What you will learn
minutes: "{count} min read"
coming: Coming
coming_chapter: This chapter is still being written. Reload the page in a while.
glossary: Glossary
topics: Topics researched
topic_pending: not researched
topic_researching: in progress
topic_completed: done
topic_failed: failed
search: Search
no_results: Nothing found
results: "Results: {count}"
theme: Light or dark
close: Close
copy: Copy
copied: Copied
bookmark: Bookmark
bookmarks: Bookmarks
progress: Your progress
chapters_read: "Chapters read: {done} of {total}"
weak_chapters: Worth another look
forget: Clear my progress
forget_confirm: Clear your answers, bookmarks and progress for this book?
correct: Correct.
incorrect: Not quite.
score: "{right} of {total} correct"
try_again: Try again
flip: Show answer
known: I knew it
missed: Ask me again
cards_left: "Cards left: {count}"
cards_done: You know all of these cards.
play: Play
pause: Pause
step: Step {number} of {total}
previous_step: Previous step
next_step: Next step
broken_formula: This formula could not be typeset
keys: "Keys: ← and → turn the page, / searches."
