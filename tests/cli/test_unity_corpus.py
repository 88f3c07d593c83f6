"""`splitpin landing` on real Unity projects."""
import json
import os

import pytest

from support.program import splitpin
from support.unity_corpus import EDGES, THRESHOLDS, expected_clips, expected_index, reasons_unresolved


@pytest.mark.parametrize("threshold", THRESHOLDS)
@pytest.mark.parametrize("edge", EDGES)
def test_every_clip_lands_where_expected(corpus, edge, threshold):
    expected = expected_clips(corpus)
    done = splitpin("landing", *expected, "--threshold", threshold, "--edge", edge, "--json", expect=1, cwd=corpus)
    rows = {os.path.normpath(row["source"]): row for row in json.loads(done.stdout)}
    assert rows.keys() == expected.keys()
    for source, clip in expected.items():
        row, unresolved = rows[source], reasons_unresolved(clip)
        if "image-not-png" in unresolved:
            assert "git lfs pull" in str(row["error"]), source
            continue
        index = expected_index(clip, edge, threshold)
        assert row["index"] == index, source
        assert any("as none" in warning for warning in row["warnings"]) == bool(unresolved), source
        if index >= 0:
            time = clip["keyframes"][index]["time"]
            assert (row["time"], row["normalizedTime"]) == pytest.approx((time, time / clip["length"]), abs=1e-6)
