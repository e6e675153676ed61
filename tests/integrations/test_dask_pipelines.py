"""Pipelines on Dask. The recipe for a DataFrame is run as the manual prints it."""

import re
from pathlib import Path

import pytest

import tagger

dask = pytest.importorskip("dask")
pytest.importorskip("dask.dataframe")
PAGE = Path(__file__).parents[2] / "docs" / "integrations.md"


@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_the_recipe_gives_each_entity_with_its_id(ner_file, scheduler):
    recipe = re.search(r"## A Dask DataFrame.*?```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    variables = {"model": tagger.Pipeline([ner_file], rules={"VERB": ["met"]})}
    with dask.config.set(scheduler=scheduler, num_workers=1):
        exec(recipe, variables)
    assert variables["entities"][["id", "start", "label", "text"]].to_numpy().tolist() == [
        [7, 0, "PER", "Ada Lovelace"],
        [9, 3, "VERB", "met"],
        [9, 10, "LOC", "London"],
    ]


def test_files_are_tagged_by_a_saved_pipeline_and_further_rules(ner_file, tmp_path):
    distributed = pytest.importorskip("distributed")
    from tagger.integrations.dask import tag_files

    tagger.Pipeline([ner_file], rules={"VERB": ["met"]}).save(tmp_path / "all.model")
    (tmp_path / "in.txt").write_text("We met in London in 1843.\n")
    models = [tmp_path / "all.model", tagger.Pipeline(rules={"YEAR": r"\d{4}"})]
    with distributed.Client(
        processes=False, n_workers=1, dashboard_address="127.0.0.1:0", set_as_default=False
    ) as client:
        [output] = tag_files(models, tmp_path / "in.txt", tmp_path / "out", scheduler=client, to="redacted").tagged
    assert output.read_text() == "We [VERB] in [LOC] in [YEAR].\n"
