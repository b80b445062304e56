introduction: Introducción
conclusion: Conclusión
comparison: Comparación
thin_evidence: Se encontraron pocas pruebas sobre este tema, por lo que esta sección es breve.
separator: ', '
colon: ': '
overview: Cómo leer este libro
overview_order: Los capítulos están pensados para leerse en orden. El índice indica qué enseña cada uno, para que pueda saltarse lo que ya sabe.
overview_map: El mapa conceptual muestra dónde se enseña cada idea. Una flecha lleva de una idea a otra que se apoya en ella.
overview_citations: Un número pequeño tras una frase es una cita. Lleva a las palabras de la fuente en que se basa la frase. Una † marca lo que no procede de las fuentes.
concept_map: Mapa conceptual
chapter_index: Capítulos
builds_on: Se apoya en
chapter_number: Capítulo {number}
notice_source_edition: 'Edición de extractos: no se usó ningún modelo. El texto es el de las fuentes y sigue sujeto a sus derechos.'
notice_evidence_brief: 'Dosier de extractos: no se usó ningún modelo. Cita los pasajes que mejor se ajustan a la pregunta y no saca conclusiones.'
notice_partly_quoted: Un modelo redactó algunas partes. El resto procede de las fuentes y sigue sujeto a sus derechos.
notice_no_sources: Escrito por un modelo, sin fuentes. Nada se ha contrastado.
notice_no_evidence: No se encontraron pruebas, por lo que no se cita nada.
notice_running: Aún se está escribiendo. Las partes terminadas ya se pueden leer.
notice_gaps: 'No se pudieron escribir estas partes: {names}.'
notice_topics: 'No se pudieron investigar estos temas: {names}.'
notice_account: "De este texto, {parts} y {last}."
share_quoted: "el {share} % son palabras de las fuentes"
share_supported: "el {share} % está citado y respaldado por su fuente"
share_explanation: "el {share} % es explicación sin errores detectados"
share_background: "el {share} % es contexto ajeno a las fuentes (marcado con †)"
share_doubtful: "el {share} % es dudoso y está señalado"
share_unchecked: "el {share} % no se ha comprobado"
flag_background: "Contexto ajeno a las fuentes"
flag_wrong: "Probablemente erróneo"
flag_unchecked: "sin comprobar"
summary: "Resumen"
notice_unused: 'Fuentes no citadas: {names}.'
notice_retracted: 'Fuentes retractadas, pero citadas: {names}.'
and_more: y {count} más
gap: 'No se pudo escribir esta parte: {name}.'
role_key_idea: Idea clave
role_insight: Para entenderlo
role_connection: Conexión
role_common_pitfall: Error frecuente
answer: Respuesta
hint: Pista
illustrative: Valores ilustrativos, no datos reales
output: Salida
no_output: Ejecutado, sin salida
not_run: No ejecutado
references: Referencias
plot_of: 'Gráfica de {curves}'
slide: 'diapositiva {page}'
page: p. {page}
supported: Respaldado
unsupported: Sin respaldo en este pasaje
unchecked: Sin comprobar
doubtful: Sin comprobar y dudoso
abstract_only: solo el resumen
computation: calculado
retracted: retractado
citation: Cita {number}
contents: Índice
skip: Ir al texto
about: Fuentes y comprobaciones
start: Empezar a leer
resume: Seguir leyendo
previous: Anterior
next: Siguiente
objectives: Objetivos
minutes: '{count} min de lectura'
coming: En preparación
coming_chapter: Este capítulo aún se está escribiendo. Recargue la página más tarde.
glossary: Glosario
topics: Temas investigados
topic_pending: sin investigar
topic_researching: en curso
topic_completed: terminado
topic_failed: fallido
search: Buscar
no_results: Sin resultados
results: 'Resultados: {count}'
theme: Claro u oscuro
close: Cerrar
copy: Copiar
copied: Copiado
bookmark: Marcador
bookmarks: Marcadores
progress: Su progreso
chapters_read: 'Capítulos leídos: {done} de {total}'
weak_chapters: Para repasar
forget: Borrar mi progreso
forget_confirm: ¿Borrar sus respuestas, marcadores y progreso de este libro?
correct: Correcto.
incorrect: No es correcto.
score: 'Aciertos: {right} de {total}'
try_again: Volver a intentarlo
flip: Ver la respuesta
known: Lo sabía
missed: Repetir después
cards_left: 'Tarjetas restantes: {count}'
cards_done: Ya se sabe todas las tarjetas.
play: Reproducir
pause: Pausa
step: Paso {number} de {total}
previous_step: Paso anterior
next_step: Paso siguiente
broken_formula: No se pudo componer esta fórmula
keys: 'Teclas: ← y → pasan la página, / busca.'
