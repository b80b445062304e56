answers: 解答
mark_unsupported: 根拠なし
mark_doubtful: 要確認
