"""Follows the boxes of one kind from frame to frame, and counts each once."""

import math
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from boxpush_core.arena import BoxKind, Flags, Floats
from boxpush_eval.overhead.detection.cover import Cover
from boxpush_eval.overhead.detection.silhouettes import MAX_REACH, Fit, Look, Silhouettes
from boxpush_eval.overhead.detection.tops import find_top
from boxpush_eval.overhead.geometry.floor_plan import FloorPlan

_TOP_SPEED_M_S, _USUAL_SPEED_M_S = 0.4, 0.2
_KEPT, _FOUND, _WHOLE = 0.18, 0.3, 0.6  # Visible parts: to stay seen, be found, be no spare.
_ROUNDS, _SEARCH_CELLS = 4, 9
_BELIEVED_AFTER_S = 0.9
_PRESUMED_AFTER_S, _LONG_S = 1.5, 5.0
_NEAR_GOAL_M = 0.3
_UNSURE_M = 0.03  # How far off the fit of a wholly hidden box would be.
_JITTER_M = 0.002  # Of a top. Where a delivery is final, one stray frame would decide it.
_STAYS_M = 0.0015  # A box that rests on the very edge of a goal would flicker on and off it.
_STEADY_FRAMES = 3  # So many in a row are no jitter.
_BEFORE_THE_RUN_S = -math.inf  # When a box that lies on a goal in the first frame got there.
_AROUND = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])


@dataclass(eq=False)
class Box:
    centre_m: Floats
    seen_s: float
    fit: Fit | None  # None while it is not seen.
    velocity_m_s: Floats = field(default_factory=lambda: np.zeros(2))
    sharp: bool = False  # Placed by the edges of its top.
    came_from_m: Floats | None = None  # Where its top was in the frame before.
    inside: int = 0  # Frames in a row with its top on a goal, before it counts.
    delivered_s: float | None = None
    presumed: bool = False  # Counted without having been seen on the goal.
    hidden_way_to_goal: bool = False


