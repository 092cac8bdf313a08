"""Tables as the docs show them."""


def table(*header: str) -> list[str]:
    return [row(*header), "|---" * len(header) + "|"]


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
