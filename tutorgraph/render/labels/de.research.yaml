left_out: Nicht behandelte Teile der Quellen
whole_file: die ganze Datei
answer_in_brief: Die Antwort in Kürze
left_out_not_found: darin fand sich nichts zu dieser Frage
left_out_not_cited: gelesen, aber keine Aussage stützt sich darauf
limits_of_evidence: Widersprüche und Grenzen der Belege
