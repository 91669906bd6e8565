from boxpush_policy.health.board import Level, board_findings


def test_a_pi_that_is_hot_and_short_of_voltage(tmp_path):
    for name, text in {
        "hwmon/hwmon0/name": "cpu_thermal",
        "hwmon/hwmon1/name": "rpi_volt",
        "hwmon/hwmon1/in0_lcrit_alarm": "1",
        "thermal/thermal_zone0/temp": "82300",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    power, temperature = board_findings(tmp_path)
    assert (power.level, temperature.level) == (Level.ERROR, Level.WARN)
    assert "82 °C" in temperature.text
    (tmp_path / "hwmon/hwmon1/in0_lcrit_alarm").write_text("0\n")
    assert board_findings(tmp_path)[0].level == Level.OK


def test_a_computer_without_the_sensors_is_fine(tmp_path):
    assert [finding.level for finding in board_findings(tmp_path)] == [Level.OK, Level.OK]
