from boxpush_core.arena import load_arena
from boxpush_core.description import pimouse
from boxpush_eval.study.planning.jobs import Collecting
from boxpush_eval.study.pretraining import planned
from boxpush_eval.study.storage.store import Store
from studies import planned as planned_study


def datasets(training, tmp_path):
    return [job for job in Store(tmp_path).left([training]) if isinstance(job, Collecting)]


def test_the_shipped_models_are_the_policies_of_their_experiments():
    for task, name in ("collection", "base"), ("colour", "base-colour"):
        trainings = {job.training.id for job in planned_study(name).runs if job.training}
        assert trainings == {planned(task, pimouse(), 0).id}


def test_a_labs_arena_and_robot_reach_every_dataset(tmp_path):
    small = load_arena().model_copy(update={"size_m": (2.6, 2.6)})
    (tmp_path / "small.yaml").write_text(small.model_dump_json())

    jobs = datasets(planned(str(tmp_path / "small.yaml"), pimouse(0.03), 0), tmp_path / "out")

    assert {job.arena.size_m for job in jobs} == {(2.6, 2.6)}
    assert {job.keywords["description"]["pusher"]["finger_m"] for job in jobs} == {0.03}
    assert max(job.keywords["robots"] for job in jobs) == 22
    assert not {job.id for job in jobs} & {
        job.id for job in datasets(planned("collection", pimouse(), 0), tmp_path / "out")
    }
