"""Bytes to text, for files as editors and shells save them: UTF-8, or UTF-16 as from PowerShell's `>`.

Terraform files are the exception. They must be UTF-8 and keep every byte: see `Document.text`.
"""

from json import detect_encoding


def decode(data: bytes | bytearray, errors: str = "strict") -> str:
    """The text, without a byte order mark. `errors` is that of `bytes.decode`."""
    return data.decode(detect_encoding(data), errors)


def encoding_name(data: bytes | bytearray) -> str:
    """What `decode` takes the bytes for: UTF-8, UTF-16 or UTF-32."""
    return detect_encoding(data)[:6].upper().rstrip("-")
