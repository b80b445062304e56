picture_credit: 'Fuente: {source}'
picture_left_out: 'No se reproduce aquí; véase {source}'
transcription: 'Transcrito por un modelo, que pudo leerlo mal:'
transcribed: transcrito por un modelo
