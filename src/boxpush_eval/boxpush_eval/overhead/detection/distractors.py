"""Tells things of a box's colour, such as a shirt, from a heap of boxes."""

import cv2
import numpy as np

from boxpush_core.arena import BoxKind, Floats
from boxpush_core.images import Pixels
from boxpush_eval.overhead.geometry.floor_plan import FloorPlan

_BOXES_WIDE = 2.5  # A patch that is thinner may be a box or two that have just come into view.
_RIM_M = 0.06
_SLACK = 1.5


def distractors(plan: FloorPlan, kind: BoxKind, similar: Pixels, centres_m: Floats) -> Pixels:
    """255 on wide patches of `similar` colour that the boxes last seen there could not fill."""
    side = round(_BOXES_WIDE * max(kind.size_m) / plan.cell_m) | 1
    wide = cv2.morphologyEx(
        similar, cv2.MORPH_OPEN, np.ones((side, side), np.uint8), borderValue=(0,)
    )
    found = np.zeros_like(similar)
    if not cv2.countNonZero(wide):
        return found
    length_m, width_m, height_m = kind.size_m
    # Top and sides, from 45 degrees.
    box_cells = (length_m * width_m + height_m * max(length_m, width_m)) / plan.cell_m**2
    places = plan.to_cells(centres_m, height_m / 2).tolist()
    rim = _RIM_M / plan.cell_m
    for outline in cv2.findContours(wide, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        there = sum(cv2.pointPolygonTest(outline, place, True) > -rim for place in places)
        if cv2.contourArea(outline) > _SLACK * box_cells * there:
            cv2.fillPoly(found, [outline], (255,))
    # The square did not reach into the patch's corners and curves.
    grown = np.asarray(cv2.dilate(found, np.ones((side, side), np.uint8)), np.uint8)
    return np.asarray(cv2.dilate(grown & similar, np.ones((3, 3), np.uint8)), np.uint8)
