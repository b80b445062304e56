introduction: Einleitung
conclusion: Fazit
comparison: Vergleich
thin_evidence: Zu diesem Thema wurden nur wenige Belege gefunden, daher ist dieser Abschnitt kurz.
separator: ', '
colon: ': '
overview: Hinweise zum Lesen
overview_order: Die Kapitel sind zum Lesen der Reihe nach gedacht. Die Übersicht unten zeigt, was jedes behandelt, sodass Sie Bekanntes überspringen können.
overview_map: Die Begriffskarte zeigt, wo jeder Begriff erklärt wird. Ein Pfeil führt von einem Begriff zu einem, der darauf aufbaut.
overview_citations: Eine kleine Zahl hinter einem Satz ist ein Beleg. Sie führt zu der Stelle der Quelle, auf die sich der Satz stützt. Ein † kennzeichnet Wissen von außerhalb der Quellen.
concept_map: Begriffskarte
chapter_index: Kapitel
builds_on: Baut auf
chapter_number: Kapitel {number}
notice_source_edition: 'Quellenausgabe: Es wurde kein Modell verwendet. Der Wortlaut stammt aus den Quellen und unterliegt deren Rechten.'
notice_evidence_brief: 'Belegsammlung: Es wurde kein Modell verwendet. Sie zitiert die Stellen, die am besten zur Frage passen, und zieht keine Schlüsse.'
notice_partly_quoted: Teile hat ein Modell geschrieben. Der übrige Wortlaut stammt aus den Quellen und unterliegt deren Rechten.
notice_no_sources: Von einem Modell ohne Quellen geschrieben. Nichts davon wurde an einer Quelle geprüft.
notice_no_evidence: Es wurden keine Belege gefunden, daher wird nichts zitiert.
notice_running: Der Text wird noch geschrieben. Fertige Teile sind schon lesbar.
notice_gaps: 'Diese Teile konnten nicht geschrieben werden: {names}.'
notice_topics: 'Diese Themen konnten nicht recherchiert werden: {names}.'
notice_account: "Von diesem Text sind {parts} und {last}."
share_quoted: "{share} % Wortlaut der Quellen"
share_supported: "{share} % zitiert und durch die Quelle belegt"
share_explanation: "{share} % Erklärung ohne gefundenen Fehler"
share_background: "{share} % Hintergrund von außerhalb der Quellen (mit † markiert)"
share_doubtful: "{share} % als zweifelhaft markiert"
share_unchecked: "{share} % ungeprüft"
flag_background: "Hintergrund von außerhalb der Quellen"
flag_wrong: "Vermutlich falsch"
flag_unchecked: "ungeprüft"
summary: "Zusammenfassung"
notice_unused: 'Nicht zitierte Quellen: {names}.'
notice_retracted: 'Zurückgezogen, aber zitiert: {names}.'
and_more: und {count} weitere
gap: 'Dieser Teil konnte nicht geschrieben werden: {name}.'
role_key_idea: Kerngedanke
role_insight: Einsicht
role_connection: Zusammenhang
role_common_pitfall: Häufiger Fehler
answer: Antwort
hint: Tipp
illustrative: Beispielwerte, keine Messdaten
output: Ausgabe
no_output: Ausgeführt, ohne Ausgabe
not_run: Nicht ausgeführt
references: Quellen
plot_of: 'Graph von {curves}'
slide: 'Folie {page}'
page: S. {page}
supported: Belegt
unsupported: Durch diese Stelle nicht belegt
unchecked: Nicht geprüft
doubtful: Nicht geprüft und zweifelhaft
abstract_only: nur Abstract
computation: berechnet
retracted: zurückgezogen
citation: Beleg {number}
contents: Inhalt
skip: Zum Text springen
about: Quellen und Prüfung
start: Lesen beginnen
resume: Weiterlesen
previous: Zurück
next: Weiter
objectives: Lernziele
minutes: '{count} Min. Lesezeit'
coming: Folgt
coming_chapter: Dieses Kapitel wird noch geschrieben. Laden Sie die Seite später neu.
glossary: Glossar
topics: Recherchierte Themen
topic_pending: nicht recherchiert
topic_researching: in Arbeit
topic_completed: fertig
topic_failed: fehlgeschlagen
search: Suchen
no_results: Nichts gefunden
results: 'Treffer: {count}'
theme: Hell oder dunkel
close: Schließen
copy: Kopieren
copied: Kopiert
bookmark: Lesezeichen
bookmarks: Lesezeichen
progress: Ihr Fortschritt
chapters_read: 'Gelesene Kapitel: {done} von {total}'
weak_chapters: Zum Wiederholen
forget: Fortschritt löschen
forget_confirm: Antworten, Lesezeichen und Fortschritt für dieses Buch löschen?
correct: Richtig.
incorrect: Leider falsch.
score: '{right} von {total} richtig'
try_again: Noch einmal
flip: Antwort zeigen
known: Gewusst
missed: Später erneut fragen
cards_left: 'Verbleibende Karten: {count}'
cards_done: Sie kennen alle Karten.
play: Abspielen
pause: Pause
step: Schritt {number} von {total}
previous_step: Vorheriger Schritt
next_step: Nächster Schritt
broken_formula: Diese Formel konnte nicht gesetzt werden
keys: 'Tasten: ← und → blättern, / sucht.'
