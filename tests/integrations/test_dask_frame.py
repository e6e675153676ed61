"""The manual's recipe for a Dask DataFrame, run as it is printed."""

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
