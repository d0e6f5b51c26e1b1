"""An evening on which turns are missed and people come and go, through a real terminal."""

from tests.helpers import posix
from tests.scorekeeping.scorebook import SETTLED, Book

pytestmark = posix


def test_lose_a_player_replace_another_and_correct_a_name(tmp_path, open_prompt):
    book = Book(tmp_path, players="Ann,Boo,Cy")
    book.add(*SETTLED, "c lo d4 fa d5")
    terminal = open_prompt("log", book.path)
    terminal.enters("a ?", "a hd4", "c leave : the last bus")
    terminal.answers("Cy's rating, from 1 to 5 (best):", "3")
    terminal.answers("Cy's remark:", "")
    terminal.enters("b hd5", ".", "b lo m13", "?")
    terminal.sees("Cy leaves the game", "unseen move at line 5", ".sync: say how the table stands")
    terminal.fixes("5", "change")
    terminal.answers("a unseen", "\x15a fo m13 n13 m14 n14")
    terminal.agrees()
    terminal.enters("b lo m13", "a leave to Dee")
    terminal.answers("Ann's rating, from 1 to 5 (best):", "\x03")
    terminal.enters(".rename Boo=Dee")
    terminal.sees("have the same name")
    terminal.enters(".rename Boo=Bo")
    terminal.answers("Y/n:", "")
    terminal.enters("bo m13", ".undo 3")
    terminal.sees("Bo becomes Boo", "plan Boo,Ann>")
    terminal.enters(".redo 3", "d -", ".", "stop")
    terminal.sees("Ask each player for a rating and a remark?")
    terminal.enters("y")
    terminal.answers("(best):", "7")
    terminal.sees("Type a number from 1 to 5")
    terminal.answers("(best):", "4")
    terminal.answers("Dee's remark:", 'Slow, "very" tag:carts')
    terminal.answers("(best):", "2")
    terminal.answers("Bo's remark:", "\x03")  # giving up keeps the rating
    assert terminal.status("\x04") == 0
    assert book.lines()[-2:] == [
        {"type": "note", "text": 'Slow, "very"', "player": "Dee", "tags": ["carts"], "rating": 4},
        {"type": "note", "text": "", "player": "Bo", "rating": 2},
    ]
    assert {"type": "note", "text": "", "player": "Cy", "rating": 3} in book.lines()
    score = book.run("score", "--json").json
    assert [(each["name"], each["rank"]) for each in score["players"]] == [("Dee", 2), ("Bo", 1), ("Cy", 3)]
    assert (score["irregular"], score["partial"], score["amended"]) == (True, False, False)
    assert (book.holds("Dee"), book.holds("Bo")) == ({"logs": 4, "grain": 2}, {"logs": 4, "grain": 4})


def test_missed_turns_in_little_town_noticed_late_and_at_once(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town", players="Ann,Bo,Cy")
    book.add("b2", "c2", "d2")
    terminal = open_prompt("log", book.path)
    terminal.fixes("c2", "put")
    terminal.answers("before it:", "b ?")
    terminal.answers("none):", "")
    terminal.answers("next player? Y/n:", "")
    terminal.answers("y/m/n:", "")
    terminal.enters("b ?", "e2")
    assert terminal.status("\x04") == 0
    turns = [(line["player"], line.get("at")) for line in book.lines()[1:]]
    assert turns == [("Ann", "B2"), ("Bo", None), ("Cy", "C2"), ("Ann", "D2"), ("Bo", None), ("Cy", "E2")]
