"""The rules, worked out again from the logs of simulated games."""

from collections import Counter

from tests.plugins.outside import simulated

F, S, R = "framer", "stipulator", "resolver"
# The roles of the Troops, the occupant's Leader and the other: in the Flashback, then the Battle.
CASTINGS = [[F, S, R, S, R, F], [F, S, R, R, F, S], [F, R, S, R, S, F], [F, R, S, S, F, R]]
SET = {"king": 1, "queen": 1, "bishop": 2, "rook": 2, "knight": 2, "pawn": 8}


def point(square):
    x, y = "abcdefghij".index(square[0]), int(square[1:]) - 1
    assert 0 <= y < 10
    return x, y


def apart(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


class Audit:
    """Follows a game, with a method for each event that it checks."""

    def __init__(self):
        self.kind, self.side, self.at = {}, {}, {}
        self.moved, self.halted = set(), False
        self.fight, self.roles = (), []
        self.gone, self.unreversed = Counter(), Counter()
        self.trigger, self.ended = None, False

    def piece_placed(self, by, piece, kind, side, square):
        assert point(square) not in self.at.values()
        self.kind[piece], self.side[piece], self.at[piece] = kind, side, point(square)

    def turn_started(self, by, **turn):
        self.moved, self.halted = set(), False

    def piece_moved(self, by, piece, square, how):
        end = point(square)
        occupant = next((each for each, at in self.at.items() if at == end), None)
        king = self.kind[piece] == "king"
        assert by == (self.side[piece] if king else "troops")
        if how == "part":
            assert (king, occupant, apart(self.at[piece], end)) == (True, None, 1)
            assert [self.kind[each] for each in self.fight] == ["king", "king"]
        else:
            self.check_turn(piece, king)
            if how == "leap":
                assert (king, occupant) == (True, None)
                assert any(apart(end, enemy) == 1 for enemy in self.closest_enemies(piece))
            else:
                assert self.reaches(piece, end) or (occupant and apart(self.at[piece], end) == 1)
            self.fight, self.roles = (piece, occupant) if occupant else (), []
            self.halted |= king or bool(occupant)
        self.at[piece] = end

    def check_turn(self, piece, king):
        assert self.trigger is None
        assert piece not in self.moved
        assert king or not self.halted
        assert len(set(self.at.values())) == len(self.at)
        assert len(self.roles) == (6 if self.fight else 0)
        self.moved.add(piece)

    def closest_enemies(self, king):
        enemies = [at for each, at in self.at.items() if self.side[each] != self.side[king]]
        least = min(apart(self.at[king], at) for at in enemies)
        return [at for at in enemies if apart(self.at[king], at) == least]

    def reaches(self, piece, end):
        (x, y), far = self.at[piece], apart(self.at[piece], end)
        dx, dy = end[0] - x, end[1] - y
        straight, diagonal = (dx == 0) != (dy == 0), abs(dx) == abs(dy) != 0
        way = {(x + dx * n // far, y + dy * n // far) for n in range(1, far)}
        clear = way.isdisjoint(self.at.values())
        return {
            "king": far == 1,
            "queen": (straight or diagonal) and clear,
            "bishop": diagonal and clear,
            "rook": straight and clear,
            "knight": abs(dx * dy) == 2,
            "pawn": straight and far == 1,
        }[self.kind[piece]]

    def scene_cast(self, by, scene, **seats):
        assert self.trigger is None
        assert scene == ("battle" if self.roles else "flashback")
        defender = self.side[self.fight[1]]
        other = "leader2" if defender == "leader1" else "leader1"
        assert by == (other if self.roles else defender)
        role_of = {seat: role for role, seat in seats.items()}
        self.roles += [role_of[seat] for seat in ("troops", defender, other)]
        assert self.roles in [casting[: len(self.roles)] for casting in CASTINGS]

    def piece_removed(self, by, piece):
        assert piece in self.fight
        assert self.kind[piece] != "king"
        del self.at[piece]
        self.gone[self.kind[piece]] += 1

    def truth_given(self, by, holder, **truth):
        """A Battle's removals come before its Truth, and count as made at once."""
        self.unreversed[holder] += 1
        rooks, bishops, queens = (self.gone[kind] for kind in ("rook", "bishop", "queen"))
        met = {
            "rook_bishop_queen": rooks and bishops and queens,
            "all_rooks": rooks == 4,
            "all_bishops": bishops == 4,
            "queens_and_bishop": queens == 2 and bishops,
        }
        self.trigger = self.trigger or next((each for each in met if met[each]), None)

    def truth_betrayed(self, by, truth, **betrayal):
        holder = truth.partition("_")[0]
        self.unreversed[holder] -= 1
        assert self.unreversed[holder] >= 0
        if self.kind.get(holder) == "king" and not self.unreversed[holder]:
            self.trigger = self.trigger or "truths_reversed"

    def final_conflict_began(self, by, trigger):
        assert trigger == self.trigger
        for side in ("leader1", "leader2"):
            assert Counter(self.kind[each] for each in self.kind if self.side[each] == side) == SET
        self.ended = True


def audit(events):
    game = Audit()
    for name, data, seat in events:
        if check := getattr(game, name, None):
            check(seat, **{key: value for key, value in data.items() if key != "by"})
    assert game.ended


def test_moves_castings_and_the_ending_follow_from_the_board(tmp_path):
    for events in simulated(tmp_path, "mymf", 4):
        audit(events)
