picture_credit: '来源：{source}'
picture_left_out: '此处未收录，见 {source}'
transcription: '由模型转写，可能有误'
transcribed: 由模型转写
