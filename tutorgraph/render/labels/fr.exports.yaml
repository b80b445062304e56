answers: Corrigés
mark_unsupported: non étayé
mark_doubtful: douteux
