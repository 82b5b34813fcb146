import lightgbm
import numpy as np
import pytest
import torch

from cid_model.network.forest import DEPTH, ROWS
from cid_model.training.precedent import as_forest


@pytest.mark.parametrize("leaf_size", [1, 40, 1000], ids=["deep", "uneven", "no split"])
def test_a_forest_scores_as_lightgbm_does(leaf_size):
    rng = np.random.default_rng(leaf_size)
    seen, unseen = rng.normal(size=(2, 2 * ROWS + 1, 5)).astype(np.float32)
    seen[:, 0], unseen[:, 0] = rng.poisson(1, (2, len(seen)))
    labels = seen[:, 0] + seen[:, 1] * seen[:, 2] > rng.normal(size=len(seen))
    settings = {"objective": "binary", "max_depth": DEPTH, "min_data_in_leaf": leaf_size, "verbose": -1}
    booster = lightgbm.train(settings | {"num_threads": 1}, lightgbm.Dataset(seen, labels), 20)
    found = as_forest(booster, 20).logits(torch.from_numpy(unseen))
    assert found.numpy() == pytest.approx(booster.predict(unseen, raw_score=True), abs=1e-5)
