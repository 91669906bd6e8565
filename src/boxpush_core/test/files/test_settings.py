import pytest

from boxpush_core.errors import UserError
from boxpush_core.files.settings import MAX_FILE_BYTES, Settings, load_settings, shipped_or_file


class Optimiser(Settings):
    learning_rate: float = 1.0


class Recipe(Settings):
    name: str = ""
    optimiser: Optimiser = Optimiser()
    counts: dict[str, tuple[int, ...] | None] = {}  # noqa: RUF012
    steps: int = 0
    shuffle: bool = False


def bomb(repeat):
    levels = (f"a{n}: &a{n} {repeat.replace('X', f'*a{n - 1}')}\n" for n in range(1, 60))
    return "a0: &a0 {x: 1}\n" + "".join(levels)


def load(folder, text, encoding="utf-8"):
    (folder / "été.yaml").write_bytes(text.encode(encoding))
    return load_settings(Recipe, folder / "été.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    recipe = load(tmp_path, "name: café\r\noptimiser:\r\n  learning_rate: 1e-4\r\n", encoding)
    assert recipe == Recipe(name="café", optimiser=Optimiser(learning_rate=0.0001))


@pytest.mark.parametrize(
    ("text", "steps"), [("1e4", 10_000), ("012", 12), ("12_000", 12_000), ("12.0", 12), ("+3", 3)]
)
def test_a_count_may_be_spelt_in_any_way_that_has_one_meaning(tmp_path, text, steps):
    assert load(tmp_path, f"steps: {text}").steps == steps


def test_anchors_decimals_and_tight_lists_are_read_as_they_stand(tmp_path):
    text = (
        "counts: {<<: {a: &a [10,100,0]}, b: *a}\noptimiser: {learning_rate: 1.500}\nshuffle: true"
    )
    recipe = load(tmp_path, text)
    assert recipe.counts == {"a": (10, 100, 0), "b": (10, 100, 0)}
    assert (recipe.optimiser.learning_rate, recipe.shuffle) == (1.5, True)


def test_an_empty_file_gives_the_defaults(tmp_path):
    assert load(tmp_path, "# nothing\n") == Recipe()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("optimiser: {learnig_rate: 1}", "optimiser: unknown key 'learnig_rate'.*'learning_rate'"),
        ("optimiser: {learning_rate: fast}", "optimiser.learning_rate: .*number.*'fast'"),
        ("optimiser: {learning_rate: .nan}", "finite"),
        ("name: a\nname: b", "line 2.*duplicate key"),
        ("optimiser:\n\tlearning_rate: 1", "line 2.*spaces"),
        ("name: !!python/name:os.getcwd ''", "not valid YAML"),
        ("name: a\noptimiser:\xa0{}\nx: 1", "no-break spaces"),
        ('name: "C:\\data"', "single quotes"),
        ("name: 2025-13-45", "not valid YAML"),
        ("```yaml\nname: a\n```", "remove the lines of ```"),
        ("steps: 12.000", "steps: '12.000' can be read in two ways.*12000"),
        ("steps: '1.500'", "two ways"),
        ("counts: {a: [1, 600.000]}", "counts.a.1: '600.000' can be read in two ways"),
        ("steps: 12,000", "steps: .*integer.*'12,000'"),
        ("steps: 1:30", "steps: .*integer.*'1:30'"),
        ("counts: {a: [12,000]}", "'12,000' reads as two numbers"),
        ("optimiser: {learning_rate: 0,001}", "'0,001' reads as two numbers"),
        ("optimiser: {learning_rate: 0,5}", "without commas"),
        ("steps: true", "steps: expected a number, not 'true'"),
        ("optimiser: {learning_rate: True}", "expected a number"),
        ("steps: !!bool x", "not valid YAML"),
        ("%YAML 1.7\n---\nname: a", "not valid YAML"),
        ("counts: &a {a: *a}", "inside what it repeats"),
        pytest.param(bomb("[X, X, X]"), "over 30000 values", id="aliases"),
        pytest.param(bomb("{<<: [X, X, X]}"), "over 30000 values", id="merges"),
        pytest.param(f"- &a {'x' * 20_000}\n" + "- *a\n" * 200, "over 30000", id="long text"),
        pytest.param(bomb("[X]"), "nested more than", id="deep by aliases"),
        pytest.param("- " * 2000, "nested more than", id="deep"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "too large", id="large"),
        ("- name", "key: value"),
    ],
)
def test_a_mistake_is_one_line_with_the_file_and_the_cause(tmp_path, text, words):
    with pytest.raises(UserError, match=f"été.yaml.*{words}") as refusal:
        load(tmp_path, text)
    assert "\n" not in str(refusal.value)


def test_another_encoding_is_refused_with_the_fix(tmp_path):
    with pytest.raises(UserError, match="save it as UTF-8"):
        load(tmp_path, "name: café", "cp1252")


def test_a_name_is_a_shipped_file_or_the_users_own(tmp_path):
    (tmp_path / "compact.yaml").touch()
    assert shipped_or_file("compact", tmp_path, "recipe") == tmp_path / "compact.yaml"
    assert shipped_or_file(__file__, tmp_path, "recipe").name == "test_settings.py"
    with pytest.raises(UserError, match=r"no recipe 'compct'.*compact"):
        shipped_or_file("compct", tmp_path, "recipe")
