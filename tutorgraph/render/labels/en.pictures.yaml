picture_credit: 'Source: {source}'
picture_left_out: 'Not shown here; see {source}'
transcription: 'Transcribed by a model, which may have misread it:'
transcribed: transcribed by a model
