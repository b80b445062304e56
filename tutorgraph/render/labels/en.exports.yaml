answers: Answers
mark_unsupported: unsupported
mark_doubtful: doubtful
