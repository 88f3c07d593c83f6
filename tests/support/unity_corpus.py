"""The expected values for the corpus's Unity clips."""
import json

EDGES = ("left", "right", "bottom", "top")
THRESHOLDS = ("0", "0.03", "0.1")


def expected_clips(corpus):
    return json.loads((corpus / "expected-unity.json").read_text())


def expected_index(clip, edge, threshold):
    """Where a step equals the threshold, the corpus gives the answers of exact and of float32 arithmetic."""
    fragile = clip["fragile"].get(edge, {}).get(threshold)
    return fragile[0] if fragile else clip["lastMovingFrame"][edge][threshold]


def reasons_unresolved(clip):
    return {key["unresolved"] for key in clip["keyframes"] if "unresolved" in key}
