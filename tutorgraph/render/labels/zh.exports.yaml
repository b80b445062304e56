answers: 参考答案
mark_unsupported: 无依据
mark_doubtful: 存疑
