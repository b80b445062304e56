stage: "Stage {number}: {title}"
checkpoint: Checkpoint
key_terms: Key terms
aspect: Aspect
best_evidence: What the sources say
