"""The body of a text table, parsed in chunks on several cores.

Arrow parses a regular chunk. Any other goes through the general row parser, which gives the same
numbers and can name the line at fault.
"""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from dimred.data import limits
from dimred.data.layout.head import Row
from dimred.data.layout.separator import split
from dimred.data.names import positions
from dimred.data.raw import Block
from dimred.data.readers.cells import Parser

CHUNK = 1 << 21  # characters
_WIDE = 10_000  # Arrow pays for each column of each chunk


class Chunk(NamedTuple):
    """Whole lines of a text file."""

    first: int  # line number
    n_lines: int
    utf8: bytes

    @classmethod
    def of(cls, text: str, first: int) -> Chunk:
        utf8 = text.encode()
        ends = np.count_nonzero(np.frombuffer(utf8, np.uint8) == ord("\n"))  # faster than str.count
        return cls(first, int(ends) if text.endswith("\n") else int(ends) + 1, utf8)

    def lines(self) -> Iterator[str]:
        return io.StringIO(self.utf8.decode())

    def rows(self, sep: str, origin: str) -> Iterator[Row]:
        return split(self.lines(), sep, self.first, origin)


def parse_chunks(chunks: Iterable[Chunk], parser: Parser, sep: str, size: int) -> Iterator[Block]:
    def finish(chunk: Chunk, parsed: Future[Block | None]) -> Iterable[Block]:
        block = parsed.result()
        return [block] if block else parser.blocks(chunk.rows(sep, parser.origin))

    regular, workers, seen = RegularParser(parser, sep), min(pa.cpu_count(), 4), 0
    pending: deque[tuple[Chunk, Future[Block | None]]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for chunk in chunks:
            seen += len(chunk.utf8)
            if seen > 16 * CHUNK:  # the rows so far foretell the whole; stack() has the last word
                limits.check_cells(0.9 * chunk.first * parser.width * size / seen, parser.origin)
            pending.append((chunk, pool.submit(regular.parse, chunk)))
            if len(pending) > 2 * workers:
                yield from finish(*pending.popleft())
        while pending:
            yield from finish(*pending.popleft())


class RegularParser:
    """Parses a chunk with Arrow, which is fast but cannot name a line at fault."""

    def __init__(self, parser: Parser, sep: str) -> None:
        self.parser, self.sep = parser, sep
        self.worded = sorted(parser.verbatim)
        names = positions(parser.width)
        types = dict.fromkeys(names, pa.float64()) | {names[j]: pa.string() for j in self.worded}
        self.read = csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * CHUNK)
        self.convert = partial(csv.ConvertOptions, column_types=types, decimal_point=parser.decimal)
        self.marks: list[str] = []  # looking for them takes a tenth of the time, so not until one turns up

    def parse(self, chunk: Chunk) -> Block | None:
        """None unless each line is one full row, with numbers wherever the first rows had them."""
        quoted = b'"' in chunk.utf8
        if self.parser.width > _WIDE or (quoted and f'{self.sep} "'.encode() in chunk.utf8):
            return None
        dialect = csv.ParseOptions(delimiter=self.sep, quote_char='"' if quoted else False)
        marks = self.marks
        try:
            table = csv.read_csv(
                pa.BufferReader(chunk.utf8), self.read, dialect, self.convert(null_values=marks)
            )
        except pa.ArrowInvalid:
            self.marks = self.parser.marks
            return None if marks else self.parse(chunk)
        if table.num_rows != chunk.n_lines:
            return None
        (batch,) = table.combine_chunks().to_batches()
        text: dict[int, np.ndarray] = {}
        for j in self.worded:
            numbers, cells = self.parser.convert(batch.column(j), [j])
            batch = batch.set_column(j, str(j), pa.array(numbers[:, 0]))
            text |= cells
        values = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        suspects = values[np.isnan(values[:, self.parser.width // 2])]
        if np.isnan(suspects).all(axis=1).any():  # perhaps a row of bare separators
            return None
        return Block(chunk.first + np.arange(len(values)), values, text)
