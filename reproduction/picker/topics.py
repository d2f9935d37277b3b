"""Synthetic texts with few words, as forms and logs have. Sharing one word makes no topic."""

import numpy as np
import pandas as pd

_SUBJECTS = [
    "oven flour butter dough recipe sugar whisk pastry yeast simmer garlic broth",
    "engine brake tyre clutch gearbox diesel bumper exhaust mileage steering garage piston",
    "violin chord melody choir tempo piano concert rhythm octave trumpet sonata lyrics",
    "router server packet firewall login browser cache password kernel backup socket modem",
    "flight hotel luggage passport airport cruise booking visa ferry hostel customs itinerary",
    "seedling compost pruning tulip hedge mulch orchard shovel blossom weeds lawn greenhouse",
    "verdict jury lawsuit appeal witness attorney statute bail plaintiff testimony parole judge",
    "galaxy orbit comet nebula telescope eclipse asteroid planet quasar lunar rocket crater",
    "sweater denim sleeve collar wool scarf zipper jacket cotton tailor boots velvet",
    "teacher homework exam pupil lecture diploma campus tuition essay grade textbook classroom",
]
_FILLERS = "really again maybe today usual thing quite still later always rather another"
_IDEOGRAPHS = range(0x4E00, 0x5E00)


def topics(random: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    count, rows, size = random.integers(2, 8), rows // 2 + 40, random.integers(6, 13)
    classes = random.choice(count, rows, p=random.dirichlet(np.full(count, random.choice([6, 80]))))
    subjects = [words.split()[:size] for words in random.permutation(_SUBJECTS)]
    fillers, space = _FILLERS.split()[: random.integers(4, 13)], " "
    if random.random() < 0.3:  # in a script without spaces
        signs = np.vectorize(chr)(random.choice(_IDEOGRAPHS, (count + 1, size, 2), replace=False))
        (fillers, *subjects), space = [list(map("".join, words)) for words in signs], ""
    own, shared = random.integers(3, 9), random.integers(0, 6)
    texts = [
        space.join(
            random.permutation(
                [*random.choice(subjects[one], own), *random.choice(fillers, shared)]
            )
        )
        for one in classes
    ]
    return pd.DataFrame({"text": texts}), classes
