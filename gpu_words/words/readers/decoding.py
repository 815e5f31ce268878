"""Turns bytes into text whose lines end in a newline, or says why they are not text."""

import re

from gpu_words.support.errors import InputError

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_EXPORT = "Save the words as CSV or plain text."
_OTHER_FORMS = {
    rb"%PDF-|\{\\rtf": f"a PDF or rich text. {_EXPORT}",
    rb"(?i)\W*<(!doctype|html|\?xml)": f"a web page or XML. {_EXPORT}",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": f"a spreadsheet or a document. {_EXPORT}",
    rb"(?s)BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar *\0": (
        "an archive, but not a .gz or a .zip of one file. Unpack it first."
    ),
}
_CONTROL = r"[\x01-\x08\x0e-\x1a\x1c-\x1f]"
# What Windows-1252 makes of UTF-8, and of Cyrillic or Greek in an 8-bit encoding.
_GARBLED = r"[ÂÃ][¡-¿ŒœŠšŸ‰„–]|[À-ÿ]{5}"


def decode(data: bytes, label: str, remarks: list[str]) -> str:
    """Decode a file. An encoding that had to be guessed is added to `remarks`."""
    from charset_normalizer import from_bytes

    for signature, form in _OTHER_FORMS.items():
        if re.match(signature, data[:1024]):
            raise InputError(f"{label} is {form}")
    # A list is no prose, and would score as a mess in its true encoding: so score next to nothing.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    head, has_zeros = str(match)[: 1 << 16], "\0" in str(match)
    allowed = 0 if has_zeros else max(1, len(head) / 50)
    if match is None or len(re.findall(_CONTROL, head)) > allowed:
        raise InputError(
            f"{label} is a binary file, or text that is damaged or in an unknown encoding. "
            "Save it as UTF-8."
        )
    remarks += ["left out zero bytes (if words are wrong, save it as UTF-8)"] * has_zeros
    # Files joined end to end have a mark at each seam.
    text = str(match).replace("\ufeff", "").replace("\0", "")
    for line_end in ("\r\n", *"\r\v\f\x1a\x85\u2028\u2029"):  # 0x1a ends a DOS file.
        text = text.replace(line_end, "\n")
    if match.encoding == "cp1252":
        if garbled := re.search(_GARBLED, text):
            line = text.count("\n", 0, garbled.start()) + 1
            raise InputError(
                f"{label} is not all in UTF-8, and as Latin-1 its line {line} would have "
                f"{garbled[0]!r}. Save it as UTF-8."
            )
        remarks.append("not UTF-8, so read as Latin-1")
    return re.sub(r"\x1b\[[\d;]*[mK]", "", text)  # Colours, as `grep --color=always` leaves them.
