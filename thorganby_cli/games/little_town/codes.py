"""Little Town's error codes, and the sections of the rulebook that they cite."""

from thorganby_cli.engine.diagnostics import Code

TURNS = "Little Town, Turn Structure"
PLACING = "Little Town, Place a Worker"
CONSTRUCTION = "Little Town, Construct a Building"
EFFECTS = "Little Town, Building Effects"
SUBSTITUTION = "Little Town, Resource Substitution"
GOALS = "Little Town, Goal Tiles"
ROUND_END = "Little Town, End of Round"

CODES = {
    "out-of-turn": Code(
        refuses="a place or build line by a player who has a worker left, but is not next",
        source=TURNS,
        mend="check the player's name, and that no turn is missing before this line; if the start marker "
        "passes on at your table, run `thorganby fix FILE --set start_player=passes`",
        keys=("start_player",),
        waived="they act, and play goes on clockwise from them",
    ),
    "wrong-phase": Code(
        refuses="a place or build line by a player with no worker left; "
        "a feed or activate line that is early, late or repeated",
        source=ROUND_END,
        mend="keep a round in order: every worker, any activate lines, then a feed line for each player",
    ),
    "off-board": Code(
        refuses="a square outside the board",
        source=PLACING,
        mend="write the column's letter, then the row's number; A1 is top left",
    ),
    "not-grass": Code(
        refuses="a worker or a building on a forest, mountain or lake",
        source=PLACING,
        mend="check the square, and the side of the board in the header",
    ),
    "occupied": Code(
        refuses="a worker or a building on a square that already holds either",
        source=PLACING,
        mend="check the square, on this line and on the line that filled it",
    ),
    "not-usable": Code(
        refuses="use of a square with no building that a worker can use; "
        "an activate line for anything but the player's own Residence",
        source=EFFECTS,
        mend="name only buildings: terrain is collected without being named",
    ),
    "not-adjacent": Code(
        refuses="use of a building that is not on one of the 8 surrounding squares",
        source=PLACING,
        mend="check both squares",
        waived="the building is used",
    ),
    "used-twice": Code(
        refuses="a second use of one building on one line",
        source=EFFECTS,
        mend="name each building once",
        ruling="a worker uses each building at most once",
        waived="the building is used again",
    ),
    "cannot-pay": Code(
        refuses="a cost, rent, input, purchase or meal that the player does not hold",
        source="Little Town, Place a Worker and Construct a Building",
        mend="look for an earlier line that left out a gain; `thorganby replay` shows every balance",
        ruling="rent is paid before a building's effect",
        waived="they pay what they hold, and the move has its full effect",
    ),
    "bad-payment": Code(
        refuses="a substitute beyond the cost or for coins; a trade of the wrong size or goods, or where "
        "there is none; a meal that is not fish, wheat or whole lots of coins, or is too large; "
        "a purchase of anything but resources, or when buying ahead is off",
        source=SUBSTITUTION,
        mend="correct the amounts that the message names",
    ),
    "not-in-market": Code(
        refuses="a building that is not in this game's market or is already built, or one from an empty pile",
        source=CONSTRUCTION,
        mend="check the building, and the market in the header",
        waived="it is built",
    ),
    "no-house-left": Code(
        refuses="a building by a player whose houses are all on the board",
        source=CONSTRUCTION,
        mend="check who built this and the earlier buildings",
        waived="it is built",
    ),
    "must-feed": Code(
        refuses="a worker who goes hungry while the player keeps fish or wheat",
        source=ROUND_END,
        mend="add the food to the meal",
        ruling="food that is held must be eaten before a worker goes hungry; paying coins is optional",
        keys=("may_starve",),
        waived="the penalty applies and the food stays",
    ),
    "goal-not-met": Code(
        refuses="declaring a goal whose condition has never held, or has lapsed under goal_timing",
        source=GOALS,
        mend="check the goal, and that the line that met it comes first",
        ruling="the wording of each goal is ours, and it may be declared if it was met at any earlier "
        "moment; a drawn one counts from its draw, and a secret one from the earliest draw that it can have "
        "been",
        waived="the goal scores",
    ),
    "goal-achievable": Code(
        refuses="discarding a goal that the player has met",
        source=GOALS,
        mend="declare the goal instead",
        ruling="that a goal cannot be achieved is taken on trust, unless it has already been met",
        waived="the goal is discarded",
    ),
    "goal-unavailable": Code(
        refuses="a goal that is declared, discarded or known to be in another hand; one that a known hand "
        "lacks, or already has when it is drawn; any goal line once the whole hand is declared; "
        "a swap when goal_swaps is off; a draw from an empty deck; a goal that no secret tile can be",
        source=GOALS,
        mend="check the goal and the player; `thorganby state --secrets` shows the hands",
        ruling="there is one tile of each goal, and a player declares no more goals than a hand holds",
        waived="the goal scores, or the swap is made",
    ),
}
