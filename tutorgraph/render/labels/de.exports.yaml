answers: Lösungen
mark_unsupported: nicht belegt
mark_doubtful: zweifelhaft
