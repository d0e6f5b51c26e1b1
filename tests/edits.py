"""Seeded edits to a record, such as a slip of the hand or a faulty script would make."""

import json

_VALUES = [
    *(None, True, False, 0, 1, 2, 3, -1, 7, 2.0, 2.5, 1_000_000, -1_000_000, 1_000_001, 10**30),
    *("", " ", "2", "-1", "vp", "home", "common", "0,0", "-1,2", "A1", "Z99", "a:b", "\x1b[2J", "\u00e9"),
    *([], [[]], [""], [1, 2], [None], {}, {"": 1}, {"wood": 1}, {"Wood": 1, "wood": 0}, {"vp": -1}),
]
_FIELDS = ["allow", "at", "meta", "note", "player", "rules", "time", "type", "void"]
_BYTES = b'\0\n\r"\\{}[],:#-0e.\xff\xc3'
_WAIVERS = ["cannot-pay", "mismatch", "out-of-turn"]


def edited(data, dice):
    """The record with one edit. `dice` is a `random.Random`."""
    lines = data.split(b"\n")
    at = dice.randrange(len(lines))
    dice.choice([_a_value] * 6 + [_a_byte, _a_line, _an_untidy_line])(lines, at, dice)
    return b"\n".join(lines)


def _a_byte(lines, at, dice):
    line = lines[at]
    cut = dice.randint(0, len(line))
    rest = dice.choice([b"", line[cut + 1 :], bytes([dice.choice(_BYTES)]) + line[cut:]])
    lines[at] = line[:cut] + rest


def _a_line(lines, at, dice):
    """Drop, move or repeat a line."""
    line = lines.pop(at)
    for _ in range(dice.randrange(3)):
        lines.insert(min(len(lines), max(0, at + dice.randint(-3, 3))), line)


def _an_untidy_line(lines, at, dice):
    headers = [fields for fields in map(parsed, lines[:3]) if isinstance(fields.get("players"), list)]
    player = dice.choice(headers[0]["players"] or [""]) if headers else ""
    amounts = {dice.choice(["wood", "stone", "coins", "vp"]): dice.choice([-9, -1, 1, 30, 1_000_000])}
    choices = [
        {"type": "stop"},
        {"type": "adjust", "player": player, "change": amounts, "why": "found"},
        {"type": "expect", "player": player, "holds": amounts, "score": 1, "allow": ["mismatch"]},
        {"type": "rules", "set": headers[0].get("rules", {}) if headers else {}, "why": "again"},
    ]
    lines.insert(at, json.dumps(dice.choice(choices)).encode())


def _a_value(lines, at, dice):
    """Drop, rename, add or replace a value at any depth, often with one from another line."""
    fields = parsed(lines[at])
    if not fields:
        return _a_byte(lines, at, dice)
    holder, key = dice.choice(list(slots(fields)))
    others = list(slots(parsed(dice.choice(lines)))) or [(holder, key)]
    other, other_key = dice.choice([slot for slot in others if slot[1] == key] or others)
    value = json.loads(json.dumps(dice.choice([other[other_key], dice.choice(_VALUES)])))
    match dice.randrange(8):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[str(dice.choice([other_key, key.upper(), value]))] = holder.pop(key)
        case 2:
            fields[dice.choice(_FIELDS)] = value
        case 3:
            fields["allow"] = [dice.choice(_WAIVERS)]
        case _:
            holder[key] = value
    lines[at] = json.dumps(fields).encode()
    return None


def parsed(line):
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])
