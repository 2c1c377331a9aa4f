"""A seeded mutation fuzzer for the files that segcut parses. It needs POSIX, and no data."""
