"""One small file of each format, as bytes would be saved, with LF endings."""

SRT = """1
00:00:01,000 --> 00:00:02,500 X1:10
{\\an8}<i>不知道</i>

2
00:00:03,000 --> 00:00:04,000
- 确定吗？
- 走吧

7
00:00:05,000 --> 00:00:06,000
如果明天下雨，

8
00:00:06,100 --> 00:00:07,000
就不去了

9
00:00:08,000 --> 00:00:09,000
太晚了

回家吧

10
00:00:10,000 --> 00:00:11,000
♪ La la ♪
"""

VTT = """WEBVTT - 第一集
Kind: captions

STYLE
::cue { font-family: 黑体 }

NOTE 这是注释
不要翻译

开场
00:01.000 --> 00:02.000 align:start line:10%
<v 小明>不知道</v>

00:03.000 --> 00:04.000
<c.red>盐</c>&amp;糖
"""

ASS = """[Script Info]
; 这是注释
Title: 第一集

[V4+ Styles]
Format: Name, Fontname
Style: 默认,黑体

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,默认,,0,0,0,,不要翻译
Dialogue: 0,0:00:01.00,0:00:02.00,默认,小明,0,0,0,,{\\an8\\i1}走吧\\N来不及了
Dialogue: 0,0:00:03.00,0:00:04.00,默认,小红,0,0,0,,不知道,{\\b1}真的{\\b0}
"""

CHAT = "小明：吃饭了吗？\n小红: 不知道 😀\n小明：看看 https://example.org/a?b=1\n"
EXPORT = "小明 2024-03-01 09:00:01\n吃饭了吗？\n\n小红 2024-03-01 09:00:30\n不知道\n再说吧\n"
JSONL = """{"id": 1.50, "from": "小明", "content": "吃饭了吗？"}
{"id": 2, "from": "小红", "content": "不知道\\n再说吧", "x": {"content": "别动"}}
"""
CSV = 'id,Speaker,Text,note\n1,小明,吃饭了吗？,"别,动"\n2,小红,"不知道\n再说吧",\n'
TSV = "speaker\ttext\n小明\t吃饭了吗？\n小红\t不知道\n"
SEGMENTED = "吃 饭 了 吗 ？\n不 知道 去 哪儿\n"

FILES = {
    "a.srt": SRT,
    "a.vtt": VTT,
    "a.ass": ASS,
    "chat.txt": CHAT,
    "export.txt": EXPORT,
    "a.jsonl": JSONL,
    "a.csv": CSV,
    "a.tsv": TSV,
    "segmented.txt": SEGMENTED,
}
