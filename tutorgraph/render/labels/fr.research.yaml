left_out: Parties des sources non traitées
whole_file: tout le fichier
answer_in_brief: La réponse en bref
left_out_not_found: aucune recherche sur cette question n’y a rien trouvé
left_out_not_cited: lu, mais aucune affirmation ne s’y appuie
