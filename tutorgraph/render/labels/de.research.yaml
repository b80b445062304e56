left_out: Nicht behandelte Teile der Quellen
whole_file: die ganze Datei
answer_in_brief: Die Antwort in Kürze
left_out_not_found: keine Suche zu dieser Frage fand darin etwas
left_out_not_cited: gelesen, aber keine Aussage stützt sich darauf
