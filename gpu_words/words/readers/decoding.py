"""Turns bytes into text whose lines end in a newline, or says why they are not text."""

import codecs
import re

from gpu_words.support.errors import InputError

_HEAD = 1 << 16
_MARKS = (  # UTF-32 LE comes first: its mark starts with that of UTF-16 LE.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_EXPORT = "Save the words as CSV or plain text."
_OTHER_FORMS = (
    (rb"%PDF-", f"a PDF. {_EXPORT}"),
    (rb"\{\\rtf", f"rich text (RTF). {_EXPORT}"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)", f"a web page or XML. {_EXPORT}"),
    (rb"\xd0\xcf\x11\xe0", f"a spreadsheet or a document. {_EXPORT}"),
    (
        rb"(?s)BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar *\0",
        "an archive, but not a .gz or a .zip of one file. Unpack it first.",
    ),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# 0x1a is the end-of-file mark of DOS.
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x1a", "\x85", "\u2028", "\u2029")


def decode(data: bytes, label: str, remarks: list[str]) -> str:
    """Decode a file. A guess at its encoding is added to `remarks`."""
    head = data[:_HEAD]
    for signature, form in _OTHER_FORMS:
        if re.match(signature, head):
            raise InputError(f"{label} is {form}")

    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    if encoding is None and b"\0" in head:
        encoding = _unmarked_utf16(head)
    _refuse_binary(head.decode(encoding or "latin-1", "replace"), label)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        sample = data[max(0, error.start - _HEAD) : error.start + _HEAD]
        if encoding or _is_mostly_utf8(sample):
            remarks.append("entries with damaged bytes are skipped")
        else:
            _refuse_other_script(sample, label)
            remarks.append("not UTF-8, so read as Latin-1")
            encoding = "cp1252"  # Latin-1, with œ and š in place of control codes.
        text = data.decode(encoding or "utf-8", "replace")
    if "\0" in text:
        raise _binary(label)

    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    if "\x1b" in text:  # Colour codes, as `grep --color=always` leaves them.
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)
    return text.replace("\ufeff", "")  # Files joined end to end have a mark at each seam.


def _unmarked_utf16(head: bytes) -> str | None:
    """The byte order that gives more lines and more ASCII, if any makes text of it."""
    scores = {}
    for encoding in ("utf-16-le", "utf-16-be"):
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(head)
        except UnicodeDecodeError:
            continue
        lines, plain = text.count("\n"), len(text.encode("ascii", "ignore"))
        # 8-bit text with a stray zero also decodes: to hanzi, which swallow its line ends.
        if not _CONTROL.search(text) and (lines > head.count(b"\n") / 2 or plain > len(text) / 2):
            scores[encoding] = lines, plain
    return max(scores, key=scores.__getitem__, default=None)


def _is_mostly_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - damaged >= damaged


def _refuse_binary(head: str, label: str) -> None:
    if "\0" in head or len(_CONTROL.findall(head)) > max(1, len(head) / 50):
        raise _binary(label)


def _refuse_other_script(sample: bytes, label: str) -> None:
    """Cyrillic or Greek in an 8-bit encoding would pass for runs of accented letters."""
    if len(re.findall(rb"[\x80-\xff]{4}", sample)) > len(re.findall(rb"[A-Za-z]{2,}", sample)):
        raise InputError(f"{label} is not in UTF-8, UTF-16 or Latin-1. Save it as UTF-8.")


def _binary(label: str) -> InputError:
    return InputError(f"{label} is a binary file, not a word list. {_EXPORT}")
