import pytest
from helpers import write

from pronoun_mt import InputError
from pronoun_mt.cast.cast import Entry
from pronoun_mt.cast.reading import read_cast

LI_NA = Entry("李娜", "她", "Li Na")
SECT = Entry("青云宗", None, "Azure Cloud Sect")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["李娜,f,Li Na"], LI_NA),
        (["# 主角", "", "name\tgender\tenglish", "李娜\t女\tLi Na\t"], LI_NA),
        (["english,gender,name", "Li Na,F,李娜"], LI_NA),
        (["姓名,英文名,性别", "李娜,Li Na,女"], LI_NA),
        (["id;name;gender;english", '1;"李娜";"female";"Li Na"'], LI_NA),
        (["李娜，f,Li Na，医生"], LI_NA),
        (["李娜,f,Li Na,the doctor,12"], LI_NA),
        (["李娜（女）Li Na"], LI_NA),
        (["李娜 f Li Na"], LI_NA),
        (["sep=,", "李娜\t,f,Li Na"], LI_NA),
        (["李娜: f, Li Na"], LI_NA),
        (["李娜,f", "李娜,,Li Na"], LI_NA),
        (["李娜,f,,the doctor"], LI_NA._replace(english=None)),
        (["SH,m"], Entry("SH", "他", None)),
        (['小周,m,"Zhou, Jr."'], Entry("小周", "他", "Zhou, Jr.")),
        (["青雲宗,,Azure Cloud Sect,a school"], SECT),
        (["青云宗=Azure Cloud Sect"], SECT),
        (["青云宗 Azure Cloud Sect"], SECT),
        (["钢铁侠,Iron Man"], Entry("钢铁侠", None, "Iron Man")),
        (["钢铁侠 Iron Man"], Entry("钢铁侠", None, "Iron Man")),
        (["英语,,English"], Entry("英语", None, "English")),
    ],
)
def test_rows_as_people_write_them(tmp_path, rows, expected):
    assert read_cast(write(tmp_path / "cast", rows)).entries == (expected,)


def test_each_alias_may_have_its_own_spelling(tmp_path):
    rows = ["周明/周总,m,Zhou Ming/Mr. Zhou", "李娜/娜娜,f,Li Na", "老周,m,Old Zhou"]
    entries = read_cast(write(tmp_path / "cast", rows)).entries
    assert [x.english for x in entries] == ["Zhou Ming", "Mr. Zhou", "Li Na", "Li Na", "Old Zhou"]
    assert entries[1].aliases == ("周明",)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("张伟", "expected a name and a gender"),
        ("李娜,m", "李娜 was given the other gender"),
        ("张伟,x,Zhang Wei", '"x" is no gender'),
        ("王芳,femal", '"femal" is no gender'),
        ("王芳,f,主角", "主角 is no English spelling"),
        ("好" * 2000, "longer than 1,000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"cast, line 2: {cause}"):
        read_cast(write(tmp_path / "cast", ["李娜,f", row]))


@pytest.mark.parametrize(
    "top", [["人物表"], ["第一季 Cast,,", ",,", "Draft 3,,"], ["", ",Season 1 glossary,,"]]
)
def test_titles_above_the_header_are_passed_over(tmp_path, top):
    rows = ["姓名,性别,英文", "李娜,f,Li Na"]
    titled = read_cast(write(tmp_path / "titled", top + rows))
    assert titled == read_cast(write(tmp_path / "plain", rows)) and len(titled.entries) == 1


def test_a_person_above_a_header_is_no_title(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        read_cast(write(tmp_path / "cast", ["张伟 男", "姓名,性别,英文", "李娜,f,Li Na"]))


def test_a_comment_is_no_header_and_a_stray_cr_no_line_end(tmp_path):
    rows = ["青云宗 Azure Sect", "# name, gender, english", "李娜,f,Li\rNa"]
    cast = read_cast(write(tmp_path / "cast", rows))
    assert [entry.english for entry in cast.entries] == ["Azure Sect", "Li Na"]
