introduction: Introduction
conclusion: Conclusion
comparison: Comparaison
thin_evidence: Peu d’éléments ont été trouvés sur ce sujet ; cette section est donc courte.
separator: ', '
colon: ' : '
overview: Comment lire ce livre
overview_order: Les chapitres se lisent dans l’ordre. La liste ci-dessous indique ce que chacun enseigne, pour passer ce que vous savez déjà.
overview_map: La carte des concepts montre où chaque idée est enseignée. Une flèche mène d’une idée à celle qui s’appuie sur elle.
overview_citations: Un petit nombre après une phrase est un renvoi. Il mène au passage de la source sur lequel la phrase repose. Un † signale un savoir extérieur aux sources.
concept_map: Carte des concepts
chapter_index: Chapitres
builds_on: S’appuie sur
chapter_number: Chapitre {number}
notice_source_edition: 'Édition d’extraits : aucun modèle n’a été utilisé. Le texte est celui des sources et reste soumis à leurs droits.'
notice_evidence_brief: 'Dossier d’extraits : aucun modèle n’a été utilisé. Il cite les passages les plus proches de la question, sans conclure.'
notice_partly_quoted: Un modèle en a rédigé certaines parties. Le reste est tiré des sources et demeure soumis à leurs droits.
notice_no_sources: Rédigé par un modèle, sans sources. Rien n’a été vérifié.
notice_no_evidence: Aucun élément n’a été trouvé ; rien n’est donc cité.
notice_running: La rédaction est en cours. Les parties achevées sont déjà lisibles.
notice_gaps: 'Ces parties n’ont pas pu être rédigées : {names}.'
notice_topics: 'Ces sujets n’ont pas pu être étudiés : {names}.'
notice_account: "Dans ce texte, {parts} et {last}."
share_quoted: "{share} % reprend les mots des sources"
share_supported: "{share} % est cité et confirmé par sa source"
share_explanation: "{share} % est une explication sans erreur détectée"
share_background: "{share} % est un contexte extérieur aux sources (signalé par †)"
share_doubtful: "{share} % est douteux et signalé comme tel"
share_unchecked: "{share} % n’a pas été vérifié"
flag_background: "Contexte extérieur aux sources"
flag_wrong: "Probablement faux"
flag_unchecked: "non vérifié"
summary: "Résumé"
notice_unused: 'Sources non citées : {names}.'
notice_retracted: 'Sources rétractées, mais citées : {names}.'
and_more: et {count} de plus
gap: 'Cette partie n’a pas pu être rédigée : {name}.'
role_key_idea: Idée clé
role_insight: Éclairage
role_connection: Lien
role_common_pitfall: Piège fréquent
answer: Réponse
hint: Indice
illustrative: Valeurs d’illustration, non des données
output: Sortie
no_output: Exécuté, sans sortie
not_run: Non exécuté
references: Références
plot_of: 'Graphique de {curves}'
slide: 'diapositive {page}'
page: p. {page}
supported: Étayé
unsupported: Non étayé par ce passage
unchecked: Non vérifié
doubtful: Non vérifié et douteux
abstract_only: résumé seulement
computation: calculé
retracted: rétracté
citation: Renvoi {number}
contents: Sommaire
skip: Aller au texte
about: Sources et vérifications
start: Commencer la lecture
resume: Reprendre la lecture
previous: Précédent
next: Suivant
objectives: Objectifs
minutes: '{count} min de lecture'
coming: À venir
coming_chapter: Ce chapitre est en cours de rédaction. Rechargez la page dans un moment.
glossary: Glossaire
topics: Sujets étudiés
topic_pending: non étudié
topic_researching: en cours
topic_completed: terminé
topic_failed: échec
search: Rechercher
no_results: Aucun résultat
results: 'Résultats : {count}'
theme: Clair ou sombre
close: Fermer
copy: Copier
copied: Copié
bookmark: Signet
bookmarks: Signets
progress: Votre progression
chapters_read: 'Chapitres lus : {done} sur {total}'
weak_chapters: À revoir
forget: Effacer ma progression
forget_confirm: Effacer vos réponses, vos signets et votre progression pour ce livre ?
correct: Exact.
incorrect: Ce n’est pas cela.
score: 'Score : {right} sur {total}'
try_again: Recommencer
flip: Voir la réponse
known: Je le savais
missed: À me redemander
cards_left: 'Cartes restantes : {count}'
cards_done: Vous connaissez toutes ces cartes.
play: Lecture
pause: Pause
step: Étape {number} sur {total}
previous_step: Étape précédente
next_step: Étape suivante
broken_formula: Cette formule n’a pas pu être composée
keys: 'Touches : ← et → tournent la page, / lance la recherche.'
