picture_credit: '出典：{source}'
picture_left_out: 'ここには掲載していません。{source} を参照'
transcription: 'モデルによる書き起こし（誤読の可能性があります）'
transcribed: モデルによる書き起こし
