from boxpush_core.tables import table


def test_names_align_left_and_figures_right():
    assert table(["kind", "n"], [["static", 12000], ["x", 5]]).splitlines() == [
        "kind        n",
        "static  12000",
        "x           5",
    ]
