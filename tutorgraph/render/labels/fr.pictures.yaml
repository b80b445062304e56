picture_credit: 'Source : {source}'
picture_left_out: 'Non reproduit ici ; voir {source}'
transcription: 'Transcrit par un modèle, qui a pu mal lire :'
transcribed: transcrit par un modèle
