"""The form of a line. The records have thousands of lines in far fewer forms, so a slow test can sample."""

_KEYWORDS = ("type", "edition", "allow", "status")


def form(value):
    """Reduce a line of JSON to its type and fields. Names are dropped; numbers become -1, 0, 1 or "more"."""
    if isinstance(value, dict) and not all(isinstance(item, int) for item in value.values()):
        return frozenset((key, str(item) if key in _KEYWORDS else form(item)) for key, item in value.items())
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return frozenset(map(form, items)), form(len(value))
    if isinstance(value, int):
        return "more" if value > 1 else max(value, -1)
    return type(value)
