"""Players for a table at which nobody real sits."""

_NAMES = ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus"]


def made_up_names(count: int) -> list[str]:
    return [*_NAMES, *(f"Guest {n}" for n in range(len(_NAMES) + 1, count + 1))][:count]
