answers: Answers
mark_unsupported: unsupported
mark_doubtful: doubtful
card_source: Source
