left_out: 取り上げなかった資料
whole_file: ファイル全体
answer_in_brief: 回答の要旨
left_out_not_found: この問いに関わる内容は見つからなかった
left_out_not_cited: 参照したが、これに基づく記述はない
limits_of_evidence: 見解の相違と証拠の限界
