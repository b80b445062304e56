stage: "Stage {number}: {title}"
checkpoint: Checkpoint
key_terms: Key terms
aspect: Aspect
best_evidence: What the sources say
left_out: What is left out
whole_file: the whole file
answer_in_brief: The answer in brief
left_out_not_found: nothing was found in it that bears on the question
left_out_not_cited: it was read, but no claim here rests on it
limits_of_evidence: Disagreements and limits of the evidence
