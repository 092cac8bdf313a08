"""Chats as the apps export them. In each, the messages are marked with ⟦ ⟧."""

import json
import re

import pytest
from user_files import case

EXPORTS = {
    "whatsapp iphone": (
        "[2025/3/8 上午9:04:10] 周末爬山: \u200e消息和通话都进行端到端加密。\n"
        "[2025/3/8 上午9:04:10] 小雨（市场部，周末不回消息！有事请打电话）: ⟦明天几点出发？⟧\n"
        "⟦注意：要带水⟧\n\n"
        "\u200e[2025/3/8 上午9:05:00] \u202a+86 138 0000 0000\u202c: \u200e图像已忽略\n"
        "[2025/3/8 下午9:06:00] ~\u202f阿明: ⟦八点⟧ \u200e<此消息已编辑>\n"
    ),
    "whatsapp android": (
        "3/8/25, 9:04\u202fAM - 小雨创建了群组“注意: 爬山”\n"
        "3/8/25, 9:04\u202fAM - 小雨: ⟦明天几点出发？⟧\n"
        "3/8/25, 9:05\u202fAM - 阿明: <省略多媒体文件>\n"
        "3/8/25, 9:05\u202fAM - 阿明: IMG-1.jpg (文件附件)\n⟦看这个⟧\n"
        "3/8/25, 9:06\u202fAM - 阿明: 此消息已删除\n"
    ),
    "whatsapp nickname": '[08.03.25, 09:04:10] 王小明, 市场部 "老王": ⟦在吗⟧\n',
    "whatsapp wide colons": "[2025/3/8 09:04] 小雨：⟦注意: 八点⟧\n[2025/3/8 09:05] 阿明：⟦好⟧\n",
    "chat wechat with no gaps": "小雨\n2025/3/8 9:04\n⟦在吗⟧\n阿明\n2025/3/8 9:05\n⟦在⟧\n",
    "line phone": (
        "[LINE] 與小雨的聊天記錄\n儲存日期： 2025/03/09 10:00\n\n2025/03/08（六）\n"
        '上午09:04\t小 雨\t"⟦明天幾點出發？⟧\n\n⟦要帶水嗎⟧"\n'
        "上午09:05\t阿明\t[貼圖]\n上午09:05\t阿明\t☎ 通話時間 0:31\n"
        "上午09:06\t\t阿明已收回訊息\n下午01:06\t阿明加入群組\n\n"
        "2025/03/09（日）\n09:07\t阿明\t⟦八點⟧\n"
    ),
    "line desktop": (
        "2025.03.08 星期六\n09:04 小雨 ⟦幾點出發？⟧\n09:05 Amy Chen ⟦八點⟧\n09:06 小雨 貼圖\n"
    ),
    "chat qq": (
        "消息记录（此消息记录为文本格式，不支持重新导入）\n\n" + "=" * 64 + "\n消息分组:我的好友\n"
        + "=" * 64 + "\n消息对象:周末爬山\n" + "=" * 64 + "\n\n"
        "2025-03-08 9:04:10 【管理员】小 雨：在吗？(10001)\n⟦几点？⟧\n\n"
        "2025-03-08 9:05:22 阿明<ming@example.com>\n⟦2025-03-09 07:30:00 集合⟧\n\n"
        "2025-03-08 9:05:40 (10003)\n[图片]\n\n"
        "2025-03-08 9:06:01 《风》(10002)\n@小雨 ⟦别迟到⟧\n"
    ),
    "chat wechat": "小雨:\n⟦几点出发？⟧\n\n阿明:\n⟦注意：八点⟧\n⟦别迟到⟧\n\n小雨:\n[动画表情]\n",
    "chat wechat with times": (
        "小雨\n2025年03月08日 09:04\n⟦几点出发？⟧\n\n阿明 Ming\n2025年03月08日 09:05\n⟦八点⟧\n"
    ),
    "chat wechat by mail": (
        "Dear:\n\n小雨和阿明在微信上的聊天记录如下，请查收。\n\n—————  2025-03-08  —————\n\n"
        "小雨  09:04\n\n⟦几点出发？⟧\n\n阿明  09:05\n\n⟦八点⟧\n⟦明天见 8:30⟧\n\n"
        "小雨  09:06\n\n⟦好⟧\n"
    ),
    "chat qq copied": "小雨: 03-08 09:04:10\n⟦几点？⟧\n\n阿明: 03-08 09:05:10\n⟦八点⟧\n",
    "chat telegram copied": (
        "小雨, [08.03.2025 09:04]\n⟦几点？⟧\n\n阿明, [08.03.2025 09:05]\n⟦八点⟧\n"
    ),
}  # fmt: skip


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("kind", EXPORTS)
def test_only_the_messages_change(files, kind, ending, caplog):
    marked = EXPORTS[kind].replace("\n", ending)
    text, messages = re.sub("[⟦⟧]", "", marked), re.findall("⟦(.*?)⟧", marked)
    assert files.format_of("a.txt", text) == kind.split()[0]
    assert files.heard("a.txt", text) == files.heard("a.txt", text, input_format="chat") == messages
    assert len(files.records("a.txt", text)) == len(messages) and not caplog.text
    assert files.translate("a.txt", text, "Hi") == re.sub("⟦.*?⟧", "Hi", marked)


