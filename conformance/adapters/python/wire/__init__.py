"""Unreal Engine's network encodings, in one module for each chapter of the specification.

Every type has a `read_...` function that takes a `Reader` and a `write_...` function that takes a
`Writer`. Both deal in the exact values that are on the wire; `quantize` gets there from floats.
Names in backticks, such as `bits.order`, are clauses of the specification.
"""
