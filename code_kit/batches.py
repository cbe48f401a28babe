"""Cuts a long list of values to fit one SQL statement or command line."""

from collections.abc import Iterator, Sequence

BATCH = 500


def batches[T](values: Sequence[T]) -> Iterator[Sequence[T]]:
    return (values[start : start + BATCH] for start in range(0, len(values), BATCH))
