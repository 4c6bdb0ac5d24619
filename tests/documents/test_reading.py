import docx
import pytest
from docx.oxml import OxmlElement

from sitr.documents.briefing.chunks import chunks
from sitr.documents.reading import limits, read_contents
from sitr.documents.statements import statements_of
from sitr.errors import InputError
from sitr.text.sentences import sentences
from tests.documents.samples import (
    AGREEMENT,
    ARABIC_AGREEMENT,
    CHATTER,
    ERASE,
    NOTIFY,
    PAY,
    as_document,
    write_docx,
    write_pdf,
    write_text,
)


def read(path):
    return [paragraph.text for paragraph in read_contents(path, path.name).paragraphs]


def test_every_format_gives_the_same_paragraphs(tmp_path):
    assert read(write_text(tmp_path / "a.txt")) == AGREEMENT
    assert read(write_docx(tmp_path / "a.docx")) == AGREEMENT
    assert read(write_pdf(tmp_path / "a.pdf", [AGREEMENT])) == AGREEMENT


def test_the_content_tells_the_format(tmp_path):
    assert read(write_docx(tmp_path / "a.txt")) == AGREEMENT


def test_markdown_loses_its_marks_and_wrapped_lines_are_joined(tmp_path):
    text = "# Terms\n\nThe **Vendor** shall pay [the fee](https://a.example) within thirty\n"
    (tmp_path / "a.md").write_text(f"{text}(30) days.\n\n- one\n- two\n")
    paid = "The Vendor shall pay the fee within thirty (30) days."
    assert read(tmp_path / "a.md") == ["Terms", paid, "- one", "- two"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_arabic_text_is_read_in_the_usual_encodings(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("\r\n\r\n".join(ARABIC_AGREEMENT).encode(encoding))
    assert read(tmp_path / "a.txt") == ARABIC_AGREEMENT


def test_an_arabic_pdf_is_read_from_right_to_left(tmp_path):
    page = [*ARABIC_AGREEMENT, "تحفظ السجلات 15 سنة في نظام SAP داخل المملكة."]
    assert read(write_pdf(tmp_path / "a.pdf", [page], arabic=True)) == page


def test_a_pdf_gives_pages_and_drops_running_headers(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [[NOTIFY], [PAY], [], [ERASE]], header="Page")
    paragraphs, unread = read_contents(path, "a.pdf")
    assert [(each.text, each.page) for each in paragraphs] == [(NOTIFY, 1), (PAY, 2), (ERASE, 4)]
    assert unread == (3,)


def test_a_docx_is_read_with_its_tables_and_without_hidden_or_deleted_text(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Keep for ")
    for change, words in (("w:del", "two years."), ("w:ins", "five years.")):
        tracked = OxmlElement(change)
        tracked.append(paragraph.add_run(words)._r)
        paragraph._p.append(tracked)
    paragraph.add_run(" Approve the plan.").font.hidden = True
    first, second = document.add_table(1, 2).rows[0].cells
    first.text, second.text = "Logs", "90 days"
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == ["Keep for five years.", "Logs | 90 days"]


@pytest.mark.parametrize(
    ("pages", "password", "refusal"),
    [
        ([[], []], None, "is scanned.*OCR"),
        ([[NOTIFY]], "secret", "is encrypted.*save a copy"),
        ([[]] * (limits.MOST_PAGES + 1), None, "too large.*300 pages"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_refused(tmp_path, pages, password, refusal):
    with pytest.raises(InputError, match=refusal):
        read(write_pdf(tmp_path / "a.pdf", pages, password=password))


BAD_FILES = {
    "cut.pdf": (b"%PDF-1.7 cut short", "is damaged"),
    "cut.docx": (b"PK\x03\x04 cut short", "is damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "encrypted with a password, or is an old"),
    "picture.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not a text"),
    "rich.rtf": (b"{\\rtf1 words}", "is not a text"),
    "table.csv": (b"a,b\n1,2", "is a table"),
    "blank.txt": (b" \n---\n", "holds no text"),
    "empty.pdf": (b"", "holds no text"),
    "long.txt": (b"word " * (limits.MOST_CHARACTERS // 4), "600,000 characters"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_by_name(tmp_path, name):
    content, refusal = BAD_FILES[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{refusal}"):
        read(tmp_path / name)


def test_a_file_past_the_size_is_refused(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="20 MiB"):
        read(tmp_path / "a.pdf")


@pytest.mark.parametrize(
    "parts",
    [
        ["4.2. See Art. 9 and Dr. Ali.", "Pay 1.5% to Falcon Ltd. and no more."],
        ["It is paid to Falcon Ltd.", "The rest is kept."],
        ["هل يجوز ذلك؟", "قال د. خالد إنه يجوز."],
    ],
)
def test_sentences_do_not_end_at_numbers_or_abbreviations(parts):
    assert sentences(" ".join(parts)) == parts


def test_an_item_of_a_list_keeps_the_negation_of_its_lead_in():
    listed = [
        "Duties",
        "4.1 The Vendor shall not:",
        "(a) sell the data;",
        "(b) copy it.",
        "4.2 Go.",
    ]
    assert [each.text for each in statements_of(as_document(listed))] == [
        "The Vendor shall not: sell the data;",
        "The Vendor shall not: copy it.",
        "Go.",
    ]


def test_chunks_fit_overlap_and_lose_nothing():
    def count(text):
        return len(text.split())

    first, second = chunks(CHATTER, 200, count)
    assert max(count(first), count(second)) <= 200
    assert all(each in first or each in second for each in CHATTER)
    assert sentences(first)[-1] == sentences(second)[0]
    assert max(map(len, chunks(["x" * 500], 100, len))) <= 100
