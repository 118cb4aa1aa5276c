"""XML made plain for other parsers: in UTF-8, with no entities, and nested to a known depth.

Expat reads any declared encoding, bounds entity expansion and knows line numbers.
"""

import io
import xml.sax
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from slhcat_kg.model.errors import InputError


class Copier(XMLGenerator):
    max_depth = 1000

    def __init__(self, path: Path) -> None:
        self._path, self._text, self._depth = path, io.StringIO(), 0
        super().__init__(self._text, "utf-8")
        self._parser: Any = xml.sax.make_parser()
        self._parser.setContentHandler(self)

    @property
    def line(self) -> int:
        return int(self._parser.getLineNumber())

    def copy(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        try:
            for chunk in chunks:
                self._parser.feed(chunk)
                yield self._text.getvalue().replace("\r", "&#13;").encode()
                self._text.seek(0)
                self._text.truncate()
            self._parser.close()
        except xml.sax.SAXParseException as error:
            raise self.fault(f"malformed XML: {error.getMessage()}") from error
        except (LookupError, ValueError) as error:
            raise self.fault(f"malformed XML: {error}", "save it as UTF-8") from error
        yield self._text.getvalue().encode()

    def fault(self, problem: str, hint: str = "") -> InputError:
        return InputError(problem, hint=hint, path=self._path, line=self.line)

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self._depth += 1
        if self._depth > self.max_depth:
            problem = f"elements are nested over {self.max_depth:,} deep"
            raise InputError(problem, path=self._path)
        super().startElement(name, attrs)

    def endElement(self, name: str) -> None:  # noqa: N802
        self._depth -= 1
        super().endElement(name)
