"""A picture, as large as fits."""

from typing import Any

import numpy as np
from PyQt5.QtCore import QPointF, QRect, QSize, Qt
from PyQt5.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PyQt5.QtWidgets import QWidget

from boxpush_core.camera.mount import upright
from boxpush_core.images import BadFrame, Pixels
from boxpush_policy.frames import size_of, to_input


def to_qimage(rgb: Pixels) -> QImage:
    height, width, _ = rgb.shape
    data = np.ascontiguousarray(rgb).tobytes()
    return QImage(data, width, height, 3 * width, QImage.Format_RGB888).copy()


class FrameView(QWidget):
    def __init__(self, size: QSize, smooth: bool = True) -> None:
        super().__init__()
        self.image = QImage()
        self.notice = ""
        self.ring: tuple[float, float] | None = None  # across and down the picture, 0 to 1
        self._size, self._smooth = size, smooth
        self.setMinimumSize(size / 2)

    def show_pixels(self, rgb: Pixels) -> None:
        self.image = to_qimage(rgb)
        self.show_notice("")

    def show_frame(self, frame: Any, upside_down: bool = False) -> bool:
        """A camera's message. Whether it could be read."""
        try:
            self.show_pixels(upright(to_input(frame, *size_of(frame)), upside_down))
        except BadFrame as error:
            self.show_notice(str(error))
        return not self.notice

    def show_notice(self, text: str) -> None:
        """Dims the picture, so that nobody drives by a frozen one."""
        self.notice = text
        self.update()

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor("#202020"))
        place = QRect()
        place.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(self.rect().center())
        painter.setRenderHint(QPainter.SmoothPixmapTransform, self._smooth)
        painter.drawImage(place, self.image)
        if self.ring:
            across, down = self.ring
            centre = place.topLeft() + QPointF(across * place.width(), down * place.height())
            painter.setRenderHint(QPainter.Antialiasing)
            painter.setPen(QPen(QColor("#d500f9"), 3))
            painter.drawEllipse(centre, 0.045 * place.width(), 0.045 * place.width())
        if self.notice:
            painter.fillRect(self.rect(), QColor(0, 0, 0, 190))
            painter.setPen(QColor("white"))
            flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
            painter.drawText(self.rect(), flags, self.notice)
