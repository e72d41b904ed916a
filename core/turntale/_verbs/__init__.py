"""The verbs, a module to each family, and the writer that stores their moves.

`base` says what a verb is. A request is carried out by `automatic.carry_out` for the owner, and by
`consent.submit` for a seat.
"""
