"""A recording's episode, its progress towards the mix, and its problems."""

from collections.abc import Sequence

from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import QFormLayout, QLabel, QProgressBar, QWidget

from boxpush_core.labels.marks import KINDS
from boxpush_teleop.recording.status import Status


def text_label(text: str = "", style: str = "") -> QLabel:
    """Plain text, since Qt would take a name with < in it for markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setStyleSheet(style)
    return label


class RecordingPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.episode = text_label()
        self.rates = text_label()
        self.top_speed = text_label()
        self.problems = text_label(style="background: #b3261e; color: white; padding: 6px")
        self.bars: dict[str, QProgressBar] = {}
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self.episode)
        form.addRow(self.problems)
        form.addRow(self.rates)
        form.addRow(self.top_speed)
        self.episode.setWordWrap(False)
        self.show_episode("no episode", False)
        self.show_status(Status())

    def show_episode(self, text: str, is_open: bool) -> None:
        self.episode.setText(text)
        colour = "#1b6e3c" if is_open else "#555555"
        style = f"background: {colour}; color: white; font-weight: bold; padding: 6px"
        if style != self.episode.styleSheet():
            self.episode.setStyleSheet(style)

    def show_status(self, status: Status) -> None:
        self.rates.setText(status.rates if status.kinds else "")
        self.problems.setText("\n".join(status.problems))
        # Or a small window would cut lines off it. Qt counts the old minimum in.
        self.problems.setMinimumHeight(0)
        self.problems.setMinimumHeight(max(0, self.problems.heightForWidth(self.width())))
        self.problems.setVisible(bool(status.problems))
        self._show_kinds(status.kinds or KINDS)
        for kind, count, target in zip(status.kinds, status.samples, status.targets, strict=False):
            bar = self.bars[kind]
            bar.setValue(min(100, 100 * count // target) if target else 0)
            bar.setFormat(f"{count} of {target}" if target else str(count))

    def _show_kinds(self, kinds: Sequence[str]) -> None:
        for kind in self.bars.keys() - kinds:
            self._form.removeRow(self.bars.pop(kind))
        for kind in kinds:
            if kind not in self.bars:
                row = self._form.rowCount() - 2  # above the rates and the top speed
                self.bars[kind] = QProgressBar()
                self._form.insertRow(row, text_label(kind), self.bars[kind])
