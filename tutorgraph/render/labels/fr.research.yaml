left_out: Parties des sources non traitées
whole_file: tout le fichier
answer_in_brief: La réponse en bref
left_out_not_found: rien n’y a été trouvé qui touche à la question
left_out_not_cited: lu, mais aucune affirmation ne s’y appuie
limits_of_evidence: Désaccords et limites des preuves
