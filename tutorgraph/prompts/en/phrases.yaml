# Pieces that code chooses among, and puts into the other prompts.
words: about $amount words
characters: about $amount characters
no_sources: There are no sources. Rely on well-established knowledge, and cite nothing, whatever the task says.
untitled: Begin with a line "## " and a heading that names its subject.
attempt: This is attempt $number. An earlier one could not be used.
instruction: "Here is its present text:\n$text\n\nWrite it again in full, with its citations, changing what this asks for and keeping the rest, even if the length changes: $instruction"
redo: "Here is your draft:\n$text\n\nGive it again in full, with these faults mended:\n$faults"
replace: "They take the place of items that had these faults:\n$faults\nThese other items stay, so do not repeat them: $staying"
changed: The sources have changed. These passages are new or edited, so bring the draft into line with them, adding what belongs here, and drop what they contradict - $labels
thin: The evidence is thin, so write only what it supports.
last_round: You may ask nothing more now.
search_language: Write rag queries in $source_language, the language of the sources.
up_to: up to $count
exactly: exactly $count
default_queries: overview and definition; core mechanisms and theory; examples and cases; pitfalls and edge cases; applications; comparisons and history
tool_rag: "rag: keyword search in the user's documents. The query is a few words that they would use."
tool_web_search: "web_search: searches the web and reads the top pages. The query is a few key words."
tool_paper_search: "paper_search: searches scholarly papers. The query is a few technical terms, in English."
tool_code_execution: "code_execution: the query is a Python program that prints a calculation on figures you have found. $sandbox"
decompose_report: Order them so that each gives the background for the next.
decompose_notes: These are study notes, so make each subtopic one group of ideas to learn.
decompose_comparison: This is a comparison, so make each subtopic one criterion on which all the things are compared.
decompose_learning_path: This is a learning path, so make the subtopics its stages, from first to last.
free_sections: about $count and at most $most, in the order of the argument. They need not be the researchers' topics. Begin with what a reader needs in order to follow the rest, if anything, and give parallel subjects a parallel treatment.
fixed_sections: "exactly these, in this order and with these titles: $titles"
conclude_notes: Close with what stays uncertain or disputed.
conclude_learning_path: Close with what the path leaves uncertain or does not cover.
role_notes: These are study notes. Define each key term in a sentence, with the term in bold. End with the heading "### Key takeaways" and a list of three to five cited points.
role_comparison: This is part of a comparison. Set the things side by side on this criterion alone; a later part gives the table and the overall advice.
role_learning_path: This is one stage of a learning path. Say what to learn, in what order and why, building only on the earlier stages. End with the heading "### Checkpoint" and two or three questions that a learner should now be able to answer.
role_introduction: give the motive and the intuition, and define the basic terms
role_deep_dive: explain the mechanism in depth, with a fully worked example
role_synthesis: connect the chapter's ideas, and show their limits and what follows from them
role_core: teach the chapter's main ideas from the ground up
role_setup: state the problem, the notation and the assumptions
role_formal_proof: derive the result step by step, with the reason for each step
role_interpretation: say what the result means, when it holds and when it fails
role_context: set the scene, and the problem that people faced
role_narrative: tell what happened, in order, with its causes
role_analysis: weigh up why it went as it did, and what it changed
role_brief: set out the task, and the method for it
role_walkthrough: solve a full problem, showing each decision
role_definition: define the concepts exactly, and tell them from their neighbours
role_examples: give examples, non-examples and borderline cases
role_key_idea: the one idea on which the rest depends
role_insight: why the result is less obvious, or more useful, than it looks
role_connection: how this links to another idea or to the present day
role_common_pitfall: a mistake that students often make, and how to avoid it
role_example: a worked example
role_verify: check the derived result on numbers
role_scaffold: scaffold, a task for the student
role_illustration: diagram
crop_formula: a formula, or a few lines with formulas in them. Put a displayed formula between double dollar signs
crop_table: a table. Give it as one pipe table, and repeat a spanning header over each of its columns
crop_page: a page. Mark its headings with "#", and leave out running heads, the page number and the words inside figures
