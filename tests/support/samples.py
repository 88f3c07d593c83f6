"""Small documents that several tests use."""

ARM = {
    "sprites": {"open": {"size": [40, 32], "pivot": [0, 0.5]}, "fist": {"size": [28, 30]}},
    "parts": [
        {"path": "Trunk", "role": "trunk", "y": 1.6},
        {"path": "Trunk/Upper", "role": "limb", "x": 0.4, "rotation": -60},
        {"path": "Trunk/Upper/Lower", "role": "limb", "x": 0.7, "rotation": 30, "limits": [0, 150]},
        {"path": "Trunk/Upper/Lower/Hand", "role": "anchor", "x": 0.6, "sprite": "open", "switch": ["open", "fist"]},
    ],
}
HAND = "Trunk/Upper/Lower/Hand"
ARM_DRAG = {"part": "Hand", "to": [1.2, 1.5]}
