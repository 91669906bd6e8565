"""A few values over the last seconds."""

import math
import time
from collections import deque
from collections.abc import Sequence

from PyQt5.QtCore import QPointF, QRectF, QSize, Qt
from PyQt5.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PyQt5.QtWidgets import QWidget

SPAN_S = 30.0
_GAP_S = 1.0
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999", "#b8a800")


class StripChart(QWidget):
    def __init__(self, title: str, low: float, high: float) -> None:
        """The range grows if a value lies outside it."""
        super().__init__()
        self.samples: deque[tuple[float, Sequence[float]]] = deque()
        self._title, self._range = title, (low, high)
        self.setMinimumSize(self.sizeHint() / 2)

    def add(self, values: Sequence[float]) -> None:
        now_s = time.monotonic()
        if all(map(math.isfinite, values)):
            self.samples.append((now_s, values))
        while self.samples and self.samples[0][0] < now_s - SPAN_S:
            self.samples.popleft()

    def sizeHint(self) -> QSize:
        return QSize(420, 140)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        now_s, painter, metrics = time.monotonic(), QPainter(self), self.fontMetrics()
        samples = [(at_s - now_s, values) for at_s, values in self.samples if at_s > now_s - SPAN_S]
        every = [*self._range, *(value for _, values in samples for value in values)]
        low, high = min(every), max(every)
        margin, line = metrics.horizontalAdvance("-0.000"), metrics.height()
        plot = QRectF(self.rect()).adjusted(margin, line + 2, -2, -line)

        def place(age_s: float, value: float) -> QPointF:
            down = (high - value) / (high - low)
            return plot.topRight() + QPointF(age_s / SPAN_S * plot.width(), down * plot.height())

        painter.fillRect(plot, self.palette().base())
        right, bottom = Qt.AlignmentFlag.AlignRight, plot.bottom()
        painter.drawText(QRectF(0, plot.top(), margin - 4, line), right, f"{high:.3g}")
        painter.drawText(QRectF(0, bottom - line, margin - 4, line), right, f"{low:.3g}")
        painter.drawText(QRectF(margin, bottom, plot.width(), line), right, "now")
        painter.drawText(QPointF(margin, bottom + metrics.ascent()), f"{SPAN_S:g} s ago")
        cursor = QPointF(margin, metrics.ascent())
        painter.drawText(cursor, self._title)
        cursor += QPointF(metrics.horizontalAdvance(f"{self._title}  "), 0)
        painter.setPen(self.palette().mid().color())
        painter.drawLine(place(-SPAN_S, 0), place(0, 0))
        painter.setRenderHint(QPainter.Antialiasing)
        for index in range(max((len(values) for _, values in samples), default=0)):
            path, before_s = QPainterPath(), -math.inf
            for age_s, values in samples:
                if index < len(values):
                    reach = path.moveTo if age_s - before_s > _GAP_S else path.lineTo
                    reach(place(age_s, values[index]))
                    before_s, latest = age_s, values[index]
            painter.setPen(QPen(QColor(_COLOURS[index % len(_COLOURS)]), 1))  # wider is far slower
            painter.drawPath(path)
            if before_s > -_GAP_S:
                painter.drawText(cursor, f"{latest:.2f}")
            cursor += QPointF(margin, 0)