def test_speakers(files):
    def speakers(text):
        return [name for name, _ in files.said("a", re.sub("[⟦⟧]", "", text))]

    assert speakers(EXPORTS["line phone"]) == ["小 雨", "小 雨", "阿明"]
    assert speakers(EXPORTS["whatsapp android"]) == ["小雨", "阿明"]
    assert speakers(EXPORTS["chat wechat with times"]) == ["小雨", "阿明 Ming"]


def test_qq_keeps_its_heading(files):
    text = case("qq.txt")
    messages = r"明天几点出发？|要带水吗？|\[图片\]知道了\[微笑\]|别迟到"
    assert files.translate("a.txt", text, "Hi") == re.sub(messages, "Hi", text)


def message(number, *text):
    entities = [{"type": "plain", "text": x} if isinstance(x, str) else x for x in text]
    return {
        "id": number,
        "type": "message",
        "from": "小雨",
        "text": text[0] if len(text) == 1 else list(text),
        "text_entities": entities,
    }


def telegram(first, before, bold, after):
    link = {"type": "link", "text": "https://example.org/中文"}
    messages = [
        {"id": 1, "type": "service", "actor": "小雨", "title": "爬山", "text": ""},
        message(2, first),
        message(3, before, {"type": "bold", "text": bold}, link, after),
    ]
    return {"name": "爬山", "type": "private_group", "id": 7, "messages": messages}


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("is_whole_account", [False, True])
def test_telegram(files, indent, is_whole_account):
    def export(*texts):
        chat = telegram(*texts)
        account = {"about": "Here is the data you requested. Telegram", "chats": {"list": [chat]}}
        return json.dumps(account if is_whole_account else chat, indent=indent, ensure_ascii=False)

    text = export("不知道\n走吧", "看看", "这个", "好吗")
    english = {"不知道": 'Say "no"', "走吧": "Go", "看看这个": "See this", "好吗": "OK?"}
    assert files.said("result.json", text) == [("小雨", chinese) for chinese in english]
    assert files.translate("result.json", text, english) == export(
        'Say "no"\nGo', "See ", "this ", " OK?"
    )
    assert files.recover("result.json", text) == export("我不知道\n我走吧", "看看", "这个", "好吗")
    both = files.translate("result.json", text, english, "--bilingual")
    assert '"translation": "See this https://example.org/中文 OK?"' in both
    assert files.heard("result.json", both) == list(english) and json.loads(both)


def test_someone_who_joins_late_raises_no_doubt(files, caplog):
    names = ["小雨"] * 40 + ["一个名字很长很长的人"] * 40
    text = "".join(f"2025-03-08 9:04:10 {name}\n好\n\n" for name in names)
    assert files.translate("a", text, "Hi") == text.replace("好", "Hi") and not caplog.text