class Boxes:
    def __init__(self, plan: FloorPlan, kind: BoxKind, steady: bool) -> None:
        self._plan, self.kind, self._steady = plan, kind, steady
        self._goals = [goal for goal in plan.arena.goals if kind.name in goal.accepts]
        self.known: list[Box] = []
        # Where no missing box could have got to by itself, and since when.
        self._strangers: list[tuple[Floats, float]] = []
        self._earlier_deliveries_s: list[float] = []
        self._time_s: float | None = None

    @property
    def delivery_times_s(self) -> list[float]:
        counted_s = [box.delivered_s for box in self.known if box.delivered_s is not None]
        return [s for s in self._earlier_deliveries_s + counted_s if s != _BEFORE_THE_RUN_S]

    @property
    def to_deliver(self) -> int:
        """The boxes seen so far, but for those that lay on a goal from the start."""
        return sum(box.delivered_s != _BEFORE_THE_RUN_S for box in self.known)

    @property
    def on_goals_now(self) -> list[bool]:
        """For each box in view, whether it lies on a goal that accepts it."""
        return [self._on_goal(box.centre_m) for box in self.known if box.fit]

    @property
    def places_m(self) -> Floats:
        """Where the boxes that may still be on the floor were last seen."""
        return np.reshape([b.centre_m for b in self.known if b.fit or not self._fell(b)], (-1, 2))

    def see(self, time_s: float, look: Look, cover: Cover) -> None:
        silhouettes = Silhouettes(self._plan, self.kind, look, cover)
        if self._time_s is None:
            fits = self._discover(silhouettes, math.inf)
            self.known = [Box(fit.centre_m, time_s, fit) for fit in fits]
            for box in compress(self.known, self.on_goals_now):
                box.delivered_s = _BEFORE_THE_RUN_S
        else:
            self._follow(silhouettes, look, time_s, time_s - self._time_s)
            unseen = max(self.kind.count, len(self.known)) - sum(bool(b.fit) for b in self.known)
            self._recognise(self._discover(silhouettes, unseen + 2) if unseen else [], time_s)
        self._time_s = time_s
        for box in self.known:
            if box.fit and not box.sharp and self._matters(box):
                self._sharpen(box, box.centre_m, look)
            self._judge(box, time_s, cover)

    @property
    def certain(self) -> bool:
        """Whether no box is both near a goal's edge and only roughly placed."""
        return all(
            box.sharp or self._on_goal(box.centre_m + _UNSURE_M * _AROUND) for box in self.known
        )

    def _matters(self, box: Box) -> bool:
        """Whether millimetres may decide the count, for this box or one that it touches."""
        if self._plan.arena.deliveries_are_final and box.delivered_s is not None:
            return False
        return any(goal.covers(box.centre_m, 2 * _UNSURE_M) for goal in self._goals)

    def _sharpen(self, box: Box, near_m: Floats, look: Look) -> None:
        found_m = find_top(self._plan, self.kind, look.fine_grey, look.fine_colour, near_m)
        apart_m = 0.8 * min(self.kind.size_m[:2])
        if found_m is not None and not any(
            other.sharp and math.dist(other.centre_m, found_m) < apart_m for other in self.known
        ):
            box.centre_m, box.sharp = found_m, True

    def _follow(
        self, silhouettes: Silhouettes, look: Look, time_s: float, elapsed_s: float
    ) -> None:
        """Fits each box in turn to what the others leave, until touching ones have settled."""
        reach = min(round(0.3 * elapsed_s / self._plan.cell_m) + 1, MAX_REACH)
        seen = sorted((b for b in self.known if b.fit), key=lambda b: -b.fit.visible)  # type: ignore[union-attr]
        expected_m = {box: box.centre_m + 0.8 * box.velocity_m_s * elapsed_s for box in seen}
        before_m = {box: box.centre_m for box in seen}
        # A box whose top is found again stays there, and the others fit around it.
        anchors = [box for box in seen if box.sharp and self._matters(box)]
        for box in seen:
            box.came_from_m, box.sharp = box.centre_m if box.sharp else None, False
        for box in anchors:
            self._sharpen(box, expected_m[box], look)
        expected_m |= {box: box.centre_m for box in anchors if box.sharp}
        touching_m = 2 * max(self.kind.size_m)
        centres_m = np.reshape(list(expected_m.values()), (-1, 2))
        close = np.linalg.norm(centres_m[:, None] - centres_m, axis=2) < touching_m
        crowded = list(compress(seen, close.sum(axis=1) > 1))
        # Most boxes lie still and alone, and need no search.
        fits = {
            box: box.fit
            for box in seen
            if box.fit and box not in crowded and silhouettes.still_fits(box.fit)
        }
        unsettled = set(seen) - set(fits)
        fits |= {box: silhouettes.fit(expected_m[box], 0) for box in crowded}
        for fit in fits.values():
            silhouettes.claim(fit)
        neighbours = {box: list(compress(seen, row)) for box, row in zip(seen, close, strict=True)}
        for box in _ROUNDS * seen:
            if box in unsettled:
                if before := fits.get(box):
                    silhouettes.release(before)
                fits[box] = silhouettes.fit(expected_m[box], 0 if box.sharp else reach)
                silhouettes.claim(fits[box])
                if before and before.window != fits[box].window:
                    unsettled.update(neighbours[box])
                unsettled.remove(box)
        for box in reversed(seen):
            fit = fits[box]
            if box.sharp or (fit.visible < _WHOLE and silhouettes.is_packed_in(fit)):
                continue
            if fit.visible < _KEPT or self._is_spare(box, fits, silhouettes):
                silhouettes.release(fits.pop(box))
        for box in seen:
            box.fit = fits.get(box)
            if box.fit:
                box.centre_m, box.seen_s = box.centre_m if box.sharp else box.fit.centre_m, time_s
                box.velocity_m_s = (box.centre_m - before_m[box]) / elapsed_s

    def _is_spare(self, box: Box, fits: dict[Box, Fit], silhouettes: Silhouettes) -> bool:
        """Whether a neighbour alone explains as much as both do. If so, it takes that place."""
        fit = fits[box]
        if fit.visible > _WHOLE:
            return False
        for other, theirs in fits.items():
            far = math.dist(fit.centre_m, theirs.centre_m) > 1.5 * max(self.kind.size_m)
            if other is box or other.sharp or far:
                continue
            silhouettes.release(fit)
            silhouettes.release(theirs)
            together = fit.visible + silhouettes.fit(theirs.centre_m, 0).visible
            alone = silhouettes.fit(theirs.centre_m, 5)
            spare = alone.visible > together - _KEPT and alone.merit > theirs.merit
            fits[other] = alone if spare else theirs
            silhouettes.claim(fits[other])
            silhouettes.claim(fit)
            if spare:
                return True
        return False

    def _discover(self, silhouettes: Silhouettes, most: float) -> list[Fit]:
        """Boxes for the colour that is still unexplained. More than `most` in one patch is none."""
        fits: list[Fit] = []
        for _ in range(self.kind.count + 1):
            before = len(fits)
            for centre_m, area in silhouettes.unexplained(_FOUND):
                if area <= 2 * most:
                    fit = silhouettes.fit(centre_m, _SEARCH_CELLS)
                    if fit.visible >= _KEPT:
                        silhouettes.claim(fit)
                        fits.append(fit)
            if len(fits) == before:
                break
        return fits

    def _on_goal(self, centres_m: Floats) -> bool:
        return bool(self._plan.arena.delivers(self.kind.name, centres_m).all())

    def _fell(self, box: Box) -> bool:
        """Whether it was last seen about to leave play: into a hole, or to be put back."""
        if not self._plan.arena.deliveries_are_final:
            stayed_s = 0.0 if box.delivered_s is None else box.seen_s - box.delivered_s
            return self._steady and stayed_s > _PRESUMED_AFTER_S
        return any(goal.over_hole(box.centre_m, max(self.kind.size_m)) for goal in self._goals)

    def _unlikeliness(self, box: Box, centre_m: Floats) -> float:
        """In metres, and more if the count would be any different for this being that box."""
        crossed = self._on_goal(centre_m) != self._on_goal(box.centre_m)
        leaves = box.delivered_s is not None and (crossed != box.presumed)
        return math.dist(box.centre_m, centre_m) + 0.4 * crossed + 0.6 * leaves

    def _may_be_back(self, box: Box, fit: Fit) -> bool:
        """Whether a missing box may be this one, off the goals, at first sight."""
        if self._fell(box):
            return False
        # Fits slide along a heap, so that one box is lost and another seems to appear.
        touching_m = 2 * max(self.kind.size_m)
        return not box.presumed or not any(
            other.fit and math.dist(other.centre_m, fit.centre_m) < touching_m
            for other in self.known
        )

    def _recognise(self, fits: list[Fit], time_s: float) -> None:
        """Gives each newly seen box the identity of a missing one that could have got there."""
        pairs = [
            (self._unlikeliness(box, fit.centre_m), index, box)
            for box in self.known
            if not box.fit
            for index, fit in enumerate(fits)
            if math.dist(box.centre_m, fit.centre_m) < 0.1 + _TOP_SPEED_M_S * (time_s - box.seen_s)
            and (self._on_goal(fit.centre_m) or self._may_be_back(box, fit))
        ]
        strangers = dict(enumerate(fits))
        for _, index, box in sorted(pairs, key=lambda pair: pair[:2]):
            if not box.fit and index in strangers:
                self._found(box, strangers.pop(index), time_s)
        self._meet(list(strangers.values()), time_s)

    def _found(self, box: Box, fit: Fit, time_s: float) -> None:
        if not self._on_goal(fit.centre_m) and box.delivered_s is not None:
            gone_s = time_s - box.seen_s
            if self._steady and (self._fell(box) or gone_s > 2 * _PRESUMED_AFTER_S):
                self._earlier_deliveries_s.append(box.delivered_s)
                box.delivered_s = None
            elif box.presumed:
                box.delivered_s = None
        elif box.delivered_s is None and self._verdicts(fit.centre_m, fit).all():
            box.delivered_s = self._arrival_s(box, time_s)
        box.centre_m, box.fit, box.seen_s = fit.centre_m, fit, time_s
        box.velocity_m_s, box.presumed, box.hidden_way_to_goal = np.zeros(2), False, False

    def _meet(self, fits: list[Fit], time_s: float) -> None:
        """A stranger that stays is a box that was carried there, or one not seen before."""
        before, self._strangers = self._strangers, []
        for fit in fits:
            same = (since_s for at_m, since_s in before if math.dist(at_m, fit.centre_m) < 0.12)
            since_s = min(same, default=time_s)
            missing = [box for box in self.known if not box.fit]
            if time_s - since_s < _BELIEVED_AFTER_S or fit.visible < _FOUND:
                self._strangers.append((fit.centre_m, since_s))
            elif len(self.known) < self.kind.count and not (self._steady and missing):
                self.known.append(Box(fit.centre_m, time_s, fit))
            elif missing:
                self._found(min(missing, key=self._last_to_be_carried), fit, time_s)

    def _last_to_be_carried(self, box: Box) -> tuple[bool, float]:
        return self._fell(box) != self._steady, -box.seen_s

    def _verdicts(self, centre_m: Floats, fit: Fit, sharp: bool = False) -> Flags:
        """The delivery rule at the places where the box may really be."""
        margin_m = _UNSURE_M * max(0.0, 0.8 - fit.visible)
        if sharp:
            margin_m = _JITTER_M if self._plan.arena.deliveries_are_final else 0.0
        return self._plan.arena.delivers(self.kind.name, centre_m + margin_m * _AROUND)

    def _arrival_s(self, box: Box, time_s: float) -> float:
        """When a box that went out of sight would have reached a goal."""
        way_m = min(
            np.linalg.norm(np.maximum(abs(box.centre_m - g.centre_m) - np.divide(g.size_m, 2), 0))
            for g in self._goals
        )
        return min(box.seen_s + float(way_m) / _USUAL_SPEED_M_S, time_s)

    def _judge(self, box: Box, time_s: float, cover: Cover) -> None:
        final = self._plan.arena.deliveries_are_final
        if box.delivered_s is None:
            box.inside = box.inside + 1 if box.sharp and self._on_goal(box.centre_m) else 0
            surely = box.fit and self._verdicts(box.centre_m, box.fit, box.sharp).all()
            if surely or box.inside >= _STEADY_FRAMES or (final and self._grazed(box)):
                box.delivered_s = time_s
            elif final and not box.fit:
                self._presume(box, time_s, cover)
        elif not final:
            if box.sharp:
                left = not any(goal.covers(box.centre_m, _STAYS_M) for goal in self._goals)
            elif box.fit:
                left = not self._verdicts(box.centre_m, box.fit).any()
            else:
                missed = not self._steady and time_s - box.seen_s > _PRESUMED_AFTER_S
                left = missed and cover.is_bare(box.centre_m)
            box.delivered_s = None if left else box.delivered_s

    def _grazed(self, box: Box) -> bool:
        """Whether a moving top crossed a goal since the last frame. It gives no second look."""
        if not box.sharp or box.came_from_m is None:
            return False
        if math.dist(box.came_from_m, box.centre_m) < 2 * _JITTER_M:
            return False
        way_m = np.linspace(box.came_from_m, box.centre_m, 16)[1:]
        return any(goal.covers(way_m, -_JITTER_M / 2).any() for goal in self._goals)

    def _presume(self, box: Box, time_s: float, cover: Cover) -> None:
        """A box that left its place unseen, and is nowhere now, went under cover into a hole."""
        box.hidden_way_to_goal |= any(cover.joins(box.centre_m, goal) for goal in self._goals)
        arrival_s = self._arrival_s(box, math.inf)
        # Robots hide a box only briefly. Something of the floor's own colour would go unnoticed.
        near = any(goal.covers(box.centre_m, _NEAR_GOAL_M) for goal in self._goals)
        patience_s = _PRESUMED_AFTER_S if box.hidden_way_to_goal else _LONG_S if near else math.inf
        overdue = time_s - arrival_s > patience_s
        reach_m = _USUAL_SPEED_M_S * min(time_s - box.seen_s, 5)
        if overdue and cover.is_bare(box.centre_m) and not cover.could_hide(box.centre_m, reach_m):
            box.delivered_s, box.presumed = arrival_s, True
