"""A table with a row for each robot."""

import html
import time
from collections.abc import Mapping, Sequence

from PyQt5.QtCore import QSize, Qt
from PyQt5.QtGui import QColor, QPixmap
from PyQt5.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from boxpush_core.images import Pixels
from boxpush_ros.names import natural_order
from boxpush_rqt.monitor import thumbnails
from boxpush_rqt.monitor.fleet_rows import COLUMNS, Cell
from boxpush_rqt.widgets.frame_view import to_qimage

_PICTURE_LASTS_S = 2.0
# Each column fits such a text. Measuring the cells at each change would be slow, and jumpy.
_WIDEST = (
    "robot",
    "emergency",
    "00000000",
    "00.0 Hz",
    "00.0 ms",
    "+0.00 rad/s",
    "0" * 32,
    "0" * 22,
)


class FleetTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(COLUMNS))
        self.robots: list[str] = []
        self.cells: dict[str, Sequence[Cell]] = {}
        self.pictured_s: dict[str, float] = {}
        self.setHorizontalHeaderLabels(COLUMNS)
        self.setSelectionBehavior(QAbstractItemView.SelectRows)
        self.setEditTriggers(QAbstractItemView.NoEditTriggers)
        self.setIconSize(QSize(thumbnails.WIDTH, thumbnails.HEIGHT))
        across, down = self.horizontalHeader(), self.verticalHeader()
        assert across is not None and down is not None
        self._down = down
        down.hide()
        for column, text in enumerate(_WIDEST):
            self.setColumnWidth(column, self._width_for(text))
        across.setStretchLastSection(True)

    def sizeHint(self) -> QSize:
        return QSize(sum(map(self._width_for, _WIDEST)) + 2 * thumbnails.WIDTH, 480)

    def add(self, robot: str) -> None:
        self.robots = sorted([*self.robots, robot], key=natural_order)
        self.insertRow(self.robots.index(robot))
        self.show_cells(robot, [Cell(robot)] + [Cell()] * (len(COLUMNS) - 1))
        wanted = self._width_for(robot) + thumbnails.WIDTH + 6
        self.setColumnWidth(0, max(self.columnWidth(0), wanted))

    def remove(self, robot: str) -> None:
        row = self.robots.index(robot)
        self.clearSelection()  # or Qt would select the next robot in its place
        del self.robots[row], self.cells[robot]
        self.pictured_s.pop(robot, None)
        self.removeRow(row)

    def make_room(self, for_pictures: bool) -> None:
        text_height = 2 * self.fontMetrics().lineSpacing() + 2
        self._down.setDefaultSectionSize(max(text_height, for_pictures * thumbnails.HEIGHT + 2))

    def chosen(self) -> list[str]:
        return [self.robots[row] for row in sorted({it.row() for it in self.selectedIndexes()})]

    def on_screen(self) -> list[str]:
        rows = enumerate(self.robots)
        height = self.height() - self.viewportMargins().top()
        return [
            robot
            for row, robot in rows
            if -self.rowHeight(row) < self.rowViewportPosition(row) < height
        ]

    def show_cells(self, robot: str, cells: Sequence[Cell]) -> None:
        before, self.cells[robot] = self.cells.get(robot), cells
        for column, cell in enumerate(cells):
            if before is None or cell != before[column]:
                item, tone = self._item(robot, column), cell.tone.value
                item.setText(cell.text)
                # Escaped, since a tip may hold markup, and these are a robot's words.
                tip = html.escape(cell.detail or cell.text)
                item.setToolTip(f"<p style='white-space: pre-wrap'>{tip}</p>")
                item.setData(Qt.ItemDataRole.BackgroundRole, QColor(tone) if tone else None)
                item.setData(Qt.ItemDataRole.ForegroundRole, QColor("white") if tone else None)

    def show_pictures(self, pictures: Mapping[str, Pixels]) -> None:
        """Also removes old ones, so that nobody takes a frozen picture for a standing robot."""
        role, now_s = Qt.ItemDataRole.DecorationRole, time.monotonic()
        for robot, rgb in pictures.items():
            self._item(robot, 0).setData(role, QPixmap.fromImage(to_qimage(rgb)))
            self.pictured_s[robot] = now_s
        for robot, pictured_s in list(self.pictured_s.items()):
            if now_s - pictured_s > _PICTURE_LASTS_S:
                self._item(robot, 0).setData(role, None)
                del self.pictured_s[robot]

    def _width_for(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(f"{text}0")

    def _item(self, robot: str, column: int) -> QTableWidgetItem:
        row = self.robots.index(robot)
        item = self.item(row, column)
        if item is None:
            item = QTableWidgetItem()
            self.setItem(row, column, item)
        return item
