"""The seed programs. In each family they go in turn to the tuning half and the held-out half."""

from seed import Seed

from seeds import contractions, convolutions, elementwise, indexing, pads, reductions, transfers

FAMILIES = (pads, convolutions, contractions, reductions, elementwise, indexing, transfers)
HALVES: dict[str, list[Seed]] = {
    "tuning": [seed for family in FAMILIES for seed in family.SEEDS[0::2]],
    "held-out": [seed for family in FAMILIES for seed in family.SEEDS[1::2]],
}
