picture_credit: 'Quelle: {source}'
picture_left_out: 'Hier nicht abgebildet; siehe {source}'
transcription: 'Von einem Modell abgeschrieben, das sich verlesen haben kann:'
transcribed: von einem Modell abgeschrieben
