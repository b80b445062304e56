answers: Soluciones
mark_unsupported: sin respaldo
mark_doubtful: dudoso
